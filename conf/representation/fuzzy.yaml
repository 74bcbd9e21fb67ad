# Representatives of words, with fractional counts.
defaults: [_Fuzzy]
_target_: torchtext_som.terms.Fuzzy
