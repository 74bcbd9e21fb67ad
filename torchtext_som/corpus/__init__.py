"""Documents in: the user's files, Reuters-21578, NLTK's corpora and installed docstrings."""

from torchtext_som.corpus.base import Corpus, Documents
from torchtext_som.corpus.builtin.categorised import NLTKCorpus
from torchtext_som.corpus.builtin.docstrings import Docstrings
from torchtext_som.corpus.builtin.reuters import Reuters
from torchtext_som.corpus.files import Files

__all__ = ["Corpus", "Docstrings", "Documents", "Files", "NLTKCorpus", "Reuters"]
