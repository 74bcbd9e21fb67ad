"""The data inside map.html, cut down where need be to fit a size in bytes."""

import base64
import json
from bisect import bisect
from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from torchtext_som.report.colors import DENSITY_RAMP, DISTANCE_RAMP, region_colors
from torchtext_som.report.sharing import as_shown
from torchtext_som.report.text import shorten
from torchtext_som.report.view import MapView

# The most of the size that each part may take. Documents get the rest, and what they do not need
# goes to the search index.
_KEYWORDS, _INDEX, _LABEL_NODES = 0.16, 0.44, 0.1
_EXCERPT_LENGTHS = (600, 240, 160, 100, 60)
MOST_DOCUMENTS = 50_000
MOST_LABELS = 500
MOST_ISLANDS = 1_000


def page_data(view: MapView, size: int) -> str:
    """JSON of at most `size` bytes that is safe inside a script element."""
    view = as_shown(view)
    lattice = view.lattice
    data = {
        "title": shorten(view.title, 200),
        "rows": view.rows,
        "cols": view.cols,
        "hexagonal": bool(view.hexagonal),
        "toroidal": bool(view.toroidal),
        "corners": lattice.corners.round(4).tolist(),
        "total": len(view.nodes),
        "hits": view.hits.tolist(),
        "uMatrix": [float(f"{value:.4g}") for value in np.nan_to_num(view.u_matrix).flat],
        "ramps": {"distance": DISTANCE_RAMP, "density": DENSITY_RAMP},
        "keywords": _keywords(view.node_keywords, int(size * _KEYWORDS)),
        "topics": {
            **_regions(view, view.node_topics, len(view.topic_keywords)),
            "keywords": _keywords(view.topic_keywords, size // 50),
            "sizes": view.topic_sizes.tolist(),
        },
        "labels": _labels(view, int(size * _LABEL_NODES)),
        "index": None,
        "hasText": view.excerpts is not None,
        "documents": [],
    }
    room = size - len(_encode(data))
    whole_index = 6 * view.node_words.nnz + 3 * len(_encode(view.words)) + 200
    data["documents"] = documents = _documents(view, room - min(whole_index, int(size * _INDEX)))
    data["index"] = _index(view, room - len(_encode(documents)))
    return _encode(data).decode()


def _encode(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c").encode(errors="replace")


def _regions(view: MapView, groups: np.ndarray, count: int) -> dict[str, Any]:
    return {
        "ofNode": groups.tolist(),
        "colors": region_colors(view.lattice.touching(groups, count)),
        "islands": view.lattice.islands(groups)[:MOST_ISLANDS],
    }


def _keywords(lists: list[list[str]], size: int) -> list[list[str]]:
    kept = [[shorten(word, 40) for word in words[:10]] for words in lists]
    while (needed := len(_encode(kept))) > size and (most := max(map(len, kept))):
        kept = [words[: most * size // needed] for words in kept]
    return kept


def _labels(view: MapView, size: int) -> dict[str, Any] | None:
    """The commonest known labels, counted over all documents, and each node's main one."""
    given = list(chain.from_iterable(view.labels))
    names = [name for name, _ in Counter(given).most_common(MOST_LABELS)]
    if not names:
        return None
    number = {name: index for index, name in enumerate(names)}
    label = np.array([number.get(name, -1) for name in given])
    node = view.nodes.repeat(list(map(len, view.labels)))
    counted = (label >= 0) & (node >= 0)
    counts = sparse.csc_array(
        (np.ones(counted.sum(), np.int32), (node[counted], label[counted])),
        shape=(len(view.hits), len(names)),
    )
    dense = counts.toarray()
    return {
        **_regions(view, np.where(dense.any(axis=1), dense.argmax(axis=1), -1), len(names)),
        "names": [shorten(str(name), 80) for name in names],
        "sizes": dense.sum(axis=0).tolist(),
        "nodes": _postings(counts, size),
    }


def _index(view: MapView, size: int) -> dict[str, Any]:
    """The commonest words that fit, each with the nodes that hold it."""
    totals = np.asarray(view.node_words.sum(axis=0)).ravel().astype(np.int64)
    used = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    words = [view.words[column] for column in used.tolist()]
    while (needed := len(_encode(words))) > size / 3:
        words = words[: len(words) * size // 3 // needed]
    counts = sparse.csc_array(view.node_words)[:, used[: len(words)]]
    nodes = _postings(counts, size - needed - 128)  # less the names of the fields
    return {"words": words, "nodes": nodes, "allWords": len(words) == len(used)}


def _postings(counts: sparse.csc_array, size: int) -> dict[str, Any]:
    """Each column's nodes and counts as one 32-bit number each, in base64. When they do not all
    fit, the columns longer than `wholeUpTo` give up their smallest counts."""
    count_bits = min(32 - counts.shape[0].bit_length(), 30)
    lengths = np.diff(counts.indptr)
    values = counts.data.clip(max=2**count_bits - 1).astype(np.int64)
    entries = counts.indices.astype(np.int64) << count_bits | values

    def kept(whole: int) -> np.ndarray:
        # One limit for all would leave a word that is all over the map as few nodes as a rare one.
        return np.minimum(lengths, np.sqrt(lengths * float(whole)).astype(int).clip(min=1))

    room = size * 3 // 16 - len(lengths) - 1
    whole = bisect(range(1, counts.shape[0] + 1), room, key=lambda whole: kept(whole).sum())
    if counts.nnz > room:
        column = np.arange(len(lengths)).repeat(lengths)
        order = np.argsort((column << count_bits) - values, kind="stable")
        entries = entries[
            order[np.arange(counts.nnz) - counts.indptr[column] < kept(whole)[column]]
        ]
    starts = np.r_[0, kept(whole).cumsum()]
    return {
        "starts": base64.b64encode(starts.astype("<u4").tobytes()).decode(),
        "entries": base64.b64encode(entries.astype("<u4").tobytes()).decode(),
        "countBits": count_bits,
        "wholeUpTo": whole if counts.nnz > room else None,
    }


def _documents(view: MapView, size: int) -> list[list[object]]:
    """Rows of position, node, distance, id, labels and excerpt. The nodes take turns to add their
    next most typical document, so a small node is shown in full before a large one is."""
    placed = np.flatnonzero(view.nodes >= 0)
    order = placed[np.lexsort((view.distances[placed], view.nodes[placed]))]
    rank = np.arange(len(order)) - (view.hits.cumsum() - view.hits)[view.nodes[order]]
    turns = order[np.lexsort((-view.hits[view.nodes[order]], rank))][:MOST_DOCUMENTS]
    distances = np.nan_to_num(view.distances)

    def row(at: int, length: int) -> list[object]:
        labels = [str(label) for label in view.labels[at]]
        text = "" if view.excerpts is None else shorten(view.excerpts[at], length)
        distance = float(f"{distances[at]:.4g}")
        return [at, int(view.nodes[at]), distance, str(view.ids[at]), labels, text]

    # On a map of very many nodes, shorter excerpts are better than nodes with nothing to read.
    probe, wanted = turns[:100].tolist(), np.count_nonzero(rank < 2)
    for length in _EXCERPT_LENGTHS:
        if len(_encode([row(at, length) for at in probe])) * wanted <= size * len(probe):
            break
    rows: list[list[object]] = []
    step = 256
    while step and len(rows) < len(turns):
        batch = [row(at, length) for at in turns[len(rows) : len(rows) + step].tolist()]
        if (needed := len(_encode(batch))) <= size:
            rows += batch
            size -= needed
        else:
            step //= 2
    return rows
