"""The SVM's solver: nonlinear conjugate gradients on all classes at once.

A document pulls on a class's weights with a force that grows with its shortfall y − (w·x + b),
clipped to the side where the margin is violated. That is the squared hinge's gradient. The hinge is
the same with a cap on the force, and a shift that an augmented Lagrangian renews until the forces
are the dual solution. A large C or long rows would make the forces too stiff for gradients, so they
are softened, and the same shift makes up for it. The forces are always dual feasible, so the
duality gap bounds the error.
"""

import torch
from torch import Tensor

from torchtext_som.distributed import total
from torchtext_som.matrix import Rows

_PRECISION = 0.01  # a search ends when this share of its first expected gain is left
_NEWTON_STEPS = 15  # in a search; as many trials again may only step back
_DIAGONAL = 0.003  # of the full diagonal; more slows unit-length rows, where few documents pull
_REFRESH = 16  # steps after which the running sums are taken anew, before float32 drifts
_STIFFEST = 8.0  # the most that a force's rate times a row's squared length may be
_TINY = 1e-30


class Solver:
    """`signs` is documents × classes of ±1; `costs` holds each class's C for −1 and for +1.

    Every tensor but `scales` and `softening` has a column for each class still being solved.
    """

    objective: float  # summed over all classes
    gap: float  # the largest share by which an open class may be above its minimum

    def __init__(self, rows: Rows, signs: Tensor, costs: Tensor, hinge: bool, tol: float) -> None:
        self.rows, self.hinge, self.tol = rows, hinge, tol
        self.solved: list[tuple[Tensor, Tensor, Tensor]] = []  # classes, weights, biases
        self.settled = 0.0  # their objectives' sum
        self.classes = torch.arange(signs.shape[1], device=signs.device)
        self.steps = 0
        stiffness = 2 * costs.median() * rows.power_sums(2)[:, None]
        self.softening = (_STIFFEST / stiffness).clamp_(max=1)
        sums = torch.cat([self.softening, torch.ones_like(stiffness)], 1).sum(
            0, dtype=torch.float64
        )
        soft, documents = total(sums).tolist()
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
        self.forces, self.work, self.spare = (torch.empty_like(signs) for _ in range(3))
        self.weight = signs.new_zeros(rows.width, signs.shape[1])
        self.direction, self.previous = torch.zeros_like(self.weight), torch.zeros_like(self.weight)
        self.bias, self.norm, self.energy = (torch.zeros_like(costs[0]) for _ in range(3))
        # Frequent terms curve the objective most, so they take shorter steps.
        squares = total(rows.column_squares())[:, None]
        self.scales = (1 + _DIAGONAL * self.ease * rates.median() * squares).rsqrt()
        self._clip()
        self._search(torch.zeros_like(signs), self.norm, self.norm)
        self._measure()

    def step(self) -> None:
        """Move along the next conjugate direction, then renew `objective` and `gap`."""
        self._set_aside()
        scaled = self.descent.mul_(self.scales)
        scratch = self.previous.mul_(scaled)
        overlap, energy = _sums(scratch), _dots(scaled, scaled, scratch)
        carry = ((energy - overlap) / self.energy).nan_to_num_(0, 0, 0).clamp_(min=0)
        # A gradient that is only rounding noise must not grow through the carry.
        carry *= energy > 1e-12 * self.objectives
        self.direction.mul_(carry.clamp_(max=10)).addcmul_(scaled, self.scales)
        self.previous, self.energy = scaled, energy
        along = _dots(self.weight, self.direction, scratch)
        length = _dots(self.direction, self.direction, scratch)
        size = self._search(self.rows @ self.direction, along, length)
        self.weight.addcmul_(self.direction, size)
        self.norm = self.norm + size * (2 * along + size * length)
        self.steps += 1
        if self.steps % _REFRESH == 0:
            self.norm = _dots(self.weight, self.weight, scratch)
            self.shortfall = (self.low + self.high).sign_().sub_(self.rows @ self.weight)
            self.shortfall.sub_(self.bias).add_(self.shift if self.shifted else 0)
            self._clip()
        self._measure(scratch)

    def solution(self) -> tuple[Tensor, Tensor]:
        """The weights, features × classes, and the biases."""
        parts = zip(*self.solved, (self.classes, self.weight, self.bias), strict=True)
        classes, weight, bias = (torch.cat(part, -1) for part in parts)
        order = classes.argsort()
        return _columns(weight, order), bias[order]

    def _clip(self) -> None:
        """From the shortfalls: the forces, their sum, and the smooth loss that they descend."""
        torch.clamp(self.shortfall, self.low, self.high, out=self.work)
        torch.mul(self.work, self.rates, out=self.forces)
        lever = self.work
        if self.hinge:  # past the cap, the loss goes on in a straight line
            lever = torch.lerp(self.work, self.shortfall, 2, out=self.spare)
        sums = [_sums(self.forces), _dots(self.forces, lever, self.spare) / 2]
        self.pull, self.loss = total(torch.stack(sums))

    def _search(self, moves: Tensor, along: Tensor, length: Tensor) -> Tensor:
        """Newton's method on the step size and the bias together; returns the step size.

        Left to the gradients, the bias and the mean document would be the steepest direction.
        """
        size, step, lift = (torch.zeros_like(along) for _ in range(3))
        lowest, enough, curves = torch.full_like(along, torch.inf), size, None
        for trial in range(2 * _NEWTON_STEPS):
            by_size = total(_dots(self.forces, moves, self.spare)) - along - size * length
            by_bias = self.pull - self.bias
            value = self.loss + (self.norm + self.bias**2 + size * (2 * along + size * length)) / 2
            worse = value > lowest * (1 + 1e-6)
            lowest = lowest.where(worse, value)
            if curves is not None:
                close = (_newton(by_size, by_bias, *curves)[2] <= enough) | (trial >= _NEWTON_STEPS)
                if (close & ~worse).all():
                    break
            active = torch.eq(self.work, self.shortfall, out=self.spare).mul_(self.rates)
            sums = [_sums(active), _sums(active.mul_(moves)), _sums(active.mul_(moves))]
            flat, mixed, steep = total(torch.stack(sums))
            curves = flat + 1, mixed, steep + length
            *newton, gain = _newton(by_size, by_bias, *curves)
            if trial == 0:
                enough = _PRECISION * gain + 1e-9 * value  # a smaller gain is lost in rounding
            # Where the last step made things worse, take back all but a quarter of it.
            last, fresh = torch.stack([step, lift]), torch.stack(newton) * (trial < _NEWTON_STEPS)
            step, lift = torch.where(worse, last / 4, fresh)
            forward, upward = torch.where(worse, last * -0.75, fresh)
            size, self.bias = size + forward, self.bias + upward
            self.shortfall.addcmul_(moves, forward, value=-1).sub_(upward)
            self._clip()
        return size

    def _measure(self, scratch: Tensor | None = None) -> None:
        self.descent = total(self.rows.transposed_times(self.forces)).sub_(self.weight)
        paid = loss = self.loss
        if self.shifted:
            missed = self.shortfall - self.shift
            paid = _dots(self.forces, missed, self.spare)
            if self.hinge:  # (low + high) × rates is the sign times C
                losses = missed.mul_(self.low + self.high).clamp_(min=0)
            else:
                paid -= _dots(self.forces, self.softening * self.work, self.spare) / 2
                losses = missed.clamp_(self.low, self.high).square_().div_(2 * self.softening)
            loss = _dots(losses, self.rates, self.spare)
            loss, paid = total(torch.stack([loss, paid]))
        unsolved = (_dots(self.descent, self.descent, scratch) + (self.pull - self.bias) ** 2) / 2
        self.objectives = (self.norm + self.bias**2) / 2 + loss
        self.gaps = (unsolved + loss - paid) / self.objectives.clamp(min=_TINY)
        summary = [self.objectives.sum(), self.gaps.max(), (self.gaps > self.tol).sum()]
        objective, self.gap, self.open = torch.stack(summary).tolist()
        self.objective = objective + self.settled
        if self.shifted and (due := unsolved < self.ease * (loss - paid)).any():
            kept = 1 if self.hinge else 1 - self.softening
            change = (kept * self.work - self.shift).mul_(due)
            self.shift += change
            self.shortfall += change
            self._clip()
            self.descent = total(self.rows.transposed_times(self.forces)).sub_(self.weight)
            self.energy = self.energy.masked_fill(due, torch.inf)  # a new problem: no carry

    def _set_aside(self) -> None:
        """Stop working on the solved classes, once they are enough to pay for the copying."""
        count = max(-(-int(self.open) // 8), 1) * 8  # whole vector registers
        if count > 0.75 * len(self.classes):
            return
        order = self.gaps.argsort(descending=True, stable=True)
        kept, done = order[:count].sort().values, order[count:]
        self.solved.append((self.classes[done], _columns(self.weight, done), self.bias[done]))
        self.settled += float(self.objectives[done].sum())
        for name, value in list(vars(self).items()):
            if isinstance(value, Tensor) and name not in ("scales", "softening"):
                setattr(self, name, _columns(value, kept))


def _newton(
    by_size: Tensor, by_bias: Tensor, flat: Tensor, mixed: Tensor, steep: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Solve the 2 × 2 system: the change of size, that of the bias, and twice the expected gain."""
    curve = (steep - mixed**2 / flat).maximum(1e-6 * steep).clamp(min=_TINY)
    step = (by_size - mixed * by_bias / flat) / curve * (steep > 1e-20)
    lift = (by_bias - mixed * step) / flat
    return step, lift, by_size * step + by_bias * lift


def _columns(table: Tensor, columns: Tensor) -> Tensor:
    return table.gather(-1, columns.expand(*table.shape[:-1], -1))


def _dots(a: Tensor, b: Tensor, scratch: Tensor | None) -> Tensor:
    return _sums(torch.mul(a, b, out=scratch))


def _sums(table: Tensor) -> Tensor:
    """Column sums. Folding 64 rows into one first lets narrow tables use whole vector registers."""
    rows, width = table.shape
    even = rows - rows % 64
    folded = table[:even].view(-1, 64 * width).sum(0).view(64, width)
    return torch.cat([folded, table[even:]]).sum(0)
