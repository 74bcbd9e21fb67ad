"""The words and the documents that describe nodes and topics."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse

from torchtext_som.matrix import sharding
from torchtext_som.support.arrays import offsets_of
from torchtext_som.support.threads import spans
from torchtext_som.terms import Counts

_CHUNK = 1 << 23  # entries at a time
_ENDINGS = ("s", "es", "ies", "y", "ed", "ing", "e", "en", "n", "ات", "ين", "ون", "ة", "ه", "ا")
_CLITICS = ("ال", "وال", "بال", "لل", "و")
_BARE_ALEF = str.maketrans("أإآ", "ااا")
_PROFILE = 50  # a topic's best words, by which its documents are judged
_CANDIDATES = 20  # documents looked at for each one chosen
_DISCOUNT = 0.75  # off every count: one document is weak evidence that a word describes a group
_SPARE = 3  # words ranked for each keyword, because forms of one word count once
_NEAR_COPY = 0.8  # the share of the shorter document's words that the other one holds too


@dataclass(frozen=True)
class NodeWords:
    """How many of each node's documents hold each word."""

    matrix: sparse.csr_matrix  # nodes × words
    words: list[str]
    hits: np.ndarray  # documents on each node

    @classmethod
    def of(cls, counts: Counts, nodes: np.ndarray, size: int) -> Self:
        """From word counts and each document's node, −1 for none, on a map of `size` nodes."""
        matrix = sparse.csr_matrix((size, len(counts.terms)), dtype=np.int32)
        for first, last in spans(counts.matrix.indptr, _CHUNK):
            matrix += _members(nodes[first:last], size) @ _present(counts.matrix[first:last])
        hits = np.bincount(nodes[nodes >= 0], minlength=size)
        return cls(sharding.summed(matrix), counts.terms, sharding.summed(hits))

    def keywords(self, node_topics: np.ndarray | None = None, count: int = 10) -> list[list[str]]:
        """Up to `count` words for each node, or given each node's topic, for each topic."""
        scores = self._scores(node_topics)
        return [
            _distinct_words([self.words[i] for i in best.tolist()], count)
            for best, _ in _leaders(scores, _SPARE * count)
        ]

    def representatives(
        self, counts: Counts, nodes: np.ndarray, node_topics: np.ndarray, count: int = 3
    ) -> list[list[int]]:
        """For each topic, the positions in the corpus of up to `count` of its documents: the most
        typical first, no two alike."""
        topics = np.where(nodes >= 0, node_topics[nodes], -1)
        positions = sharding.Shard(np.arange(sharding.summed(len(nodes)))).positions
        lengths, sizes = np.diff(counts.matrix.indptr), np.bincount(node_topics, self.hits)
        usual_lengths = np.bincount(node_topics, self.matrix.sum(1).A1) / sizes.clip(1)
        chosen = []
        for topic, (best, scores) in enumerate(_leaders(self._scores(node_topics), _PROFILE)):
            profile = np.zeros(len(self.words))
            profile[best] = scores
            members = np.flatnonzero(topics == topic)
            present = _present(counts.matrix[members])
            # A cosine, but one in which being shorter than usual is no advantage.
            fit = present @ profile / np.sqrt(lengths[members].clip(max(usual_lengths[topic], 1)))
            candidates = [
                (-fit[i], int(positions[members[i]]), set(present[i].indices.tolist()))
                for i in np.argsort(-fit, kind="stable")[: _CANDIDATES * count].tolist()
            ]
            ranked = sorted(sharding.summed(candidates))[: _CANDIDATES * count]
            chosen.append(_distinct_documents(ranked, count))
        return chosen

    def _scores(self, node_topics: np.ndarray | None) -> sparse.csr_matrix:
        """p log(p / q), for a word in the share p of a group's documents and q of all documents."""
        matrix, sizes = self.matrix, self.hits
        if node_topics is not None:
            members = _members(node_topics, int(node_topics.max()) + 1)
            matrix, sizes = members @ matrix, members @ sizes
        # The smoothing ranks by frequency when there is only one group, and damps rare words.
        overall = np.bincount(matrix.indices, matrix.data, matrix.shape[1]) / (sizes.sum() + 1)
        size = sizes.repeat(np.diff(matrix.indptr))
        lift = np.log(matrix.data / size / overall[matrix.indices])
        scores = (matrix.data - _DISCOUNT) / size * lift
        return sparse.csr_matrix((scores, matrix.indices, matrix.indptr), matrix.shape)


def _members(groups: np.ndarray, size: int) -> sparse.csr_matrix:
    """Groups × items, with a one for each item whose group is not −1."""
    inside = groups >= 0
    ones = np.ones(np.count_nonzero(inside), np.int32)
    return sparse.csc_matrix(
        (ones, groups[inside], offsets_of(inside)), (size, len(groups))
    ).tocsr()


def _present(counts: sparse.csr_matrix) -> sparse.csr_matrix:
    ones = np.ones(counts.nnz, np.int32)
    return sparse.csr_matrix((ones, counts.indices, counts.indptr), counts.shape)


def _leaders(scores: sparse.csr_matrix, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each row's highest positive scores and their columns. Ties go to the lower column."""
    leaders = []
    for start, stop in pairwise(scores.indptr.tolist()):
        columns, values = scores.indices[start:stop], scores.data[start:stop]
        least = np.partition(values, -count)[-count] if len(values) > count else 0
        kept = (values >= least) & (values > 0)
        columns, values = columns[kept], values[kept]
        order = np.lexsort((columns, -values))[:count]
        leaders.append((columns[order], values[order]))
    return leaders


def _distinct_words(words: list[str], count: int) -> list[str]:
    """The first words that are not, by their endings and Arabic clitics, forms of earlier ones."""
    kept: list[str] = []
    seen: set[str] = set()
    for word in words:
        folded = word.translate(_BARE_ALEF)
        bare = {folded, *(folded.removeprefix(c) for c in _CLITICS if folded.startswith(c))}
        forms = bare | {w.removesuffix(e) for w in bare for e in _ENDINGS if w.endswith(e)}
        forms = {form for form in forms if len(form) >= 3}
        if seen.isdisjoint(forms):
            kept.append(word)
            seen |= forms
            if len(kept) == count:
                break
    return kept


def _distinct_documents(ranked: list[tuple[float, int, set[int]]], count: int) -> list[int]:
    kept: dict[int, set[int]] = {}
    for _, position, words in ranked:
        if len(kept) < count and all(
            len(words & other) < _NEAR_COPY * min(len(words), len(other)) for other in kept.values()
        ):
            kept[position] = words
    return list(kept)
