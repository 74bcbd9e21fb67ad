"""Documents in: the user's files, Reuters-21578, NLTK's corpora and installed docstrings."""

from torchtext_som.corpus.base import Corpus, Documents
from torchtext_som.corpus.categorised import NLTKCorpus
from torchtext_som.corpus.docstrings import Docstrings
from torchtext_som.corpus.files import Files
from torchtext_som.corpus.reuters import Reuters

__all__ = ["Corpus", "Docstrings", "Documents", "Files", "NLTKCorpus", "Reuters"]
