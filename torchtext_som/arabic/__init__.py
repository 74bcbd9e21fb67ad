"""Arabic morphology: stemmers, and an analyser that chooses roots in context."""

from torchtext_som.arabic.analysis import Analysis, analyze, readings
from torchtext_som.arabic.stemmers import stem

__all__ = ["Analysis", "analyze", "readings", "stem"]
