"""`corpus.where`: keeping only the rows with given values."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from torchtext_som.corpus import cells
from torchtext_som.corpus.columns import lookup
from torchtext_som.corpus.names import folded
from torchtext_som.corpus.reading import Part, Reading, excerpt, listing
from torchtext_som.errors import UserError
from torchtext_som.support.rules import Rule

_QUOTED = r"""\s*(?:"[^"]*"|'[^']*')\s*"""
_PAIR = rf"({_QUOTED}|[^:,]+):(\s*\[[^\]]*\]\s*|{_QUOTED}|[^,]*)"
_TYPED = re.compile(rf"\s*\{{(?=.*\}}\s*\Z)(?>{_PAIR}(?:,|\}}?\s*\Z))++")
_BETWEEN_ITEMS = re.compile(r"""[|\n]|; |^\[['"]|['"], ?['"]|['"]\]$""")
_SHOWN = 50  # values remembered for a message

WHERE = Rule(
    "columns with their values, as in {sentiment:negative,year:[2020,2021]}",
    lambda v: isinstance(v, Mapping) or (isinstance(v, str) and bool(_TYPED.fullmatch(v))),
)


def conditions(where: Mapping[str, Any] | str | None) -> dict[str, list[str]]:
    """The command passes the text as typed, since Hydra's own mappings take only ASCII."""

    def bare(text: str) -> str:
        return text.strip()[1:-1] if re.fullmatch(_QUOTED, text) else text.strip()

    def listed(text: str) -> list[str]:
        found = re.fullmatch(r"\s*\[(.*)\]\s*", text)
        return list(map(bare, re.findall(rf"{_QUOTED}|[^,]+", found[1]) if found else [text]))

    if isinstance(where, str):
        return {bare(key): listed(text) for key, text in re.findall(_PAIR, where.strip()[1:-1])}
    return {
        str(key): list(map(cells.as_text, given if isinstance(given, list | tuple) else [given]))
        for key, given in (where or {}).items()
    }


class RowFilter:
    def __init__(self, wanted: dict[str, list[str]], reading: Reading) -> None:
        self.wanted, self.reading = wanted, reading
        self.unmet = {key: {_plain(v): v for v in values} for key, values in wanted.items()}
        self.seen: dict[str, dict[str, None]] = {key: {} for key in wanted}
        self.kept = self.rows = 0

    def __call__(self, part: Part) -> np.ndarray:
        """Whether each row has one of the values of every column, alone or in a list."""
        keep, chunk = np.ones(len(part), bool), part.given | part.chunk
        for key, values in self.wanted.items():
            column = lookup(key, part.chunk) or lookup(key, part.given, numbers=False)
            if column is None and not part.before:
                raise UserError(
                    f"{part.name} has no column {excerpt(key)}: give corpus.where one of "
                    f"{listing(list(part.chunk))}"
                )
            found, places = cells.distinct(chunk[column] if column else [""] * len(part))
            asked = set(map(_plain, values))
            met = [asked & set(map(_plain, {cell, *_BETWEEN_ITEMS.split(cell)})) for cell in found]
            keep &= np.fromiter(map(bool, met), bool).take(places)
            for value in set().union(*met):
                self.unmet[key].pop(value, None)
            self.seen[key] |= dict.fromkeys(found[: _SHOWN - len(self.seen[key])])
        self.kept, self.rows = self.kept + int(keep.sum()), self.rows + len(part)
        return keep

    def finish(self) -> None:
        for key, unmet in self.unmet.items():
            for value in unmet.values():
                raise UserError(
                    f"corpus.where asks for {excerpt(value)} in the column {excerpt(key)}, which "
                    f"no row has; it holds {listing(list(self.seen[key]))}"
                )
        if not self.kept:
            raise UserError("no row meets all the conditions of corpus.where")
        self.reading.note(f"corpus.where keeps {self.kept:,} of {self.rows:,} rows")


def _plain(value: str) -> str:
    """Without the differences of case and spacing, and the .0 that programs put on numbers."""
    return re.sub(r"(?<=^\d)\.0$|(?<=\d\d)\.0$", "", folded(value))
