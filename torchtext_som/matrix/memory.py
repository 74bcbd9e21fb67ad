"""How much memory a device has, and how much to work on at a time."""

from pathlib import Path

import torch

from torchtext_som.errors import UserError

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def workspace(device: torch.device) -> int:
    """Elements in a temporary: a CPU wants them in its cache, a GPU enough to fill its cores."""
    return 1 << 19 if device.type == "cpu" else 1 << 27


def free_bytes(device: torch.device) -> int:
    if device.type == "cuda":
        reusable = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return torch.cuda.mem_get_info(device)[0] + reusable
    import psutil

    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else "max"
    free = psutil.virtual_memory().available
    return free if limit == "max" else min(free, int(limit) - psutil.Process().memory_info().rss)


def require_memory(needed: float, device: torch.device, what: str, advice: str) -> None:
    if needed > 1e8 and needed > (free := free_bytes(device)):
        raise UserError(
            f"{what} needs about {needed / 1e9:,.1f} GB, but {free / 1e9:,.1f} GB are free on "
            f"{device}; {advice}"
        )
