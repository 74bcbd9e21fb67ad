"""Texts -> a weighted sparse matrix over a learned vocabulary."""

import functools
from collections.abc import Iterable
from itertools import compress, repeat
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from torchtext_som.errors import NotFittedError, UserError
from torchtext_som.matrix import sharding
from torchtext_som.support.arrays import offsets_of, sorted_dictionary, steps, string_array
from torchtext_som.support.options import NONE, SHARE, Rule, Rules, one_of, whole
from torchtext_som.support.params import Estimator
from torchtext_som.support.threads import spans, thread_map
from torchtext_som.terms import Counts, Representation, Words
from torchtext_som.terms.counts import CHUNK, CsrChunk, stack
from torchtext_som.terms.weighting import SCHEMES, TermStatistics

Texts = Iterable[str] | Counts


class Vectorizer(Estimator):
    """Counts the terms of a representation (words by default), selects them and weighs them.

    `min_df` and `max_df` bound a term's document frequency: a number of documents as an int, a
    share as a float. `max_features` keeps the terms in the most documents; ties break by term.
    Every method takes texts, or the `Counts` that the representation made of them.
    Embeddings are neither selected nor weighed, and stay a dense array.
    """

    rules: ClassVar[Rules] = {
        "terms": Rule(
            "a representation such as Words()", lambda v: isinstance(v, Representation | None)
        ),
        "weighting": one_of(*SCHEMES),
        "min_df": whole(1) | SHARE,
        "max_df": whole(1) | SHARE,
        "max_features": whole(1) | NONE,
    }

    def __init__(
        self,
        terms: Representation | None = None,
        *,
        weighting: str = "sublinear",
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = 100_000,
    ) -> None:
        self.terms = terms
        self.weighting = weighting
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features

    @property
    def representation(self) -> Representation:
        return Words() if self.terms is None else self.terms

    def count(self, texts: Texts) -> Counts:
        return texts if isinstance(texts, Counts) else self.representation(texts)

    def fit(self, texts: Texts, y: object = None) -> Self:
        self._fit(texts)
        return self

    def fit_transform(self, texts: Texts, y: object = None) -> sparse.csr_matrix:
        return self._weigh(*self._fit(texts))

    def transform(self, texts: Texts) -> sparse.csr_matrix:
        self._require_fitted()
        counts = self.count(texts)
        return self._weigh(counts, self._columns(counts.terms))

    def select(self, texts: Texts) -> sparse.csr_matrix:
        """The unweighted counts of the vocabulary's terms."""
        self._require_fitted()
        counts = self.count(texts)
        if counts.terms == self.terms_:
            return counts.matrix
        return self._weigh(counts, self._columns(counts.terms), weighted=False)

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

    def _require_fitted(self) -> None:
        if not hasattr(self, "terms_"):
            raise NotFittedError("this Vectorizer is not fitted yet: call fit first")

    def _fit(self, texts: Texts) -> tuple[Counts, np.ndarray]:
        """Learn the vocabulary and weights; return the counts and each of their terms' column."""
        self.check_options()
        scheme = SCHEMES[self.weighting]
        counts = self.count(texts)
        if isinstance(counts.matrix, np.ndarray):
            self.load_state_dict({"terms": counts.terms, "weights": np.ones(len(counts.terms))})
            return counts, np.arange(len(counts.terms))
        terms, places, documents, sums = _term_sums(counts, scheme.needs_totals)
        kept = self._choose(sums[0], documents)
        weights = scheme.term(TermStatistics(documents, *sums[:, kept]))
        if not weights.any():
            raise UserError(
                f"weighting={self.weighting} gives every term the weight 0, because all "
                f"{documents} documents hold the same terms; use weighting=sublinear"
            )
        columns = np.full(len(terms), -1, np.int32)
        columns[kept] = np.arange(len(kept))
        vocabulary = compress(terms, (columns >= 0).tolist())
        self.load_state_dict({"terms": vocabulary, "weights": weights})
        return counts, columns[places]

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
        return np.fromiter(map(self.vocabulary_.get, terms, repeat(-1)), np.int32, len(terms))

    def _weigh(
        self, counts: Counts, columns: np.ndarray, weighted: bool = True
    ) -> sparse.csr_matrix:
        matrix, scheme = counts.matrix, SCHEMES[self.weighting]
        if isinstance(matrix, np.ndarray):
            return matrix
        if weighted:  # a term of weight 0 is not stored, so that a row of them counts as empty
            columns = np.where(self.weights_.take(columns) > 0, columns, np.int32(-1))

        def weighed(span: tuple[int, int]) -> CsrChunk:
            offsets = matrix.indptr[span[0] : span[1] + 1]
            entries = slice(offsets[0], offsets[-1])
            found = columns.take(matrix.indices[entries])
            kept = (found >= 0).nonzero()[0]
            lengths = steps(kept.searchsorted(offsets - offsets[0]))
            found, values = found.take(kept), matrix.data[entries].take(kept)
            if weighted:
                values = scheme.apply(values, self.weights_.take(found), lengths)
            return values, found, lengths

        parts = thread_map(weighed, spans(matrix.indptr, CHUNK))
        return stack(parts, len(self.terms_), matrix.nnz)


def _term_sums(counts: Counts, totals: bool) -> tuple[list[str], Any, int, np.ndarray]:
    """Over all processes: the terms, where this one's are among them, the documents, and the
    three sums of `TermStatistics` for each term."""
    matrix, width = counts.matrix, len(counts.terms)

    def summed(span: tuple[int, int]) -> np.ndarray:
        entries = slice(matrix.indptr[span[0]], matrix.indptr[span[1]])
        columns, sums = matrix.indices[entries], np.zeros((3, width))
        sums[0] = np.bincount(columns, minlength=width)
        if totals:
            values = matrix.data[entries].astype(np.float64)
            sums[1] = np.bincount(columns, values, width)
            sums[2] = np.bincount(columns, values * np.log(values), width)
        return sums

    sums = functools.reduce(np.add, thread_map(summed, spans(matrix.indptr, max(CHUNK, 8 * width))))
    if sharding.size() == 1:
        return counts.terms, slice(None), len(counts), sums
    shards = sharding.gather((counts.terms, len(counts), sums))
    terms, places = sorted_dictionary(string_array([t for shard in shards for t in shard[0]]))
    every = np.concatenate([shard[2] for shard in shards], axis=1)
    start = offsets_of(np.array([len(shard[0]) for shard in shards]))[sharding.rank()]
    merged = np.stack([np.bincount(places, row, len(terms)) for row in every])
    return terms, places[start : start + width], sum(shard[1] for shard in shards), merged
