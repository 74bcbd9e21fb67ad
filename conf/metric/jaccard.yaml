# 1 − x·w / (|x|² + |w|² − x·w).
name: jaccard
