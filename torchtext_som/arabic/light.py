"""Larkey's light10 stemmer."""

import re

from torchtext_som.arabic.normalize import fold

# Every cut leaves two letters, and that of the conjunction three.
_PREFIX = re.compile("^(?:[وبكف]?ال(?=..)|لل(?=..)|و(?=...))")
_SUFFIXES = ["ها", "ان", "ات", "ون", "ين", "يه", "ه", "ي"]  # each is tried once, in this order


def light(words: list[str]) -> list[str]:
    """The light stems of cleaned words."""
    return list(map(_stem, fold(words)))


def _stem(word: str) -> str:
    word = _PREFIX.sub("", word)
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) >= len(suffix) + 2:
            word = word.removesuffix(suffix)
    return word
