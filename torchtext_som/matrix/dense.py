"""A block of dense rows, with the operations of `SparseBlock`."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from torchtext_som.matrix.sparse import long_bag_sums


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
        return self.values @ table.float()

    def overlap(self, table: Tensor) -> Tensor:
        distances = torch.cdist(self.values, table.T, p=1)
        return (self.power_sums(1)[:, None] + table.abs().sum(0) - distances) / 2

    def transposed_times(self, table: Tensor) -> Tensor:
        return self.values.T @ table.float()

    def group_sums(self, groups: Tensor, count: int) -> Tensor:
        groups, order = groups.to(torch.int16 if count < 2**15 else torch.int32).sort(stable=True)
        edges = torch.arange(count + 1, dtype=groups.dtype, device=groups.device)
        return long_bag_sums(self.values, order, torch.searchsorted(groups, edges), None).T
