"""Which device a job runs on, when several jobs or processes share a machine."""

from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from hydra.core.hydra_config import HydraConfig

from torchtext_som.cli.sweep import records_folder


def worker_number() -> int:
    parallel = "joblib" in (HydraConfig.get().runtime.choices.get("hydra/launcher") or "")
    return worker_slot(records_folder())[0] if parallel else 0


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
