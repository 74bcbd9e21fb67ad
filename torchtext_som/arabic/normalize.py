"""Cleaning of word lists, and folding of the letters that writers use for one another."""

import re
from collections.abc import Iterable

from torchtext_som.errors import UserError
from torchtext_som.support.cleaning import clean

_FOLDED = {"أ": "ا", "إ": "ا", "آ": "ا", "ى": "ي", "ة": "ه"}
# Hamza is one letter whatever its seat, which depends on vowels that the text does not show.
_ONE_HAMZA = {"آ": "ءا", "أ": "ء", "إ": "ء", "ؤ": "ء", "ئ": "ء"}

is_arabic = re.compile("[ء-يٮ-ۓ]+").fullmatch


def fold(words: list[str]) -> list[str]:
    """Cleaned words with one alef, yeh for alef maqsura and heh for teh marbuta, as in light10."""
    text = "\n".join(words)
    for old, new in _FOLDED.items():
        text = text.replace(old, new)
    return text.split("\n") if words else []


def one_hamza(text: str) -> str:
    for old, new in _ONE_HAMZA.items():
        text = text.replace(old, new)
    return text


def clean_words(words: Iterable[str]) -> tuple[list[str], list[str]]:
    """The words as a list, and their cleaned forms, none of which holds a line break."""
    if isinstance(words, str | bytes):
        raise UserError("expected a list of words, not one string; split the text first")
    typed = list(words)
    try:
        text = "\n".join(typed)
    except TypeError:
        odd = next(word for word in typed if not isinstance(word, str))
        raise UserError(f"words must be strings, but one is {odd!r:.40}") from None
    if text.count("\n") >= len(typed):
        text = "\n".join(word.replace("\n", " ") for word in typed)
    return typed, clean(text).split("\n") if typed else []
