# @package _global_
defaults:
  - override /representation: words
  - override /weighting: log_entropy
  - override /reduction: lsa
