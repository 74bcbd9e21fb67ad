"""Multinomial naive Bayes and its complement variant."""

from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchtext_som.errors import UserError
from torchtext_som.evaluation.labels import Labels
from torchtext_som.matrix.memory import require_memory
from torchtext_som.models.base import OnEpoch
from torchtext_som.models.classifiers.base import LinearClassifier
from torchtext_som.models.classifiers.examples import Examples
from torchtext_som.models.classifiers.label_space import LabelSpace
from torchtext_som.models.options import NBOptions


class MultinomialNB(NBOptions, LinearClassifier):
    """`alpha` is added to every term's count in every class. "auto" adds in all as much as the
    median class holds, and at most 1 a term: any more would drown the small classes.

    `complement` describes each class by the documents outside it (Rennie et al. 2003).
    With several labels a document, each class is weighed against all other documents.
    """

    positive_only = True
    learned = ("weight", "bias", "counts", "totals", "sizes")
    counts: Tensor  # features × classes
    totals: Tensor  # each feature's count in all documents
    sizes: Tensor  # documents in each class, and last, in all

    @torch.no_grad()
    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, on_epoch: OnEpoch | None = None
    ) -> Self:
        """`on_epoch` is called once; the objective is the training labels' mean log loss."""
        examples = self._examples(X, y, sample_weight)
        self.counts, self.totals, self.sizes = _count(examples)
        self.label_space_ = examples.label_space
        self._estimate()
        if on_epoch:
            on_epoch(1, {"objective": self._log_loss(examples)})
        return self

    @torch.no_grad()
    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Add more documents. New classes may appear at any time, or be announced in `classes`."""
        fitted = self.__sklearn_is_fitted__()
        self.check_options()
        rows = self._rows(X) if fitted else self._training_rows(X)
        announced = LabelSpace([] if classes is None else Labels.of(classes).classes)
        examples = Examples(rows, y, sample_weight, [self.label_space_, announced])
        counts, totals, sizes = _count(examples)
        if fitted:
            places = [*map(examples.label_space.classes.index, self.label_space_.classes)]
            counts[:, places] += self.counts
            totals += self.totals
            sizes[[*places, -1]] += self.sizes
        self.counts, self.totals, self.sizes = counts, totals, sizes
        self.label_space_ = examples.label_space
        self._estimate()
        return self

    @property
    def alpha_(self) -> float:
        """The smoothing in use."""
        self._require_fitted()
        return self._alpha(self.counts.sum(0))

    def decision_function(self, X: Any) -> np.ndarray:
        """Among several exclusive classes, each one's log-odds. The scores themselves fall with a
        document's length, so they cannot be compared, or calibrated, across documents."""
        if self.label_space_.binary or not self.label_space_.exclusive:
            return super().decision_function(X)
        scores = self(X)
        best = scores.argmax(1, keepdim=True)
        odds = scores - scores.logsumexp(1, keepdim=True)
        odds = odds - odds.exp().neg().log1p()
        # The best class's probability can round to 1, so its rivals are summed afresh.
        lead = scores.gather(1, best) - scores.scatter(1, best, -torch.inf).logsumexp(1, True)
        return odds.scatter(1, best, lead).numpy(force=True)

    def predict_log_proba(self, X: Any) -> np.ndarray:
        scores = self(X)
        logs = (
            scores.log_softmax(1)
            if self.label_space_.exclusive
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
        if not self.label_space_.exclusive:
            self.weight = self._log_shares(inside=True).sub_(self._log_shares(inside=False))
            prior = _log(sizes) - _log(documents - sizes)
        elif self.complement:
            self.weight, prior = self._log_shares(inside=False).neg_(), sizes
        else:
            self.weight, prior = self._log_shares(inside=True), _log(sizes / documents)
        self.bias = torch.zeros_like(prior.float()) if self.complement else prior.float()

    def _log_shares(self, inside: bool) -> Tensor:
        """log P(term | class), or log P(term | not the class)."""
        masses = self.counts.sum(0)
        alpha = self._alpha(masses)
        if inside:
            shares = self.counts.float() + alpha
        else:
            shares = (self.totals[:, None] - self.counts).float().clamp_(min=0).add_(alpha)
            masses = (self.totals.sum() - masses).clamp(min=0)
        return shares.log_().sub_((masses + alpha * len(shares)).log())

    def _log_loss(self, examples: Examples) -> float:
        scores, exclusive = self(examples.rows), self.label_space_.exclusive
        every = scores.logsumexp(1) if exclusive else torch.nn.functional.softplus(scores)
        loss = every.sum(dtype=torch.float64) - scores[examples.pairs].sum(dtype=torch.float64)
        return float(examples.rows.total(loss) / examples.rows.documents)


def _count(examples: Examples) -> tuple[Tensor, Tensor, Tensor]:
    """The model's `counts`, `totals` and `sizes` for these documents."""
    rows, classes = examples.rows, len(examples.label_space.classes)
    if rows.has_negative():
        raise UserError(
            "Negative values in data, as LSA and embeddings give, but naive Bayes needs counts or "
            "weights of at least 0; use reduction=none with a word representation, or model=svm"
        )
    what = f"naive Bayes with {classes:,} classes and {rows.width:,} features"
    require_memory(
        12 * classes * rows.width, rows.device, what, "check the labels or lower max_features"
    )
    if examples.weights is not None:
        rows = rows.scaled(examples.tensor(examples.weights))
    documents, codes = examples.pairs
    if examples.label_space.exclusive:
        counts = rows.group_sums(codes, classes)
        return counts, counts.sum(1), examples.sizes()[0]
    return rows.take(documents).group_sums(codes, classes), rows.column_sums(), examples.sizes()[0]


def _log(values: Tensor) -> Tensor:
    """Finite at 0, for a class that has no documents yet or has them all."""
    return values.double().clamp(min=1e-300).log()
