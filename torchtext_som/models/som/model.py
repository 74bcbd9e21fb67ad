"""The `SOM` module: its options, training schedule and queries."""

from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchtext_som.errors import UserError
from torchtext_som.matrix.memory import require_memory, workspace
from torchtext_som.matrix.rows import Rows, join
from torchtext_som.matrix.sampling import sample
from torchtext_som.models.base import OnEpoch, Transformer
from torchtext_som.models.options import SOMOptions
from torchtext_som.models.som import start
from torchtext_som.models.som.grid import Grid, pull, usual_side
from torchtext_som.models.som.metrics import METRICS
from torchtext_som.models.som.nearest import Match, Search, node_hits
from torchtext_som.models.som.updates import batch_update, online_update

_FINAL_RATE = 0.02  # the share of `learning_rate` that is left at the end
_FIRST_SIGMA = 3  # "auto" is the longer side over this: wide enough to order the whole map
_START_SIGMA = 6  # likewise, for smoothing the PCA start, which is in order already
_EARLY_MEMORY = 0.5  # the share of the past that `partial_fit` keeps while the radius shrinks
# Copies of the codebook that an epoch needs. A GPU holds float64 sums and their integer twin.
_CPU_COPIES, _GPU_COPIES = 2, 9


class SOM(SOMOptions, Transformer):
    """A self-organizing map over sparse or dense rows. A row of zeros has node −1.

    The neighbourhood's radius shrinks geometrically from `sigma` to `sigma_end` over `epochs`.
    `learning_rate` applies to `update="online"` only. After `fit`, `match_` holds the nodes and
    distances of the training rows.
    """

    estimator_type = "clusterer"
    learned = ("weight", "mass", "shape", "passes")
    weight: Tensor  # features × nodes, the layout that sparse products read
    mass: Tensor  # the weight of documents behind each node
    shape: Tensor  # rows, cols
    passes: Tensor  # epochs and calls of `partial_fit` so far

    @property
    def codebook(self) -> Tensor:
        """Nodes × features; a view that can be written to."""
        self._require_fitted()
        return self.weight.T

    @property
    def grid(self) -> Grid:
        self._require_fitted()
        rows, cols = self.shape.tolist()
        return Grid(rows, cols, self.topology == "hexagonal", self.toroidal, self.weight.device)

    @property
    def labels_(self) -> np.ndarray:
        return self.match_.nodes.numpy(force=True)

    def shape_for(self, documents: int) -> tuple[int, int]:
        """The rows and columns that a map of so many documents gets."""
        return self.given_shape or (usual_side(documents), usual_side(documents))

    @torch.no_grad()
    def fit(self, X: Any, y: object = None, *, on_epoch: OnEpoch | None = None) -> Self:
        """Train from a fresh start. `on_epoch` gets both errors and each document's `nodes`."""
        rows, sizes = self._prepared(self._training_rows(X))
        grid = self._start(rows, sizes)
        self.match_ = self._search(rows, sizes)
        for epoch in range(1, self.epochs + 1):
            search = Search(rows, sizes, METRICS[self.metric], second=on_epoch is not None)
            self._train(rows, sizes, grid, 0, search)
            if on_epoch:
                on_epoch(epoch, _errors(rows, self.match_, grid) | {"nodes": self.match_.nodes})
        return self

    @torch.no_grad()
    def partial_fit(self, X: Any, y: object = None) -> Self:
        """Learn from one more mini-batch. The first `epochs` calls shrink the radius, forgetting
        half of the past each time; from then on every document counts the same."""
        fitted = self.__sklearn_is_fitted__()
        rows, sizes = self._prepared(self._rows(X) if fitted else self._training_rows(X))
        grid = self.grid if fitted else self._start(rows, sizes)
        self.match_ = self._search(rows, sizes)
        memory = _EARLY_MEMORY if self.passes < self.epochs else 1
        self._train(rows, sizes, grid, memory, Search(rows, sizes, METRICS[self.metric]))
        return self

    def forward(self, X: Any) -> Tensor:
        """The distance from every row to every node."""
        metric, weight = METRICS[self.metric], self.weight.float()
        rows, sizes = metric.prepare(self._rows(X))
        overlap = join(map(metric.overlap_with(weight), (block for _, block in rows.chunks())))
        affinity = metric.affinity(overlap, sizes[:, None], metric.sizes(weight))
        return metric.distance(affinity, sizes[:, None]).to(self.weight.dtype)

    @torch.no_grad()
    def match(self, X: Any, *, second: bool = False) -> Match:
        """Each row's node and its distance to it, and with `second`, the next nearest node."""
        return self._search(*self._prepared(self._rows(X)), second)

    def predict(self, X: Any) -> np.ndarray:
        return self.match(X).nodes.numpy(force=True)

    def fit_predict(self, X: Any, y: object = None) -> np.ndarray:
        return self.fit(X).labels_

    def score(self, X: Any, y: object = None) -> float:
        """Minus the quantization error, so that higher is better."""
        return -self.quantization_error(X)

    def quantization_error(self, X: Any) -> float:
        """The mean distance from a row to its node."""
        match = self.match(rows := self._rows(X))
        return rows.mean(match.distances, match.nodes >= 0)

    def topographic_error(self, X: Any) -> float:
        """The share of rows whose two nearest nodes are not adjacent."""
        match = self.match(rows := self._rows(X), second=True)
        return _errors(rows, match, self.grid)["topographic_error"]

    def hits(self, X: Any) -> np.ndarray:
        """Documents per node, rows × cols."""
        rows, grid = self._rows(X), self.grid
        hits = node_hits(rows, self.match(rows).nodes, len(grid))
        return hits.view(grid.rows, grid.cols).numpy(force=True)

    def u_matrix(self) -> np.ndarray:
        """Each node's mean distance to the adjacent nodes, rows × cols."""
        weight, grid, metric = self.weight.float(), self.grid, METRICS[self.metric]
        pairs = grid.adjacent_pairs()
        a, b = pairs.T
        overlap = weight.new_zeros(len(pairs))
        for part in weight.split(max(workspace(weight.device) // max(len(pairs), 1), 64)):
            nodes = part.T.contiguous()
            overlap += metric.pair_overlap(nodes.index_select(0, a), nodes.index_select(0, b)).sum(
                1
            )
        sizes = metric.sizes(weight)
        gaps = metric.distance(metric.affinity(overlap, sizes[a], sizes[b]), sizes[a])
        ends = pairs.numpy(force=True).ravel()
        totals = np.bincount(ends, gaps.numpy(force=True).repeat(2), len(grid))
        return (totals / np.bincount(ends, minlength=len(grid)).clip(1)).reshape(grid.rows, -1)

    def _prepared(self, rows: Rows) -> tuple[Rows, Tensor]:
        return METRICS[self.metric].prepare(rows)

    def _search(self, rows: Rows, sizes: Tensor, second: bool = False) -> Match:
        return Search(rows, sizes, METRICS[self.metric], second).visit_all(self.weight).match()

    def _start(self, rows: Rows, sizes: Tensor) -> Grid:
        """Choose the map's size, and set the codebook that training starts from."""
        documents = int(rows.total((sizes > 0).sum()))
        if not documents:
            raise UserError("there is nothing to map: X has only rows of zeros")
        if self.update == "online" and rows.shared:
            raise UserError("the online rule cannot be shared among processes; use update=batch")
        height, width = self.shape_for(documents)
        nodes, device = height * width, rows.device
        copies = _CPU_COPIES if device.type == "cpu" else _GPU_COPIES
        require_memory(
            4 * nodes * (copies * rows.width + 3 * nodes),
            device,
            f"a {height} × {width} map of {rows.width:,} features",
            "lower rows, cols or max_features, or reduce the features with LSA",
        )
        self.shape = torch.tensor([height, width], device=device)
        self.passes = torch.tensor(0, device=device)
        self.mass = torch.zeros(nodes, dtype=torch.float32, device=device)
        count = nodes if self.init == "sample" else start.SAMPLE_SIZE
        seed = self.seed or 0
        examples = sample(rows, count, seed)
        if self.init == "random":
            self.weight = start.random_nodes(examples, nodes, seed)
        elif self.init == "sample":
            self.weight = start.sampled_nodes(examples, nodes)
        else:
            self.weight = self.mass.new_zeros(rows.width, nodes)
        grid = self.grid
        if self.init == "pca":
            winners = start.pca_winners(examples, grid, seed)
            reach = pull(grid.squared_distances, "gaussian", max(height, width) / _START_SIGMA)
            batch_update(self.weight, self.mass.clone(), examples, winners, reach)
        return grid

    def _sigma(self, grid: Grid, progress: Any) -> Any:
        usual = max(grid.rows, grid.cols) / _FIRST_SIGMA
        first = max(usual if self.sigma == "auto" else float(self.sigma), self.sigma_end)
        return first * (self.sigma_end / first) ** np.minimum(progress, 1)

    def _train(self, rows: Rows, sizes: Tensor, grid: Grid, memory: float, search: Search) -> None:
        """One pass over `rows` from the winners in `match_`, which `search` then renews."""
        done = int(self.passes)
        self.passes += 1
        if self.update == "batch":
            sigma = self._sigma(grid, done / (self.epochs - 1) if self.epochs > 1 else 1)
            reach = pull(grid.squared_distances, self.neighborhood, sigma)
            winners = self.match_.nodes
            batch_update(self.weight, self.mass, rows, winners, reach, memory, search.visit)
        else:
            self._train_online(rows, sizes, grid, done)
            search.visit_all(self.weight)
        self.match_ = search.match()

    def _train_online(self, rows: Rows, sizes: Tensor, grid: Grid, done: int) -> None:
        random, metric = np.random.default_rng([self.seed or 0, done]), METRICS[self.metric]
        for span, block in rows.chunks():
            order = random.permutation(sizes[span].nonzero().numpy(force=True).ravel())
            seen = np.linspace(span.start, span.stop, len(order), endpoint=False) / len(rows)
            progress = np.minimum((done + seen) / self.epochs, 1)
            rates, sigmas = self.learning_rate * _FINAL_RATE**progress, self._sigma(grid, progress)
            steps = zip(order.tolist(), rates.tolist(), sigmas.tolist(), strict=True)
            online_update(self.weight, block, sizes[span], steps, metric, grid, self.neighborhood)


def _errors(rows: Rows, match: Match, grid: Grid) -> dict[str, float]:
    placed = match.nodes >= 0
    apart = ~grid.are_adjacent(grid.squared_distances[match.nodes, match.runners_up])
    return {
        "quantization_error": rows.mean(match.distances, placed),
        "topographic_error": rows.mean(apart & (len(grid) > 1), placed),
    }
