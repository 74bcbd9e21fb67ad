"""Arabic words as integers, five bits a letter, so that a look-up is an array operation."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, product

import numpy as np

from torchtext_som.arabic.normalize import one_hamza

ALPHABET = "ءابتثجحخدذرزسشصضطظعغفقكلمنهويةى"
BITS = 5
LONGEST = 12  # letters in one key
MASKS = (np.int64(1) << BITS * np.arange(LONGEST + 1)) - 1  # of a key's first n letters
ROOT_SIZES = (3, 4, 5)
RADICALS = "فعل"  # what stands for the root's letters in a pattern

_CODES = np.zeros(ord("ي") + 2, np.uint8)
_CODES[[ord(letter) for letter in ALPHABET]] = np.arange(1, len(ALPHABET) + 1)


@dataclass(frozen=True)
class Spelled:
    """Words in a row. A word with any character outside the alphabet has the length 0."""

    windows: np.ndarray  # the key of the `LONGEST` letters from each position on
    starts: np.ndarray
    lengths: np.ndarray

    def part(self, words: np.ndarray, skip: np.ndarray, length: np.ndarray) -> np.ndarray:
        """The key of `length` letters of each of `words`, after its first `skip`."""
        return self.windows.take(self.starts.take(words) + skip) & MASKS.take(length)

    def keys(self) -> np.ndarray:
        """Each word's key, cut to `LONGEST` letters."""
        return self.windows.take(self.starts) & MASKS.take(self.lengths, mode="clip")


def spell(words: Sequence[str]) -> Spelled:
    text = one_hamza("\n".join([*words, ""]))
    points = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    ends = np.flatnonzero(points == ord("\n"))
    lengths = np.diff(ends, prepend=-1) - 1
    starts = ends - lengths
    windows = _CODES.take(points, mode="clip").astype(np.int64)
    lengths[np.diff(np.cumsum(windows == 0).take(ends), prepend=0) > 1] = 0
    for step in (1, 2, 4, 8):
        windows[:-step] |= (windows[step:] & MASKS[LONGEST - step]) << BITS * step
    return Spelled(windows, starts, lengths)


def radicals(pattern: str, size: int) -> list[int]:
    """For each letter of `pattern`, which of a root's `size` letters it stands for, or -1."""
    last = count(2)  # each further ل is the root's next letter, while it has one
    return [min(next(last), size - 1) if c == "ل" else RADICALS.find(c) for c in pattern]


def fill(
    patterns: Sequence[str], roots: Sequence[str], pattern: np.ndarray, root: np.ndarray
) -> np.ndarray:
    """The key of `roots[root[i]]` cast in `patterns[pattern[i]]`, for each i."""
    # A key is linear in the root's letters: a constant, plus each letter times its place values.
    factors = np.zeros((len(ROOT_SIZES), len(patterns), ROOT_SIZES[-1] + 1), np.int64)
    for (i, size), (j, text) in product(enumerate(ROOT_SIZES), enumerate(map(one_hamza, patterns))):
        for at, place in enumerate(radicals(text[:LONGEST], size)):
            factors[i, j, place] += (1 if place >= 0 else ALPHABET.index(text[at]) + 1) << BITS * at
    spelled = spell(roots)
    rows = pattern + len(patterns) * np.searchsorted(ROOT_SIZES, spelled.lengths).take(root)
    *by_letter, constants = np.concatenate(factors).T
    keys = constants.take(rows)
    for at, factor in enumerate(by_letter):
        keys += factor.take(rows) * (spelled.keys() >> BITS * at & MASKS[1]).take(root)
    return keys


def without_inner_hamza(keys: np.ndarray) -> np.ndarray:
    """The keys as typed with a plain alef for madda, and for any hamza but the first letter."""
    hamza, alef = 1, 2
    keys = keys.copy()
    for at in range(LONGEST):
        found = np.flatnonzero(keys >> BITS * at & MASKS[1] == hamza)
        before, after = keys[found] & MASKS[at], keys[found] >> BITS * (at + 1)
        # After a long alef, hamza sits on the line or on yeh, and is never typed as an alef.
        on_alef = (at > 0) & (before >> BITS * max(at - 1, 0) != alef)
        typed = np.where(after & MASKS[1] == alef, after, after << BITS | (hamza + on_alef))
        keys[found] = before | typed << BITS * at
    return keys
