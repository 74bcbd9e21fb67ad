"""Made-up maps for the tests of the page and the figure."""

import json
import re
from dataclasses import replace

import numpy as np
from scipy import sparse

from torchtext_som.report.view import MapView
from torchtext_som.support.cleaning import clean

HOSTILE = 'a\nb\tc </script><b>x <!-- <img src=x onerror="window.ran=1"> \' &amp; $data ${x}'


def positions_of(rows, cols, hexagonal):
    row, col = np.divmod(np.arange(rows * cols), cols)
    return np.c_[col + row % 2 / 2, row * 0.75**0.5] if hexagonal else np.c_[col, row] * 1.0


def view_of(placed, rows=3, cols=4, hexagonal=True, **fields):
    """A map of (node, text) pairs. The left half is topic 0, and the right half topic 1."""
    nodes = np.array([node for node, _ in placed])
    held = [set(re.findall(r"\w+", clean(text))) for _, text in placed]
    words = sorted(set().union(*held))
    counts = np.zeros((rows * cols, len(words)), int)
    for node, present in zip(nodes, held, strict=True):
        counts[node, [words.index(word) for word in present]] += node >= 0
    view = MapView(
        title="A test map",
        rows=rows,
        cols=cols,
        hexagonal=hexagonal,
        toroidal=False,
        positions=positions_of(rows, cols, hexagonal),
        u_matrix=np.linspace(0, 1, rows * cols),
        node_topics=(np.arange(rows * cols) % cols >= cols / 2).astype(int),
        node_keywords=[[words[i] for i in np.flatnonzero(row)[:5]] for row in counts],
        topic_keywords=[["wheat", "corn"], ["oil", "gas"]],
        nodes=nodes,
        distances=np.linspace(1, 0, len(nodes)),
        ids=[f"d{i}" for i in range(len(nodes))],
        excerpts=[text for _, text in placed],
        labels=[("farm" if node % cols < cols / 2 else "fuel",) for node in nodes],
        words=words,
        node_words=sparse.csr_array(counts),
    )
    return replace(view, **fields)


def hostile_view():
    return view_of(
        [(6, HOSTILE), (6, "lone \ud800 null \x00 end")],
        title=HOSTILE,
        ids=[HOSTILE, "=1+1"],
        labels=[(HOSTILE,), ("-1",)],
        node_keywords=[["</script><b>x", "\x00&"]] * 12,
        topic_keywords=[["</text><b>x", "\x00&\ud800"], []],
    )


def large_view(documents, side, topics=100, vocabulary=150_000, entries=3_000_000):
    """Long Arabic excerpts and words, two bytes a letter. The last word is on node 77 alone."""
    rng = np.random.default_rng(0)
    count = side * side
    letters = rng.integers(0x628, 0x63A, (vocabulary, 8), dtype=np.uint32)
    words = [*letters.view("U8").ravel().tolist()[:-1], "needle"]
    columns = np.r_[
        ((vocabulary - 2) * rng.random(entries) ** 6).astype(int), [vocabulary - 1] * 40
    ]
    holders = np.r_[rng.integers(count, size=entries), [77] * 40]
    positions = positions_of(side, side, True)
    centres = positions[rng.choice(count, topics, replace=False)]
    texts = [" ".join(words[start : start + 33]) for start in range(1000)]
    return view_of(
        [(0, "x")],
        side,
        side,
        node_topics=np.linalg.norm(positions[:, None] - centres, axis=2).argmin(axis=1),
        node_keywords=[words[node : node + 10] for node in range(count)],
        topic_keywords=[words[topic : topic + 10] for topic in range(topics)],
        nodes=rng.integers(count, size=documents),
        distances=rng.random(documents),
        ids=[f"folder/document-{i}.txt" for i in range(documents)],
        excerpts=texts * (documents // 1000),
        labels=[(f"label {i % 700}",) for i in range(documents)],
        words=words,
        node_words=sparse.csr_array((np.ones(len(columns), int), (holders, columns))),
    )


def data_of(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.S)[1])
