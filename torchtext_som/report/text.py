"""Users' text in pages, figures and terminals, where it must stay text."""

import html
import re
import unicodedata

# Controls, direction overrides and non-characters: terminals act on them, XML or UTF-8 refuse them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_BLANKS = re.compile(r"[\t-\r\x85\u2028\u2029]+")


def one_line(text: str) -> str:
    return " ".join(_UNSAFE.sub(" ", text).split())


def printable(text: str) -> str:
    """`text` on one line, with what a terminal would act on spelled out, as in \\x1b."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], _BLANKS.sub(" ", text))


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def is_right_to_left(text: str) -> bool:
    directions = map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"


def text_width(text: str, size: float) -> float:
    """A generous guess for a sans-serif font, since the reader's font is not known."""
    return size * sum(map(_advance, text))


def _advance(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@…":
        return 1.0
    if character in "fijlrt.,:;|!' ()":
        return 0.36
    return 0.72 if character.isupper() else 0.6


def svg_text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{html.escape(one_line(text))}</text>'


def svg_document(width: float, height: float, title: str, parts: list[str]) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}"'
            f' viewBox="0 0 {width:.0f} {height:.0f}" role="img" font-size="13"'
            ' font-family="Helvetica, Arial, sans-serif">',
            f"<title>{html.escape(one_line(title))}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )
