"""Look-ups in Princeton's WordNet 3.0, from a table that ships with the package."""

from torchtext_som.wordnet.table import VERSION, ancestors, names, neighbours, senses

__all__ = ["VERSION", "ancestors", "names", "neighbours", "senses"]
