# Snowball stems.
defaults: [_Stems]
_target_: torchtext_som.terms.Stems
