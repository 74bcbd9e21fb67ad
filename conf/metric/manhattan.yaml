# Σ |x − w|, on rows scaled to sum to 1.
name: manhattan
