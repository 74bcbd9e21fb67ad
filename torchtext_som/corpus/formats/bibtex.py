"""BibTeX, through bibtexparser."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from torchtext_som.corpus.base import batched
from torchtext_som.corpus.reading import Chunk, Reading, Record, as_chunk

SIGN = re.compile(  # an entry, after any preamble
    rb"(?>[^\r\n]*[\r\n]+){0,200}?[ \t]*+@\w+\s*[{(]\s*+[^,\s]*+\s*,\s*[\w-]+\s*="
)
_NAMES = {"author": "authors", "journal": "source", "booktitle": "source"}
# An accent with its letter, a command with a one-letter argument, or any other command alone.
_COMMAND = re.compile(
    r"""\\(?:['"`^~=.]\s*(?:\{\\?\w\}|\\?\w)|[a-zA-Z]+(?:\{\\?\w\}|(?<=\\[cvuH]) \w)?|.)"""
)

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # the notes say what it would


def read_bibtex(text: str, name: str, reading: Reading) -> Iterator[Chunk]:
    import bibtexparser

    library, entries = bibtexparser.parse_string(text), []
    for block in library.blocks:
        # An entry whose key or field repeats counts as failed, but is whole.
        if hasattr(entry := getattr(block, "ignore_error_block", None) or block, "entry_type"):
            entries.append(entry)
        elif hasattr(block, "error") and entry is block:
            reading.tally("Malformed entries skipped", f"{name} line {(block.start_line or 0) + 1}")
    for records in batched(map(_record, entries), lambda record: len(record.get("abstract", ""))):
        yield as_chunk(records, "title", "abstract")


def _record(entry: Any) -> Record:
    fields = {_NAMES.get(f.key.lower(), f.key.lower()): _plain(f.value) for f in entry.fields}
    return {"type": entry.entry_type, **fields, "id": entry.key}


def _plain(latex: str) -> str:
    """Command by command: pylatexenc takes milliseconds for a field, and a bare % for a comment."""
    if "\\" in latex:
        latex = _COMMAND.sub(lambda found: _spelled(found[0]), latex)
    text = latex.replace("{", "").replace("}", "")
    return text if text.isprintable() else " ".join(text.split())


@cache
def _spelled(command: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text().latex_to_text(command + "{}{}")
