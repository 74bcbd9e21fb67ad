"""A SOM as a classifier: each node answers with the labels of its training documents."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import torch
from torch import Tensor

from torchtext_som.evaluation.labels import Labels
from torchtext_som.matrix.rows import histogram
from torchtext_som.models.base import Device, OnEpoch
from torchtext_som.models.classifiers.base import Classifier
from torchtext_som.models.som import SOM
from torchtext_som.support.options import Rule, Rules


class SOMClassifier(Classifier):
    """Trains `som`, in place and without the labels, then gives each node its majority label.

    An empty node answers as the nearest labelled node on the map does, the fullest of several.
    An empty document gets the majority label of all the training documents.
    """

    rules: ClassVar[Rules] = {"som": Rule("a SOM", lambda v: isinstance(v, SOM))}
    # Nodes × classes: the share of a node's documents in each class. A last row, of all the
    # documents, is where an empty document's node −1 lands.
    shares: Tensor

    def __init__(self, som: SOM | None = None, *, device: Device = None) -> None:
        super().__init__(device, "shares")
        self.som = SOM() if som is None else som

    @torch.no_grad()
    def fit(self, X: Any, y: Any, *, on_epoch: OnEpoch | None = None) -> Self:
        """`on_epoch` gets what the SOM reports, with the quantization error as the objective."""
        rows, labels, space = self._training_set(X, y)

        def label(nodes: Tensor) -> None:
            self.shares, self.space = self._shares(nodes, labels), space

        def report(epoch: int, measured: Mapping[str, Any]) -> None:
            label(measured["nodes"])
            if on_epoch:
                on_epoch(epoch, {"objective": measured["quantization_error"], **measured})

        self.som.fit(rows, on_epoch=report if on_epoch else None)
        if not on_epoch:
            label(self.som.match(rows).nodes)
        return self

    def forward(self, X: Any) -> Tensor:
        """Each class's share of the document's node, less one half: above 0 is a majority."""
        self._require_fitted()
        return self.shares[self.som.match(X).nodes] - 0.5

    def _shares(self, nodes: Tensor, labels: Labels) -> Tensor:
        grid, classes = self.som.grid, len(labels.classes)
        documents, codes = (
            torch.from_numpy(array).to(nodes.device) for array in (labels.documents, labels.codes)
        )
        nodes = nodes % (len(grid) + 1)
        votes = histogram(nodes[documents] * classes + codes, (len(grid) + 1) * classes)
        votes, sizes = votes.view(-1, classes), histogram(nodes, len(grid) + 1)
        votes[-1], sizes[-1] = votes.sum(0), sizes.sum()
        # Squared distances on the grid differ by at least 1, so this fraction only breaks ties.
        handicap = torch.where(sizes > 0, 0.5 - 0.5 * sizes / sizes[:-1].max(), torch.inf)[:-1]
        sources = (grid.squared_distances + handicap).argmin(1)
        shares = (votes / sizes[:, None].clamp(min=1)).float()
        # A tie between classes goes to the more frequent one.
        shares -= 1e-6 * (1 - shares[-1]) * (shares > 0)
        return torch.cat([shares[sources], shares[-1:]])
