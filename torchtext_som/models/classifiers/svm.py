"""The linear support vector machine."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchtext_som.errors import ConvergenceWarning, UserError
from torchtext_som.matrix.memory import require_memory
from torchtext_som.models.base import OnEpoch
from torchtext_som.models.classifiers.base import LinearClassifier
from torchtext_som.models.classifiers.examples import Examples
from torchtext_som.models.classifiers.label_space import LabelSpace
from torchtext_som.models.classifiers.solver import Solver
from torchtext_som.models.options import SVMOptions


class LinearSVM(SVMOptions, LinearClassifier):
    """One class against the rest: minimises ½(|w|² + b²) + C Σ loss(y (w·x + b)), as in liblinear.

    Training stops when every class's objective is proven to be within the share `tol` of its
    minimum. `class_weight` multiplies C for a class's own documents: "balanced", or a mapping.
    """

    learned = ("weight", "bias")

    @torch.no_grad()
    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, on_epoch: OnEpoch | None = None
    ) -> Self:
        """An epoch is one step of the solver. `on_epoch` gets the `objective`, summed over the
        classes, and the largest `gap` that is left between a class and its minimum."""
        examples = self._examples(X, y, sample_weight)
        rows, space = examples.rows, examples.label_space
        classes, device = len(space.classes), rows.device
        require_memory(
            4 * classes * (10 * len(rows) + 5 * rows.width),
            device,
            f"an SVM with {classes:,} classes, {len(rows):,} documents and {rows.width:,} features",
            "check the labels, lower max_features or use model=nb",
        )
        signs = torch.full((len(rows), classes), -1, dtype=torch.float32, device=device)
        signs[examples.pairs] = 1
        costs = self._costs(examples)
        if space.binary:  # the first class's problem mirrors the second's
            signs, costs = signs[:, 1:].contiguous(), costs[:, 1:]
        weights = None if examples.weights is None else examples.tensor(examples.weights)
        solver = Solver(rows, signs, costs, self.loss == "hinge", self.tol, weights)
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
        self.label_space_ = space

    def _costs(self, examples: Examples) -> Tensor:
        """2 × classes: the C of the documents outside each class, and of those in it."""
        space, classes = examples.label_space, len(examples.label_space.classes)
        weights = np.ones((2, classes))
        if self.class_weight == "balanced":
            *inside, whole = examples.sizes()[0].tolist()
            sizes = np.array([whole - np.array(inside), inside])
            sizes[sizes <= 0] = 1  # a side without documents, whose cost does not matter
            if space.exclusive:
                weights[1] = whole / classes / sizes[1]
            else:
                weights = whole / 2 / sizes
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
        return examples.tensor((self.C * weights).astype(np.float32))
