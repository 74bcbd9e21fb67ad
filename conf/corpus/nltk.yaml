_target_: torchtext_som.corpus.NLTKCorpus
name: movie_reviews  # any categorised corpus; install it with python -m nltk.downloader NAME
