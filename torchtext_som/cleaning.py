"""The cleaning that all text gets, in any language, so that one word has one spelling."""

import re
import unicodedata

# Soft hyphen, joiners, direction marks, variation selectors and the byte order mark.
_INVISIBLE = "\u00ad\u034f\u061c\u200c-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
# Honorifics, tatweel, vowel marks, the dagger alef and Quranic signs.
_ARABIC_MARKS = "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u0898-\u089f\u08ca-\u08ff"
_REMOVED = re.compile(f"[{_INVISIBLE}{_ARABIC_MARKS}]+")
_IGNORED_BY_COMPOSITION = re.compile(f"[{_INVISIBLE}\u0640]+")
# Persian and Urdu forms of kaf, yeh and heh, alef wasla, and the dot that lower() leaves on İ.
_REPLACED = {"ک": "ك", "ی": "ي", "ھ": "ه", "ہ": "ه", "ۀ": "ه", "ٱ": "ا", "i\u0307": "i"}


def clean(text: str) -> str:
    """Lower-case `text` in NFKC, without invisible characters and Arabic diacritics."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", _IGNORED_BY_COMPOSITION.sub("", text)).lower()
    for old, new in _REPLACED.items():
        text = text.replace(old, new)
    return _REMOVED.sub("", text)
