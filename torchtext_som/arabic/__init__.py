"""Arabic morphology: stemmers, and an analyser that chooses roots in context."""

from typing import TYPE_CHECKING

from torchtext_som.support.lazy import lazy_names

if TYPE_CHECKING:
    from torchtext_som.arabic.analysis import Analysis as Analysis
    from torchtext_som.arabic.analysis import analyze as analyze
    from torchtext_som.arabic.analysis import readings as readings
    from torchtext_som.arabic.stemmers import stem as stem

__all__, __getattr__ = lazy_names(
    __name__, {"analysis": ["Analysis", "analyze", "readings"], "stemmers": ["stem"]}
)
