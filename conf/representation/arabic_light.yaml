# Larkey's light10 stems.
defaults: [_ArabicLight]
_target_: torchtext_som.terms.ArabicLight
