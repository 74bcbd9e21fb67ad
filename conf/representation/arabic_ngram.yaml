# Runs of n letters within each word.
defaults: [_ArabicNgram]
_target_: torchtext_som.terms.ArabicNgram
