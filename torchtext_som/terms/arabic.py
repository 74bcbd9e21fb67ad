"""Arabic terms: the four stemmers that Hadni et al. compare, which see no context, and El Hassani's
descriptors, the root that the HMM chooses for each token in its sentence."""

from dataclasses import KW_ONLY, field
from itertools import chain

import numpy as np

from torchtext_som.arabic import lexicon
from torchtext_som.arabic.analyser import analyser
from torchtext_som.arabic.light import light
from torchtext_som.arabic.normalize import fold, is_arabic
from torchtext_som.arabic.roots import ROOTS, Roots, is_auto, own_roots
from torchtext_som.arabic.stemmers import root_stemmer
from torchtext_som.support.arrays import lengths_of
from torchtext_som.support.options import has_options, option
from torchtext_som.support.rules import FLAG, whole
from torchtext_som.terms.counts import Counts, count_ids
from torchtext_som.terms.tokens import Tokens
from torchtext_som.terms.words import Words


@has_options
class ArabicWords(Words):
    """The filters of `Words`, for Arabic. Words in other scripts are kept whole if `foreign`."""

    _: KW_ONLY
    language: str = field(default="arabic", init=False)
    foreign: bool = option(True, FLAG)

    def is_content(self, words: list[str]) -> np.ndarray:
        keep = super().is_content(words)
        if not self.foreign:
            keep &= np.array([bool(is_arabic(word)) or word.isdigit() for word in words], bool)
        return keep


class ArabicLight(ArabicWords):
    """Larkey's light10 stems: the folded word less one prefix and its suffixes."""

    def count(self, tokens: Tokens) -> Counts:
        return self.count_as(tokens, light)


@has_options
class _Rooted(ArabicWords):
    _: KW_ONLY
    roots: Roots = option("auto", ROOTS)

    def resources(self) -> dict[str, str]:
        return lexicon.resources() if is_auto(self.roots) else {}

    def portable_params(self) -> dict[str, object]:
        params = super().portable_params()
        return params if is_auto(self.roots) else params | {"roots": own_roots(self.roots)}


class ArabicKhoja(_Rooted):
    """Khoja's roots: the first that the dictionary `roots` accepts as affixes come off."""

    def count(self, tokens: Tokens) -> Counts:
        return self.count_as(tokens, lambda words: fold(root_stemmer(self.roots).khoja(words)))


class ArabicHybrid(_Rooted):
    """Hadni et al.'s roots: those in the dictionary `roots` nearest to the reduced words."""

    def count(self, tokens: Tokens) -> Counts:
        return self.count_as(tokens, lambda words: fold(root_stemmer(self.roots).hybrid(words)))


@has_options
class ArabicNgram(ArabicWords):
    """Every run of `n` letters within each folded word. A shorter word is a term as it is."""

    n: int = option(3, whole(1, 16))

    def count(self, tokens: Tokens) -> Counts:
        words, n = self.content_words(tokens), self.n
        grams = [
            [word[at : at + n] for at in range(len(word) - n + 1)]
            if len(word) > n and is_arabic(word)
            else [word]
            for word in fold(words.terms)
        ]
        sources = np.arange(len(grams)).repeat(lengths_of(grams))
        return words.regroup(sources, list(chain.from_iterable(grams)))


class ArabicRoots(ArabicWords):
    """Each token counts once for its root. A word with no root, such as a name, is its own term."""

    fuzzy = False

    def count(self, tokens: Tokens) -> Counts:
        # Stop words are context for their neighbours, so they go only after the choice.
        states = analyser().states(tokens.words)
        chosen = analyser().choose(states, tokens.ids, tokens.sentences)
        is_used = np.bincount(chosen, minlength=len(states.word)) > 0
        kept = np.flatnonzero(is_used & self.is_content(tokens.words).take(states.word))
        columns = np.full(len(is_used), -1, np.int32)
        columns[kept] = np.arange(len(kept))
        states = states.take(kept)

        roots, words = analyser().roots, fold(tokens.words)
        pairs = zip(states.root.tolist(), states.word.tolist(), strict=True)
        terms = [roots[root] or words[word] for root, word in pairs]
        counts = count_ids(chosen, tokens.documents, terms, columns)
        weights = analyser().dependence(states) if self.fuzzy else None
        return counts.regroup(np.arange(len(kept)), terms, weights)

    def resources(self) -> dict[str, str]:
        return lexicon.resources()


class ArabicFuzzy(ArabicRoots):
    """The fuzzy term frequency: a token counts R = 1 / (1 + n) for its root, where n is the number
    of letters that its pattern puts before or between the root's."""

    fuzzy = True
