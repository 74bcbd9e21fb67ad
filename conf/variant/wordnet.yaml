# @package _global_
defaults:
  - override /representation: wordnet
representation:
  merge: concept_only
  senses: first
  hypernyms: 0
