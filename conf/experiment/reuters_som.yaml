# @package _global_
# Amine et al. (2008): WordNet concepts and character n-grams, by four metrics, on a 7 × 7 map.
defaults:
  - override /corpus: reuters
  - override /weighting: tfc
  - override /reduction: none
  - override /model: som
vocabulary:
  min_df: 1
  max_features: null
model:
  rows: 7
  cols: 7
  topics: 8
  merge: average
  refine: false
score: f_measure
hydra:
  sweeper:
    params:
      variant: wordnet,ngram2,ngram3,ngram4,ngram5
      metric: cosine,euclidean,sqeuclidean,manhattan
