"""Words, and the base of every representation that maps each distinct word to terms."""

from typing import ClassVar

import numpy as np

from torchtext_som.options import FLAG, Rules, whole
from torchtext_som.terms.base import Representation
from torchtext_som.terms.counts import Counts, count_words
from torchtext_som.terms.stopwords import LANGUAGE, STOP_WORDS, StopWords, stop_list
from torchtext_som.terms.tokens import Tokens, is_ideograph


class Words(Representation):
    """Words in any script, less stop words, numbers and words below `min_length` letters."""

    rules: ClassVar[Rules] = {
        "language": LANGUAGE,
        "stop_words": STOP_WORDS,
        "min_length": whole(1),
        "numbers": FLAG,
    }

    def __init__(
        self,
        *,
        language: str = "english",
        stop_words: StopWords = "auto",
        min_length: int = 2,
        numbers: bool = False,
    ) -> None:
        self.language = language
        self.stop_words = stop_words
        self.min_length = min_length
        self.numbers = numbers

    def count(self, tokens: Tokens) -> Counts:
        counts = self.content_words(tokens)
        if self.language != "arabic":
            return counts
        from torchtext_som.arabic.normalize import fold

        return counts.regroup(np.arange(len(counts.terms)), fold(counts.terms))

    def content_words(self, tokens: Tokens) -> Counts:
        """Counts of the words that pass the filters, as they were spelled."""
        return count_words(tokens, self.is_content(tokens.words))

    def is_content(self, words: list[str]) -> np.ndarray:
        stop = stop_list(self.stop_words, self.language)
        keep = [
            (len(word) >= self.min_length or is_ideograph(word))
            and word not in stop
            and (self.numbers or not word.isdigit())
            for word in words
        ]
        return np.array(keep, bool)

    def portable_params(self) -> dict[str, object]:
        params = super().portable_params()
        if self.stop_words is not None and self.stop_words != "auto":
            params["stop_words"] = sorted(stop_list(self.stop_words, self.language))
        return params
