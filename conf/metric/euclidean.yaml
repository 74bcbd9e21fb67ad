# √Σ (x − w)².
name: euclidean
