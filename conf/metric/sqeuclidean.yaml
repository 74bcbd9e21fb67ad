# Σ (x − w)². It trains the same map as euclidean.
name: sqeuclidean
