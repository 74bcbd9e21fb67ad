"""All communication between processes. On one process every function here does nothing.

Inside `sharded()`, each process holds some of the documents, and `fit` learns from all of them.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from torch import Tensor

T = TypeVar("T")

# Opt-in, so that a model fitted inside someone else's process group does not wait for its peers.
_sharded = ContextVar("sharded", default=False)


def _dist() -> Any:
    import torch.distributed

    return torch.distributed


def launched() -> bool:
    """Whether torchrun started this process as one of several."""
    return int(os.environ.get("WORLD_SIZE", 1)) > 1 and "RANK" in os.environ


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


def total(tensor: "Tensor") -> "Tensor":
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
