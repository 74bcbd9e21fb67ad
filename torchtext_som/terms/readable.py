"""The words that keywords are drawn from, whatever terms a model was trained on."""

from torchtext_som.terms.base import Representation
from torchtext_som.terms.counts import Counts
from torchtext_som.terms.tokens import Tokens
from torchtext_som.terms.words import Words


class SpelledWords(Words):
    """Words without Arabic folding, which makes them look misspelled."""

    def count(self, tokens: Tokens) -> Counts:
        return self.content_words(tokens)


def readable_words(terms: Representation, language: str) -> Words:
    """Words in the representation's own language, less its stop words, where it has them."""
    language = getattr(terms, "language", language)
    stop_words = getattr(terms, "stop_words", None) or "auto"
    kind = SpelledWords if language == "arabic" else Words
    return kind(language=language, stop_words=stop_words)
