"""All communication between processes. On one process every function here does nothing.

Inside `sharded()`, each process holds some of the documents, and `fit` learns from all of them.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

if TYPE_CHECKING:
    import torch

T = TypeVar("T")

# Processes may finish reading a large corpus far apart.
_PATIENCE = timedelta(hours=1)

# Opt-in, so that a model fitted inside someone else's process group does not wait for its peers.
_sharded = ContextVar("sharded", default=False)


def _dist() -> Any:
    import torch.distributed

    return torch.distributed


def launched() -> bool:
    """Whether torchrun started this process as one of several."""
    return int(os.environ.get("WORLD_SIZE", 1)) > 1 and "RANK" in os.environ


@contextmanager
def joined(device: "torch.device") -> Iterator[None]:
    """Join the processes that torchrun started, if any. When one dies, torchrun ends the rest."""
    if not launched():
        yield
        return
    _dist().init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=_PATIENCE)
    with sharded():
        yield
    # Not after an error: NCCL would wait for peers that are themselves waiting for this process.
    _dist().destroy_process_group()


@contextmanager
def sharded(active: bool = True) -> Iterator[None]:
    """Make `fit` span the processes of torch's default group, or with False, stay on this one."""
    token = _sharded.set(active)
    try:
        yield
    finally:
        _sharded.reset(token)


def size() -> int:
    return _dist().get_world_size() if _sharded.get() else 1


def rank() -> int:
    return _dist().get_rank() if _sharded.get() else 0


def total(tensor: "torch.Tensor") -> "torch.Tensor":
    """The sum of `tensor` over the processes. The argument may be overwritten."""
    if size() > 1:
        tensor = tensor.contiguous()
        _dist().all_reduce(tensor)
    return tensor


def gather(value: T) -> list[T]:
    """Every process's `value`, by rank."""
    values = [value] * size()
    if size() > 1:
        _dist().all_gather_object(values, value)
    return values


def is_mine(documents: np.ndarray) -> np.ndarray:
    """Which of these positions in the corpus this process holds: they are dealt out in turn."""
    return documents % size() == rank()


def collect(values: np.ndarray, documents: np.ndarray) -> np.ndarray:
    """One value for each of `documents`, from the `values` that each process has for its own."""
    if size() == 1:
        return values
    dealt = np.concatenate(gather(values))
    return dealt[np.argsort(documents % size(), kind="stable").argsort()]
