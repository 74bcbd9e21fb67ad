"""How processes share a corpus. On one process, every function here returns what it was given.

Documents are dealt out in turn. Inside `sharded()`, `fit` learns from those of all processes.
"""

import operator
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from functools import reduce
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from scipy import sparse

from torchtext_som.errors import UserError
from torchtext_som.support.arrays import sorted_dictionary, string_array

if TYPE_CHECKING:
    import torch

T = TypeVar("T")

# Processes may finish reading a large corpus far apart.
_PATIENCE = timedelta(hours=1)
_ADVICE = "start several processes with torchrun, or unset RANK"

# Opt-in, so that a model fitted inside someone else's process group does not wait for its peers.
_sharded = ContextVar("sharded", default=False)


def _dist() -> Any:
    import torch.distributed

    return torch.distributed


def launched() -> bool:
    """Whether torchrun started this process as one of several."""
    return "RANK" in os.environ and _variable("WORLD_SIZE", "1") > 1


def leads() -> bool:
    """Whether this is the process that writes and prints."""
    return not launched() or _variable("RANK") == 0


def local_rank() -> int:
    return _variable("LOCAL_RANK")


def _variable(name: str, default: str = "") -> int:
    if not (value := os.environ.get(name, default)).isdecimal():
        raise UserError(f"RANK is set, so {name} must be a whole number, not {value!r}; {_ADVICE}")
    return int(value)


@contextmanager
def joined(device: "torch.device") -> Iterator[None]:
    """Join the processes that torchrun started, if any. When one dies, torchrun ends the rest."""
    if not launched():
        yield
        return
    local_rank()  # a stray RANK would otherwise wait for peers that never come
    if unset := [name for name in ("MASTER_ADDR", "MASTER_PORT") if not os.environ.get(name)]:
        raise UserError(f"RANK is set, but {unset[0]} is not; {_ADVICE}")
    _dist().init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=_PATIENCE)
    with sharded():
        yield
    # Not after an error: NCCL would wait for peers that are themselves waiting for this process.
    _dist().destroy_process_group()


@contextmanager
def sharded() -> Iterator[None]:
    """Make `fit` span the processes of torch's default group."""
    token = _sharded.set(True)
    try:
        yield
    finally:
        _sharded.reset(token)


def size() -> int:
    return _dist().get_world_size() if _sharded.get() else 1


def rank() -> int:
    return _dist().get_rank() if _sharded.get() else 0


def gather(value: T) -> list[T]:
    """Every process's `value`, by rank."""
    values = [value] * size()
    if size() > 1:
        _dist().all_gather_object(values, value)
    return values


def summed(value: Any) -> Any:
    """The sum over the processes of numbers, lists, arrays or tensors. A tensor is overwritten."""
    if size() > 1 and hasattr(value, "contiguous"):
        _dist().all_reduce(value := value.contiguous())
        return value
    return reduce(operator.add, gather(value))


def merged_vocabulary(terms: list[str], columns: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The sorted terms of all processes, and `columns` of `terms` as columns of those."""
    if size() == 1:
        return terms, columns
    merged, places = sorted_dictionary(string_array([*terms, *summed(terms)]))
    return merged, places.take(columns)


class Shard:
    """This process's part of the documents at these positions in the corpus."""

    def __init__(self, positions: np.ndarray) -> None:
        self._owners = positions % size()
        self.holds = self._owners == rank()
        self.positions = positions[self.holds]
        self.rows = self.positions // size()  # their places among all that this process holds

    def collect(self, values: Any) -> Any:
        """A value for every document, from the `values` that each process has for its own."""
        if size() == 1:
            return values
        return stacked(gather(values))[self._owners.argsort(kind="stable").argsort()]


def interleaved(rows: Any) -> Any:
    """The `rows` of all processes, one from each in turn, which is how they were dealt."""
    shards = gather(rows)
    places = np.concatenate([np.arange(shard.shape[0]) for shard in shards])
    return stacked(shards)[places.argsort(kind="stable")]


def stacked(parts: list[Any]) -> Any:
    return sparse.vstack(parts, "csr") if sparse.issparse(parts[0]) else np.concatenate(parts)
