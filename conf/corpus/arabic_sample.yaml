# Short, model-written Arabic texts that ship with the package.
_target_: torchtext_som.corpus.ArabicSample
