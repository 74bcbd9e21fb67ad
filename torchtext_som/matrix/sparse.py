"""A block of CSR rows.

Products go through `embedding_bag`, which is faster than torch's CSR product and, having no
atomics, gives the same bits on every run.
"""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag

from torchtext_som.matrix.memory import workspace
from torchtext_som.support.threads import spans

# A GPU sums each bag in one thread, so a frequent term's documents are summed in pieces this long.
_PIECE = 256


def bag_sums(table: Tensor, indices: Tensor, offsets: Tensor, weights: Tensor | None) -> Tensor:
    """For each run of `indices` between `offsets`, the weighted sum of those rows of `table`."""
    if not table.numel():
        return table.new_zeros(len(offsets) - 1, table.shape[1])
    table = (table if weights is None else table.to(weights.dtype)).contiguous()
    return embedding_bag(
        indices, table, offsets, mode="sum", per_sample_weights=weights, include_last_offset=True
    )


def segment_sums(table: Tensor, offsets: Tensor, weights: Tensor | None = None) -> Tensor:
    every = torch.arange(len(table), dtype=offsets.dtype, device=table.device)
    return bag_sums(table, every, offsets, weights)


def long_bag_sums(
    table: Tensor, indices: Tensor, offsets: Tensor, weights: Tensor | None
) -> Tensor:
    """`bag_sums` where a few bags may hold most of the indices."""
    if table.is_cpu:
        return bag_sums(table, indices, offsets, weights)
    cuts = torch.arange(0, len(indices), _PIECE, dtype=offsets.dtype, device=table.device)
    cuts = torch.cat([offsets, cuts]).sort().values
    pieces = bag_sums(table, indices, cuts, weights)
    return segment_sums(pieces, torch.searchsorted(cuts, offsets).to(offsets.dtype))


@dataclass(frozen=True)
class SparseBlock:
    values: Tensor  # float32
    columns: Tensor  # int32, none twice in a row
    offsets: Tensor  # int32, from 0
    starts: np.ndarray  # `offsets` on the host, so that slicing does not wait for a GPU
    width: int

    @classmethod
    def of(cls, values: Any, columns: Any, starts: np.ndarray, width: int) -> Self:
        """From CSR arrays. `values` and `columns` are both NumPy arrays or both tensors."""
        # Torch warns of read-only arrays, such as joblib's memory maps, so those are copied.
        starts = np.require(starts, np.int32, ["C", "W"])
        offsets = torch.from_numpy(starts)
        if isinstance(values, Tensor):
            return cls(values.float(), columns.int(), offsets.to(values.device), starts, width)
        values = np.require(values, np.float32, ["C", "W"])
        columns = np.require(columns, np.int32, ["C", "W"])
        return cls(torch.from_numpy(values), torch.from_numpy(columns), offsets, starts, width)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, rows: slice) -> "SparseBlock":
        first, last, _ = rows.indices(len(self))
        if last - first == len(self):
            return self
        starts = self.starts[first : last + 1]
        start, stop = int(starts[0]), int(starts[-1])
        offsets = self.offsets[first : last + 1] - start
        values, columns = self.values[start:stop], self.columns[start:stop]
        return SparseBlock(values, columns, offsets, starts - start, self.width)

    def row(self, index: int) -> tuple[Tensor, Tensor]:
        entries = slice(self.starts[index], self.starts[index + 1])
        return self.columns[entries], self.values[entries]

    def to(self, device: torch.device) -> "SparseBlock":
        if self.values.device == device:
            return self
        values, columns, offsets = (t.to(device) for t in (self.values, self.columns, self.offsets))
        return SparseBlock(values, columns, offsets, self.starts, self.width)

    def to_host(self) -> sparse.csr_matrix:
        arrays = self.values.numpy(force=True), self.columns.numpy(force=True), self.starts
        return sparse.csr_matrix(arrays, (len(self), self.width))

    def take(self, rows: Tensor) -> "SparseBlock":
        lengths = self.offsets.diff()[rows]
        offsets = torch.cat([lengths.new_zeros(1), lengths.cumsum(0, dtype=torch.int32)])
        starts = offsets.numpy(force=True)
        entries = torch.arange(int(starts[-1]), dtype=torch.int32, device=rows.device)
        entries += (self.offsets[rows] - offsets[:-1]).repeat_interleave(
            lengths, output_size=len(entries)
        )
        return SparseBlock(self.values[entries], self.columns[entries], offsets, starts, self.width)

    def spread(self, per_row: Tensor) -> Tensor:
        """Each row's value, once for each of its entries."""
        return per_row.repeat_interleave(self.offsets.diff(), output_size=len(self.values))

    def scaled(self, factors: Tensor) -> "SparseBlock":
        return replace(self, values=self.spread(factors).mul_(self.values))

    def power_sums(self, power: int) -> Tensor:
        powers = self.values.abs() if power == 1 else self.values.square()
        return bag_sums(powers.new_ones(self.width, 1), self.columns, self.offsets, powers)[:, 0]

    def __matmul__(self, table: Tensor) -> Tensor:
        return bag_sums(table, self.columns, self.offsets, self.values)

    def overlap(self, table: Tensor, ceilings: Tensor) -> Tensor:
        """Like `@`, with the smaller magnitude of two values of one sign in place of a product.

        `ceilings` is the maximum of each row of `table`, or infinity if the row has a negative.
        """
        if not table.is_cpu:  # picking entries would make the host wait for the GPU
            return self._overlap_by_entry(table)
        # Most values exceed all that they meet in the table, so the minimum is the table's own.
        above = self.values >= ceilings.index_select(0, self.columns)
        rest = np.flatnonzero(~above.numpy())
        values, columns = (
            array.numpy(force=True).take(rest) for array in (self.values, self.columns)
        )
        others = self.of(values, columns, np.searchsorted(rest, self.starts), self.width)
        sums = bag_sums(table, self.columns, self.offsets, above.float())
        return sums.add_(others._overlap_by_entry(table))

    def _overlap_by_entry(self, table: Tensor) -> Tensor:
        parts = []
        for first, last in spans(self.starts, workspace(table.device) // table.shape[1]):
            part = self[first:last]
            values, shared = part.values[:, None], table.index_select(0, part.columns)
            # Twice as fast as one clamp with both bounds, which torch does not vectorise.
            shared.clamp_(min=values.clamp(max=0)).clamp_(max=values.clamp(min=0))
            parts.append(segment_sums(shared, part.offsets, part.values.sign()))
        return torch.cat(parts)

    @cached_property
    def transposed(self) -> tuple[Tensor, Tensor, Tensor]:
        """The rows, offsets and values of the same matrix stored by column."""
        if self.values.is_cpu:  # SciPy's counting sort is several times faster than torch's sort
            stored = self.to_host().tocsc()
            block = self.of(stored.data, stored.indices, stored.indptr, len(self))
            return block.columns, block.offsets, block.values
        columns, order = self.columns.sort(stable=True)
        every = torch.arange(max(len(self), self.width + 1), dtype=torch.int32, device=order.device)
        offsets = torch.searchsorted(columns, every[: self.width + 1], out_int32=True)
        return self.spread(every[: len(self)])[order], offsets, self.values[order]

    def transposed_times(self, table: Tensor) -> Tensor:
        return long_bag_sums(table, *self.transposed)

    def add_transposed_times(self, table: Tensor, sums: Tensor) -> None:
        """sums += Xᵀ @ table, in the type of both, and without storing the transposed copy."""
        rows, offsets, values = replace(self).transposed
        values, shape = values.to(sums.dtype), (self.width, len(self))
        if not sums.is_cpu:
            sums += long_bag_sums(table, rows, offsets, values)
            return
        # In float64 on a CPU, it is torch's CSR product that is the faster.
        with warnings.catch_warnings(action="ignore"):  # that CSR tensors are in beta
            matrix = torch.sparse_csr_tensor(
                offsets, rows, values, shape, device=sums.device, check_invariants=False
            )
        sums.addmm_(matrix, table)

    def grouped(self, groups: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """`transposed`, with each row replaced by its group."""
        rows, offsets, values = self.transposed
        return groups.int().index_select(0, rows), offsets, values

    def group_sums(self, groups: Tensor, count: int, dtype: torch.dtype) -> Tensor:
        cells = self.spread(groups).add_(self.columns, alpha=count)
        if self.values.is_cpu:  # where entries are added in order
            sums = self.values.new_zeros(self.width, count, dtype=dtype)
            sums.view(-1).scatter_add_(0, cells, self.values.to(dtype))
            return sums
        # Integer atomics add up to the same total in any order, which float atomics do not.
        bound = self.values.abs().sum(dtype=torch.float64) + 1e-15
        scale = (61 - bound.log2()).floor().exp2()
        sums = cells.new_zeros(self.width * count)
        sums.scatter_add_(0, cells, self.values.double().mul_(scale).long())
        return sums.to(dtype).div_(scale).view(self.width, count)

    def column_squares(self) -> Tensor:
        rows, offsets, values = self.transposed
        return long_bag_sums(values.new_ones(len(self), 1), rows, offsets, values.square())[:, 0]
