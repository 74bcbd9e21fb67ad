"""A check, with no GPU, that models make every tensor on the device of their data."""

from contextlib import contextmanager

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves


class StrayTensor(AssertionError):
    pass


class _RefuseMeta(TorchDispatchMode):
    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        if any(isinstance(x, torch.Tensor) and x.is_meta for x in tree_leaves((args, kwargs))):
            raise StrayTensor(f"{operation} got a tensor that was made without a device")
        return operation(*args, **kwargs or {})


@contextmanager
def no_stray_tensors():
    """Inside, a tensor made without a device is a meta tensor, and using it fails."""
    with torch.device("meta"), _RefuseMeta():
        yield
