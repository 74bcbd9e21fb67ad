# WordNet synsets, for English.
defaults: [_WordNetConcepts]
_target_: torchtext_som.terms.WordNetConcepts
