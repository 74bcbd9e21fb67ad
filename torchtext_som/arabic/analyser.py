"""Finds the readings of each distinct word, and chooses one for each token."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from torchtext_som.arabic import lexicon
from torchtext_som.arabic.affixes import enclitics
from torchtext_som.arabic.derived import NO_ROOT, derived_words, numbered
from torchtext_som.arabic.hmm import viterbi
from torchtext_som.arabic.keys import ROOT_SIZES, spell
from torchtext_som.arabic.language_model import OUTSIDE, LanguageModel, Lemmas, word_keys
from torchtext_som.arabic.listed import corpus_names, with_listed
from torchtext_som.arabic.patterns import dependence
from torchtext_som.arabic.stem_index import StemIndex, cut_words, map_batches
from torchtext_som.arabic.stemmers import RootStemmer, root_stemmer, shortened
from torchtext_som.arabic.table import best_of_runs, run_starts
from torchtext_som.support.cache import Entry, cached
from torchtext_som.support.threads import spans, thread_map

_TOKENS_AT_A_TIME = 1 << 16  # one thread's task: wide steps, but a small lattice
# A reading this much less probable than its word's best, in log units, does not enter the HMM.
_BEAM = 9.0
# Where the corpus has the word, its count drowns the grammar's say between patterns.
_TIE_BREAK = 1e-6


class Readings(NamedTuple):
    """One or more rows for each word, in the order of the words."""

    word: np.ndarray
    root: np.ndarray  # a place in `Analyser.roots`
    pattern: np.ndarray  # in `Analyser.patterns`
    lemma: np.ndarray
    emission: np.ndarray

    def take(self, rows: np.ndarray) -> "Readings":
        return Readings(*(column.take(rows) for column in self))


class Analyser:
    def __init__(self, entry: Entry, stemmer: RootStemmer) -> None:
        self.entry = entry
        self.index = StemIndex.load(entry)
        self.model = LanguageModel(entry)
        self.stemmer = stemmer
        self.roots: list[str] = list(dict.fromkeys(entry["roots"] + stemmer.roots))
        self.patterns: list[str] = entry["patterns"] + stemmer.patterns
        places = {root: i for i, root in enumerate(self.roots)}
        self._stemmer_roots = np.array([places[root] for root in stemmer.roots])

    def readings(self, words: Sequence[str]) -> Readings:
        """Every reading of cleaned words."""
        words = shortened(words)
        spelled = spell(words)
        matches = self.index.match(cut_words(spelled, enclitics()), enclitics())
        lexeme = self.index.source.take(matches.row)
        lemma = self.entry["lexeme_lemma"].take(lexeme).astype(np.int64)
        word = word_keys(spelled).take(matches.word)
        emission = self.model.emission(word, lemma, np.exp(matches.score.astype(float)))
        emission += self.entry["lexeme_score"].take(lexeme) + _TIE_BREAK * matches.score
        root, pattern = self.entry["lexeme_root"].take(lexeme), self.index.pattern.take(matches.row)
        known = Readings(matches.word, root, pattern, lemma, emission)
        unknown = np.flatnonzero(np.bincount(matches.word, minlength=len(words)) == 0)
        every = _joined([known, self._guesses(words, unknown)])
        return every.take(np.argsort(every.word, kind="stable"))

    def _guesses(self, words: Sequence[str], unknown: np.ndarray) -> Readings:
        """The hybrid stemmer's root where it is exact, so that a name is not forced onto one."""
        found, rows = self.stemmer.exact([words[i] for i in unknown.tolist()])
        root, pattern = np.full(len(unknown), NO_ROOT), np.zeros(len(unknown), int)
        root[found] = self._stemmer_roots.take(self.stemmer.index.source.take(rows))
        pattern[found] = len(self.entry["patterns"]) + self.stemmer.index.pattern.take(rows)
        lemma = np.full(len(unknown), OUTSIDE)
        return Readings(unknown, root, pattern, lemma, np.zeros(len(unknown)))

    def out_of_context(self, readings: Readings) -> np.ndarray:
        """The log probability of each reading with its word, when the neighbours are unknown."""
        return readings.emission + self.model.prior(readings.lemma)

    def dependence(self, readings: Readings) -> np.ndarray:
        """ℜ of each reading; 1 where there is no root, as the word then represents itself."""
        sizes = np.array([len(root) for root in self.roots]).take(readings.root)
        table = np.ones((ROOT_SIZES[-1] + 1, len(self.patterns)))
        for size in ROOT_SIZES:
            table[size] = [dependence(pattern, size) for pattern in self.patterns]
        return table[sizes, readings.pattern]

    def states(self, words: Sequence[str]) -> Readings:
        """The readings that the HMM chooses from: the best one of each likely lemma."""

        def likely(batch: Sequence[str]) -> Readings:
            found = self.readings(batch)
            scores = self.out_of_context(found)
            best = scores.take(best_of_runs(found.word, scores))
            found = found.take(np.flatnonzero(scores >= best.take(found.word) - _BEAM))
            # Transitions depend on the lemma alone, so its other readings can never win.
            keys = found.word << 32 | found.lemma
            order = np.argsort(keys, kind="stable")
            return found.take(
                order.take(best_of_runs(keys.take(order), found.emission.take(order)))
            )

        parts = map_batches(likely, words)
        for before, part in pairwise(parts):
            part.word[:] += before.word[-1] + 1
        return _joined(parts)

    def choose(self, states: Readings, ids: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        """A row of `states` for each token, given its word and the offsets of the sentences."""
        first = run_starts(states.word)
        sizes = np.diff(first, append=len(states.word))
        start = self.model.prior(states.lemma)

        def transition(before: np.ndarray, after: np.ndarray) -> np.ndarray:
            return self.model.transition(states.lemma.take(before), states.lemma.take(after))

        def decoded(span: tuple[int, int]) -> np.ndarray:
            offsets = sentences[span[0] : span[1] + 1]
            words = ids[offsets[0] : offsets[-1]]
            opens = np.zeros(len(words) + 1, bool)
            opens[offsets - offsets[0]] = True
            lattice = first.take(words), sizes.take(words), opens[:-1]
            return viterbi(*lattice, states.emission, start, transition).astype(np.int32)

        return np.concatenate(list(thread_map(decoded, spans(sentences, _TOKENS_AT_A_TIME))))


def _joined(parts: Sequence[Readings]) -> Readings:
    return Readings(*map(np.concatenate, zip(*parts, strict=True)))


@cache
def analyser() -> Analyser:
    return Analyser(cached("arabic-forms", lexicon.version(), build_index), root_stemmer())


def build_index() -> Entry:
    """Every stem of the lexicon, the lexemes that they inflect, and the language model."""
    lemmas = Lemmas()
    forms, by_root = lexicon.derived_forms()
    roots, lexemes, derived = derived_words(forms, by_root, lemmas)
    names = [*lexicon.listed_forms(), *((f, "") for f in corpus_names(lemmas, lexemes, derived))]
    roots, lexemes, listed = with_listed(names, forms, roots, lexemes, lemmas)
    key, lexeme, form = map(np.concatenate, zip(derived, listed, strict=True))

    patterns, pattern = numbered(f.pattern for f in forms)
    kind = np.array([f.kind for f in forms], np.uint8)
    score = np.log([f.weight for f in forms], dtype=np.float32)
    of_lemma = np.bincount(lexemes.lemma, lexemes.share, len(lemmas.places))
    return {
        **StemIndex.build(key, kind.take(form), score.take(form), lexeme, pattern.take(form)),
        **lemmas.model(unseen=of_lemma),
        "roots": roots,
        "patterns": patterns,
        "lexeme_root": lexemes.root,
        "lexeme_lemma": lexemes.lemma,
        "lexeme_score": np.log(lexemes.share / of_lemma.take(lexemes.lemma)),
    }
