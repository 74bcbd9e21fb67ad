# The root of each word in its sentence.
defaults: [_ArabicRoots]
_target_: torchtext_som.terms.ArabicRoots
