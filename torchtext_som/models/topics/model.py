"""The `TopicMap` module: a SOM whose nodes are grouped into topics."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from torchtext_som.errors import UserError
from torchtext_som.matrix import sampling, sharding
from torchtext_som.matrix.memory import require_memory
from torchtext_som.matrix.rows import Rows, histogram, join
from torchtext_som.models.base import Device, Model, OnEpoch
from torchtext_som.models.som import SOM, Match
from torchtext_som.models.som.grid import map_size
from torchtext_som.models.som.metrics import METRICS
from torchtext_som.models.topics import mixture
from torchtext_som.models.topics.marks import mark_share, marked
from torchtext_som.models.topics.merge import label_nodes, merge_nodes
from torchtext_som.models.topics.profiles import Centroids, Multinomials, weigh
from torchtext_som.support import options

# Topics are learned from a sample of at most this many stored values, and documents × topics.
_SAMPLE_VALUES, _SAMPLE_CELLS = 1 << 23, 1 << 23


class TopicMap(Model):
    """A map whose nodes belong to topics. A document has its node's topic, or −1 when empty.

    With `refine`, topics are found in the documents' `counts` (without them, in the features), and
    the map is trained to show them. Otherwise the plain map's nodes are joined by `merge`.
    `som` only gives the options, except the device; the trained map is `som_`.
    """

    kind = "clusterer"
    rules: ClassVar[options.Rules] = {
        "som": options.Rule("a SOM", lambda v: isinstance(v, SOM | None)),
        **options.TOPICS,
    }
    node_topics: Tensor
    # What marks a document for the map. All are empty on a plain map.
    term_weights: Tensor  # also empty when the topics were found in the features
    table: Tensor  # terms or features × marks
    bias: Tensor
    mark: Tensor  # its share of a row's size, and that size

    def __init__(
        self,
        som: SOM | None = None,
        *,
        topics: int | str = "auto",
        merge: str = "ward",
        refine: bool = True,
        seed: int = 0,
        device: Device = None,
    ) -> None:
        super().__init__(device, "node_topics", "term_weights", "table", "bias", "mark")
        self.som = som
        self.topics = topics
        self.merge = merge
        self.refine = refine
        self.seed = seed

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "som":  # an option, which torch would take for a submodule
            vars(self)[name] = value
        else:
            super().__setattr__(name, value)

    @torch.no_grad()
    def fit(
        self,
        features: Any,
        y: object = None,
        *,
        counts: Any = None,
        on_epoch: OnEpoch | None = None,
    ) -> Self:
        """`counts` is a sparse matrix of term counts. `on_epoch` goes to the map's `fit`."""
        if sparse.issparse(y):
            raise UserError("the second argument is y, which a map ignores; pass counts=")
        rows = self._training_rows(features)
        for name, _ in self.named_buffers(recurse=False):  # forget an earlier fit
            setattr(self, name, torch.empty(0, device=rows.device))
        self.som_ = som = self._new_map()
        som.check_options()
        sizes = METRICS[som.metric].prepare(rows)[1]
        wanted = self._wanted(documents := int(sharding.total((sizes > 0).sum())))
        source = rows if counts is None else _count_rows(counts, rows)
        marks = torch.zeros(len(rows), dtype=torch.int64, device=rows.device)
        if documents and (wanted is None or (self.refine and wanted > 1)):
            found = self._find_topics(source, counts is not None, wanted)
            wanted = wanted or found
        if len(self.bias):
            size = float(sharding.total(sizes.double().sum())) / documents
            self.mark = sizes.new_tensor([mark_share(rows, som.metric), size])
            marks = self._marks(source)
            rows = marked(rows, marks, len(self.bias), self.mark, METRICS[som.metric])
        nodes = som.fit(rows, on_epoch=on_epoch).match(rows).nodes
        self.node_topics = self._group_nodes(rows, nodes, marks, wanted or 1)
        return self

    @torch.no_grad()
    def match(self, features: Any, counts: Any = None, *, second: bool = False) -> Match:
        """Each document's node and its distance to it, and with `second`, the next nearest node."""
        self._require_fitted()
        rows = self._rows(features, len(self.som_.weight) - len(self.bias))
        if len(self.bias):
            marks = self._marks(
                self._known_counts(counts, rows) if len(self.term_weights) else rows
            )
            rows = marked(rows, marks, len(self.bias), self.mark, METRICS[self.som_.metric])
        return self.som_.match(rows, second=second)

    def predict(self, features: Any, counts: Any = None) -> np.ndarray:
        nodes = self.match(features, counts).nodes
        return torch.where(nodes >= 0, self.node_topics[nodes], -1).numpy(force=True)

    def fit_predict(self, features: Any, y: object = None, *, counts: Any = None) -> np.ndarray:
        return self.fit(features, y, counts=counts).predict(features, counts)

    def _new_map(self) -> SOM:
        given = {} if self.som is None else self.som.get_params()
        return SOM(**given).set_params(device=None).to(self.node_topics.device)

    def _wanted(self, documents: int) -> int | None:
        if self.topics == "auto":
            return None
        height, width = map_size(self.som_.get_params(), documents)
        if documents and int(self.topics) > height * width:
            raise UserError(
                f"topics={self.topics} is more than the {height * width} nodes of a {height} × "
                f"{width} map; lower topics, or raise rows and cols"
            )
        return int(self.topics)

    def _find_topics(self, source: Rows, counted: bool, wanted: int | None) -> int:
        """Return the number of topics found, and with `refine`, keep what tells them apart.

        Every process works on the same sample, so that rounding cannot lead them to other topics.
        """
        draft = mixture.draft_side(wanted) ** 2
        documents, stored = sum(sharding.gather(len(source))), source.entries()
        count = min(_SAMPLE_VALUES * documents // max(stored, 1) + 1, _SAMPLE_CELLS // draft)
        what = f"finding topics in {source.width:,} terms"
        require_memory(
            12 * draft * source.width, source.device, what, "lower topics or max_features"
        )
        sample = sampling.sample(source, count, self.seed)
        if not len(sample):
            raise UserError("counts holds no terms, though features has some")
        with sharding.sharded(False):
            profiles = Multinomials(sample) if counted else Centroids(sample)
            shares = mixture.find_topics(profiles, wanted, self.seed)
        if self.refine and shares.shape[1] > 1:
            self.term_weights = profiles.term_weights
            self.table, self.bias = mixture.classifier(profiles, shares)
        return shares.shape[1]

    def _marks(self, source: Rows) -> Tensor:
        blocks = (weigh(block, self.term_weights) for _, block in source.chunks(len(self.bias)))
        return join((block @ self.table).add_(self.bias).argmax(1) for block in blocks)

    def _group_nodes(self, rows: Rows, nodes: Tensor, marks: Tensor, wanted: int) -> Tensor:
        """A node goes with most of its documents' marks. Where that gives too few topics, as on a
        plain map, which has no marks, the nodes of each mark are merged only so far."""
        grid, kinds = self.som_.grid, max(len(self.bias), 1)
        cells = (nodes * kinds + marks)[nodes >= 0]
        votes = histogram(cells, len(grid) * kinds).view(-1, kinds).numpy(force=True)
        hits = votes.sum(1)
        groups = votes[hits > 0].argmax(1)
        count = min(wanted, len(groups))
        if count < wanted and self.topics != "auto":
            warnings.warn(
                f"topics={wanted}, but the documents lie on only {count} of the map's nodes, each "
                "of which is now a topic; lower topics, or raise rows and cols",
                stacklevel=4,
            )
        if len(np.unique(groups)) < count and not (self.topics == "auto" and self.refine):
            rows = METRICS[self.som_.metric].prepare(rows)[0]
            groups = merge_nodes(rows, nodes, hits, count, self.merge, groups)
        return label_nodes(groups, hits, grid)

    def _known_counts(self, counts: Any, rows: Rows) -> Rows:
        found = _count_rows(counts, rows)
        if found.width != len(self.table):
            raise UserError(
                f"counts has {found.width} terms, but TopicMap was fitted on {len(self.table)}"
            )
        return found

    def _load_from_state_dict(self, *args: Any) -> None:
        self.som_ = self._new_map()
        super()._load_from_state_dict(*args)


def _count_rows(counts: Any, rows: Rows) -> Rows:
    if not sparse.issparse(counts) or counts.shape[0] != len(rows):
        raise UserError(
            f"counts must be a sparse matrix with a row for each of the {len(rows)} documents, "
            "as Vectorizer.select makes; a TopicMap needs it to predict if it had it to fit"
        )
    found = Rows.of(counts, rows.device)
    if found.has_negative():
        raise UserError("counts holds negative values; Vectorizer.select makes the right matrix")
    return found
