"""Snowball stems."""

from dataclasses import KW_ONLY

from torchtext_som.support.options import has_options, option
from torchtext_som.support.rules import AUTO, Rule
from torchtext_som.terms.counts import Counts
from torchtext_som.terms.stopwords import SNOWBALL_LANGUAGES
from torchtext_som.terms.tokens import Tokens
from torchtext_som.terms.words import Words

STEMMER_LANGUAGE = Rule(
    f"one that has a Snowball stemmer ({', '.join(SNOWBALL_LANGUAGES)})",
    lambda v: v in SNOWBALL_LANGUAGES,
)


@has_options
class Stems(Words):
    """The words that `Words` keeps, reduced by NLTK's Snowball stemmer for `language`."""

    _: KW_ONLY
    language: str = option("auto", AUTO | STEMMER_LANGUAGE)

    def count(self, tokens: Tokens) -> Counts:
        return self.count_as(tokens, lambda words: snowball(words, self.read_as))


def snowball(words: list[str], language: str) -> list[str]:
    from nltk.stem.snowball import SnowballStemmer

    # A new stemmer for each word, because the Arabic one carries flags over from the word before.
    return [SnowballStemmer(language).stem(word) or word for word in words]
