"""Roots and patterns of words, alone or in their sentence."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from torchtext_som.arabic.analyser import Readings, analyser
from torchtext_som.arabic.normalize import clean_words
from torchtext_som.arabic.patterns import dependence
from torchtext_som.arabic.stem_index import map_batches


class Analysis(NamedTuple):
    root: str  # with ء for any hamza
    pattern: str  # of the stem, without clitics or vowels

    @property
    def dependence(self) -> float:
        """ℜ, how close the word is to its root: 1 for the bare root, less for each added letter."""
        return dependence(self.pattern, len(self.root))


def analyze(tokens: Iterable[str]) -> list[Analysis | None]:
    """The most probable analysis of each token of one sentence; None where there is no root."""
    _, cleaned = clean_words(tokens)
    # The tokeniser drops punctuation, so here too it does not stand between two words.
    places = [i for i, token in enumerate(cleaned) if any(map(str.isalnum, token))]
    states = analyser().states([cleaned[i] for i in places])
    rows = analyser().choose(states, np.arange(len(places)), np.array([0, len(places)]))
    found = dict(zip(places, _analyses(states.take(rows)), strict=True))
    return [found.get(i) for i in range(len(cleaned))]


def readings(words: Iterable[str]) -> list[list[Analysis]]:
    """All the analyses of each word, the most probable out of context first."""

    def ranked(batch: Sequence[str]) -> list[list[Analysis]]:
        found = analyser().readings(batch)
        found = found.take(np.argsort(-analyser().out_of_context(found), kind="stable"))
        lists: list[list[Analysis]] = [[] for _ in batch]
        for word, analysis in dict.fromkeys(
            zip(found.word.tolist(), _analyses(found), strict=True)
        ):
            if analysis:
                lists[word].append(analysis)
        return lists

    analyser()  # built here, not once in each thread
    return list(chain.from_iterable(map_batches(ranked, clean_words(words)[1])))


def _analyses(found: Readings) -> list[Analysis | None]:
    roots, patterns = analyser().roots, analyser().patterns
    pairs = zip(found.root.tolist(), found.pattern.tolist(), strict=True)
    return [Analysis(roots[i], patterns[j]) if roots[i] else None for i, j in pairs]
