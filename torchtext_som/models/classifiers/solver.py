"""The SVM's solver: minimises ½(|w|² + b²) + Σ C loss(ξ), ξ = 1 − y (w·x + b), for every class.

An augmented Lagrangian (Yan and Li, "An efficient augmented Lagrangian method for support vector
machine", arXiv:1912.06800) replaces a document's loss by a smooth one with the derivative
α = ρ clip(ξ + u): ξ is the slack, ρ the penalty, u the scaled multiplier and α the dual variable.
With ρ = 2C and u = 0 that is the squared hinge itself; a smaller ρ is better conditioned.
Preconditioned nonlinear conjugate gradients (Polak-Ribière+) minimise the smooth problem; updates
of u move its minimum to the SVM's. α is always dual feasible, so the duality gap bounds the error.
"""

from dataclasses import dataclass, fields

import torch
from torch import Tensor

from torchtext_som.matrix.memory import workspace
from torchtext_som.matrix.rows import Rows

_MAX_CURVATURE = 8.0  # of one document's loss, ρ|x|²; above it, gradients converge slowly
_HINGE_PENALTY = 0.5  # ρ ≤ this × √(2C) / |x|: a smoother hinge takes fewer steps in all
_DIAGONAL_SHARE = 0.003  # of the loss's Hessian in the preconditioner, as few documents are active
_SEARCH_TOL = 0.01  # of the first Newton decrement; conjugacy needs a nearly exact line search
_MIN_DECREMENT = 1e-9  # relative to the objective; a line search cannot resolve less
_SEARCH_STEPS = 15  # bounds Newton steps and backtracks, which rounding could keep going
_BACKTRACK = 0.25  # Newton overshoots far when it sees few active documents, so halving is slow
_REFRESH_STEPS = 16  # between recomputing ξ and |w|², whose updates drift in float32
_SHRINK_SHARE = 0.75  # shrinking to more than this share of the classes does not repay the copy
_CLASS_GROUP = 8  # classes are kept in whole groups: fewer copies, and full vector registers
_ROUNDING = 1e-6  # the relative error of a float32 sum
_TINY = 1e-30  # added to divisors that may be 0


@dataclass
class _State:
    """The classes that are still being solved. The last axis of every tensor runs over them."""

    classes: Tensor
    signs: Tensor  # y
    penalty: Tensor  # ρ; a single row if all documents have the same
    multiplier: Tensor  # u; a single row of zeros if ρ = 2C
    slack: Tensor  # ξ + u
    duals: Tensor  # α y
    scratch: Tensor  # for temporaries: mapping fresh memory of this size costs more than filling it
    weight: Tensor
    descent: Tensor  # the smooth problem's negative gradient in w
    direction: Tensor
    descent_norm: Tensor  # squared, in the preconditioner's metric
    weight_norm: Tensor  # |w|²
    bias: Tensor
    dual_sum: Tensor  # Σ α y
    smooth_loss: Tensor

    def objective(self, loss: Tensor) -> Tensor:
        return (self.weight_norm + self.bias**2) / 2 + loss


class Solver:
    """`signs` is documents × classes of ±1; `costs` holds each class's C for −1 and for +1, and
    `sample_weight` multiplies each document's C. A step sets `objective`, summed over the classes,
    and `gap`, the largest share by which an unsolved class may be above its minimum."""

    def __init__(
        self,
        rows: Rows,
        signs: Tensor,
        costs: Tensor,
        hinge: bool,
        tol: float,
        sample_weight: Tensor | None = None,
    ) -> None:
        self.rows, self.hinge, self.tol = rows, hinge, tol
        shares = signs.new_ones(len(rows), 1) if sample_weight is None else sample_weight[:, None]
        curvature = 2 * costs.median() * shares * rows.power_sums(2)[:, None] + _TINY
        self.damping = (_MAX_CURVATURE / curvature).clamp(max=1)  # ρ / 2C
        if hinge:
            self.damping.clamp_(max=_HINGE_PENALTY * curvature.rsqrt())
        terms = torch.stack([shares * self.damping, shares, torch.ones_like(shares)])
        damped, undamped, documents = rows.total(terms.double().sum((1, 2))).tolist()
        self.augmented, self.mean_damping = hinge or damped < undamped, damped / (undamped + _TINY)
        # The Hessian's diagonal: frequent terms curve the objective most, so they move least.
        diagonal = 2 * costs.median() * damped / documents * rows.column_squares()
        self.preconditioner = 1 / (1 + _DIAGONAL_SHARE * diagonal[:, None])
        penalty = 2 * (costs[:1] if torch.equal(*costs) else costs[1].where(signs > 0, costs[0]))
        if self.augmented or sample_weight is not None:
            penalty = penalty * (shares * self.damping)
        count, zeros = signs.shape[1], signs.new_zeros
        classes = torch.arange(count, device=signs.device)
        multiplier, slack = zeros(len(rows) if self.augmented else 1, count), torch.ones_like(signs)
        by_document = signs, penalty, multiplier, slack, zeros(signs.shape), zeros(signs.shape)
        by_feature = (zeros(rows.width, count) for _ in range(3))
        self.state = _State(classes, *by_document, *by_feature, *zeros(5, count))
        self.solved: list[tuple[Tensor, Tensor, Tensor]] = []  # classes, weights, biases
        self.solved_objective, self.steps = 0.0, 0
        self._update_duals()
        self.step()  # with no direction yet, this fits only the biases

    def step(self) -> None:
        """Minimise along the direction, measure the duality gap and choose the next direction."""
        s = self.state
        self._line_search()
        self.steps += 1
        if self.steps % _REFRESH_STEPS == 0:
            s.slack = (self.rows @ s.weight).add_(s.bias).mul_(-s.signs).add_(1 + s.multiplier)
            s.weight_norm = _dot(s.weight, s.weight)
            self._update_duals()
        descent = self._descent()
        # The duality gap is the smooth problem's own, plus a part that is the multipliers' error.
        smooth_gap = (_dot(descent, descent) + (s.dual_sum - s.bias) ** 2) / 2
        loss, multiplier_gap = self._loss_and_multiplier_gap()
        primal = s.objective(loss)
        gaps = (smooth_gap + multiplier_gap) / (primal + _TINY)
        self.objective, self.gap = self.solved_objective + primal.sum().item(), gaps.max().item()
        # The smaller ρ is, the less an update gains, so the more exact the minimum before it.
        due = smooth_gap < self.mean_damping * multiplier_gap
        if self.augmented and due.any():
            self._update_multipliers(due)
            descent = self._descent()
        # Restart on a new smooth problem, and on a gradient that is only rounding error.
        self._polak_ribiere(descent, restart=due | (smooth_gap <= _ROUNDING**2 * primal))
        self._set_solved_aside(primal, gaps)

    def solution(self) -> tuple[Tensor, Tensor]:
        """The weights, features × classes, and the biases."""
        parts = *self.solved, (self.state.classes, self.state.weight, self.state.bias)
        classes, weight, bias = (torch.cat(part, -1) for part in zip(*parts, strict=True))
        return weight[:, classes.argsort()], bias[classes.argsort()]

    def _clipped(self) -> Tensor:
        """α / ρ, in the scratch table. α is at least 0, and for the hinge at most C."""
        clipped = torch.clamp(self.state.slack, min=0, out=self.state.scratch)
        return clipped.clamp_(max=1 / (2 * self.damping)) if self.hinge else clipped

    def _update_duals(self) -> None:
        s, clipped = self.state, self._clipped()
        alpha = torch.mul(clipped, s.penalty, out=s.duals)
        # Huber's loss, ½ α (2 slack − clipped): it goes on in a straight line where α is C.
        loss = _dot(alpha, clipped.lerp_(s.slack, 2) if self.hinge else clipped) / 2
        s.duals = alpha.mul_(s.signs)
        s.smooth_loss, s.dual_sum = self.rows.total(torch.stack([loss, s.duals.sum(0)]))

    def _descent(self) -> Tensor:
        return self.rows.transposed_times(self.state.duals).sub_(self.state.weight)

    def _line_search(self) -> None:
        """Damped Newton on the step size and the bias together. Left to the gradients, the bias
        and the mean document would be the steepest direction."""
        s, scores = self.state, self.rows @ self.state.direction
        overlap, length = _dot(s.direction, s.weight), _dot(s.direction, s.direction)
        size = torch.zeros_like(s.bias)

        def negative_gradient() -> Tensor:
            by_size = self.rows.total(_dot(s.duals, scores)) - overlap - size * length
            return torch.stack([by_size, s.dual_sum - s.bias])

        def hessian() -> tuple[Tensor, Tensor, Tensor]:
            active = self._clipped().eq_(s.slack).mul_(s.penalty)  # ρ where α is not clipped
            sums = [active.sum(0), active.mul_(scores).sum(0), active.mul_(scores).sum(0)]
            by_bias, mixed, by_size = self.rows.total(torch.stack(sums))
            return by_size + length, mixed, by_bias + 1

        def move(step: Tensor, bias: Tensor) -> None:
            s.weight_norm += step * (2 * overlap + (2 * size + step) * length)
            size.add_(step)
            s.bias += bias
            s.slack.addcmul_(s.signs, torch.addcmul(-bias, scores, -step, out=s.scratch))
            self._update_duals()

        descent = negative_gradient()
        for iteration in range(_SEARCH_STEPS):
            curvature, before = hessian(), s.objective(s.smooth_loss)
            change = _newton_step(curvature, descent)
            if iteration == 0:
                enough = _SEARCH_TOL * _dot(change, descent) + _MIN_DECREMENT * before
            move(*change)
            for _ in range(_SEARCH_STEPS):
                if not (worse := s.objective(s.smooth_loss) > before * (1 + _ROUNDING)).any():
                    break
                move(*change.where(worse, 0) * (_BACKTRACK - 1))
                change *= _BACKTRACK
            descent = negative_gradient()
            if (_dot(_newton_step(curvature, descent), descent) <= enough).all():
                break
        s.weight.addcmul_(s.direction, size)

    def _loss_and_multiplier_gap(self) -> Tensor:
        """The SVM's loss L(ξ), and the Fenchel-Young gap L(ξ) + L*(α) − α ξ."""
        s = self.state
        if not self.augmented:
            return torch.stack([s.smooth_loss, torch.zeros_like(s.bias)])
        violation = torch.sub(s.slack, s.multiplier, out=s.scratch).clamp_(min=0)
        loss = _dot(s.penalty, violation.pow_(1 if self.hinge else 2).div_(2 * self.damping))
        # L*(α) / α is 0 for the hinge, and α / 4C for the squared hinge.
        terms = self._clipped().mul_(0 if self.hinge else -self.damping / 2)
        bound = _dot(s.duals, terms.add_(s.slack).sub_(s.multiplier).mul_(s.signs))
        return self.rows.total(torch.stack([loss, loss - bound]))

    def _update_multipliers(self, due: Tensor) -> None:
        """u = α / ρ, less the α / 2C that is the squared hinge's own slack."""
        s = self.state
        change = self._clipped().mul_(1 if self.hinge else 1 - self.damping).sub_(s.multiplier)
        s.slack.addcmul_(change, due.float())
        s.multiplier.addcmul_(change, due.float())
        self._update_duals()

    def _polak_ribiere(self, descent: Tensor, restart: Tensor) -> None:
        s, preconditioned = self.state, descent * self.preconditioner
        norm = _dot(preconditioned, descent)
        beta = (norm - _dot(preconditioned, s.descent)) / (s.descent_norm + _TINY)
        s.direction = preconditioned.addcmul_(s.direction, beta.clamp(min=0).where(~restart, 0))
        s.descent, s.descent_norm = descent, norm

    def _set_solved_aside(self, primal: Tensor, gaps: Tensor) -> None:
        s, unsolved = self.state, int((gaps > self.tol).sum())
        count = unsolved + -unsolved % _CLASS_GROUP
        if 0 < count <= _SHRINK_SHARE * len(gaps):
            kept, done = gaps.argsort(descending=True, stable=True).tensor_split([count])
            self.solved.append((s.classes[done], s.weight[:, done], s.bias[done]))
            self.solved_objective += primal[done].sum().item()
            self.state = _State(*(getattr(s, field.name)[..., kept] for field in fields(s)))


def _newton_step(hessian: tuple[Tensor, Tensor, Tensor], descent: Tensor) -> Tensor:
    """Solve [[a, b], [b, c]] x = descent by elimination, with a pivot above rounding error."""
    a, b, c = hessian
    first = (descent[0] - b / c * descent[1]) / (a - b / c * b).maximum(_ROUNDING * a + _TINY)
    return torch.stack([first, (descent[1] - b * first) / c])


def _dot(a: Tensor, b: Tensor) -> Tensor:
    """Of each pair of columns, in runs of rows whose product stays in the cache."""
    run = max(workspace(a.device) // a.shape[1], 1)
    pairs = zip(a.split(run), b.split(run), strict=True)
    return torch.stack([(x * y).sum(0) for x, y in pairs]).sum(0)
