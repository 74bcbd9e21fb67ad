"""What every representation provides."""

from collections.abc import Iterable
from typing import ClassVar

from torchtext_som.support.params import Configurable
from torchtext_som.terms.counts import Counts
from torchtext_som.terms.tokens import Tokens, tokenize


class Representation(Configurable):
    """Turns text into term counts. It learns nothing, so counts can be cached and split freely."""

    # Whether it reads the raw text, and so has no `count` to apply to tokens.
    needs_text: ClassVar[bool] = False

    def __call__(self, texts: Iterable[str]) -> Counts:
        self.check_options()
        return self.count(tokenize(texts))

    def count(self, tokens: Tokens) -> Counts:
        raise NotImplementedError

    def resources(self) -> dict[str, str]:
        """Name and version of each lexicon that decides the terms; a saved model checks them."""
        return {}

    def portable_params(self) -> dict[str, object]:
        """The options with any file replaced by its content: what is saved and keys the cache."""
        return self.get_params(deep=False)
