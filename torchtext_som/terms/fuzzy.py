"""El Hassani's fuzzy descriptors in any language: a word counts R times for its representative."""

import os
from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any

import numpy as np

from torchtext_som import wordnet
from torchtext_som.support.arrays import lengths_of
from torchtext_som.support.options import has_options, option, rules
from torchtext_som.support.rules import PATH, Rule, check, one_of
from torchtext_som.terms.concepts import WordNetConcepts
from torchtext_som.terms.counts import Counts, count_words
from torchtext_som.terms.fuzzy_table import Row, load_table
from torchtext_som.terms.stems import Stems, snowball
from torchtext_som.terms.tokens import Tokens
from torchtext_som.terms.words import Words

# For each link, the word's index, the representative and R.
Links = tuple[np.ndarray, list[str], np.ndarray]

_BUILT_IN = {"stems": Stems, "wordnet": WordNetConcepts}
_ROWS = Rule("a list of [word, representative, R]", lambda v: isinstance(v, list | tuple))


@has_options
class Fuzzy(Words):
    """The fuzzy term frequency, ftf = Σ count × R over the words that a term represents.

    `table` is a file or a list of (word, representative, R) rows, or one of two built-in tables:
    "stems", where R is the stem's share of the word's letters, and "wordnet", where a word
    belongs to its k-th sense with R = 1 / k. `unlisted` words are kept with R = 1, or dropped.
    """

    table: str | os.PathLike[str] | Sequence[Sequence[Any]] = option(
        "stems", one_of(*_BUILT_IN) | PATH | _ROWS
    )
    _: KW_ONLY
    unlisted: str = option("keep", one_of("keep", "drop"))

    @property
    def _source(self) -> type[Words] | None:
        """The representation that a built-in table draws on."""
        return _BUILT_IN.get(self.table) if isinstance(self.table, str) else None

    def check_options(self, prefix: str = "") -> None:
        super().check_options(prefix)
        if self._source:
            check({"language": self.language}, rules(self._source), prefix)

    def count(self, tokens: Tokens) -> Counts:
        if self._source:
            words = self.content_words(tokens)
            stems = self._source is Stems
            links = _stems(words.terms, self.read_as) if stems else _senses(words.terms)
        else:
            words, links = self._from_rows(tokens, load_table(self.table))
        sources, targets, degrees = links
        if self.unlisted == "keep":
            rest = np.setdiff1d(np.arange(len(words.terms)), sources)
            sources = np.concatenate([sources, rest])
            targets += self.spell([words.terms[i] for i in rest.tolist()])
            degrees = np.concatenate([degrees, np.ones(len(rest))])
        return words.regroup(sources, targets, degrees)

    def _from_rows(self, tokens: Tokens, rows: list[Row]) -> tuple[Counts, Links]:
        table: dict[str, dict[str, float]] = {}
        columns = (self.spell([row[0] for row in rows]), self.spell([row[1] for row in rows]))
        for word, target, (_, _, degree) in zip(*columns, rows, strict=True):
            # Two spellings can be one word once cleaned; it must not count twice.
            known = table.setdefault(word, {})
            known[target] = max(degree, known.get(target, 0))
        # The user listed these on purpose, so the filters for stop words and length spare them.
        listed = np.array([word in table for word in self.spell(tokens.words)], bool)
        words = count_words(tokens, listed | self.is_content(tokens.words))
        found = [table.get(word, {}) for word in self.spell(words.terms)]
        sources = np.arange(len(found)).repeat(lengths_of(found))
        degrees = np.array([degree for links in found for degree in links.values()])
        return words, (sources, [target for links in found for target in links], degrees)

    def resources(self) -> dict[str, str]:
        return self._source().resources() if self._source else {}

    def portable_params(self) -> dict[str, object]:
        params = super().portable_params()
        if not self._source:
            params["table"] = [list(row) for row in load_table(self.table)]
        return params


def _stems(words: list[str], language: str) -> Links:
    stems = snowball(words, language)
    return np.arange(len(words)), stems, np.minimum(lengths_of(stems) / lengths_of(words), 1)


def _senses(words: list[str]) -> Links:
    ranks = wordnet.senses(words).tocoo()
    return ranks.row, wordnet.names(ranks.col), 1 / ranks.data
