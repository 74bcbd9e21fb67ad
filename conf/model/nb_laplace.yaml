# Naive Bayes as Hadni et al. use it: multinomial, with add-one smoothing.
defaults:
  - nb
  - _self_
alpha: 1.0
