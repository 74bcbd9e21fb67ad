"""Documents in: the user's files, Reuters-21578, NLTK's corpora and two built-in samples."""

from torchtext_som.corpus.base import Corpus, Documents
from torchtext_som.corpus.docstrings import Docstrings
from torchtext_som.corpus.files import Files
from torchtext_som.corpus.named import ArabicSample, NLTKCorpus
from torchtext_som.corpus.reuters import Reuters

__all__ = ["ArabicSample", "Corpus", "Docstrings", "Documents", "Files", "NLTKCorpus", "Reuters"]
