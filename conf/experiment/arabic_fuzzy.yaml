# @package _global_
# El Hassani: TF-IDF, LSA and fuzzy root weights on growing parts of a corpus, split 90 / 10.
defaults:
  - override /corpus: arabic_sample
  - override /reduction: none
  - override /model: som_classifier
language: arabic
corpus:
  split: null
vocabulary:
  min_df: 1
  max_features: null
evaluation:
  group_copies: false # the paper splits by document
  test_share: 0.1
hydra:
  sweeper:
    params:
      model: som_classifier,svm
      variant: tfidf,lsa,ftfidf
      evaluation.fraction: 0.3,0.5,0.7,1.0
