"""What the readers of all formats share: the user's options, and the notes that go back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Chunk = dict[str, Any]  # some rows of a table: by column name, a list or an Arrow array


class Part(NamedTuple):
    name: str  # of its file, for messages
    before: int  # the documents that came before it in that file
    chunk: Chunk
    given: Chunk  # what paths say of its rows, by role: ids, labels and splits


@dataclass
class Reading:
    encoding: str | None = None
    header: bool | int | str | None = "auto"
    sheet: str | int | None = None
    named: Sequence[str] = ()  # the columns that the user asked for
    expected: Sequence[str] = ()  # those, and the columns that a model was trained on
    notes: list[str] = field(default_factory=list)
    spellings: dict[str, list[str]] = field(default_factory=dict)  # of the labels seen so far
    _counts: Counter[str] = field(default_factory=Counter)
    _firsts: dict[str, tuple[int, str]] = field(default_factory=dict)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def tally(self, what: str, place: str, count: int = 1) -> None:
        """Keep one note for each kind of event, however many rows or files it befalls."""
        if what not in self._firsts:
            self._firsts[what] = len(self.notes), place
            self.notes.append("")
        self._counts[what] += count
        index, first = self._firsts[what]
        more = self._counts[what] - 1
        self.notes[index] = f"{what}: {first}" + (f" and {more:,} more" if more else "")


def excerpt(text: object, length: int = 40) -> str:
    """Users' text for a message: short, in quotes, and with control characters spelled out."""
    text = str(text)
    return repr(text if len(text) <= length else f"{text[:length]}…")


def listing(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(map(excerpt, names[:most])) + (", …" if len(names) > most else "")
