"""What every corpus gives: documents in batches, and a fingerprint to key caches by."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from torchtext_som.support.cache import digest
from torchtext_som.support.decoding import expanded
from torchtext_som.support.options import Configurable
from torchtext_som.support.outputs import Place

BATCH_DOCUMENTS = 16_384
BATCH_CHARACTERS = 8_000_000

Document = tuple[str, str, tuple[str, ...], str]  # id, text, labels, split


@dataclass(frozen=True)
class Documents:
    """Lists of equal length. No labels is an empty tuple; a split is "train", "test" or ""."""

    ids: list[str]
    texts: list[str]
    labels: list[tuple[str, ...]]
    splits: list[str]

    def __len__(self) -> int:
        return len(self.texts)

    def pieces(self) -> Iterator["Documents"]:
        for start in range(0, len(self), BATCH_DOCUMENTS):
            yield Documents(*(v[start : start + BATCH_DOCUMENTS] for v in vars(self).values()))

    @staticmethod
    def joined(batches: Iterable["Documents"]) -> "Documents":
        whole = Documents([], [], [], [])
        for batch in batches:
            for name, values in vars(whole).items():
                values.extend(getattr(batch, name))
        return whole


def in_batches(documents: Iterable[Document]) -> Iterator[Documents]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document[1])
        if len(batch) == BATCH_DOCUMENTS or size >= BATCH_CHARACTERS:
            yield Documents(*map(list, zip(*batch, strict=True)))
            batch, size = [], 0
    if batch:
        yield Documents(*map(list, zip(*batch, strict=True)))


class Corpus(Configurable):
    """A source of documents.

    Reading fills in `notes`, short lines that tell the user what was assumed or skipped, and
    `columns`, the names of the columns taken, by option.
    """

    def __post_init__(self) -> None:
        self.notes: list[str] = []
        self.columns: dict[str, Any] = {}

    def batches(self) -> Iterator[Documents]:
        """The documents in input order, a few megabytes at a time."""
        self.check_options("corpus.")
        self.notes, self.columns = [], {}
        return self._batches()

    def read(self) -> Documents:
        return Documents.joined(self.batches())

    def fingerprint(self) -> object:
        """A JSON value that changes with the content and the options.

        None for a pipe, which can be read only once.
        """
        self.check_options("corpus.")
        if (content := self._content()) is None:
            return None
        return [type(self).__name__, digest([self.get_params(), content])]

    def inputs(self) -> list[Place]:
        """The user's folder and files that it reads, which no output may be."""
        path = getattr(self, "path", None)
        return [expanded(path)] if path else []

    def _batches(self) -> Iterator[Documents]:
        raise NotImplementedError

    def _content(self) -> object:
        raise NotImplementedError
