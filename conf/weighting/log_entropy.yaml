# log(1 + count) × (1 − the term's entropy over documents / log N).
name: log_entropy
