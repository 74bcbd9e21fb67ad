"""An index of stems, and the search for every way to read a word as affixes around one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from torchtext_som.arabic.affixes import Affixes, proclitics
from torchtext_som.arabic.keys import BITS, LONGEST, Spelled, without_inner_hamza
from torchtext_som.arabic.table import HashTable, ranges
from torchtext_som.support.cache import Entry
from torchtext_som.support.threads import thread_map

R = TypeVar("R")
_WORDS_AT_A_TIME = 8192
_HAMZA_LEFT_OUT = np.log(0.02)


class Cuts(NamedTuple):
    """Ways to cut words into prefix, stem and suffix, in the order of the words."""

    word: np.ndarray
    prefix: np.ndarray
    suffix: np.ndarray
    stem: np.ndarray  # its key
    length: np.ndarray  # of the stem


class Matches(NamedTuple):
    """The cuts whose stem is in the index and suits the affixes."""

    cut: np.ndarray
    word: np.ndarray
    row: np.ndarray
    score: np.ndarray  # the log of the affixes' and the stem's weights


@dataclass(frozen=True)
class StemIndex:
    """Rows of a stem's key, kind and score, and the root and pattern that it stands for."""

    table: HashTable
    kind: np.ndarray
    score: np.ndarray
    source: np.ndarray  # a root, or a lemma with its root
    pattern: np.ndarray

    @staticmethod
    def build(
        keys: np.ndarray,
        kind: np.ndarray,
        score: np.ndarray,
        source: np.ndarray,
        pattern: np.ndarray,
    ) -> Entry:
        """The arrays that `load` takes. Each stem is also listed as typed without its hamza."""
        plain = without_inner_hamza(keys)
        differs = np.flatnonzero(plain != keys)
        table, order = HashTable.build(np.concatenate([keys, plain.take(differs)]))
        rows = np.concatenate([np.arange(len(keys)), differs]).take(order)
        scores = score.take(rows).astype(np.float32)
        scores[order >= len(keys)] += _HAMZA_LEFT_OUT
        return {
            "keys": table.keys,
            "offsets": table.offsets,
            "kind": kind.astype(np.uint8).take(rows),
            "score": scores,
            "source": source.astype(np.int32).take(rows),
            "pattern": pattern.astype(np.int16).take(rows),
        }

    @staticmethod
    def load(entry: Entry) -> "StemIndex":
        columns = (entry[name] for name in ("kind", "score", "source", "pattern"))
        return StemIndex(HashTable(entry["keys"], entry["offsets"]), *columns)

    def match(self, cuts: Cuts, suffixes: Affixes) -> Matches:
        cut, row = self.table.find(cuts.stem)
        kind, kinds = self.kind.take(row), suffixes.scores.shape[1]
        score = proclitics().scores.take(cuts.prefix.take(cut) * kinds + kind)
        score += suffixes.scores.take(cuts.suffix.take(cut) * kinds + kind)
        suited = np.flatnonzero(np.isfinite(score))
        cut, row = cut.take(suited), row.take(suited)
        return Matches(cut, cuts.word.take(cut), row, score.take(suited) + self.score.take(row))


def cut_words(words: Spelled, suffixes: Affixes) -> Cuts:
    """Every pair of a prefix and a suffix that a word has and that can meet on one stem."""
    prefixes = proclitics()
    word, prefix = _affixes_of(words, prefixes, at_end=False)
    owner, endings = _affixes_of(words, suffixes, at_end=True)
    counts = np.bincount(owner, minlength=len(words.lengths))
    pair, ending = ranges((np.cumsum(counts) - counts).take(word), counts.take(word))
    word, prefix, suffix = word.take(pair), prefix.take(pair), endings.take(ending)

    inner = words.lengths.take(word) - prefixes.lengths.take(prefix) - suffixes.lengths.take(suffix)
    length = inner + prefixes.restored_lengths.take(prefix) + suffixes.restored_lengths.take(suffix)
    possible = (inner >= 0) & (length > 0) & (length <= LONGEST)
    possible &= prefixes.kinds.take(prefix) & suffixes.kinds.take(suffix) > 0
    possible &= ~(prefixes.defines.take(prefix) & suffixes.defines.take(suffix))
    kept = np.flatnonzero(possible)
    word, prefix, suffix, inner = (column.take(kept) for column in (word, prefix, suffix, inner))

    stem = words.part(word, prefixes.lengths.take(prefix), inner)
    stem |= suffixes.restored.take(suffix) << BITS * inner
    stem = stem << BITS * prefixes.restored_lengths.take(prefix) | prefixes.restored.take(prefix)
    return Cuts(word, prefix, suffix, stem, length.take(kept))


def _affixes_of(words: Spelled, affixes: Affixes, at_end: bool) -> tuple[np.ndarray, np.ndarray]:
    tries = np.minimum(words.lengths, affixes.lengths.max()) + (words.lengths > 0)
    word, size = ranges(np.zeros_like(tries), tries)
    skip = (words.lengths.take(word) - size) * at_end
    found, rows = affixes.table.find(words.part(word, skip, size))
    return word.take(found), rows


def map_batches(function: Callable[[Sequence[str]], R], words: Sequence[str]) -> list[R]:
    """`function` of one or more runs of words, each small enough to stay in the CPU's cache."""
    starts = range(0, max(len(words), 1), _WORDS_AT_A_TIME)
    return list(thread_map(function, (words[at : at + _WORDS_AT_A_TIME] for at in starts)))
