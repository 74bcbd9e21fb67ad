"""The self-organizing map."""

from torchtext_som.models.som.grid import Grid
from torchtext_som.models.som.holder import HoldsSOM
from torchtext_som.models.som.model import SOM
from torchtext_som.models.som.nearest import Match

__all__ = ["SOM", "Grid", "HoldsSOM", "Match"]
