"""Documents × terms counts, and the ways to build them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import sparse

from torchtext_som.support.arrays import (
    concatenate,
    even_spans,
    offsets_of,
    sorted_dictionary,
    string_array,
)
from torchtext_som.support.threads import thread_map
from torchtext_som.terms.tokens import Tokens

# Entries handled at a time: enough to amortise Python, few enough to stay in the CPU's cache.
CHUNK = 1 << 19

# Part of a CSR matrix: its values, their columns, and the number of values in each row.
CsrChunk = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Counts:
    """Terms and each row's columns are sorted, so that a row does not depend on its batch."""

    matrix: sparse.csr_matrix  # float32
    terms: list[str]

    def __len__(self) -> int:
        return self.matrix.shape[0]

    def __getitem__(self, documents: np.ndarray) -> "Counts":
        return Counts(self.matrix[documents], self.terms)

    def regroup(
        self, sources: np.ndarray, targets: Sequence[str], weights: np.ndarray | None = None
    ) -> "Counts":
        """Credit the counts of term `sources[i]` to the new term `targets[i]`, times `weights[i]`.

        A term may feed several new terms or none, and several may feed one.
        """
        terms, columns = sorted_dictionary(string_array(targets))
        values = np.ones(len(columns)) if weights is None else weights
        shape = (len(self.terms), len(terms))
        mapping = sparse.csr_matrix((values, (sources, columns)), shape, dtype=np.float32)
        matrix = self.matrix @ mapping
        matrix.sort_indices()
        return Counts(matrix, terms)


def count_words(tokens: Tokens, keep: np.ndarray | None = None) -> Counts:
    """Count the words, or those where the boolean `keep` is set."""
    if keep is None:
        return count_ids(tokens.ids, tokens.documents, tokens.words)
    columns = keep.cumsum(dtype=np.int32) * keep - 1
    terms = list(compress(tokens.words, keep.tolist()))
    return count_ids(tokens.ids, tokens.documents, terms, columns)


def count_ids(
    ids: np.ndarray, documents: np.ndarray, terms: list[str], columns: np.ndarray | None = None
) -> Counts:
    """Count indices into `terms` by document, after mapping through `columns`; -1 is skipped."""

    def counted(span: tuple[int, int]) -> CsrChunk:
        offsets = documents[span[0] : span[1] + 1]
        chunk = ids[offsets[0] : offsets[-1]]
        return count_in_rows(
            chunk if columns is None else columns.take(chunk), np.diff(offsets), len(terms)
        )

    return Counts(
        stack(thread_map(counted, even_spans(documents, CHUNK)), len(terms), len(ids)), terms
    )


def count_in_rows(columns: np.ndarray, lengths: np.ndarray, width: int) -> CsrChunk:
    """Count the columns within each run of `lengths`, by sorting (row, column) integer keys."""
    bits = width.bit_length()
    dtype: type[np.signedinteger] = np.int32 if (len(lengths) + 1) << bits < 2**31 else np.int64
    row_keys = np.arange(len(lengths) + 1, dtype=dtype) << bits
    keys = row_keys[:-1].repeat(lengths)
    keys |= columns  # -1 stays -1, and sorts to the front
    keys.sort()
    keys = keys[keys.searchsorted(dtype(0)) :]
    is_edge = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
    edges = is_edge.nonzero()[0]
    keys = keys.take(edges[:-1])
    return (
        np.diff(edges).astype(np.float32),
        (keys & ((1 << bits) - 1)).astype(np.int32, copy=False),
        np.diff(keys.searchsorted(row_keys)),
    )


def stack(parts: Iterable[CsrChunk], width: int, entries: int = 0) -> sparse.csr_matrix:
    """The parts as one matrix. A bound on its `entries` saves copying as it grows."""
    values, columns, lengths = concatenate(parts, (entries, entries, 0))
    # Given the narrow type, SciPy does not scan the offsets to see whether it would do.
    offsets = offsets_of(lengths).astype(np.int32 if len(values) < 2**31 else np.int64)
    return sparse.csr_matrix((values, columns, offsets), (len(lengths), width))
