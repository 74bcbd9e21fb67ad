"""The `SOM` module: its options, training schedule and queries."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchtext_som.errors import UserError
from torchtext_som.matrix import sharding
from torchtext_som.matrix.memory import allocate, require_memory
from torchtext_som.matrix.rows import Rows, join
from torchtext_som.matrix.sampling import sample
from torchtext_som.models.base import Device, Model, OnEpoch
from torchtext_som.models.som import start
from torchtext_som.models.som.batch import batch_update
from torchtext_som.models.som.grid import Grid, map_size, pull
from torchtext_som.models.som.metrics import METRICS
from torchtext_som.models.som.nearest import Match, nearest, tiles_of
from torchtext_som.models.som.online import online_update
from torchtext_som.models.som.u_matrix import u_matrix
from torchtext_som.support import options

_FINAL_RATE = 0.02  # the share of `learning_rate` that is left at the end


class SOM(Model):
    """A self-organizing map over sparse or dense rows. A row of zeros has node −1.

    The neighbourhood's radius shrinks geometrically from `sigma` to `sigma_end` over `epochs`.
    `learning_rate` applies to `update="online"` only.
    """

    kind = "clusterer"
    rules = options.SOM
    weight: Tensor  # features × nodes, the layout that sparse products read
    mass: Tensor  # the weight of documents behind each node
    shape: Tensor  # rows, cols
    passes: Tensor  # epochs and calls of `partial_fit` so far

    def __init__(
        self,
        rows: int | str = "auto",
        cols: int | str = "auto",
        *,
        metric: str = "cosine",
        epochs: int = 20,
        update: str = "batch",
        init: str = "pca",
        topology: str = "rectangular",
        toroidal: bool = False,
        neighborhood: str = "gaussian",
        sigma: float | str = "auto",
        sigma_end: float = 0.6,
        learning_rate: float = 0.1,
        seed: int = 0,
        device: Device = None,
    ) -> None:
        super().__init__(device, "weight", "mass", "shape", "passes")
        self.rows = rows
        self.cols = cols
        self.metric = metric
        self.epochs = epochs
        self.update = update
        self.init = init
        self.topology = topology
        self.toroidal = toroidal
        self.neighborhood = neighborhood
        self.sigma = sigma
        self.sigma_end = sigma_end
        self.learning_rate = learning_rate
        self.seed = seed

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

    @torch.no_grad()
    def fit(self, X: Any, y: object = None, *, on_epoch: OnEpoch | None = None) -> Self:
        """Train from a fresh start. `on_epoch` gets both errors and each document's `nodes`."""
        rows, metric = self._training_rows(X), METRICS[self.metric]
        rows, sizes = metric.prepare(rows)
        grid = self._start(rows, sizes)
        match = nearest(rows, sizes, tiles_of(self.weight, rows), metric)
        for epoch in range(1, self.epochs + 1):
            tiles = self._train(rows, sizes, match, grid, memory=0)
            if on_epoch:
                match = nearest(rows, sizes, tiles, metric, second=True)
                errors = {
                    "quantization_error": match.quantization_error(),
                    "topographic_error": match.topographic_error(grid),
                }
                on_epoch(epoch, errors | {"nodes": match.nodes})
            elif epoch < self.epochs and self.update == "batch":
                match = nearest(rows, sizes, tiles, metric)
            else:
                _exhaust(tiles)
        return self

    @torch.no_grad()
    def partial_fit(self, X: Any, y: object = None) -> Self:
        """Learn from one more mini-batch. The first `epochs` calls shrink the radius, forgetting
        half of the past each time; from then on every document counts the same."""
        fitted = self.__sklearn_is_fitted__()
        rows = self._rows(X, len(self.weight)) if fitted else self._training_rows(X)
        metric = METRICS[self.metric]
        rows, sizes = metric.prepare(rows)
        grid = self.grid if fitted else self._start(rows, sizes)
        match = nearest(rows, sizes, tiles_of(self.weight, rows), metric)
        memory = 0.5 if self.passes < self.epochs else 1
        _exhaust(self._train(rows, sizes, match, grid, memory))
        return self

    def forward(self, X: Any) -> Tensor:
        """The distance from every row to every node."""
        metric, weight = METRICS[self.metric], self.weight.float()
        rows, sizes = metric.prepare(self._rows(X, len(weight)))
        overlap = join(map(metric.overlap_with(weight), (block for _, block in rows.chunks())))
        affinity = metric.affinity(overlap, sizes[:, None], metric.sizes(weight))
        return metric.distance(affinity, sizes[:, None]).to(self.weight.dtype)

    @torch.no_grad()
    def match(self, X: Any, *, second: bool = False) -> Match:
        """Each row's node and its distance to it, and with `second`, the next nearest node."""
        metric = METRICS[self.metric]
        rows, sizes = metric.prepare(self._rows(X, len(self.weight)))
        return nearest(rows, sizes, tiles_of(self.weight, rows), metric, second=second)

    def predict(self, X: Any) -> np.ndarray:
        return self.match(X).nodes.numpy(force=True)

    def fit_predict(self, X: Any, y: object = None) -> np.ndarray:
        return self.fit(X).predict(X)

    def transform(self, X: Any) -> np.ndarray:
        return self(X).numpy(force=True)

    def score(self, X: Any, y: object = None) -> float:
        """Minus the quantization error, so that higher is better."""
        return -self.quantization_error(X)

    def quantization_error(self, X: Any) -> float:
        return self.match(X).quantization_error()

    def topographic_error(self, X: Any) -> float:
        return self.match(X, second=True).topographic_error(self.grid)

    def hits(self, X: Any) -> np.ndarray:
        """Documents per node, rows × cols."""
        grid = self.grid
        return self.match(X).hits(len(grid)).view(grid.rows, grid.cols).numpy(force=True)

    def u_matrix(self) -> np.ndarray:
        """Each node's mean distance to the adjacent nodes, rows × cols."""
        return u_matrix(self.weight.float(), self.grid, METRICS[self.metric])

    def _start(self, rows: Rows, sizes: Tensor) -> Grid:
        """Choose the map's size, and set the codebook that training starts from."""
        documents = int(sharding.total((sizes > 0).sum()))
        if not documents:
            raise UserError("there is nothing to map: X has no rows, or only rows of zeros")
        if self.update == "online" and sharding.size() > 1:
            raise UserError("the online rule cannot be shared among processes; use update=batch")
        height, width = map_size(self.get_params(), documents)
        nodes, device = height * width, rows.device
        copies = 2 if device.type == "cpu" else 9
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
        examples = sample(rows, count, self.seed)
        if self.init == "random":
            self.weight = start.random_nodes(examples, nodes, self.seed)
        elif self.init == "sample":
            self.weight = start.sampled_nodes(examples, nodes)
        else:
            self.weight = allocate(rows.width, nodes, device).zero_()
        grid = self.grid
        if self.init == "pca":
            with sharding.sharded(False):
                winners = start.pca_winners(examples, grid, self.seed)
                reach = pull(grid.squared_distances, "gaussian", max(height, width) / 6)
                match = Match(winners, winners)
                _exhaust(batch_update(self.weight, self.mass.clone(), examples, match, reach))
        return grid

    def _sigma(self, grid: Grid, progress: Any) -> Any:
        first = max(grid.rows, grid.cols) / 3 if self.sigma == "auto" else float(self.sigma)
        first = max(first, self.sigma_end)
        return first * (self.sigma_end / first) ** np.minimum(progress, 1)

    def _train(
        self, rows: Rows, sizes: Tensor, match: Match, grid: Grid, memory: float
    ) -> Iterator[Tensor]:
        """One pass over `rows`, which completes as the new codebook's tiles are taken."""
        done = int(self.passes)
        self.passes += 1
        if self.update == "batch":
            sigma = self._sigma(grid, done / (self.epochs - 1) if self.epochs > 1 else 1)
            reach = pull(grid.squared_distances, self.neighborhood, sigma)
            return batch_update(self.weight, self.mass, rows, match, reach, memory)
        random = np.random.default_rng([self.seed, done])
        for span, block in rows.chunks():
            order = random.permutation(sizes[span].nonzero().numpy(force=True).ravel())
            seen = np.linspace(span.start, span.stop, len(order), endpoint=False) / len(rows)
            progress = np.minimum((done + seen) / self.epochs, 1)
            rates, sigmas = self.learning_rate * _FINAL_RATE**progress, self._sigma(grid, progress)
            steps = zip(order.tolist(), rates.tolist(), sigmas.tolist(), strict=True)
            metric = METRICS[self.metric]
            online_update(self.weight, block, sizes[span], steps, metric, grid, self.neighborhood)
        return tiles_of(self.weight, rows)


def _exhaust(tiles: Iterator[Tensor]) -> None:
    for _ in tiles:
        pass
