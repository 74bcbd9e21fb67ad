"""Which columns hold the text, the labels, the ids and the split."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from torchtext_som.corpus import cells
from torchtext_som.corpus.names import USUAL, folded, is_usual
from torchtext_som.corpus.reading import Chunk, Reading, excerpt, listing
from torchtext_som.errors import UserError

OTHER_ROLES = ("split", "id", "label")
_SAMPLE = 500
# Words, but not codes, paths or addresses; scripts without spaces count two characters a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{2}|(?<!\S)\W{0,3}[^\W\d_][^\s\d_/@]*+(?!\S)")


def lookup(wanted: object, names: Iterable[str], numbers: bool = True) -> str | None:
    """The column of that name; else of that name in another case; else of that number, from 1."""
    names, wanted = list(names), str(wanted)
    if wanted in names:
        return wanted
    if found := [name for name in names if folded(name) == folded(wanted)]:
        return found[0]
    numbered = numbers and wanted.isdecimal() and len(wanted) < 6 and 0 < int(wanted) <= len(names)
    return names[int(wanted) - 1] if numbered else None


def missing(role: str, wanted: object, names: Iterable[str], source: str) -> UserError:
    return UserError(
        f"{source} has no column {excerpt(wanted)}: "
        f"set corpus.{role} to one of {listing(list(names))}"
    )


class _Column:
    """What a sample of a column looks like."""

    def __init__(self, name: str, column: Any) -> None:
        self.name, self.column = name, column

    @cached_property
    def sample(self) -> list[str]:
        # Spread out, since files are often sorted by label.
        values = cells.values(self.column[:: max(len(self.column) // _SAMPLE, 1)])
        return [cells.spelled(v).strip() for v in values if not isinstance(v, dict | bytes)]

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, self.sample))

    @cached_property
    def words(self) -> float:
        """Words a row, counting those in a cell's first 500 characters."""
        return sum(len(_WORD.findall(cell[:500])) for cell in self.filled) / (len(self.sample) or 1)

    @property
    def repeats(self) -> bool:
        return len(set(self.filled)) <= 0.7 * len(self.filled) > 0


def choose(
    chunk: Chunk, options: Mapping[str, Any], prefer: Mapping[str, Any], name: str, reading: Reading
) -> dict[str, Any]:
    """The columns to take: a list for the text, and a name or None for each other role.

    A column that was asked for and is not in `chunk` keeps the name given: it may come later.
    """
    free = {key: _Column(key, column) for key, column in chunk.items()}
    chosen: dict[str, Any] = {"text": _named_text(options["text"], chunk, name)}
    for role in OTHER_ROLES:
        if (option := options[role]) != "auto":
            chosen[role] = None if option is None else lookup(option, chunk) or str(option)
            if str(chosen[role]).lower() in ("none", "null", "") and chosen[role] not in chunk:
                chosen[role] = None
            free.pop(chosen[role], None)
    chosen["text"] = chosen["text"] or _preferred_text(prefer.get("text"), free)
    for role in OTHER_ROLES:
        if role not in chosen:
            rest = {key: column for key, column in free.items() if key not in chosen["text"]}
            found = prefer.get(role) and lookup(prefer[role], rest, numbers=False)
            if found and not found.isdecimal() or (found := _by_name(role, rest)):
                chosen[role] = found if len(free) > 1 else None
                free.pop(chosen[role], None)
    chosen["text"] = chosen["text"] or [_obvious_text(list(free.values()), name, reading)]
    rest = {key: column for key, column in free.items() if key not in chosen["text"]}
    if "label" not in chosen:
        chosen["label"] = _obvious_label(list(rest.values()), reading)
    for key, column in rest.items():
        if key.isdecimal() and key != chosen["label"] and column.words:
            reading.tally("Unnamed columns whose text is not read", f"column {key} of {name}")
    return {role: chosen.get(role) for role in ("text", "label", "id", "split")}


def text_names(option: Any) -> list[str]:
    """The names that the text option may mean: each item, and the parts between its commas."""
    items = [option] if isinstance(option, str | int) else option or []
    return [] if option == "auto" else [str(item) for item in items]


def _named_text(option: Any, chunk: Chunk, name: str) -> list[str]:
    found = []
    for item in text_names(option):
        for wanted in [item] if lookup(item, chunk) else item.strip("[]").split(","):
            if (column := lookup(wanted.strip(), chunk)) is None:
                raise missing("text", wanted, chunk, name)
            found.append(column)
    return found


def _preferred_text(option: Any, free: dict[str, _Column]) -> list[str]:
    found = [lookup(wanted, free, numbers=False) for wanted in text_names(option)]
    # A number names a column only by its place, which says little in another file.
    usable = [key for key in found if key and (not key.isdecimal() or free[key].words >= 2)]
    return usable if len(usable) == len(found) else []


def _by_name(role: str, free: dict[str, _Column]) -> str | None:
    columns = list(free.values())
    if role == "split":
        columns = [
            c for c in columns if is_usual(c.name, role) and all(map(cells.is_split, c.sample))
        ]
    for found in (
        [c for c in columns if folded(c.name) in (role, f"{role}s")],
        [c for c in columns if folded(c.name) in USUAL[role] and not _is_prose(c)],
        [c for c in columns if is_usual(c.name, role) and c.repeats == (role != "id") and c.filled],
    ):
        if found:
            return found[0].name if len(found) == 1 else None
    return None


def _is_prose(column: _Column) -> bool:
    return column.words >= 3 and not column.repeats


def _obvious_text(columns: list[_Column], name: str, reading: Reading) -> str:
    if len(columns) == 1 and (columns[0].words or not columns[0].name.isdecimal()):
        return columns[0].name
    usual = [c for c in columns if is_usual(c.name, "text") and (c.words or not c.filled)]
    found = [c for c in columns if (c in usual and c.words) or c.words >= 3]
    found = [c for c in found if not c.repeats or c in usual] or found
    most = max((c.words for c in found), default=0)
    # Names and addresses have a few words too.
    found = [c for c in found if c in usual or c.words >= min(most / 3, 5)]
    if exact := [c for c in found if folded(c.name) == "text"]:
        if others := [c.name for c in found if c is not exact[0]]:
            reading.note(f"Also text, but not read unless corpus.text lists it: {listing(others)}")
        if len(exact) == 1:
            return exact[0].name
    if not found:
        most = max((c.words for c in columns), default=0)
        found = usual or [c for c in columns if c.words > most * 0.75]
        found = [c for c in found if not c.repeats] or found
    if len(found) == 1:
        return found[0].name
    if found:
        names = [c.name for c in found]
        raise UserError(
            f"{name} has several columns of text, {listing(names)}: set corpus.text to one, "
            f"or to several as in corpus.text={excerpt(','.join(names[:2]), 200)}"
        )
    names = listing([c.name for c in columns])
    raise UserError(f"{name} has no column that looks like text: set corpus.text to one of {names}")


def _obvious_label(columns: list[_Column], reading: Reading) -> str | None:
    """The only column of a few recurring values."""
    classes = [c for c in columns if c.repeats and 2 * len(c.filled) > len(c.sample)]
    found = [c for c in classes if len(set(c.filled)) > 1 or len(classes) == len(columns) == 1]
    named = [c for c in columns if is_usual(c.name, "label")]
    if len(found) == 1 and len(named) < 2:
        return found[0].name
    if names := [c.name for c in named or found]:
        reading.note(f"No labels taken; corpus.label could be one of {listing(names)}")
    return None
