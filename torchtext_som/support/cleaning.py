"""The cleaning that all text gets, in any language, so that one word has one spelling."""

import re
import unicodedata

# Soft hyphen, joiners, direction marks, variation selectors and the byte order mark.
_INVISIBLE = "\u00ad\u034f\u061c\u200c-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
# Honorifics, tatweel, vowel marks, the dagger alef and Quranic signs.
_ARABIC_MARKS = "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u0898-\u089f\u08ca-\u08ff"
_REMOVED = re.compile(f"[{_INVISIBLE}{_ARABIC_MARKS}]")
# Removed before NFKC: the first would block it, and it turns the presentation forms of vowel
# marks into spaces, which would split a word.
_REMOVED_FIRST = re.compile(f"[{_INVISIBLE}\u0640\ufc5e-\ufc63\ufe70-\ufe7f]")
# Hamza as a mark over tatweel, as in the Quran, or over a dotless yeh, as in Persian.
_HAMZA_ON_TOOTH = re.compile("[\u0640یى][\u064b-\u0652]*\u0654")
# Persian and Urdu forms of kaf, yeh, heh and teh marbuta.
_REPLACED = {"ک": "ك", "ڪ": "ك", "ی": "ي", "ے": "ي", "ھ": "ه", "ہ": "ه", "ۀ": "ه", "ۃ": "ة"}
# Alef wasla, the Quran's madda on a long alef before hamza, and the dot that lower() leaves on İ.
_REPLACED |= {"ٱ": "ا", "آء": "اء", "آئ": "ائ", "i\u0307": "i"}


def clean(text: str) -> str:
    """Lower-case `text` in NFKC, without invisible characters and Arabic diacritics."""
    if text.isascii():
        return text.lower()
    if "\u0654" in text:
        text = _HAMZA_ON_TOOTH.sub("ئ", text)
    text = unicodedata.normalize("NFKC", _REMOVED_FIRST.sub("", text)).lower()
    text = _REMOVED.sub("", text)
    for old, new in _REPLACED.items():
        text = text.replace(old, new)
    return text
