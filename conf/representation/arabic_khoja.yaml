# Khoja's roots.
defaults: [_ArabicKhoja]
_target_: torchtext_som.terms.ArabicKhoja
