"""From a device's name to a device that exists."""

import torch

from torchtext_som.errors import UserError
from torchtext_som.matrix import sharding


def resolve_device(name: str | torch.device) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        found = torch.cuda.device_count() or "no"
        raise UserError(f"device={name}, but torch sees {found} GPU; set device=cpu")
    return device


def take_device(name: str, worker: int = 0) -> torch.device:
    """With no GPU named, torchrun's processes and a sweep's workers each take their own."""
    device = resolve_device(name)
    if device.type == "cuda":
        if device.index is None:
            own = (
                sharding.local_rank() if sharding.launched() else worker % torch.cuda.device_count()
            )
            device = resolve_device(f"cuda:{own}")
        torch.cuda.set_device(device)
    return device
