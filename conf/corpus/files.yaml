# Your own documents: see docs/data.md.
defaults: [_Files]
_target_: torchtext_som.corpus.Files
