"""Everything that the page and the figure show of a trained map."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from torchtext_som.report.lattice import Lattice

UNTITLED = "Topic map"


@dataclass(frozen=True, eq=False, repr=False)
class MapView:
    """A map and its documents as plain arrays. Node `row * cols + col` is at `positions[node]`."""

    title: str
    rows: int
    cols: int
    hexagonal: bool
    toroidal: bool
    # One entry per node.
    positions: np.ndarray  # x and y, neighbours 1 apart; odd hexagonal rows are shifted right
    u_matrix: np.ndarray
    node_topics: np.ndarray
    node_keywords: list[list[str]]
    # One entry per topic.
    topic_keywords: list[list[str]]
    # One entry per document.
    nodes: np.ndarray  # -1 for an empty document
    distances: np.ndarray
    ids: Sequence[str]
    excerpts: Sequence[str] | None  # None leaves the text out, for a map that gets shared
    labels: Sequence[tuple[str, ...]]
    # For search: how many of each node's documents hold each cleaned word.
    words: list[str]
    node_words: sparse.csr_array | sparse.csr_matrix

    @cached_property
    def lattice(self) -> Lattice:
        return Lattice(self.positions, self.hexagonal, self.toroidal)

    @cached_property
    def hits(self) -> np.ndarray:
        """The number of documents on each node."""
        return np.bincount(self.nodes[self.nodes >= 0], minlength=self.rows * self.cols)

    @cached_property
    def topic_sizes(self) -> np.ndarray:
        return np.bincount(self.node_topics, self.hits, len(self.topic_keywords)).astype(int)
