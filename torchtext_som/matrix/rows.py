"""A documents × features matrix as blocks of rows."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from torchtext_som.errors import NotNumericError, UserError
from torchtext_som.matrix import sharding
from torchtext_som.matrix.dense import DenseBlock
from torchtext_som.matrix.memory import free_bytes, workspace
from torchtext_som.matrix.sparse import SparseBlock, bag_sums
from torchtext_som.support.threads import spans

Block = SparseBlock | DenseBlock
T = TypeVar("T")

# Stored values in a block: what visits the GPU at a time when the whole matrix does not fit.
BLOCK_SIZE = 1 << 24
# Bytes for a value on the GPU: it and its column, scaled and transposed, and as much again to work.
_BYTES_PER_VALUE = 40
# Up to this many stored values for each cell of the sums, a CPU is faster reading the rows again.
_FEW_ENTRIES = 4


@dataclass(frozen=True)
class Rows:
    """Results are on `device`. The blocks are too, unless they only fit in host memory.

    Rows that are `shared` are one process's part of the documents. Results for each row are then
    that process's own, while sums and counts cover all documents, so a model need not know.
    """

    blocks: list[Block]  # one or more
    device: torch.device
    shared: bool = field(default_factory=lambda: sharding.size() > 1)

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
        return Rows(blocks, device, X.shared) if isinstance(X, Rows) else Rows(blocks, device)

    @staticmethod
    def common(X: Any, device: torch.device) -> "Rows":
        """Rows that every process has in full."""
        return replace(Rows.of(X, device), shared=False)

    def total(self, sums: Tensor) -> Tensor:
        """Complete `sums` over these rows into sums over all documents. May overwrite them."""
        return sharding.summed(sums) if self.shared else sums

    def gather(self, value: T) -> list[T]:
        """The `value` of each process that has some of the documents."""
        return sharding.gather(value) if self.shared else [value]

    @property
    def documents(self) -> int:
        return sum(self.gather(len(self)))

    @property
    def entries(self) -> int:
        """The number of values stored for all documents."""
        return sum(self.gather(sum(block.values.numel() for block in self.blocks)))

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
        return self.total(_add(block.transposed_times(table[at]) for at, block in self.chunks()))

    def group_sums(self, groups: Tensor, count: int, dtype: torch.dtype = torch.float32) -> Tensor:
        """Features × groups: the sum of the rows in each of `count` groups."""
        parts = (block.group_sums(groups[rows], count, dtype) for rows, block in self.chunks())
        return self.total(_add(parts))

    def column_sums(self) -> Tensor:
        one_group = torch.zeros(len(self), dtype=torch.int64, device=self.device)
        return self.group_sums(one_group, 1)[:, 0]

    def histogram(self, cells: Tensor, size: int) -> Tensor:
        """How often each number below `size` occurs. `bincount` would wait for a GPU."""
        return self.total(cells.new_zeros(size).scatter_add_(0, cells, torch.ones_like(cells)))

    def mean(self, values: Tensor, where: Tensor) -> float:
        """The mean of the documents' `values`, over those `where` it is true."""
        sums = torch.stack([torch.where(where, values.double(), 0).sum(), where.sum()])
        total, count = self.total(sums).tolist()
        return total / max(count, 1)

    def pooled(self, groups: Tensor, mixes: Sequence[Tensor]) -> Iterator[Tensor]:
        """Xᵀ @ mix[groups], for each groups × k matrix.

        A map amplifies rounding from epoch to epoch, so the result must not depend on how the
        rows are shared out. Float64 sums of float32 values do not, once rounded to float32.
        """
        count = len(mixes[0])
        if (
            not self.is_sparse
            or self.device.type != "cpu"
            or self.entries > _FEW_ENTRIES * min(self.width * count, BLOCK_SIZE)
        ):
            sums = self.group_sums(groups, count, torch.float64).float()
            return (sums @ mix for mix in mixes)
        # The sums would be mostly zeros, and larger than the rows: so exchange and read those.
        if self.shared:
            groups = torch.from_numpy(sharding.interleaved(groups.numpy()))
        parts = [
            block.grouped(groups[rows])
            for rows, block in self.gathered().chunks()
            if isinstance(block, SparseBlock)
        ]
        return (_add(bag_sums(mix, *part) for part in parts) for mix in mixes)

    def gathered(self) -> "Rows":
        """The rows of all processes, in the order in which one process would have them."""
        return self._gathered if self.shared else self

    @cached_property
    def _gathered(self) -> "Rows":
        return Rows.common(sharding.interleaved(self.to_host()), self.device)

    def power_sums(self, power: int) -> Tensor:
        """Σ |x| or Σ x² of each row."""
        return join(block.power_sums(power) for _, block in self.chunks())

    def column_squares(self) -> Tensor:
        """Σ x² of each column."""
        return self.total(_add(block.column_squares() for _, block in self.chunks()))

    def has_negative(self) -> bool:
        return any(self.gather(any(b.values.min() < 0 for b in self.blocks if b.values.numel())))

    def scaled(self, factors: Tensor) -> "Rows":
        return self.mapped(lambda rows, block: block.scaled(factors[rows]))

    def take(self, rows: Tensor) -> "Rows":
        """The rows at these indices, which must be in ascending order."""
        return self.mapped(
            lambda span, block: block.take(
                rows[(rows >= span.start) & (rows < span.stop)] - span.start
            )
        )

    def to_host(self) -> np.ndarray | sparse.csr_matrix:
        parts = [block.to_host() for block in self.blocks]
        return parts[0] if len(parts) == 1 else sharding.stacked(parts)

    def mapped(self, change: Callable[[slice, Block], Block]) -> "Rows":
        """Each block, given with its places, replaced by what `change` makes of it."""
        home = self.blocks[0].values.device
        return replace(self, blocks=[change(rows, block).to(home) for rows, block in self.chunks()])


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
    # The wording of these errors is the one that scikit-learn's users and checks know.
    try:
        if not isinstance(X, Tensor) and not sparse.issparse(X):
            X = np.asarray(X)
        if "complex" in str(X.dtype):
            raise ValueError("Complex data not supported")
        if isinstance(X, np.ndarray):
            X = torch.from_numpy(np.require(X, np.float32, ["C", "W"]))
    except (TypeError, ValueError) as error:
        raise NotNumericError(
            f"X must be a matrix of numbers; Vectorizer makes one: {error}"
        ) from None
    if X.ndim != 2:
        raise UserError(f"X has the shape {tuple(X.shape)}. Reshape your data to rows × features")
    if not X.shape[1]:
        raise UserError(
            f"X has 0 feature(s) (shape={tuple(X.shape)}) while a minimum of 1 is required."
        )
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
