# Those roots, counted by El Hassani's fuzzy weights.
defaults: [_ArabicFuzzy]
_target_: torchtext_som.terms.ArabicFuzzy
