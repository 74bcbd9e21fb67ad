"""From a device's name to a device that exists."""

import torch

from torchtext_som.errors import UserError


def resolve_device(name: str | torch.device) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        found = torch.cuda.device_count() or "no"
        raise UserError(f"device={name}, but torch sees {found} GPU; set device=cpu")
    return device
