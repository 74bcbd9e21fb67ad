"""The dictionary of roots: the lexicon's, or the user's own."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real

from torchtext_som.arabic.normalize import one_hamza
from torchtext_som.errors import UserError
from torchtext_som.support.cleaning import clean
from torchtext_som.support.decoding import read_text
from torchtext_som.support.rules import AUTO, PATH, Rule

# "auto" for the lexicon's, a file, a list of roots, or roots with their frequencies.
Roots = str | os.PathLike[str] | Iterable[str] | Mapping[str, float]

ROOTS = (
    AUTO
    | PATH
    | Rule("a list of roots", lambda v: isinstance(v, list | tuple | set | frozenset | Mapping))
)
_ROOT = re.compile("[ء-غف-ي]{2,5}")
_NUMBER = re.compile(r"\d*\.?\d+([eE][-+]?\d+)?")


def is_auto(roots: Roots) -> bool:
    return isinstance(roots, str) and roots == "auto"


def own_roots(roots: Roots) -> dict[str, float]:
    """The user's roots, spelled as the lexicon's are, with their frequencies (1 if not given)."""
    entries: Iterable[tuple[object, object, str]]
    if isinstance(roots, str | os.PathLike):
        entries = _read(roots)
    elif isinstance(roots, Mapping):
        entries = ((root, frequency, "roots") for root, frequency in roots.items())
    else:
        entries = ((root, 1, "roots") for root in roots)
    found: dict[str, float] = {}
    for typed, frequency, place in entries:
        root = one_hamza(clean(str(typed)).replace("آ", "ء")).replace("ى", "ي")
        if not _ROOT.fullmatch(root):
            raise UserError(f"{place}: {typed!r:.40} is not a root of 2 to 5 Arabic letters")
        if not (isinstance(frequency, Real) and 0 < float(frequency) < math.inf):
            raise UserError(f"{place}: the frequency of {root} must be above 0, not {frequency!r}")
        root = root.replace("ا", "ء", root.startswith("ا"))
        found[root] = max(found.get(root, 0), float(frequency))
    if not found:
        raise UserError("roots holds no root; give a file with one a line, or use roots=auto")
    return dict(sorted(found.items()))


def _read(path: str | os.PathLike[str]) -> Iterator[tuple[str, float, str]]:
    """Lines of roots, or of one root and its frequency; # starts a comment."""
    for number, line in enumerate(read_text(path).splitlines(), 1):
        fields = re.findall(r"[^\s,;،]+", line.partition("#")[0])
        counted = len(fields) == 2 and _NUMBER.fullmatch(fields[1])
        frequency = float(fields.pop()) if counted else 1
        yield from ((root, frequency, f"{path}, line {number}") for root in fields)
