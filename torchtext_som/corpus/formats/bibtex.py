"""BibTeX, through bibtexparser."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from torchtext_som.corpus.base import batched
from torchtext_som.corpus.reading import Chunk, Reading, Record, as_chunk

# Comments and a few lines of preamble, then an entry or a definition.
SIGN = re.compile(
    rb"(?>\s*%[^\r\n]*)*+(?>\s*[^@\s][^\r\n]*){0,3}+(?>\s*%[^\r\n]*)*+\s*+"
    rb"@(?i:(?:string|comment|preamble)\s*\{|\w+\s*[{(]\s*+[^,\s]*+\s*,\s*[\w-]+\s*=)"
)
_NAMES = {"author": "authors", "journal": "source", "booktitle": "source", "source": "database"}
_COMMAND = re.compile(
    r"""\\(?:(?:cite\w*|ref|label)\{[^{}]*\}"""
    r"""|['"`^~=.]\s*(?:\{\\?\w\}|\\\w ?|\w)"""  # an accent with its letter
    r"""|(?:ss|[oOlLij]|ae|AE|oe|OE|aa|AA|textquotesingle)\b ?"""  # the space only ends these
    r"""|[a-zA-Z]+(?:\{\\?\w\}|(?<=\\[cvuH]) \w)?|.)"""
)
_SPELLINGS = {r"\textless": "<", r"\textgreater": ">", r"\url": "", r"\href": ""}
_JOINT = re.compile(r"""["}]\s?#\s?["{]""")

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # the notes say what it would


def read_bibtex(text: str, name: str, reading: Reading) -> Iterator[Chunk]:
    import bibtexparser
    from bibtexparser.model import ImplicitComment

    library, entries = bibtexparser.parse_string(text), []
    for block in library.blocks:
        # An entry whose key or field repeats counts as failed, but is whole.
        entry = getattr(block, "ignore_error_block", None) or block
        place = f"{name} line {(block.start_line or 0) + 1}"
        if getattr(entry, "fields", None):
            entries.append(entry)
        elif hasattr(entry, "error") or hasattr(entry, "fields"):
            reading.tally("Malformed entries skipped", place)
        elif isinstance(block, ImplicitComment) and entries and not block.comment.startswith("%"):
            reading.tally("Text between entries skipped", place)
    for records in batched(map(_record, entries), lambda record: len(record.get("abstract", ""))):
        yield as_chunk(records, "title", "abstract")


def _record(entry: Any) -> Record:
    fields = {_NAMES.get(f.key.lower(), f.key.lower()): _plain(f.value) for f in entry.fields}
    return {"type": entry.entry_type, **fields, "id": entry.key}


def _plain(latex: str) -> str:
    """Command by command: pylatexenc takes milliseconds for a field, and a bare % for a comment."""
    if "\\" in latex:
        latex = _COMMAND.sub(lambda found: _spelled(found[0]), latex)
    if "#" in latex:
        latex = _JOINT.sub("", latex).strip('"')
    text = latex.replace("{", "").replace("}", "")
    return text if text.isprintable() else " ".join(text.split())


@cache
def _spelled(command: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    if command in _SPELLINGS or re.match(r"\\(cite|ref\{|label\{)", command):
        return _SPELLINGS.get(command, "")
    return LatexNodes2Text().latex_to_text(command + "{}{}")
