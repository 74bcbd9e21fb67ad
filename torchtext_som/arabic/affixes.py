"""What attaches to a stem, from Arabic grammar.

Each weight is a rough estimate of how common the affix is beside the bare stem, which has 1.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from torchtext_som.arabic.keys import spell
from torchtext_som.arabic.normalize import one_hamza
from torchtext_som.arabic.table import HashTable


class Kind(IntEnum):
    """The kinds of stem, by the clitics that they take."""

    NOUN = 0
    CONSTRUCT = 1  # a dual or plural without its ن, which takes no article
    ACCUSATIVE = 2  # a noun with the alef of tanwin, which takes only a conjunction
    PAST = 3
    IMPERFECT = 4
    IMPERATIVE = 5
    PARTICLE = 6


def weights(text: str) -> dict[str, float]:
    """Read lines of a weight and the strings that have it; a dash is the empty string."""
    rows = [line.split() for line in text.replace(";", "\n").strip().splitlines()]
    return {item.strip("-"): float(weight) for weight, *items in rows for item in items}


_CONJUNCTIONS = weights("1 -; 0.12 و; 0.005 ف; 0.0002 أ; 0.00001 أو أف")
_PREPOSITIONS = weights("1 -; 0.07 ب ل; 0.002 ك; 0.00001 لب لك")
_ARTICLES = weights("1 ال; 0.06 بال لل; 0.002 كال; 0.00001 لبال لكال")
_PARTICLES = {
    Kind.NOUN: _PREPOSITIONS | _ARTICLES,
    Kind.CONSTRUCT: _PREPOSITIONS,
    Kind.ACCUSATIVE: weights("1 -; 0.0005 ل"),
    Kind.PAST: weights("1 -; 0.002 ل"),
    Kind.IMPERFECT: weights("1 -; 0.08 س; 0.04 ل"),
    Kind.IMPERATIVE: weights("1 -"),
    Kind.PARTICLE: _PREPOSITIONS | {"ال": 0.01},
}
# The first letter as typed, as the lexicon has it, and the weight of that spelling.
_FIRST_LETTERS = [("", "", 1.0), ("ا", "ء", 0.2), ("ء", "ا", 0.02)]

_PRONOUNS = weights("1 -; 0.05 ه ها; 0.015 هم; 0.008 نا; 0.002 هما ك كم; 0.0002 هن كما كن")
_POSSESSIVES = _PRONOUNS | {"ي": 0.004}
_TWO_OBJECTS = product(["ني", "نا", "ك", "كما", "كمو", "كن"], ["ه", "ها", "هما", "هم", "هن"])
_OBJECTS = _PRONOUNS | {"ني": 0.004} | dict.fromkeys(map("".join, _TWO_OBJECTS), 1e-6)
_ENCLITICS = {
    Kind.NOUN: _POSSESSIVES,
    Kind.CONSTRUCT: _POSSESSIVES,
    Kind.ACCUSATIVE: {"": 1.0},
    Kind.PAST: _OBJECTS,
    Kind.IMPERFECT: _OBJECTS,
    Kind.IMPERATIVE: _OBJECTS,
    Kind.PARTICLE: _POSSESSIVES | {"ني": 0.004},
}
_BEFORE_PRONOUN = {"ة": "ت", "ى": "ا", "وا": "و", "تم": "تمو"}
_MISTYPED_ENDS = {"ة": ("ه", 0.005), "ى": ("ي", 0.01), "ي": ("ى", 0.02)}

_INFLECTIONS = {
    Kind.NOUN: weights("""
        1 -; 0.4 ة; 0.12 ات ي ية; 0.03 ين; 0.015 يين; 0.008 ون يون يات; 0.004 ان تين
        0.001 تان يان يتين يتان; 0.0005 اني انية وي وية"""),
    Kind.CONSTRUCT: weights("0.005 ي; 0.002 و ا تي تا; 0.0005 يي يو يتي يتا"),
    Kind.ACCUSATIVE: weights("0.06 ا; 0.01 يا"),
    Kind.PAST: weights("1 -; 0.5 ت; 0.05 وا; 0.03 نا; 0.01 ا; 0.003 تا ن تم; 0.0005 تما تن"),
    Kind.IMPERFECT: weights("1 -; 0.08 ون; 0.02 وا; 0.01 ان; 0.003 ا ن; 0.001 ين ي"),
}


class Affix(NamedTuple):
    typed: str
    restored: str  # what the stem gets back once `typed` is cut off
    kind: Kind
    weight: float
    defines: bool  # the article and a pronoun both make a noun definite, so they never meet


class Affixes:
    """Prefixes or suffixes as arrays, one row for each way of cutting a word."""

    def __init__(self, affixes: Iterable[Affix]) -> None:
        rows: dict[tuple[str, str, bool], list[float]] = {}
        for typed, restored, kind, weight, defines in affixes:
            row = rows.setdefault((one_hamza(typed), restored, defines), [0.0] * len(Kind))
            row[kind] = max(row[kind], weight)
        cuts = list(rows)
        self.table, order = HashTable.build(spell([cut[0] for cut in cuts]).keys())
        cuts = [cuts[i] for i in order]
        self.lengths = np.array([len(cut[0]) for cut in cuts])
        self.restored = spell([cut[1] for cut in cuts]).keys()
        self.restored_lengths = np.array([len(cut[1]) for cut in cuts])
        self.defines = np.array([cut[2] for cut in cuts])
        with np.errstate(divide="ignore"):
            self.scores = np.log(np.array([rows[cut] for cut in cuts], np.float32))
        self.kinds = np.packbits(np.isfinite(self.scores), axis=1).ravel()  # a bit for each


@cache
def proclitics() -> Affixes:
    """Conjunctions, prepositions, the article and the particles of verbs."""

    def affixes() -> Iterator[Affix]:
        for kind, (conjunction, first) in product(Kind, _CONJUNCTIONS.items()):
            for particle, second in _PARTICLES[kind].items():
                text, defines = conjunction + particle, particle in _ARTICLES
                for typed, meant, third in _FIRST_LETTERS:
                    yield Affix(text + typed, meant, kind, first * second * third, defines)
                if particle == "لل":  # three in a row are written as two: للغة
                    yield Affix(text, "ل", kind, first * second, defines)

    return Affixes(affixes())


@cache
def enclitics() -> Affixes:
    """Pronouns, for stems that are listed with their inflections."""
    ends = ["", *_BEFORE_PRONOUN, "ي"]
    return Affixes(
        Affix(typed, end, kind, weight, defines)
        for kind, end in product(Kind, ends)
        for typed, weight, defines in _endings(end, kind)
    )


@cache
def suffixes() -> Affixes:
    """Inflections with any pronoun, for bare stems."""
    return Affixes(
        Affix(typed, "", kind, first * second, defines)
        for kind, ends in _INFLECTIONS.items()
        for end, first in ends.items()
        for typed, second, defines in _endings(end, kind)
    )


def _endings(end: str, kind: Kind) -> Iterator[tuple[str, float, bool]]:
    """How a word that ends in `end` may be typed, its weight, and whether it has a pronoun."""
    bound = next(
        (end.removesuffix(old) + new for old, new in _BEFORE_PRONOUN.items() if end.endswith(old)),
        end,
    )
    for pronoun, weight in _ENCLITICS[kind].items():
        if not pronoun:
            yield end, weight, False
        else:  # the ي of "my" merges with a final one
            yield bound if pronoun == bound[-1:] == "ي" else bound + pronoun, weight, True
    if end[-1:] in _MISTYPED_ENDS:
        typed, weight = _MISTYPED_ENDS[end[-1]]
        yield end[:-1] + typed, weight, False
