"""Multinomial naive Bayes and its complement variant."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchtext_som.errors import UserError
from torchtext_som.evaluation.labels import Labels
from torchtext_som.matrix import sharding
from torchtext_som.matrix.memory import allocate, require_memory
from torchtext_som.matrix.rows import Rows
from torchtext_som.models.base import Device, OnEpoch
from torchtext_som.models.classifiers.base import LinearClassifier
from torchtext_som.models.classifiers.label_space import LabelSpace
from torchtext_som.support import options


class MultinomialNB(LinearClassifier):
    """`alpha` is added to every term's count in every class. "auto" adds in all as much as the
    median class holds, and at most 1 a term: any more would drown the small classes.

    `complement` describes each class by the documents outside it (Rennie et al. 2003).
    With several labels a document, each class is weighed against all other documents.
    """

    rules = options.NB
    counts: Tensor  # features × classes
    totals: Tensor  # each feature's count in all documents
    sizes: Tensor  # documents in each class, and last, in all

    def __init__(
        self, alpha: float | str = "auto", *, complement: bool = False, device: Device = None
    ) -> None:
        super().__init__(device, "weight", "bias", "counts", "totals", "sizes")
        self.alpha = alpha
        self.complement = complement

    @torch.no_grad()
    def fit(self, X: Any, y: Any, *, on_epoch: OnEpoch | None = None) -> Self:
        """`on_epoch` is called once; the objective is the training labels' mean log loss."""
        rows, labels, space = self._training_set(X, y)
        self.counts, self.totals, self.sizes = _count(rows, labels, space)
        self.space = space
        self._estimate()
        if on_epoch:
            on_epoch(1, {"objective": self._log_loss(rows, labels)})
        return self

    @torch.no_grad()
    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Add more documents. New classes may appear at any time, or be announced in `classes`."""
        fitted = self.__sklearn_is_fitted__()
        self.check_options()
        rows = self._rows(X, len(self.weight)) if fitted else self._training_rows(X)
        labels = self._labels(y, rows)
        known = self.space.classes + ([] if classes is None else Labels.of(classes).classes)
        space = LabelSpace.of(labels, replace(self.space, classes=known))
        counts, totals, sizes = _count(rows, labels.over(space.classes), space)
        if fitted:
            places = [*map(space.classes.index, self.space.classes)]
            counts[:, places] += self.counts
            totals += self.totals
            sizes[[*places, -1]] += self.sizes
        self.counts, self.totals, self.sizes, self.space = counts, totals, sizes, space
        self._estimate()
        return self

    @property
    def alpha_(self) -> float:
        """The smoothing in use."""
        self._require_fitted()
        return self._alpha(self.counts.sum(0))

    def predict_log_proba(self, X: Any) -> np.ndarray:
        scores = self(X)
        logs = (
            scores.log_softmax(1)
            if self.space.exclusive
            else torch.nn.functional.logsigmoid(scores)
        )
        return logs.numpy(force=True)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Documents × classes. With one label a document, each row sums to 1."""
        return np.exp(self.predict_log_proba(X))

    def term_strengths(self) -> np.ndarray:
        """Each term's part in the divergence of a class from the other documents. The weights
        alone would put first the words that are frequent everywhere."""
        self._require_fitted()
        inside, outside = self._log_shares(inside=True), self._log_shares(inside=False)
        return ((inside - outside) * self.counts).T.numpy(force=True)

    def _alpha(self, masses: Tensor) -> float:
        if self.alpha != "auto":
            return float(self.alpha)
        held = masses[masses > 0]
        return min(float(held.median()) / len(self.counts), 1) if len(held) else 1

    def _estimate(self) -> None:
        sizes, documents = self.sizes[:-1], self.sizes[-1]
        if not self.space.exclusive:
            self.weight = self._log_shares(inside=True).sub_(self._log_shares(inside=False))
            prior = _log(sizes) - _log(documents - sizes)
        elif self.complement:
            self.weight, prior = self._log_shares(inside=False).neg_(), sizes
        else:
            self.weight, prior = self._log_shares(inside=True), _log(sizes / documents)
        self.bias = torch.zeros_like(prior.float()) if self.complement else prior.float()

    def _log_shares(self, inside: bool) -> Tensor:
        """log P(term | class), or log P(term | not the class)."""
        shares = allocate(len(self.counts), self.counts.shape[1], self.counts.device)
        masses = self.counts.sum(0)
        alpha = self._alpha(masses)
        if inside:
            torch.add(self.counts, alpha, out=shares)
        else:
            torch.sub(self.totals[:, None], self.counts, out=shares).clamp_(min=0).add_(alpha)
            masses = (self.totals.sum() - masses).clamp(min=0)
        return shares.log_().sub_((masses + alpha * len(shares)).log())

    def _log_loss(self, rows: Rows, labels: Labels) -> float:
        scores = self(rows)
        every = (
            scores.logsumexp(1) if self.space.exclusive else torch.nn.functional.softplus(scores)
        )
        pairs = (torch.from_numpy(a).to(rows.device) for a in (labels.documents, labels.codes))
        loss = every.sum(dtype=torch.float64) - scores[tuple(pairs)].sum(dtype=torch.float64)
        return float(sharding.total(loss) / self.sizes[-1])


def _count(rows: Rows, labels: Labels, space: LabelSpace) -> tuple[Tensor, Tensor, Tensor]:
    """Over all processes: the model's `counts`, `totals` and `sizes` for these documents."""
    if any(sharding.gather(rows.has_negative())):
        raise UserError(
            "naive Bayes needs counts or weights of at least 0, but X has negative values, as LSA "
            "and embeddings give; use reduction=none with a word representation, or model=svm"
        )
    classes, device = len(space.classes), rows.device
    what = f"naive Bayes with {classes:,} classes and {rows.width:,} features"
    require_memory(
        12 * classes * rows.width, device, what, "check the labels or lower max_features"
    )
    codes = torch.from_numpy(labels.codes).to(device)
    if space.exclusive:
        counts = sharding.total(rows.group_sums(codes, classes))
        totals = counts.sum(1)
    else:
        copies = rows.take(torch.from_numpy(labels.documents).to(device))
        counts = sharding.total(copies.group_sums(codes, classes))
        totals = sharding.total(rows.group_sums(codes.new_zeros(len(rows)), 1))[:, 0]
    sizes = np.append(np.bincount(labels.codes, minlength=classes), len(rows))
    return counts, totals, sharding.total(torch.from_numpy(sizes).to(device))


def _log(values: Tensor) -> Tensor:
    """Finite at 0, for a class that has no documents yet or has them all."""
    return values.double().clamp(min=1e-300).log()
