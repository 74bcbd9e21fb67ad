"""A SOM as a classifier: each node answers with the labels of its training documents."""

from collections.abc import Mapping
from typing import Any, Self

import torch
from torch import Tensor

from torchtext_som.models.base import OnEpoch
from torchtext_som.models.classifiers.base import Classifier
from torchtext_som.models.classifiers.examples import Examples
from torchtext_som.models.options import SOMClassifierOptions
from torchtext_som.models.som import HoldsSOM

_TIE_BREAK = 1e-6  # far below the share of one document on a node


class SOMClassifier(SOMClassifierOptions, HoldsSOM, Classifier):
    """Trains a map without the labels, then gives each node its majority label.

    An empty node answers as the nearest labelled node on the map does, the fullest of several.
    An empty document gets the majority label of all the training documents.
    """

    learned = ("shares",)
    # Nodes × classes: the share of a node's documents in each class. A last row, of all the
    # documents, is where an empty document's node −1 lands.
    shares: Tensor

    @torch.no_grad()
    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, on_epoch: OnEpoch | None = None
    ) -> Self:
        """`sample_weight` weighs the documents' votes. `on_epoch` gets what the SOM reports, with
        the quantization error as the objective."""
        examples = self._examples(X, y, sample_weight)

        def report(epoch: int, measured: Mapping[str, Any]) -> None:
            self._label_nodes(examples)
            if on_epoch:
                on_epoch(epoch, {"objective": measured["quantization_error"], **measured})

        self._new_map().fit(examples.rows, on_epoch=report if on_epoch else None)
        self._label_nodes(examples)
        return self

    def forward(self, X: Any) -> Tensor:
        """Each class's share of the document's node, less one half: above 0 is a majority."""
        rows = self._rows(X)
        return self.shares[self.som_.match(rows).nodes] - 0.5

    def _label_nodes(self, examples: Examples) -> None:
        grid = self.som_.grid
        votes = examples.sizes(self.som_.labels_ % (len(grid) + 1), len(grid) + 1).float()
        votes[-1] = votes.sum(0)
        sizes = votes[:-1, -1]
        # Squared distances on the grid differ by at least 1, so this fraction only breaks ties.
        handicap = torch.where(sizes > 0, 0.5 - 0.5 * sizes / sizes.max(), torch.inf)
        sources = (grid.squared_distances + handicap).argmin(1)
        shares = (votes[:, :-1] / votes[:, -1:]).nan_to_num_()
        # A tie between classes goes to the more frequent one.
        shares -= _TIE_BREAK * (1 - shares[-1]) * (shares > 0)
        self.shares = torch.cat([shares[sources], shares[-1:]])
        self.label_space_ = examples.label_space
