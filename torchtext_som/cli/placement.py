"""Which device a job runs on, when several jobs or processes share a machine."""

import os
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from hydra.core.hydra_config import HydraConfig

from torchtext_som.cli.sweep import records_folder
from torchtext_som.matrix import sharding

if TYPE_CHECKING:
    import torch


def choose_device(name: str) -> "torch.device":
    """With no GPU named, torchrun's processes and a sweep's workers each take their own."""
    import torch

    from torchtext_som.matrix.devices import resolve_device

    device = resolve_device(name)
    if device.type != "cuda":
        return device
    if device.index is None:
        device = resolve_device(f"cuda:{gpu_index(torch.cuda.device_count())}")
    torch.cuda.set_device(device)
    return device


def gpu_index(gpus: int) -> int:
    if sharding.launched():
        return int(os.environ["LOCAL_RANK"])
    parallel = "joblib" in (HydraConfig.get().runtime.choices.get("hydra/launcher") or "")
    return worker_slot(records_folder())[0] % gpus if parallel else 0


@cache
def worker_slot(records: Path) -> tuple[int, Any]:
    """The lowest number that no other live worker of this sweep has, and the lock that holds it.

    A job's number would not do: a worker takes any job, so two could meet on one GPU.
    """
    for slot in count():
        lock = FileLock(records / f"worker-{slot}.lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            continue
        return slot, lock
    raise AssertionError("unreachable")
