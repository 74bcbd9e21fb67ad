"""The linear support vector machine."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchtext_som.errors import ConvergenceWarning, UserError
from torchtext_som.evaluation.labels import Labels
from torchtext_som.matrix import sharding
from torchtext_som.matrix.memory import require_memory
from torchtext_som.models.base import Device, OnEpoch
from torchtext_som.models.classifiers.base import LinearClassifier
from torchtext_som.models.classifiers.label_space import LabelSpace
from torchtext_som.models.classifiers.solver import Solver
from torchtext_som.support import options


class LinearSVM(LinearClassifier):
    """One class against the rest: minimises ½(|w|² + b²) + C Σ loss(y (w·x + b)), as in liblinear.

    Training stops when every class's objective is proven to be within the share `tol` of its
    minimum. `class_weight` multiplies C for a class's own documents: "balanced", or a mapping.
    """

    rules = options.SVM

    def __init__(
        self,
        C: float = 1.0,
        *,
        loss: str = "squared_hinge",
        class_weight: str | Mapping[Any, float] | None = None,
        tol: float = 1e-3,
        max_iter: int = 2000,
        device: Device = None,
    ) -> None:
        super().__init__(device, "weight", "bias")
        self.C = C
        self.loss = loss
        self.class_weight = class_weight
        self.tol = tol
        self.max_iter = max_iter

    @torch.no_grad()
    def fit(self, X: Any, y: Any, *, on_epoch: OnEpoch | None = None) -> Self:
        """An epoch is one step of the solver. `on_epoch` gets the `objective`, summed over the
        classes, and the largest `gap` that is left between a class and its minimum."""
        rows, labels, space = self._training_set(X, y)
        classes, device = len(space.classes), rows.device
        require_memory(
            4 * classes * (10 * len(rows) + 5 * rows.width),
            device,
            f"an SVM with {classes:,} classes, {len(rows):,} documents and {rows.width:,} features",
            "check the labels, lower max_features or use model=nb",
        )
        signs = torch.full((len(rows), classes), -1, dtype=torch.float32, device=device)
        pairs = (torch.from_numpy(array).to(device) for array in (labels.documents, labels.codes))
        signs[tuple(pairs)] = 1
        costs = self._costs(labels, space, device)
        if space.binary:  # the first class's problem mirrors the second's
            signs, costs = signs[:, 1:].contiguous(), costs[:, 1:]
        solver = Solver(rows, signs, costs, hinge=self.loss == "hinge", tol=self.tol)
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            solver.step()
            if on_epoch:
                self._adopt(solver, space)
                on_epoch(self.n_iter_, {"objective": solver.objective, "gap": solver.gap})
            if solver.gap <= self.tol:
                break
        else:
            warnings.warn(
                f"the SVM stopped after {self.max_iter} steps, up to {solver.gap:.2%} from its "
                "minimum; raise max_iter or tol, lower C, or use a weighting with unit-length rows",
                ConvergenceWarning,
                stacklevel=3,
            )
        self._adopt(solver, space)
        return self

    def _adopt(self, solver: Solver, space: LabelSpace) -> None:
        solution = solver.solution()
        self.weight, self.bias = (torch.cat([-t, t], -1) if space.binary else t for t in solution)
        self.space = space

    def _costs(self, labels: Labels, space: LabelSpace, device: torch.device) -> Tensor:
        """2 × classes: the C of the documents outside each class, and of those in it."""
        classes = len(space.classes)
        weights = np.ones((2, classes))
        if self.class_weight == "balanced":
            own = np.append(np.bincount(labels.codes, minlength=classes), len(labels))
            *sizes, documents = np.sum(sharding.gather(own), axis=0)
            if space.exclusive:
                weights[1] = documents / classes / np.maximum(sizes, 1)
            else:
                weights = documents / 2 / np.maximum([documents - np.array(sizes), sizes], 1)
        elif isinstance(self.class_weight, Mapping):
            # YAML reads the key 1 as a number, where a file's labels are text.
            given = {str(label): weight for label, weight in self.class_weight.items()}
            weights[1] = [
                self.class_weight.get(label, given.get(str(label), 1)) for label in space.classes
            ]
            known = {*space.classes, *map(str, space.classes)}
            for label in self.class_weight:
                if label not in known and str(label) not in known:
                    raise UserError(f"class_weight names {label!r}, which no training document has")
        if space.binary:
            weights[0] = weights[1, ::-1]
        return torch.tensor(self.C * weights, dtype=torch.float32, device=device)
