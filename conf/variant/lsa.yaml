# @package _global_
defaults:
  - override /representation: words
  - override /weighting: tfidf
  - override /reduction: lsa
