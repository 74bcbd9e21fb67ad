"""Khoja's stemmer and the hybrid of Hadni et al., and `stem`, which runs any of them.

Both cut a word in every way that the affix tables allow, and look each stem up among the
dictionary's roots cast in every pattern. They differ in which reading they accept.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from torchtext_som.arabic import lexicon
from torchtext_som.arabic.affixes import proclitics, suffixes
from torchtext_som.arabic.dice import DiceIndex
from torchtext_som.arabic.keys import LONGEST, fill, spell
from torchtext_som.arabic.light import light
from torchtext_som.arabic.normalize import clean_words, is_arabic
from torchtext_som.arabic.patterns import patterns
from torchtext_som.arabic.roots import ROOTS, Roots, is_auto, own_roots
from torchtext_som.arabic.stem_index import Cuts, Matches, StemIndex, cut_words, map_batches
from torchtext_som.arabic.table import best_of_runs
from torchtext_som.support import cache
from torchtext_som.support.rules import check, one_of

_METHOD = one_of("light", "khoja", "hybrid")
_PLAUSIBLE = np.log(1e-3)  # rare affixes around a rare pattern fit nearly any foreign name
_STEP_COST = 1000.0  # more than any two scores differ, so that an earlier step always wins
_ELONGATED = re.compile(r"([ء-ي])\1\1+")


def stem(words: Iterable[str], method: str = "hybrid", roots: Roots = "auto") -> list[str]:
    """One stem for each word; whatever is not an Arabic word comes back as it is.

    `roots` is the dictionary of "khoja" and "hybrid": the lexicon's, a file, a list of roots, or
    a mapping of roots to frequencies.
    """
    check({"method": method, "roots": roots}, {"method": _METHOD, "roots": ROOTS})
    typed, cleaned = clean_words(words)
    distinct = list(filter(is_arabic, dict.fromkeys(cleaned)))
    stemmer = light if method == "light" else getattr(root_stemmer(roots), method)
    return list(map(dict(zip(distinct, stemmer(distinct), strict=True)).get, cleaned, typed))


class RootStemmer:
    """The stemmers that need a dictionary. They take cleaned words."""

    def __init__(self, entry: cache.Entry) -> None:
        self.index = StemIndex.load(entry)
        self.roots: list[str] = entry["roots"]  # most frequent first, then alphabetically
        self.patterns: list[str] = entry["patterns"]
        self.root_scores: np.ndarray = entry["root_scores"]

    @cached_property
    def dice(self) -> DiceIndex:
        return DiceIndex(self.roots)

    def khoja(self, words: list[str]) -> list[str]:
        """The first root that the dictionary accepts as affixes come off, or else the word."""
        return self._named(np.concatenate(map_batches(self._khoja, words)), words)

    def hybrid(self, words: list[str]) -> list[str]:
        """The root most similar to a reduction of the word, or else the word."""
        return self._named(np.concatenate(map_batches(self._hybrid, words)), words)

    def exact(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The words whose hybrid root is an exact, plausible match, and their rows in the index."""
        _, matches = self._read(shortened(words))
        best = self._likeliest(matches)
        best = best[matches.score.take(best) > _PLAUSIBLE]
        return matches.word.take(best), matches.row.take(best)

    def _read(self, words: Sequence[str]) -> tuple[Cuts, Matches]:
        cuts = cut_words(spell(words), suffixes())
        return cuts, self.index.match(cuts, suffixes())

    def _scores(self, matches: Matches) -> np.ndarray:
        return matches.score + self.root_scores.take(self.index.source.take(matches.row))

    def _likeliest(self, matches: Matches) -> np.ndarray:
        return best_of_runs(matches.word, self._scores(matches))

    def _roots_of(self, matches: Matches, best: np.ndarray, words: int) -> np.ndarray:
        """The root of each word's `best` match, or -1."""
        found = np.full(words, -1)
        found[matches.word.take(best)] = self.index.source.take(matches.row.take(best))
        return found

    def _khoja(self, words: Sequence[str]) -> np.ndarray:
        cuts, matches = self._read(words)
        prefix, suffix = cuts.prefix.take(matches.cut), cuts.suffix.take(matches.cut)
        # The article comes off first. Then each longer prefix is tried with each longer suffix.
        prefixes = proclitics()
        stage = ~prefixes.defines * (1 + prefixes.lengths - prefixes.restored_lengths)
        step = stage.take(prefix) * LONGEST + suffixes().lengths.take(suffix)
        # Within a step, where Khoja's lists pick the weak letter, frequency does.
        best = best_of_runs(matches.word, self._scores(matches) - _STEP_COST * step)
        return self._roots_of(matches, best, len(words))

    def _hybrid(self, words: Sequence[str]) -> np.ndarray:
        cuts, matches = self._read(shortened(words))
        # A reduction that is a root has the highest similarity, 1, and needs no search.
        found = self._roots_of(matches, self._likeliest(matches), len(words))
        # The others are compared as they were typed, and never reduced below three letters.
        as_typed = proclitics().restored_lengths.take(cuts.prefix) == 0
        cut_off = proclitics().lengths.take(cuts.prefix) + suffixes().lengths.take(cuts.suffix)
        left = (found.take(cuts.word) < 0) & as_typed & ((cuts.length >= 3) | (cut_off == 0))
        word, root = self.dice.nearest(cuts.word[left], cuts.stem[left])
        found[word] = root
        return found

    def _named(self, found: np.ndarray, words: list[str]) -> list[str]:
        pairs = zip(found.tolist(), words, strict=True)
        return [word if root < 0 else self.roots[root] for root, word in pairs]


def shortened(words: Sequence[str]) -> Sequence[str]:
    """Without the letters that were repeated for emphasis."""
    return _ELONGATED.sub(r"\1", "\n".join(words)).split("\n") if words else words


def root_stemmer(roots: Roots = "auto") -> RootStemmer:
    if is_auto(roots):
        return _stemmer(lexicon.version())
    return _stemmer(tuple(own_roots(roots).items()))


@lru_cache(maxsize=4)
def _stemmer(source: str | tuple[tuple[str, float], ...]) -> RootStemmer:
    """The stemmer for a version of the lexicon, or for the user's roots and frequencies."""

    def build() -> cache.Entry:
        return _cast(lexicon.root_frequencies() if isinstance(source, str) else dict(source))

    return RootStemmer(cache.cached("arabic-roots", source, build))


def _cast(frequencies: dict[str, float]) -> cache.Entry:
    """The index of every root in every pattern that suits it."""
    roots = sorted(frequencies, key=lambda root: (-frequencies[root], root))
    every = list(patterns())
    suited = {
        family: np.flatnonzero([bool(family.fullmatch(root)) for root in roots])
        for family in {pattern.roots for pattern in every}
    }
    forms = [(i, kind) for i, pattern in enumerate(every) for kind in pattern.kinds]
    root = np.concatenate([suited[every[i].roots] for i, _ in forms])
    pattern, kind = np.repeat(forms, [len(suited[every[i].roots]) for i, _ in forms], axis=0).T
    texts = [pattern.text for pattern in every]
    scores = np.log([pattern.weight for pattern in every]).take(pattern)
    return StemIndex.build(fill(texts, roots, pattern, root), kind, scores, root, pattern) | {
        "roots": roots,
        "patterns": texts,
        "root_scores": np.log([frequencies[root] for root in roots]),
    }
