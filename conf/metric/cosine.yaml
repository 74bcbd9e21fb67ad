# 1 − cos(x, w), on rows scaled to unit length.
name: cosine
