"""The `TopicMap` module: a SOM whose nodes are grouped into topics."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from torchtext_som.errors import UserError
from torchtext_som.matrix.rows import Rows
from torchtext_som.models.base import OnEpoch
from torchtext_som.models.options import TopicMapOptions
from torchtext_som.models.som import HoldsSOM, Match
from torchtext_som.models.som.metrics import METRICS
from torchtext_som.models.topics.finders import TopicFinder, VectorMixture, WordMixture
from torchtext_som.models.topics.marks import mark_share, marked
from torchtext_som.models.topics.merge import label_nodes, merge_nodes

_MERGED_EPOCHS = 3  # at which a watched map's nodes are merged, which takes as long as two epochs


class TopicMap(TopicMapOptions, HoldsSOM):
    """A map whose nodes belong to topics. A document has its node's topic, or −1 when empty.

    With `refine`, the `finder` gives each document a topic, and the map is trained on rows that
    are marked with it. Otherwise the plain map's nodes are joined by `merge`, and the finder only
    chooses their number for "auto". It is a `WordMixture`, which needs `counts`, unless given.
    """

    estimator_type = "clusterer"
    learned = ("node_topics", "mark")
    node_topics: Tensor
    mark: Tensor  # a topic mark's share of a row's size, and that size
    finder_: TopicFinder | None  # what marks the rows; None on a plain map

    @torch.no_grad()
    def fit(
        self,
        features: Any,
        y: object = None,
        *,
        counts: Any = None,
        on_epoch: OnEpoch | None = None,
    ) -> Self:
        """`counts` is a sparse matrix of term counts. `on_epoch` gets what the map reports, and
        the documents' `topics` as they then stand; on a plain map, only after a few epochs."""
        if sparse.issparse(y):
            raise UserError("the second argument is y, which a map ignores; pass counts=")
        rows, som = self._training_rows(features), self._new_map()
        sizes = METRICS[som.metric].prepare(rows)[1]
        documents = int(rows.total((sizes > 0).sum()))
        wanted, self.finder_ = self._wanted(documents), None
        if documents and (wanted is None or (self.refine and wanted > 1)):
            finder = self._fitted_finder(rows, counts, wanted)
            wanted = wanted or finder.n_topics_
            self.finder_ = finder if self.refine and finder.n_topics_ > 1 else None
        self.mark = sizes.new_tensor([mark_share(rows, som.metric), rows.mean(sizes, sizes > 0)])
        rows, assigned = self._marked(rows, counts)
        if on_epoch:
            self._train_watched(rows, assigned, wanted or 1, on_epoch)
        else:
            som.fit(rows)
            groups, hits = self._group_nodes(rows, assigned, wanted or 1)
            self.node_topics = label_nodes(groups, hits, som.grid)
        if self.topics != "auto" and (found := int(self.node_topics.max()) + 1) < int(self.topics):
            warnings.warn(
                f"topics={wanted}, but the documents lie on only {found} of the map's nodes, each "
                "of which is now a topic; lower topics, or raise rows and cols",
                stacklevel=3,
            )
        return self

    @property
    def n_features_in_(self) -> int:
        return super().n_features_in_ - (self.finder_.n_topics_ if self.finder_ else 0)

    @property
    def labels_(self) -> np.ndarray:
        return self.topics_of(self.som_.match_.nodes)

    @torch.no_grad()
    def match(self, features: Any, counts: Any = None) -> Match:
        """Each document's node and its distance to it."""
        rows, _ = self._marked(self._rows(features), counts)
        return self.som_.match(rows)

    def topics_of(self, nodes: Tensor) -> np.ndarray:
        return torch.where(nodes >= 0, self.node_topics[nodes], -1).numpy(force=True)

    def predict(self, features: Any, counts: Any = None) -> np.ndarray:
        return self.topics_of(self.match(features, counts).nodes)

    def fit_predict(self, features: Any, y: object = None, *, counts: Any = None) -> np.ndarray:
        return self.fit(features, y, counts=counts).labels_

    def get_extra_state(self) -> dict[str, bool]:
        finder = getattr(self, "finder_", None)
        return {"marked": finder is not None, "counted": bool(finder and finder.reads_counts)}

    def set_extra_state(self, state: dict[str, bool]) -> None:
        self.finder_ = self._new_finder(state["counted"]) if state["marked"] else None

    def _wanted(self, documents: int) -> int | None:
        if self.topics == "auto":
            return None
        height, width = self.som_.shape_for(documents)
        if documents and int(self.topics) > height * width:
            raise UserError(
                f"topics={self.topics} is more than the {height * width} nodes of a {height} × "
                f"{width} map; lower topics, or raise rows and cols"
            )
        return int(self.topics)

    def _new_finder(self, counted: bool) -> TopicFinder:
        finder = self.finder or (WordMixture() if counted else VectorMixture())
        return finder.fresh().to(self.node_topics.device)

    def _fitted_finder(self, rows: Rows, counts: Any, wanted: int | None) -> TopicFinder:
        if self.finder is None and counts is None:
            warnings.warn(
                "without counts=, topics are found in the features, which suits text less well; "
                "pass counts=vectorizer.select(texts), or choose TopicMap(finder=VectorMixture())",
                stacklevel=4,
            )
        finder = self._new_finder(counts is not None)
        return finder.fit(_read_by(finder, rows, counts), wanted, self.seed)

    def _marked(self, rows: Rows, counts: Any) -> tuple[Rows, Tensor]:
        """The rows that the map sees, and the topic that the finder assigns to each, or 0."""
        if (finder := self.finder_) is None:
            return rows, torch.zeros(len(rows), dtype=torch.int64, device=rows.device)
        assigned = finder.assign(_read_by(finder, rows, counts))
        metric = METRICS[self.som_.metric]
        return marked(rows, assigned, finder.n_topics_, self.mark, metric), assigned

    def _train_watched(self, rows: Rows, assigned: Tensor, wanted: int, on_epoch: OnEpoch) -> None:
        merged = np.linspace(self.som_.epochs, 1, _MERGED_EPOCHS).round()

        def report(epoch: int, measured: Mapping[str, Any]) -> None:
            if self.finder_ or epoch in merged:
                groups, hits = self._group_nodes(rows, assigned, wanted, merge=epoch in merged)
                topics = np.full(len(hits) + 1, -1)  # the last is for node −1
                topics[hits.nonzero()] = groups
                measured = {**measured, "topics": topics[self.som_.labels_]}
                if epoch == self.som_.epochs:
                    self.node_topics = label_nodes(groups, hits, self.som_.grid)
            on_epoch(epoch, measured)

        self.som_.fit(rows, on_epoch=report)

    def _group_nodes(
        self, rows: Rows, assigned: Tensor, wanted: int, merge: bool = True
    ) -> tuple[np.ndarray, np.ndarray]:
        """The group of each node that has documents, and the number of documents on every node.

        A node goes with the topic `assigned` to most of its documents. Where that gives too few
        topics, as on a plain map, the nodes of each are merged only so far.
        """
        grid, found = self.som_.grid, self.finder_.n_topics_ if self.finder_ else 1
        nodes = self.som_.match_.nodes
        cells = (nodes * found + assigned)[nodes >= 0]
        votes = rows.histogram(cells, len(grid) * found).view(-1, found).numpy(force=True)
        hits = votes.sum(1)
        groups = votes[hits > 0].argmax(1)
        count = min(wanted, len(groups))
        if merge and len(np.unique(groups)) < count and not (self.topics == "auto" and self.refine):
            rows = METRICS[self.som_.metric].prepare(rows)[0]
            groups = merge_nodes(rows, nodes, hits, count, self.merge, groups)
        return groups, hits


def _read_by(finder: TopicFinder, features: Rows, counts: Any) -> Rows:
    if not finder.reads_counts:
        return features
    if not sparse.issparse(counts) or counts.shape[0] != len(features):
        raise UserError(
            f"counts must be a sparse matrix with a row for each of the {len(features)} documents, "
            "as Vectorizer.select makes; a TopicMap needs it to predict if it had it to fit"
        )
    if (counts.tocsr().data < 0).any():
        raise UserError("counts holds negative values; Vectorizer.select makes the right matrix")
    return Rows.of(counts, features.device)
