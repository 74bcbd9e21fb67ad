"""Larkey's light10 stemmer."""

import re

from torchtext_som.arabic.normalize import fold

# Every cut leaves two letters, and that of the conjunction three.
_AFTER_PREFIX = re.compile(r"^(?:[وبكف]?ال(?=..)|لل(?=..)|و(?=...))?(.*)", re.MULTILINE)
# Each suffix is tried once, in this order: one expression, when the words are read backwards.
_SUFFIXES = ["ها", "ان", "ات", "ون", "ين", "يه", "ه", "ي"]
_BEFORE_SUFFIXES = re.compile(
    "^" + "".join(f"(?:{suffix[::-1]}(?=..))?" for suffix in _SUFFIXES) + "(.*)", re.MULTILINE
)


def light(words: list[str]) -> list[str]:
    """The light stems of cleaned words."""
    text = "\n".join(_AFTER_PREFIX.findall("\n".join(fold(words))))
    text = "\n".join(_BEFORE_SUFFIXES.findall(text[::-1]))[::-1]
    return text.split("\n") if words else []
