"""A block of dense rows, with the operations of `SparseBlock`."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from torchtext_som.matrix.memory import workspace
from torchtext_som.matrix.sparse import long_bag_sums


def product(rows: Tensor, table: Tensor) -> Tensor:
    """`rows @ table`, for many rows on a CPU as a 1 × 1 convolution. That runs in oneDNN, which on
    AMD processors is twice as fast as the MKL behind `@`."""
    if not rows.is_cpu or rows.numel() * table.shape[1] < 1 << 23:
        return rows @ table
    image = rows.contiguous().view(1, len(rows), 1, -1).permute(0, 3, 1, 2)  # channels last
    return torch.conv2d(image, table.T[:, :, None, None])[0, :, :, 0].T


def row_maxima(scores: Tensor) -> tuple[Tensor, Tensor]:
    """Each row's largest value, and the first column that has it."""
    if not scores.is_cpu or scores.shape[1] < 96:
        return scores.max(1)
    # NumPy's argmax is vectorised on long rows, and there several times faster than torch's.
    where = torch.from_numpy(scores.numpy().argmax(1))
    return scores.gather(1, where[:, None])[:, 0], where


@dataclass(frozen=True)
class DenseBlock:
    values: Tensor  # float32, rows × width

    @property
    def width(self) -> int:
        return self.values.shape[1]

    def __len__(self) -> int:
        return self.values.shape[0]

    def __getitem__(self, rows: slice) -> "DenseBlock":
        return DenseBlock(self.values[rows])

    def row(self, index: int) -> tuple[Tensor, Tensor]:
        return torch.arange(self.width, device=self.values.device), self.values[index]

    def to(self, device: torch.device) -> "DenseBlock":
        return DenseBlock(self.values.to(device))

    def to_host(self) -> np.ndarray:
        return self.values.numpy(force=True)

    def take(self, rows: Tensor) -> "DenseBlock":
        return DenseBlock(self.values.index_select(0, rows))

    def scaled(self, factors: Tensor) -> "DenseBlock":
        return DenseBlock(self.values * factors[:, None])

    def power_sums(self, power: int) -> Tensor:
        return torch.linalg.vector_norm(self.values, power, dim=1) ** power

    def __matmul__(self, table: Tensor) -> Tensor:
        return product(self.values, table.float())

    def overlap(self, table: Tensor, ceilings: Tensor) -> Tensor:
        distances = torch.cdist(self.values, table.T, p=1)
        return (self.power_sums(1)[:, None] + table.abs().sum(0) - distances) / 2

    def transposed_times(self, table: Tensor) -> Tensor:
        return self.values.T @ table.float()

    def add_transposed_times(self, table: Tensor, sums: Tensor) -> None:
        sums.addmm_(self.values.T.to(sums.dtype), table)

    def group_sums(self, groups: Tensor, count: int, dtype: torch.dtype) -> Tensor:
        if not groups.is_cpu:  # where scattering would use float atomics
            groups, order = groups.int().sort(stable=True)
            edges = torch.arange(count + 1, dtype=groups.dtype, device=groups.device)
            return long_bag_sums(
                self.values.to(dtype), order, torch.searchsorted(groups, edges), None
            ).T
        sums = self.values.new_zeros(count, self.width, dtype=dtype)
        step = max(workspace(groups.device) // self.width, 1)
        for part, own in zip(self.values.split(step), groups.split(step), strict=True):
            sums.scatter_add_(0, own[:, None].expand_as(part), part.to(dtype))
        return sums.T

    def column_squares(self) -> Tensor:
        return self.values.square().sum(0)
