"""Folding of the letters that writers use for one another."""

_FOLDED = {"أ": "ا", "إ": "ا", "آ": "ا", "ى": "ي", "ة": "ه"}


def fold(words: list[str]) -> list[str]:
    """Cleaned words with one alef, yeh for alef maqsura and heh for teh marbuta, as in light10."""
    text = "\n".join(words)
    for old, new in _FOLDED.items():
        text = text.replace(old, new)
    return text.split("\n") if words else []
