"""The HMM's probabilities, from the lexicon's counts of lemmas, their spellings and their pairs."""

from collections.abc import Iterable

import numpy as np

from torchtext_som.arabic import lexicon
from torchtext_som.arabic.keys import LONGEST, Spelled, spell
from torchtext_som.arabic.normalize import one_hamza
from torchtext_som.arabic.table import HashTable
from torchtext_som.support.cache import Entry

_PRIOR_COUNT = 20  # how many sightings of a lemma a general estimate is worth
_NOVELTY = 5  # and how many more for each different lemma seen after it
_ODD = 0x2545F4914F6CDD1D  # multiplies one integer before another is added, to hash the two
OUTSIDE = 0  # the lemma of a word that has no reading


def lemma_key(text: str) -> str:
    """Without the marks that the lexicon's tables do not write alike."""
    for old, new in {"\u0652": "", "آ": "ءا", "\u064eا": "ا", "\u064bى": "\u064eى"}.items():
        text = text.replace(old, new)
    return one_hamza(text)


class Lemmas:
    """Numbers the lemmas while the index is built, and then estimates the model."""

    def __init__(self) -> None:
        self.places = {"": OUTSIDE}
        news = lexicon.lemma_frequencies()
        self.news = self.number(news), np.array(list(news.values()))
        words, self.spelling_lemma, self.spelling_count = self._counts("B")
        self.spelling_word = word_keys(spell(words))
        before, self.after, self.pair_count = self._counts("A")
        self.before = self.number(before)

    def number(self, lemmas: Iterable[str]) -> np.ndarray:
        keys = lemma_key("\n".join(lemmas)).split("\n")
        return np.array([self.places.setdefault(key, len(self.places)) for key in keys])

    def _counts(self, tag: str) -> tuple[list[str], np.ndarray, np.ndarray]:
        heads, lemmas, counts = [], [], []
        for head, some, numbers in lexicon.corpus_counts(tag):
            heads += [head] * len(some)
            lemmas += some
            counts += numbers
        return heads, self.number(lemmas), np.array(counts, float)

    def frequencies(self) -> np.ndarray:
        """Each lemma's share of text: the mean over the lexicon's two corpora."""
        size = len(self.places)
        tagged = np.bincount(self.spelling_lemma, self.spelling_count, size)
        return (np.bincount(*self.news, size) + tagged / tagged.sum()) / 2

    def model(self, unseen: np.ndarray) -> Entry:
        """The arrays of a `LanguageModel`; `unseen` is added to the frequencies."""
        size = len(self.places)
        prior = self.frequencies() + unseen
        prior[OUTSIDE] = 1
        seen = np.bincount(self.spelling_lemma, self.spelling_count, size) + _PRIOR_COUNT
        # Witten-Bell smoothing: a lemma with many different successors will have more.
        novel = _NOVELTY * np.bincount(self.before, minlength=size) + _PRIOR_COUNT
        followed = np.bincount(self.before, self.pair_count, size) + novel
        return {
            "prior": prior,
            "new_spelling": _PRIOR_COUNT / seen,
            "new_pair": novel / followed,
            **_table(
                "spelling",
                self.spelling_word * _ODD + self.spelling_lemma,
                self.spelling_count / seen.take(self.spelling_lemma),
            ),
            **_table(
                "pair", self.before << 32 | self.after, self.pair_count / followed.take(self.before)
            ),
        }


def _table(name: str, keys: np.ndarray, values: np.ndarray) -> Entry:
    distinct, places = np.unique(keys, return_inverse=True)
    table, order = HashTable.build(distinct)
    sums = np.bincount(places, values).take(order)
    return {f"{name}_keys": table.keys, f"{name}_offsets": table.offsets, f"{name}_shares": sums}


def word_keys(words: Spelled) -> np.ndarray:
    """A hash of each word: its first letters and its last."""
    every = np.arange(len(words.lengths))
    extra = np.clip(words.lengths - LONGEST, 0, LONGEST)
    return words.keys() + words.part(every, words.lengths - extra, extra) * _ODD


class LanguageModel:
    """Log probabilities. Each is what the corpus showed plus a share of a general estimate."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.spellings = HashTable(entry["spelling_keys"], entry["spelling_offsets"])
        self.pairs = HashTable(entry["pair_keys"], entry["pair_offsets"])

    def prior(self, lemma: np.ndarray) -> np.ndarray:
        return np.log(self.entry["prior"].take(lemma))

    def emission(self, word: np.ndarray, lemma: np.ndarray, by_grammar: np.ndarray) -> np.ndarray:
        """Of a word (its hash) given a lemma; `by_grammar` is the weight of its affixes."""
        seen = self.spellings.get(word * _ODD + lemma, self.entry["spelling_shares"])
        return np.log(seen + self.entry["new_spelling"].take(lemma) * by_grammar)

    def transition(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        seen = self.pairs.get(before << 32 | after, self.entry["pair_shares"])
        return np.log(seen + self.entry["new_pair"].take(before) * self.entry["prior"].take(after))
