"""The self-organizing map."""

from torchtext_som.som.grid import Grid
from torchtext_som.som.model import SOM
from torchtext_som.som.search import Match

__all__ = ["SOM", "Grid", "Match"]
