# @package _global_
# Hadni et al. (2013): four Arabic stemmers, and unstemmed words, with naive Bayes and an SVM.
defaults:
  - override /corpus: arabic_sample
  - override /weighting: tfidf
  - override /reduction: none
  - override /model: svm
language: arabic
vocabulary:
  min_df: 1
  max_features: null
evaluation:
  group_copies: false # the paper splits by document
  folds: 5
  repeats: 3
hydra:
  sweeper:
    params:
      representation: words,arabic_light,arabic_khoja,arabic_ngram,arabic_hybrid
      model: nb_laplace,svm
