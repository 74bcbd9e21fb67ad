# LSA for model=som, unless the metric is manhattan or jaccard or the features are embeddings.
defaults:
  - lsa
  - _self_
name: auto
