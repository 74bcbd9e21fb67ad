# Hadni et al.'s roots.
defaults: [_ArabicHybrid]
_target_: torchtext_som.terms.ArabicHybrid
