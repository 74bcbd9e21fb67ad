# Multinomial naive Bayes: see docs/classifiers.md.
defaults: [_nb]
name: nb
