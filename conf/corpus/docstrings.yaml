# Docstrings of a dozen installed packages, labelled by package. Needs no download.
_target_: torchtext_som.corpus.Docstrings
