# Any categorised corpus of NLTK; install it with python -m nltk.downloader NAME.
defaults: [_NLTKCorpus]
_target_: torchtext_som.corpus.NLTKCorpus
