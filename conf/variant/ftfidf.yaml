# @package _global_
defaults:
  - override /representation: arabic_fuzzy
  - override /weighting: ftfidf
