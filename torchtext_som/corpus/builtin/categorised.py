"""NLTK's categorised corpora."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from torchtext_som.corpus.base import Corpus, Document, Documents, in_batches
from torchtext_som.errors import UserError
from torchtext_som.support.cache import files_digest
from torchtext_som.support.options import has_options, option
from torchtext_som.support.rules import TEXT

_SPLITS = {"train": "train", "training": "train", "test": "test"}


@has_options
class NLTKCorpus(Corpus):
    """A categorised corpus of `nltk.corpus`: each file is a document, its categories the labels."""

    name: str = option("movie_reviews", TEXT)

    def _batches(self) -> Iterator[Documents]:
        return in_batches(_documents(self._reader()))

    def _content(self) -> object:
        root = self._reader().root
        if hasattr(root, "zipfile"):
            return files_digest([Path(root.zipfile.filename)])
        paths = sorted(path for path in Path(root.path).rglob("*") if path.is_file())
        return [paths, files_digest(paths)]

    def _reader(self) -> Any:
        import nltk.corpus
        from nltk.corpus.reader import CategorizedCorpusReader, CorpusReader
        from nltk.corpus.util import LazyCorpusLoader

        reader = getattr(nltk.corpus, self.name, None)
        if isinstance(reader, LazyCorpusLoader | CorpusReader):
            try:
                reader.ensure_loaded()
            except LookupError:
                raise UserError(
                    f"NLTK's {self.name} is missing: run python -m nltk.downloader {self.name}"
                ) from None
        if not isinstance(reader, CategorizedCorpusReader):
            raise UserError(
                f"NLTK has no categorised corpus {self.name!r}: "
                "set corpus.name to one such as brown, movie_reviews or reuters"
            )
        return reader


def _documents(reader: Any) -> Iterator[Document]:
    from nltk.corpus.reader import PlaintextCorpusReader

    # The raw text of the other kinds holds tags or other markup.
    plain = isinstance(reader, PlaintextCorpusReader)
    for name in reader.fileids():
        text = reader.raw(name) if plain else " ".join(reader.words(name))
        yield name, text, tuple(reader.categories(name)), _SPLITS.get(name.partition("/")[0], "")
