"""What a map without document text may still say about words."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from torchtext_som.report.view import MapView

MIN_DOCUMENTS = 5
MIN_DOCUMENTS_ON_NODE = 2


def as_shown(view: MapView) -> MapView:
    """Without excerpts, drop rare words too: a name or a number can give a document away, and the
    words of a node with one document are that document."""
    if view.excerpts is not None:
        return view
    counts = sparse.csr_array(view.node_words, copy=True)
    common = counts.sum(axis=0) >= MIN_DOCUMENTS
    counts.data[(counts.data < MIN_DOCUMENTS_ON_NODE) | ~common[counts.indices]] = 0
    counts.eliminate_zeros()
    words = np.array(view.words, object)

    def among(keywords: list[str], allowed: set[str]) -> list[str]:
        return [keyword for keyword in keywords if keyword in allowed]

    on_node = (set(words[columns]) for columns in np.split(counts.indices, counts.indptr[1:-1]))
    anywhere = set(words[common])
    return replace(
        view,
        node_words=counts,
        node_keywords=list(map(among, view.node_keywords, on_node)),
        topic_keywords=[among(keywords, anywhere) for keywords in view.topic_keywords],
    )
