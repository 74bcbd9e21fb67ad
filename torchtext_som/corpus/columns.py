"""Which columns hold the text, the labels, the ids and the split."""

from collections.abc import Iterable, Mapping
from typing import Any

from torchtext_som.corpus.guessing import (
    LABEL_WORDS,
    ColumnSample,
    by_name,
    obvious_label,
    obvious_text,
)
from torchtext_som.corpus.names import folded
from torchtext_som.corpus.reading import Chunk, Reading, excerpt, listing
from torchtext_som.errors import UserError

NO_COLUMN = ("none", "null", "")
OTHER_ROLES = ("split", "id", "label")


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


def choose(
    chunk: Chunk, options: Mapping[str, Any], prefer: Mapping[str, Any], name: str, reading: Reading
) -> dict[str, Any]:
    """The columns to take: a list for the text, and a name or None for each other role.

    A column that was asked for and is not in `chunk` keeps the name given: it may come later.
    """
    free = {key: ColumnSample(key, column) for key, column in chunk.items()}
    chosen: dict[str, Any] = {"text": _named_text(options["text"], chunk, name)}
    for role in OTHER_ROLES:
        if (option := options[role]) != "auto":
            chosen[role] = None if option is None else lookup(option, chunk) or str(option)
            if str(chosen[role]).lower() in NO_COLUMN and chosen[role] not in chunk:
                chosen[role] = None
            free.pop(chosen[role], None)
    chosen["text"] = chosen["text"] or _preferred_text(prefer.get("text"), free)
    for role in OTHER_ROLES:
        if role not in chosen:
            rest = {key: column for key, column in free.items() if key not in chosen["text"]}
            found = prefer.get(role) and lookup(prefer[role], rest, numbers=False)
            if (found and not found.isdecimal()) or (found := by_name(role, rest)):
                # A lone column of prose is the text, whatever its name.
                chosen[role] = None if len(free) == 1 and free[found].prose else found
                free.pop(chosen[role], None)
    chosen["text"] = chosen["text"] or [
        obvious_text(list(free.values()), list(chunk), name, reading)
    ]
    rest = {key: column for key, column in free.items() if key not in chosen["text"]}
    if "label" not in chosen:
        chosen["label"] = obvious_label(list(rest.values()), reading)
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


def _preferred_text(option: Any, free: dict[str, ColumnSample]) -> list[str]:
    found = [lookup(wanted, free, numbers=False) for wanted in text_names(option)]
    # A number names a column only by its place, which says little in another file.
    usable = [
        key for key in found if key and (not key.isdecimal() or free[key].words >= LABEL_WORDS)
    ]
    return usable if len(usable) == len(found) else []
