"""What the readers of all formats share: the user's options, and the notes that go back."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from torchtext_som.corpus import limits

Chunk = dict[str, Any]  # some rows of a table: by column name, a list or an Arrow array
Record = dict[str, str]


def as_chunk(records: list[Record], *always: str) -> Chunk:
    """The columns that any of the records has, after those that are `always` there."""
    keys = dict.fromkeys(chain(always, *records))
    limits.check_table(len(records), len(keys), "a batch of records")
    return {key: [record.get(key) for record in records] for key in keys}


@dataclass(frozen=True)
class Part:
    name: str  # of its file, for messages
    before: int  # the documents that came before it in that file
    chunk: Chunk
    given: Chunk  # what paths say of its rows, by role: ids, labels and splits
    shard: str = ""  # its file's path among several

    def __len__(self) -> int:
        return len(next(iter(self.chunk.values())))

    @property
    def whole(self) -> bool:
        """Whether each row is a file."""
        return "id" in self.given


@dataclass
class Reading:
    encoding: str | None = None
    header: bool | int | str | None = "auto"
    sheet: str | int | None = None
    named: Sequence[str] = ()  # the columns that the user asked for
    expected: Sequence[str] = ()  # those, and the columns that a model was trained on
    notes: list[str] = field(default_factory=list)
    _counts: Counter[str] = field(default_factory=Counter)
    _firsts: dict[str, tuple[int, list[str]]] = field(default_factory=dict)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def tally(self, what: str, place: str, count: int = 1, named: int = 1) -> None:
        """Keep one note for each kind of event, however many rows or files it befalls."""
        if what not in self._firsts:
            self._firsts[what] = len(self.notes), []
            self.notes.append("")
        self._counts[what] += count
        index, places = self._firsts[what]
        places += [place] * (len(places) < named)
        more = self._counts[what] - len(places)
        heading = f"{what} ({self._counts[what]:,})" if named > 1 else what
        self.notes[index] = f"{heading}: {'; '.join(places)}" + f" and {more:,} more" * bool(more)


def excerpt(text: object, length: int = 40) -> str:
    """Users' text for a message: short, in quotes, and with control characters spelled out."""
    text = str(text)
    return repr(text if len(text) <= length else f"{text[:length]}…")


def listing(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(map(excerpt, names[:most])) + (", …" if len(names) > most else "")


def choices(role: str, names: Sequence[str], among: Sequence[str], most: int = 1) -> str:
    """Advice to set an option to some of `names`, with an example that works as it is pasted.

    A name that a shell or Hydra might change goes by its number `among` the table's columns.
    """
    typed = [
        name
        if re.fullmatch(r"(?!(null|none|auto)$)[^\W\d][\w.-]{0,39}", name)
        else str(among.index(name) + 1)
        for name in names[:most]
    ]
    example = f"as in corpus.{role}={','.join(typed)}"
    return f"set corpus.{role} to one {'or more ' * (most > 1)}of {listing(names)}, {example}"
