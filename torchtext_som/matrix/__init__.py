"""The row-matrix operations that every model shares, sparse or dense, on any device."""

from torchtext_som.matrix.dense import DenseBlock, product, row_maxima
from torchtext_som.matrix.memory import allocate, require_memory, workspace
from torchtext_som.matrix.rows import Block, Rows, tally
from torchtext_som.matrix.sampling import sample
from torchtext_som.matrix.sparse import SparseBlock

__all__ = [
    "Block",
    "DenseBlock",
    "Rows",
    "SparseBlock",
    "allocate",
    "product",
    "require_memory",
    "row_maxima",
    "sample",
    "tally",
    "workspace",
]
