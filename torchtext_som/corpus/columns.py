"""Which columns hold the text, the labels, the ids and the split."""

from collections.abc import Iterable, Mapping
from typing import Any

from torchtext_som.corpus.guessing import (
    LABEL_WORDS,
    ColumnSample,
    by_name,
    fills_gaps,
    obvious_label,
    obvious_text,
)
from torchtext_som.corpus.names import RECORD_FIELDS, folded, is_usual, record_text
from torchtext_som.corpus.reading import Chunk, Part, Reading, choices, excerpt, listing
from torchtext_som.corpus.targets import are_splits
from torchtext_som.errors import UserError

NO_COLUMN = ("none", "null", "")
OTHER_ROLES = ("split", "id", "label")
_FEW_COLUMNS = 3  # beside a paper's text; a database's export has more, and no labels among them


def lookup(wanted: object, names: Iterable[str], numbers: bool = True) -> str | None:
    """The column of that name; else of that name in another case; else of that number, from 1."""
    names, wanted = list(names), str(wanted)
    if wanted in names:
        return wanted
    if found := [name for name in names if folded(name) == folded(wanted)]:
        return found[0]
    numbered = numbers and wanted.isdecimal() and len(wanted) < 6 and 0 < int(wanted) <= len(names)
    return names[int(wanted) - 1] if numbered else None


def missing(role: str, wanted: object, chunk: Chunk, source: str) -> UserError:
    columns = [ColumnSample(key, column) for key, column in chunk.items()]
    suits = {
        "text": lambda c: c.words,
        "label": lambda c: c.repeats,
        "id": lambda c: c.identifies and not c.prose,
        "split": lambda c: are_splits(c.sample),
    }[role]
    names = [column.name for column in sorted(columns, key=suits, reverse=True)]
    advice = choices(role, names, list(chunk))
    if role != "text" and not any(map(suits, columns)):
        advice = f"it has {listing(names)}; for none, set corpus.{role}=null"
    return UserError(f"{source} has no column {excerpt(wanted)}: {advice}")


def choose(
    part: Part, options: Mapping[str, Any], prefer: Mapping[str, Any], reading: Reading
) -> dict[str, Any]:
    """The columns to take: a list for the text, and a name or None for each other role.

    A column that was asked for and is not in `part` keeps the name given: it may come later.
    """
    chunk, name = part.chunk, part.name
    free = {key: ColumnSample(key, column) for key, column in chunk.items()}
    chosen: dict[str, Any] = {"text": _named_text(options["text"], chunk, name)}
    for role in OTHER_ROLES:
        if (option := options[role]) != "auto":
            chosen[role] = None if option is None else lookup(option, chunk) or str(option)
            if str(chosen[role]).lower() in NO_COLUMN and chosen[role] not in chunk:
                chosen[role] = None
            free.pop(chosen[role], None)
        elif part.whole:  # there the paths say it
            chosen[role] = None
    record = record_text(free)
    if record and not free[record[1]].filled and any(c.prose for c in _usual_texts(free)):
        record = []  # the abstracts are empty, and the text is elsewhere
    chosen["text"] = chosen["text"] or _preferred_text(prefer.get("text"), free) or record
    for role in OTHER_ROLES:
        if role not in chosen:
            rest = {key: column for key, column in free.items() if key not in chosen["text"]}
            if found := _preferred(role, prefer.get(role), rest) or by_name(role, rest):
                # A lone column of prose is the text, whatever its name.
                chosen[role] = None if len(free) == 1 and free[found].prose else found
                free.pop(chosen[role], None)
            elif role == "id" and (unfit := [key for key in rest if is_usual(key, role)]):
                reading.note(f"Rows are numbered, since {listing(unfit)} has gaps or repeats")
                free = {key: column for key, column in free.items() if key not in unfit}
    if not chosen["text"]:
        text = obvious_text(list(free.values()), list(chunk), name, reading)
        titles = [key for key in free if key != text and fills_gaps(free[key], free[text])]
        chosen["text"] = [*titles[:1], text]
    rest = {key: column for key, column in free.items() if key not in chosen["text"]}
    if "label" not in chosen and not (record and len(rest) > _FEW_COLUMNS):
        barred = RECORD_FIELDS if record else ("split",)
        found_in = [column for key, column in rest.items() if folded(key) not in barred]
        chosen["label"] = obvious_label(found_in, reading)
    if "split" not in chosen and (odd := lookup("split", rest)):
        reading.note(f"The column {excerpt(odd)} does not say train or test, so it is no split")
    for key, column in rest.items():
        if key.isdecimal() and key != chosen.get("label") and column.words:
            reading.tally("Unnamed columns whose text is not read", f"column {key} of {name}")
    return {role: chosen.get(role) for role in ("text", "label", "id", "split")}


def _usual_texts(free: dict[str, ColumnSample]) -> list[ColumnSample]:
    return [column for key, column in free.items() if is_usual(key, "text")]


def _preferred(role: str, name: str | None, free: dict[str, ColumnSample]) -> str | None:
    found = name and lookup(name, free, numbers=False)
    usable = found and not found.isdecimal() and (role != "id" or free[found].identifies)
    return found if usable else None


def text_names(option: Any) -> list[str]:
    """The text option as a list."""
    items = [option] if isinstance(option, str | int) else option or []
    return [] if option == "auto" else [str(item) for item in items]


def _named_text(option: Any, chunk: Chunk, name: str) -> list[str]:
    """Commas part the names, except where the pieces around one make a column's name."""
    items = text_names(option)
    if all(columns := [lookup(item, chunk) for item in items]):
        return list(filter(None, columns))
    typed = ",".join(items)
    pieces = (typed[1:-1] if typed[0] + typed[-1] == "[]" else typed).split(",")
    tight = {",".join(map(folded, key.split(","))): key for key in chunk}
    found: list[str] = []
    while pieces:
        runs = (",".join(map(folded, pieces[:n])) for n in range(len(pieces), 1, -1))
        run = next((run for run in runs if run in tight), None)
        if (column := tight[run] if run else lookup(pieces[0].strip(), chunk)) is None:
            some = found or any(lookup(piece.strip(), chunk) for piece in pieces)
            raise missing("text", pieces[0] if some else typed, chunk, name)
        found.append(column)
        del pieces[: run.count(",") + 1 if run else 1]
    return found


def _preferred_text(option: Any, free: dict[str, ColumnSample]) -> list[str]:
    found = [lookup(wanted, free, numbers=False) for wanted in text_names(option)]
    # A number names a column only by its place, which says little in another file.
    usable = [
        key for key in found if key and (not key.isdecimal() or free[key].words >= LABEL_WORDS)
    ]
    return usable if len(usable) == len(found) else []
