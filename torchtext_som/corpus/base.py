"""What every corpus gives: documents in batches, and a fingerprint to key caches by."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import pyarrow as pa

from torchtext_som.support.arrays import string_array
from torchtext_som.support.cache import digest
from torchtext_som.support.decoding import expanded
from torchtext_som.support.options import Configurable
from torchtext_som.support.outputs import Place

BATCH_DOCUMENTS = 16_384
BATCH_CHARACTERS = 8_000_000

Document = tuple[str, str, tuple[str, ...], str]  # id, text, labels, split


class Documents:
    """`ids`, `texts`, `labels` and `splits` are lists of equal length. No labels is an empty tuple,
    and a split is "train", "dev", "test" or "".

    Ids and texts are held as Arrow arrays, so that a run need not make a Python string of each.
    `others` has the table's remaining columns, as they were read.
    """

    def __init__(
        self,
        ids: Sequence[str] | pa.Array,
        texts: Sequence[str] | pa.Array,
        labels: list[tuple[str, ...]],
        splits: list[str],
        others: Mapping[str, Any] | None = None,
    ) -> None:
        self.id_array, self.text_array = (
            cells if isinstance(cells, pa.Array | pa.ChunkedArray) else string_array(cells)
            for cells in (ids, texts)
        )
        self.labels, self.splits, self.others = labels, splits, others or {}

    @cached_property
    def ids(self) -> list[str]:
        return self.id_array.to_pylist()

    @cached_property
    def texts(self) -> list[str]:
        return self.text_array.to_pylist()

    def __len__(self) -> int:
        return len(self.labels)

    def __eq__(self, other: object) -> bool:
        fields = ("ids", "texts", "labels", "splits")
        return all(getattr(self, name) == getattr(other, name, None) for name in fields)

    def pieces(self) -> Iterator["Documents"]:
        for start in range(0, len(self), BATCH_DOCUMENTS):
            at = slice(start, start + BATCH_DOCUMENTS)
            others = {name: column[at] for name, column in self.others.items()}
            arrays = self.id_array[at], self.text_array[at]
            yield Documents(*arrays, self.labels[at], self.splits[at], others)


def in_batches(documents: Iterable[Document]) -> Iterator[Documents]:
    for batch in batched(documents, lambda document: len(document[1])):
        ids, texts, labels, splits = map(list, zip(*batch, strict=True))
        yield Documents(ids, texts, labels, splits)


def batched(items: Iterable[Any], characters: Callable[[Any], int]) -> Iterator[list[Any]]:
    """Lists of a few megabytes, given a function for the `characters` in an item."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += characters(item)
        if len(batch) == BATCH_DOCUMENTS or size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def settled(splits: list[str]) -> list[str]:
    """A whole corpus's splits. "dev" is the test part if there is no other, and else neither."""
    if "dev" not in splits:
        return splits
    meaning = "" if "test" in splits else "test"
    return [meaning if split == "dev" else split for split in splits]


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
        parts: list[Any] = [(b.id_array, b.text_array, b.labels, b.splits) for b in self.batches()]
        ids, texts, labels, splits = ([part[i] for part in parts] for i in range(4))
        arrays = (pa.chunked_array(cells, pa.large_string()) for cells in (ids, texts))
        return Documents(next(arrays), next(arrays), [*chain(*labels)], settled([*chain(*splits)]))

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
