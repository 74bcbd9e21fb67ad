"""The SVM's solver."""

import torch
from torch import Tensor

from torchtext_som.distributed import total
from torchtext_som.matrix import Rows


class Solver:
    """Conjugate gradients on all classes at once; the hinge through an augmented Lagrangian."""

    def __init__(self, rows: Rows, signs: Tensor, costs: Tensor, hinge: bool, tol: float) -> None:
        self.rows, self.signs, self.hinge = rows, signs, hinge
        self.costs = torch.where(signs > 0, costs[1], costs[0])
        self.anchor, self.margins = torch.zeros_like(signs), torch.ones_like(signs)
        self.w = signs.new_zeros(rows.width + 1, signs.shape[1])
        self.direction, self.gradient = torch.zeros_like(self.w), torch.ones_like(self.w)
        self._measure()

    def _duals(self, margins: Tensor) -> Tensor:
        duals = (self.anchor + 2 * self.costs * margins).clamp(min=0)
        return duals.minimum(self.costs) if self.hinge else duals

    def _measure(self) -> None:
        duals, losses = self._duals(self.margins), self.margins.clamp(min=0)
        pulls = duals * self.signs
        sums = torch.cat([self.rows.transposed_times(pulls), pulls.sum(0, keepdim=True)])
        gradient = self.w - total(sums)
        change = (gradient * (gradient - self.gradient)).sum(0)
        carry = (change / self.gradient.square().sum(0).clamp(min=1e-30)).clamp(min=0)
        self.direction, self.gradient = carry * self.direction - gradient, gradient
        loss = total((self.costs * losses ** (2 - self.hinge)).sum(0))
        objective, gap = self.w.square().sum(0) / 2 + loss, gradient.square().sum(0) / 2
        if self.hinge:
            slack = loss - total((duals * self.margins).sum(0))
            self.anchor = torch.where(gap < 0.1 * slack, duals, self.anchor)
            gap += slack
        self.objective, self.gap = float(objective.sum()), float((gap / objective).max())

    def step(self) -> None:
        p = self.direction
        moves = (self.rows @ p[:-1] + p[-1]) * self.signs
        along, length = (self.w * p).sum(0), p.square().sum(0).clamp(min=1e-30)
        size = torch.zeros_like(length)
        for _ in range(6):
            duals = self._duals(self.margins - size * moves)
            slope = along + size * length - total((duals * moves).sum(0))
            size -= slope / (length + total((2 * self.costs * (duals > 0) * moves**2).sum(0)))
        self.w += size * p
        self.margins -= size * moves
        self._measure()

    def solution(self) -> tuple[Tensor, Tensor]:
        return self.w[:-1].clone(), self.w[-1].clone()
