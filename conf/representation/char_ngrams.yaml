# Runs of n characters.
defaults: [_CharNgrams]
_target_: torchtext_som.terms.CharNgrams
