"""How well a map keeps documents near those that use the same words. It needs no labels."""

import numpy as np
from scipy import sparse

NEIGHBOURS = 10
_NEAR = 0.05  # the share of the documents that counts as near on the map: a small topic's worth
# Documents whose neighbours are sought, and those that they are sought among. Every run on a corpus
# gets the same ones, so the difference between two runs is more exact than either figure.
_QUERIES, _POOL = 1000, 10_000


def pool_of(documents: np.ndarray) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(documents)[:_POOL])


def neighbours_kept(words: sparse.csr_matrix, nodes: np.ndarray, apart: np.ndarray) -> float:
    """The share of a document's nearest neighbours by `words`, whose rows have unit length, that
    lie among the documents nearest to it on the map. `apart` is the distance between nodes.

    Documents at the same distance share the places that are left, so that crowding them onto few
    nodes gains nothing. A document on node −1 is near to none.
    """
    queries = np.random.default_rng(0).permutation(len(nodes))[:_QUERIES]
    cosines = (words[queries] @ words.T).toarray()
    cosines[np.arange(len(queries)), queries] = 0
    count = min(NEIGHBOURS, len(nodes))
    best = np.argpartition(cosines, -count, axis=1)[:, -count:]
    related = np.take_along_axis(cosines, best, 1) > 0
    query, neighbour = queries[related.nonzero()[0]], best[related]
    placed = (nodes[query] >= 0) & (nodes[neighbour] >= 0)
    used, hits = np.unique(nodes[nodes >= 0], return_counts=True)
    own, other = nodes[query[placed]], nodes[neighbour[placed]]
    # For each pair, how many documents are nearer to the query than its neighbour, and as near.
    distances, distance = apart[own][:, used], apart[own, other][:, None]
    nearer = (distances < distance) @ hits - (own != other)
    level = (distances == distance) @ hits - (own == other)
    room = max(_NEAR * len(nodes), count)
    return float(((room - nearer) / level).clip(0, 1).sum() / max(len(query), 1))
