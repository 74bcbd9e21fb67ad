"""The SVM's solver: nonlinear conjugate gradients on all classes at once.

A document pulls on a class's weights with a force that grows with its shortfall y − (w·x + b),
clipped to the side where the margin is violated. That is the squared hinge's gradient. The hinge is
the same with a cap on the force, and a shift that an augmented Lagrangian renews until the forces
are the dual solution. A large C or long rows would make the forces too stiff for gradients, so they
are softened, and the same shift makes up for it. The forces are always dual feasible, so the
duality gap bounds the error.
"""

import numpy as np
import torch
from torch import Tensor

from torchtext_som.matrix.rows import Rows
from torchtext_som.matrix.sharding import total
from torchtext_som.models.classifiers.sums import ColumnSums

_PRECISION = 0.01  # a search ends when this share of its first expected gain is left
_NEWTON_STEPS = 15  # in a search; as many trials again may only step back
_DIAGONAL = 0.003  # of the full diagonal; more slows unit-length rows, where few documents pull
_REFRESH = 16  # steps after which the running sums are taken anew, before float32 drifts
_STIFFEST = 8.0  # the most that a force's rate times a row's squared length may be
_TINY = 1e-30


class Solver:
    """`signs` is documents × classes of ±1; `costs` holds each class's C for −1 and for +1.

    Every array but `scales` and `softening` has a column for each class still being solved. Those
    with one number for a class are NumPy's, whose operations cost a fraction of torch's to start.
    """

    objective: float  # summed over all classes
    gap: float  # the largest share by which an open class may be above its minimum

    def __init__(self, rows: Rows, signs: Tensor, costs: Tensor, hinge: bool, tol: float) -> None:
        self.rows, self.hinge, self.tol = rows, hinge, tol
        self.solved: list[tuple[np.ndarray, Tensor, np.ndarray]] = []  # classes, weights, biases
        self.settled = 0.0  # their objectives' sum
        self.classes = np.arange(signs.shape[1])
        self.steps = 0
        stiffness = 2 * costs.median() * rows.power_sums(2)[:, None]
        self.softening = (_STIFFEST / stiffness).clamp_(max=1)
        if hinge:  # it needs the shift anyway, and with softer forces gets there in fewer steps
            self.softening.clamp_(max=stiffness.rsqrt() / 2)
        pairs = torch.stack([self.softening, torch.ones_like(stiffness)])
        soft, documents = total(pairs.sum((1, 2), dtype=torch.float64)).tolist()
        self.ease = soft / documents
        self.shifted = hinge or self.ease < 1
        cap = 0.5 / self.softening if hinge else 1e30
        self.low, self.high = signs.clamp(max=0).mul_(cap), signs.clamp(min=0).mul_(cap)
        rates = 2 * costs  # force per unit of clipped shortfall
        even = torch.equal(rates[0], rates[1])
        self.rates = rates[0] if even else torch.where(signs > 0, rates[1], rates[0])
        if self.ease < 1:
            self.rates = self.rates * self.softening
        self.shortfall = signs
        self.shift = torch.zeros_like(signs if self.shifted else signs[:0])
        self.forces, self.work = torch.empty_like(signs), torch.empty_like(signs)
        self.weight = signs.new_zeros(rows.width, signs.shape[1])
        self.direction, self.scaled = torch.zeros_like(self.weight), torch.zeros_like(self.weight)
        self.by_document, self.by_feature = ColumnSums(signs, total), ColumnSums(self.weight)
        self.bias, self.norm, self.energy = np.zeros((3, len(self.classes)))
        # Frequent terms curve the objective most, so they take shorter steps.
        squares = total(rows.column_squares())[:, None]
        self.scales = 1 / (1 + _DIAGONAL * self.ease * rates.median() * squares)
        self._clip()
        self._search(torch.zeros_like(signs), self.norm, self.norm)
        self._measure()

    def step(self) -> None:
        """Move along the next conjugate direction, then renew `objective` and `gap`."""
        self._set_aside()
        torch.mul(self.descent, self.scales, out=self.scaled)
        (energy,) = self.by_feature((self.descent, self.scaled))
        carry = ((energy - self.overlap) / (self.energy + _TINY)).clip(0, 10)
        # A gradient that is only rounding noise must not grow through the carry.
        carry *= energy > 1e-12 * self.objectives
        direction, self.energy = self.direction, energy
        torch.addcmul(self.scaled, direction, self._tensor(carry), out=direction)
        along, length = self.by_feature((direction, self.weight), (direction, direction))
        size = self._search(self.rows @ direction, along, length)
        self.weight.addcmul_(direction, self._tensor(size))
        self.norm = self.norm + size * (2 * along + size * length)
        self.steps += 1
        if self.steps % _REFRESH == 0:
            (self.norm,) = self.by_feature((self.weight, self.weight))
            self.shortfall = (self.low + self.high).sign_().sub_(self.rows @ self.weight)
            self.shortfall.sub_(self._tensor(self.bias)).add_(self.shift if self.shifted else 0)
            self._clip()
        self._measure()

    def solution(self) -> tuple[Tensor, Tensor]:
        """The weights, features × classes, and the biases."""
        parts = *self.solved, (self.classes, self.weight, self.bias)
        classes, weights, biases = zip(*parts, strict=True)
        order = np.concatenate(classes).argsort()
        return _columns(torch.cat(weights, 1), order), self._tensor(np.concatenate(biases)[order])

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values.astype(np.float32)).to(self.rows.device)

    def _clip(self) -> None:
        """From the shortfalls: the forces, their sum, and the smooth loss that they descend."""
        lever = torch.clamp(self.shortfall, self.low, self.high, out=self.work)
        torch.mul(self.work, self.rates, out=self.forces)
        if self.hinge:  # past the cap, the loss goes on in a straight line
            lever = torch.lerp(self.work, self.shortfall, 2, out=self.by_document.product)
        doubled, self.pull = self.by_document((self.forces, lever), (self.work, self.rates))
        self.loss = doubled / 2

    def _search(self, moves: Tensor, along: np.ndarray, length: np.ndarray) -> np.ndarray:
        """Newton's method on the step size and the bias together; returns the step size.

        Left to the gradients, the bias and the mean document would be the steepest direction.
        """
        size, last = np.zeros_like(along), np.zeros((2, len(along)))
        lowest, enough, curves = size + np.inf, size, None
        for trial in range(2 * _NEWTON_STEPS):
            by_size = self.by_document((self.forces, moves))[0] - along - size * length
            by_bias = self.pull - self.bias
            value = self.loss + (self.norm + self.bias**2 + size * (2 * along + size * length)) / 2
            worse = value > lowest * (1 + 1e-6)
            lowest = np.where(worse, lowest, value)
            if curves is not None and not worse.any():
                left = _newton(by_size, by_bias, *curves)[1]
                if trial >= _NEWTON_STEPS or (left <= enough).all():
                    break
            active = torch.eq(self.work, self.shortfall, out=self.by_document.product)
            # Each product takes the place of `active`, and so carries over into the next.
            pairs = (active, self.rates), (active, moves), (active, moves)
            flat, mixed, steep = self.by_document(*pairs)
            curves = flat + 1, mixed, steep + length
            fresh, gain = _newton(by_size, by_bias, *curves)
            if trial == 0:
                enough = _PRECISION * gain + 1e-9 * value  # a smaller gain is lost in rounding
            # Where the last step made things worse, take back all but a quarter of it.
            change = np.where(worse, last * -0.75, fresh * (trial < _NEWTON_STEPS))
            last = change + last * worse
            size, self.bias = size + change[0], self.bias + change[1]
            forward, upward = self._tensor(change)
            self.shortfall.addcmul_(moves, forward, value=-1).sub_(upward)
            self._clip()
        return size

    def _measure(self) -> None:
        self.descent = total(self.rows.transposed_times(self.forces)).sub_(self.weight)
        paid = loss = self.loss
        if self.shifted:
            missed = self.shortfall - self.shift
            (paid,) = self.by_document((self.forces, missed))
            if self.hinge:  # (low + high) × rates is the sign times C
                losses = missed.mul_(self.low + self.high).clamp_(min=0)
            else:
                paid -= self.by_document((self.forces, self.softening * self.work))[0] / 2
                losses = missed.clamp_(self.low, self.high).square_().div_(2 * self.softening)
            (loss,) = self.by_document((losses, self.rates))
        pairs = (self.descent, self.descent), (self.descent, self.scaled)  # scaled a step ago
        slope, self.overlap = self.by_feature(*pairs)
        unsolved = (slope + (self.pull - self.bias) ** 2) / 2
        self.objectives = (self.norm + self.bias**2) / 2 + loss
        self.gaps = (unsolved + loss - paid) / np.maximum(self.objectives, _TINY)
        self.objective = float(self.objectives.sum() + self.settled)
        self.gap = float(self.gaps.max())
        if self.shifted and (due := unsolved < self.ease * (loss - paid)).any():
            kept = 1 if self.hinge else 1 - self.softening
            change = (kept * self.work - self.shift).mul_(self._tensor(due))
            self.shift += change
            self.shortfall += change
            self._clip()
            self.descent = total(self.rows.transposed_times(self.forces)).sub_(self.weight)
            self.energy[due] = np.inf  # a new problem: no carry

    def _set_aside(self) -> None:
        """Stop working on the solved classes, once they are enough to pay for the copying."""
        count = max(-(-int((self.gaps > self.tol).sum()) // 8), 1) * 8  # whole vector registers
        if count > 0.75 * len(self.classes):
            return
        order = np.argsort(-self.gaps, kind="stable")
        kept, done = np.sort(order[:count]), order[count:]
        self.solved.append((self.classes[done], _columns(self.weight, done), self.bias[done]))
        self.settled += self.objectives[done].sum()
        for name, value in list(vars(self).items()):
            if isinstance(value, np.ndarray):
                setattr(self, name, value[kept])
            elif isinstance(value, Tensor) and name not in ("scales", "softening"):
                setattr(self, name, _columns(value, kept))
        self.by_document, self.by_feature = ColumnSums(self.work, total), ColumnSums(self.weight)


def _newton(
    by_size: np.ndarray, by_bias: np.ndarray, flat: np.ndarray, mixed: np.ndarray, steep: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Solve the 2 × 2 system: the changes of size and bias, and twice the expected gain."""
    curve = np.maximum(steep - mixed**2 / flat, 1e-6 * steep + _TINY)
    step = (by_size - mixed * by_bias / flat) / curve * (steep > 1e-20)
    lift = (by_bias - mixed * step) / flat
    return np.array([step, lift]), by_size * step + by_bias * lift


def _columns(table: Tensor, columns: np.ndarray) -> Tensor:
    index = torch.from_numpy(columns).to(table.device)
    return table.gather(-1, index.expand(*table.shape[:-1], -1))
