# (1 + log count) × smoothed IDF, in rows of unit length.
name: sublinear
