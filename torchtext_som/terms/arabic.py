"""The four Arabic stemmers that Hadni et al. compare. Each word is stemmed without its context."""

from dataclasses import KW_ONLY, field
from itertools import chain, compress

import numpy as np

from torchtext_som.arabic.normalize import fold, is_arabic
from torchtext_som.arabic.roots import ROOTS, Roots, is_auto, own_roots
from torchtext_som.support.arrays import lengths_of, sorted_dictionary, string_array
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


class _Stemmed(ArabicWords):
    def count(self, tokens: Tokens) -> Counts:
        keep = self.is_content(tokens.words)
        columns = np.full(len(keep), -1, np.int32)
        stems = self.stems(list(compress(tokens.words, keep.tolist())))
        terms, columns[keep] = sorted_dictionary(string_array(stems))
        return count_ids(tokens.ids, tokens.documents, terms, columns)

    def stems(self, words: list[str]) -> list[str]:
        raise NotImplementedError


class ArabicLight(_Stemmed):
    """Larkey's light10 stems: the folded word less one prefix and its suffixes."""

    def stems(self, words: list[str]) -> list[str]:
        from torchtext_som.arabic.light import light

        return light(words)


@has_options
class _Rooted(_Stemmed):
    _: KW_ONLY
    roots: Roots = option("auto", ROOTS)

    def resources(self) -> dict[str, str]:
        from torchtext_som.arabic import lexicon

        return lexicon.resources() if is_auto(self.roots) else {}

    def portable_params(self) -> dict[str, object]:
        params = super().portable_params()
        return params if is_auto(self.roots) else params | {"roots": own_roots(self.roots)}


class ArabicKhoja(_Rooted):
    """Khoja's roots: the first that the dictionary `roots` accepts as affixes come off."""

    def stems(self, words: list[str]) -> list[str]:
        from torchtext_som.arabic.stemmers import root_stemmer

        return fold(root_stemmer(self.roots).khoja(words))


class ArabicHybrid(_Rooted):
    """Hadni et al.'s roots: those in the dictionary `roots` nearest to the reduced words."""

    def stems(self, words: list[str]) -> list[str]:
        from torchtext_som.arabic.stemmers import root_stemmer

        return fold(root_stemmer(self.roots).hybrid(words))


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
