"""What every representation provides."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from torchtext_som.errors import UserError
from torchtext_som.support.options import Configurable
from torchtext_som.terms.counts import Counts
from torchtext_som.terms.tokens import Tokens, tokenize


@dataclass(frozen=True)
class Vectors:
    """A dense vector for each document. Its dimensions are not terms, so nothing weighs them."""

    matrix: np.ndarray

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, documents: np.ndarray) -> "Vectors":
        return Vectors(self.matrix[documents])


Represented = Counts | Vectors


class Representation(Configurable):
    """Turns text into term counts. It learns nothing, so counts can be cached and split freely."""

    # Whether it gives `Vectors` of the raw text, and so has no `count` to apply to tokens.
    gives_vectors: ClassVar[bool] = False

    def __call__(self, texts: Iterable[str]) -> Represented:
        self.check_options()
        return self.count(tokenize(texts))

    def count(self, tokens: Tokens) -> Counts:
        raise NotImplementedError

    def resources(self) -> dict[str, str]:
        """Name and version of each lexicon that decides the terms; a saved model checks them."""
        return {}

    def check_resources(self, saved: Mapping[str, str]) -> None:
        """Refuse to stand in for a representation whose `resources` were `saved`."""
        found = self.resources()
        for name, version in saved.items():
            if found.get(name) != version:
                raise UserError(self._mismatch(name, version, found.get(name, "none")))

    def _mismatch(self, name: str, saved: str, found: str) -> str:
        return (
            f"the model was trained with {name} {saved}, but {found} is installed; install that "
            "version or train again"
        )

    def computed_by(self) -> list[str]:
        """What changes the last digits of vectors, and so keys the cache, but binds no model."""
        return []

    def portable_params(self) -> dict[str, object]:
        """The options with any file replaced by its content: what is saved and keys the cache."""
        return self.get_params(deep=False)
