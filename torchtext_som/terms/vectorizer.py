"""Texts -> a weighted sparse matrix over a learned vocabulary."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY
from itertools import repeat
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from torchtext_som.errors import UserError
from torchtext_som.matrix import sharding
from torchtext_som.support.estimator import Estimator, SetsOutput
from torchtext_som.support.options import has_options, option
from torchtext_som.support.rules import NONE, SHARE, Rule, one_of, whole
from torchtext_som.support.threads import spans, thread_map
from torchtext_som.terms import Counts, Representation, Vectors, Words
from torchtext_som.terms.base import Represented
from torchtext_som.terms.counts import CHUNK, CsrChunk, stack
from torchtext_som.terms.weighting import SCHEMES, TermStatistics

Texts = Iterable[str] | Represented

_REPRESENTATION = Rule("a representation such as Words()", lambda v: isinstance(v, Representation))


@has_options
class Vectorizer(SetsOutput, Estimator):
    """Counts the terms of a representation (words by default), selects them and weighs them.

    `min_df` and `max_df` bound a term's document frequency: a number of documents as an int, a
    share as a float. `max_features` keeps the terms in the most documents; ties break by term.
    Every method takes texts, or what `represent` made of them. Embeddings have no terms to select
    or weigh, and pass through as a dense array. `set_output` changes neither form, since a table
    of all terms would not fit in memory; it is there for a pipeline's later steps.
    """

    default_parts: ClassVar[Mapping[str, type]] = {"terms": Words}

    terms: Representation | None = option(None, _REPRESENTATION | NONE)
    _: KW_ONLY
    weighting: str = option("sublinear", one_of(*SCHEMES))
    min_df: float = option(1, whole(1) | SHARE)
    max_df: float = option(1.0, whole(1) | SHARE)
    max_features: int | None = option(100_000, whole(1) | NONE)

    @property
    def representation(self) -> Representation:
        return Words() if self.terms is None else self.terms

    def represent(self, texts: Texts) -> Represented:
        return texts if isinstance(texts, Represented) else self.representation(texts)

    def fit(self, texts: Texts, y: object = None) -> Self:
        self.check_options()
        if isinstance(counts := self.represent(texts), Vectors):
            self.load_state_dict({"terms": [], "weights": []})
            return self
        documents, sums = _term_sums(counts)
        kept = self._choose(sums[0], documents)
        weights = SCHEMES[self.weighting].term(TermStatistics(documents, *sums[:, kept]))
        if not weights.any():
            raise UserError(
                f"weighting={self.weighting} gives every term the weight 0, because all "
                f"{documents} documents hold the same terms; use weighting=sublinear"
            )
        vocabulary = map(counts.terms.__getitem__, kept.tolist())
        self.load_state_dict({"terms": vocabulary, "weights": weights})
        return self

    def fit_transform(self, texts: Texts, y: object = None) -> sparse.csr_matrix:
        self.check_options()
        represented = self.represent(texts)
        return self.fit(represented).transform(represented)

    def transform(self, texts: Texts) -> sparse.csr_matrix:
        self._require_fitted()
        counts = self.represent(texts)
        return counts.matrix if isinstance(counts, Vectors) else self._known(counts, weighted=True)

    def select(self, texts: Texts) -> sparse.csr_matrix | None:
        """The unweighted counts of the vocabulary's terms. Embeddings have none."""
        self._require_fitted()
        if isinstance(counts := self.represent(texts), Vectors):
            return None
        return counts.matrix if counts.terms == self.terms_ else self._known(counts, weighted=False)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        self._require_fitted()
        return np.array(self.terms_, object)

    @functools.cached_property
    def vocabulary_(self) -> dict[str, int]:
        return dict(zip(self.terms_, range(len(self.terms_)), strict=True))

    def state_dict(self) -> dict[str, Any]:
        self._require_fitted()
        return {"terms": self.terms_, "weights": self.weights_}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.terms_: list[str] = list(state["terms"])
        self.weights_ = np.asarray(state["weights"], np.float32)
        vars(self).pop("vocabulary_", None)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "terms_")

    def _choose(self, frequency: np.ndarray, documents: int) -> np.ndarray:
        if not frequency.any():
            raise UserError(
                f"no terms in {documents} documents: they are empty, or hold only stop words, "
                "numbers and words that the representation does not know"
            )
        low, high = (
            limit if isinstance(limit, Integral) else round(limit * documents, 6)
            for limit in (self.min_df, self.max_df)
        )
        kept = np.flatnonzero((frequency > 0) & (frequency >= low) & (frequency <= high))
        if not len(kept):
            raise UserError(
                f"no term is in at least {low:g} and at most {high:g} of {documents} documents; "
                "lower min_df or raise max_df"
            )
        if self.max_features is None or len(kept) <= self.max_features:
            return kept
        # Terms are sorted and the sort is stable, so ties break by term.
        return np.sort(kept[np.argsort(-frequency[kept], kind="stable")[: self.max_features]])

    def _columns(self, terms: list[str]) -> np.ndarray:
        if terms == self.terms_:  # the training texts, unless the vocabulary was cut
            return np.arange(len(terms), dtype=np.int32)
        return np.fromiter(map(self.vocabulary_.get, terms, repeat(-1)), np.int32, len(terms))

    def _known(self, counts: Counts, weighted: bool) -> sparse.csr_matrix:
        """The vocabulary's columns of `counts`."""
        matrix, scheme = counts.matrix, SCHEMES[self.weighting]
        columns = self._columns(counts.terms)
        if weighted:  # a term of weight 0 is not stored, so that a row of them counts as empty
            columns = np.where(self.weights_.take(columns) > 0, columns, np.int32(-1))

        def weighed(span: tuple[int, int]) -> CsrChunk:
            offsets = matrix.indptr[span[0] : span[1] + 1]
            entries = slice(offsets[0], offsets[-1])
            found = columns.take(matrix.indices[entries])
            kept = (found >= 0).nonzero()[0]
            lengths = np.diff(kept.searchsorted(offsets - offsets[0]))
            found, values = found.take(kept), matrix.data[entries].take(kept)
            if weighted:
                values = scheme.apply(values, self.weights_.take(found), lengths)
            return values, found, lengths

        parts = thread_map(weighed, spans(matrix.indptr, CHUNK))
        return stack(parts, len(self.terms_), matrix.nnz)


def _term_sums(counts: Counts) -> tuple[int, np.ndarray]:
    """The number of documents, and the three sums of `TermStatistics` for each term."""
    matrix, width = counts.matrix, len(counts.terms)

    def summed(span: tuple[int, int]) -> np.ndarray:
        entries = slice(matrix.indptr[span[0]], matrix.indptr[span[1]])
        columns, values = matrix.indices[entries], matrix.data[entries].astype(np.float64)
        addends = None, values, values * np.log(values)
        return np.array([np.bincount(columns, addend, width) for addend in addends], np.float64)

    sums = functools.reduce(np.add, thread_map(summed, spans(matrix.indptr, max(CHUNK, 8 * width))))
    return sharding.summed(len(counts)), sharding.summed(sums)
