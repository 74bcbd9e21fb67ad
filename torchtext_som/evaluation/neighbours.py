"""How well a map keeps documents near those that use the same words. It needs no labels."""

import numpy as np
from scipy import sparse

NEIGHBOURS = 10
_NEAR = 0.05  # the share of the documents that counts as near on the map: a small topic's worth
# Documents whose neighbours are sought, and those that they are sought among. Every run on a corpus
# gets the same ones, so the difference between two runs is more exact than either figure.
_QUERIES, _POOL = 1000, 10_000
_CHUNK = 25  # queries at a time; each needs a row of the pool, and ten of the nodes


def pool_of(documents: np.ndarray) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(documents)[:_POOL])


def neighbours_kept(words: sparse.csr_matrix, nodes: np.ndarray, apart: np.ndarray) -> float:
    """The share of a document's nearest neighbours by `words`, whose rows have unit length, that
    lie among the documents nearest to it on the map. `apart` is the distance between nodes.

    Documents at the same distance share the places that are left, so that crowding them onto few
    nodes gains nothing. A document on node −1 is near to none.
    """
    queries = np.random.default_rng(0).permutation(len(nodes))[:_QUERIES]
    count, by_word = min(NEIGHBOURS, len(nodes)), words.T.tocsr()
    used, hits = np.unique(nodes[nodes >= 0], return_counts=True)
    room, kept, pairs = max(_NEAR * len(nodes), count), 0.0, 0
    for chunk in np.split(queries, range(_CHUNK, len(queries), _CHUNK)):
        cosines = (words[chunk] @ by_word).toarray()
        cosines[np.arange(len(chunk)), chunk] = 0
        best = np.argpartition(cosines, -count, axis=1)[:, -count:]
        related = np.take_along_axis(cosines, best, 1) > 0
        query, neighbour = chunk[related.nonzero()[0]], best[related]
        placed = (nodes[query] >= 0) & (nodes[neighbour] >= 0)
        own, other = nodes[query[placed]], nodes[neighbour[placed]]
        # For each pair, how many documents are nearer to the query than its neighbour, and as near.
        distances, distance = apart[np.ix_(own, used)], apart[own, other][:, None]
        nearer = (distances < distance) @ hits - (own != other)
        level = (distances == distance) @ hits - (own == other)
        kept += ((room - nearer) / level).clip(0, 1).sum()
        pairs += len(query)
    return float(kept / max(pairs, 1))
