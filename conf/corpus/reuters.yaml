# Reuters-21578. Without corpus.path, it is downloaded once.
defaults: [_Reuters]
_target_: torchtext_som.corpus.Reuters
