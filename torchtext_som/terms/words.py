"""Words, and the base of every representation that maps each distinct word to terms."""

from collections.abc import Callable
from dataclasses import KW_ONLY
from itertools import compress

import numpy as np

from torchtext_som.arabic.normalize import fold
from torchtext_som.support.arrays import lengths_of, sorted_dictionary, split_lines
from torchtext_som.support.options import has_options, option
from torchtext_som.support.rules import AUTO, FLAG, whole
from torchtext_som.terms.base import Representation
from torchtext_som.terms.counts import Counts, count_ids, count_words
from torchtext_som.terms.stopwords import LANGUAGE, STOP_WORDS, StopWords, stop_list
from torchtext_som.terms.tokens import Tokens, is_ideograph


@has_options
class Words(Representation):
    """Words in any script, less stop words, numbers and words below `min_length` letters."""

    _: KW_ONLY
    language: str = option("auto", AUTO | LANGUAGE)
    stop_words: StopWords = option("auto", STOP_WORDS)
    min_length: int = option(2, whole(1))
    numbers: bool = option(False, FLAG)

    @property
    def read_as(self) -> str:
        """The language in use. A whole run or `map_texts` replaces "auto" by that of the texts."""
        return "english" if self.language == "auto" else self.language

    def count(self, tokens: Tokens) -> Counts:
        if self.language != "arabic":
            return self.content_words(tokens)
        return self.count_as(tokens, fold)

    def count_as(self, tokens: Tokens, reduce: Callable[[list[str]], list[str]]) -> Counts:
        """Counts of the words that pass the filters, each as the term that `reduce` makes of it."""
        keep = self.is_content(tokens.words)
        stems = reduce(list(compress(tokens.words, keep.tolist())))
        columns = np.full(len(keep), -1, np.int32)
        terms, columns[keep] = sorted_dictionary(split_lines("\n".join(stems))[: len(stems)])
        return count_ids(tokens.ids, tokens.documents, terms, columns)

    def spell(self, words: list[str]) -> list[str]:
        """The words as terms: in Arabic, with the letters that writers confuse folded together."""
        return fold(words) if self.language == "arabic" else words

    def content_words(self, tokens: Tokens) -> Counts:
        """Counts of the words that pass the filters, as they were spelled."""
        return count_words(tokens, self.is_content(tokens.words))

    def is_content(self, words: list[str]) -> np.ndarray:
        stop = stop_list(self.stop_words, self.read_as)
        keep = lengths_of(words) >= self.min_length
        short = (~keep).nonzero()[0]
        keep[short] = [is_ideograph(words[i]) for i in short.tolist()]
        keep &= ~np.frombuffer(bytes(map(stop.__contains__, words)), bool)
        if not self.numbers:
            keep &= ~np.frombuffer(bytes(map(str.isdigit, words)), bool)
        return keep

    def portable_params(self) -> dict[str, object]:
        params = super().portable_params()
        if "language" in params:
            params["language"] = self.read_as
        if self.stop_words is not None and self.stop_words != "auto":
            params["stop_words"] = sorted(stop_list(self.stop_words, self.read_as))
        return params


class SpelledWords(Words):
    """Words without Arabic folding, which makes them look misspelled."""

    def count(self, tokens: Tokens) -> Counts:
        return self.content_words(tokens)


def readable_words(terms: Representation, language: str) -> Words:
    """The words that keywords are drawn from, whatever terms a model was trained on: in the
    representation's own language, less its stop words, where it has them."""
    language = getattr(terms, "language", language)
    stop_words = getattr(terms, "stop_words", None) or "auto"
    cls = SpelledWords if language == "arabic" else Words
    return cls(language=language, stop_words=stop_words)
