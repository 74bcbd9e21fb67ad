"""What a classifier remembers of its training labels, so that it can answer in kind."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from torch import Tensor

from torchtext_som.errors import UserError
from torchtext_som.evaluation.labels import COLLECTIONS, Labels, in_order


@dataclass(frozen=True)
class LabelSpace:
    classes: list[Any]
    form: str = "single"
    optional: bool = False  # some training document had no label
    multiple: bool = False  # some training document had several

    @staticmethod
    def of(labels: Labels) -> "LabelSpace":
        numbers = all(isinstance(label, int | float) for label in labels.classes)
        if numbers and (odd := [c for c in labels.classes if not float(c).is_integer()]):
            raise UserError(
                f"Unknown label type: continuous. y holds numbers such as {odd[0]}, and a "
                "classifier predicts classes; if each value is a class, give them as text"
            )
        few, many = bool((labels.counts == 0).any()), bool((labels.counts > 1).any())
        return LabelSpace(labels.classes, labels.form, few, many)

    @staticmethod
    def union(spaces: "list[LabelSpace]") -> "LabelSpace":
        spaces = [space for space in spaces if space.classes]
        if not spaces:
            raise UserError("there is nothing to learn from: no document has a label")
        return LabelSpace(
            in_order(label for space in spaces for label in space.classes),
            spaces[-1].form,
            any(space.optional for space in spaces),
            any(space.multiple for space in spaces),
        )

    @property
    def exclusive(self) -> bool:
        return not (self.optional or self.multiple)

    @property
    def binary(self) -> bool:
        return self.form == "single" and len(self.classes) == 2

    @cached_property
    def array(self) -> np.ndarray:
        # NumPy would pad strings to the longest, and turn numbers among them into strings.
        numbers = set(map(type, self.classes)) in ({int}, {float}, {bool})
        return np.array(self.classes, None if numbers else object)

    def require_choice(self) -> None:
        if len(self.classes) == 1 and not self.optional:
            raise UserError(
                f"every training document has the label {self.classes[0]!r:.60}; "
                "that is one class, and a classifier needs at least two classes"
            )

    def decode(self, scores: Tensor) -> Any:
        """The best class; or those that score above 0, and if labels are not optional, the best."""
        best = scores.argmax(1, keepdim=True)
        if self.form == "single":
            return self.array[best[:, 0].numpy(force=True)]
        chosen = (scores > 0) & (not self.exclusive)
        if not self.optional:
            chosen.scatter_(1, best, True)
        matrix = chosen.numpy(force=True)
        if self.form not in COLLECTIONS:
            return (np.asarray if self.form == "dense" else sparse.csr_matrix)(matrix, dtype=int)
        names, collection = self.array[matrix.nonzero()[1]].tolist(), COLLECTIONS[self.form]
        spans = pairwise([0, *matrix.sum(1).cumsum().tolist()])
        return np.fromiter((collection(names[a:b]) for a, b in spans), object, len(matrix))
