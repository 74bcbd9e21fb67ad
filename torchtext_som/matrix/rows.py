"""A documents × features matrix as blocks of rows."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from torchtext_som.errors import UserError
from torchtext_som.matrix import sharding
from torchtext_som.matrix.dense import DenseBlock
from torchtext_som.matrix.memory import free_bytes, workspace
from torchtext_som.matrix.sparse import SparseBlock, bag_sums
from torchtext_som.support.threads import spans

Block = SparseBlock | DenseBlock

# Stored values in a block: what visits the GPU at a time when the whole matrix does not fit.
BLOCK_SIZE = 1 << 24
# Bytes for a value on the GPU: it and its column, scaled and transposed, and as much again to work.
_BYTES_PER_VALUE = 40


@dataclass(frozen=True)
class Rows:
    """Results are on `device`. The blocks are too, unless they only fit in host memory.

    Except in `pooled`, sums cover this process's rows; `sharding.total` completes them.
    """

    blocks: list[Block]  # one or more
    device: torch.device

    @staticmethod
    def of(X: Any, device: torch.device | str = "cpu") -> "Rows":
        """From a torch tensor (dense or sparse), a SciPy sparse matrix or anything NumPy reads."""
        if (device := torch.device(device)).type != "cpu":
            device = torch.empty(0, device=device).device  # "cuda" becomes "cuda:0"
        if isinstance(X, Rows) and X.device == device:
            return X
        blocks = X.blocks if isinstance(X, Rows) else _blocks(X)
        needed = _BYTES_PER_VALUE * sum(block.values.numel() for block in blocks)
        if len(blocks) == 1 or device.type == "cpu" or needed < free_bytes(device):
            blocks = [block.to(device) for block in blocks]
        if not math.isfinite(sum(block.values.sum().item() for block in blocks)):
            raise UserError("X holds NaN, infinity or values too large for float32")
        return Rows(blocks, device)

    def total(self, sums: Tensor) -> Tensor:
        """Complete `sums` over these rows into sums over all documents. May overwrite them."""
        return sharding.total(sums)

    @property
    def width(self) -> int:
        return self.blocks[0].width

    @property
    def is_sparse(self) -> bool:
        return isinstance(self.blocks[0], SparseBlock)

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    def chunks(self, width: int = 0) -> Iterator[tuple[slice, Block]]:
        """Runs of rows on the device, with their places: whole blocks, or given a `width`, so few
        rows that a result of that many columns fits the device's workspace."""
        start = 0
        for stored in self.blocks:
            block, size = stored.to(self.device), len(stored)
            step = max(workspace(self.device) // width if width else size, 1)
            for first in range(0, max(size, 1), step):
                last = min(first + step, size)
                yield slice(start + first, start + last), block[first:last]
            start += size

    def __matmul__(self, table: Tensor) -> Tensor:
        """X @ table."""
        return join(block @ table for _, block in self.chunks())

    def transposed_times(self, table: Tensor) -> Tensor:
        """Xᵀ @ table. The first call stores a transposed copy of sparse blocks."""
        return _add(block.transposed_times(table[rows]) for rows, block in self.chunks())

    def group_sums(self, groups: Tensor, count: int, dtype: torch.dtype = torch.float32) -> Tensor:
        """Features × groups: the sum of the rows in each of `count` groups."""
        return _add(block.group_sums(groups[rows], count, dtype) for rows, block in self.chunks())

    def pooled(self, groups: Tensor, mixes: Sequence[Tensor]) -> Iterator[Tensor]:
        """Xᵀ @ mix[groups] over all processes, for each groups × k matrix.

        A map amplifies rounding from epoch to epoch, so the result must not depend on how the
        rows are shared out. Float64 sums of float32 values do not, once rounded to float32.
        """
        count = len(mixes[0])
        if (
            not self.is_sparse
            or self.device.type != "cpu"
            or self.entries() > min(4 * self.width * count, 4 * BLOCK_SIZE)
        ):
            sums = sharding.total(self.group_sums(groups, count, torch.float64)).float()
            return (sums @ mix for mix in mixes)
        # The sums would be mostly zeros, and larger than the rows: so exchange and read those.
        if sharding.size() > 1:
            groups = torch.from_numpy(_interleaved(groups.numpy()))
        parts = [
            block.grouped(groups[rows])
            for rows, block in self.gathered().chunks()
            if isinstance(block, SparseBlock)
        ]
        return (_add(bag_sums(mix, *part) for part in parts) for mix in mixes)

    def entries(self) -> int:
        """The number of stored values, on all processes."""
        return sum(sharding.gather(sum(block.values.numel() for block in self.blocks)))

    def gathered(self) -> "Rows":
        """The rows of all processes, in the order in which one process would have them."""
        return self if sharding.size() == 1 else self._gathered

    @cached_property
    def _gathered(self) -> "Rows":
        return Rows.of(_interleaved(self.to_host()), self.device)

    def power_sums(self, power: int) -> Tensor:
        """Σ |x| or Σ x² of each row."""
        return join(block.power_sums(power) for _, block in self.chunks())

    def column_squares(self) -> Tensor:
        """Σ x² of each column."""
        return _add(block.column_squares() for _, block in self.chunks())

    def has_negative(self) -> bool:
        return any(block.values.min() < 0 for block in self.blocks if block.values.numel())

    def scaled(self, factors: Tensor) -> "Rows":
        return self._changed(lambda rows, block: block.scaled(factors[rows]))

    def take(self, rows: Tensor) -> "Rows":
        """The rows at these indices, which must be in ascending order."""
        return self._changed(
            lambda span, block: block.take(
                rows[(rows >= span.start) & (rows < span.stop)] - span.start
            )
        )

    def to_host(self) -> np.ndarray | sparse.csr_matrix:
        parts = [block.to_host() for block in self.blocks]
        return parts[0] if len(parts) == 1 else vstack(parts)

    def _changed(self, change: Callable[[slice, Block], Block]) -> "Rows":
        home = self.blocks[0].values.device
        return Rows([change(rows, block).to(home) for rows, block in self.chunks()], self.device)


def vstack(parts: list[Any]) -> np.ndarray | sparse.csr_matrix:
    return sparse.vstack(parts, "csr") if sparse.issparse(parts[0]) else np.concatenate(parts)


def _interleaved(own: Any) -> Any:
    """The rows of all processes, one from each in turn, which is how they were dealt."""
    shards = sharding.gather(own)
    places = np.concatenate([np.arange(shard.shape[0]) for shard in shards])
    return vstack(shards)[places.argsort(kind="stable")]


def histogram(cells: Tensor, size: int) -> Tensor:
    """How often each number below `size` occurs, on all processes; `bincount` waits for a GPU."""
    return sharding.total(cells.new_zeros(size).scatter_add_(0, cells, torch.ones_like(cells)))


def join(parts: Iterable[Tensor]) -> Tensor:
    """`torch.cat` that does not copy a single part."""
    listed = list(parts)
    return listed[0] if len(listed) == 1 else torch.cat(listed)


def _add(parts: Iterator[Tensor]) -> Tensor:
    total = next(parts)
    for part in parts:
        total += part
    return total


def _blocks(X: Any) -> list[Block]:
    if not isinstance(X, Tensor) and not sparse.issparse(X):
        try:
            X = torch.from_numpy(np.require(X, np.float32, ["C", "W", "E"]))
        except (TypeError, ValueError) as error:
            raise UserError(
                f"X must be a matrix of numbers; Vectorizer makes one: {error}"
            ) from None
    if X.ndim != 2 or not X.shape[1]:
        raise UserError(f"X must be documents × features, but its shape is {tuple(X.shape)}")
    if isinstance(X, Tensor) and X.layout == torch.strided:
        step = max(BLOCK_SIZE // X.shape[1], 1)
        return [DenseBlock(part) for part in X.float().contiguous().split(step)]
    return list(_sparse_blocks(X))


def _sparse_blocks(X: Any) -> Iterator[SparseBlock]:
    if isinstance(X, Tensor):
        X = X.detach().to_sparse_csr()
        values, columns, starts = X.values(), X.col_indices(), X.crow_indices().numpy(force=True)
    else:
        X = X.tocsr()
        if not X.has_canonical_format:
            X = X.copy()
            X.sum_duplicates()
        values, columns, starts = X.data, X.indices, X.indptr
    for first, last in spans(starts, BLOCK_SIZE):
        entries, local = (
            slice(starts[first], starts[last]),
            starts[first : last + 1] - starts[first],
        )
        yield SparseBlock.of(values[entries], columns[entries], local, X.shape[1])
