# @package _global_
defaults:
  - override /representation: char_ngrams
representation:
  n: 4
