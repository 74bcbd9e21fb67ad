# Dense vectors. Needs the embeddings extra; weighting and vocabulary do not apply.
defaults: [_Embeddings]
_target_: torchtext_som.terms.Embeddings
device: ${device}
