"""From what the user typed to the files that are read, in an order that is the same everywhere."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from torchtext_som.corpus.formats.detect import content_of
from torchtext_som.corpus.formats.suffixes import PAGES, PLAIN, TABLES, suffix_of
from torchtext_som.corpus.reading import Reading
from torchtext_som.corpus.streams import STDIN
from torchtext_som.errors import UserError
from torchtext_som.support.decoding import expanded
from torchtext_som.support.outputs import MARK

_SNIFFED = 3  # text files of a folder that are looked into; one or two may be its README
_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|Icon\r|_SUCCESS", re.IGNORECASE)


class Source(NamedTuple):
    path: Path
    parts: tuple[str, ...]  # its path below the folder that all sources share
    whole: bool  # one document, not a table or a list of them


def find_sources(typed: str | os.PathLike[str], reading: Reading) -> list[Source]:
    path = expanded(typed)
    if os.fspath(typed) == "-":
        return [Source(STDIN, ("-",), False)]
    try:
        if path.is_dir():
            return _in_folder(path, list(_walk(path, reading, set())), reading)
        if path.exists():  # first, since a name such as data[1].csv is also a pattern
            return [Source(path, (path.name,), suffix_of(path) in PAGES)]
        return _matching(path, reading)
    except OSError as error:
        raise UserError(f"cannot read {error.filename}: {error.strerror}") from None


def _matching(pattern: Path, reading: Reading) -> list[Source]:
    matches = sorted(map(Path, glob.glob(str(pattern), recursive=True)), key=_natural)  # noqa: PTH207
    if not matches:
        fault = "matches no file" if re.search(r"[*?]", str(pattern)) else "does not exist"
        raise UserError(f"{pattern.absolute()} {fault}: check corpus.path")
    root = Path(os.path.commonpath([match.parent for match in matches]))
    if all(match.is_dir() for match in matches):
        seen: set[Path] = set()
        return _in_folder(root, [f for m in matches for f in _walk(m, reading, seen)], reading)
    sources = []
    for path in filter(Path.is_file, matches):
        parts = path.relative_to(root).parts
        if any(map(_CLUTTER.fullmatch, parts)):
            reading.tally("Hidden and system files skipped", str(path))
        elif len(parts) > 1 and path.with_name(MARK).exists():
            reading.tally("Our own output skipped", str(path))
        else:
            sources.append(Source(path, parts, suffix_of(path) in PAGES))
    plain = [source.path for source in sources if suffix_of(source.path) in PLAIN]
    if len(plain) > 1 and content_of(plain[0]) != "records":
        reading.notes.append("For one document a text file, give their folder, not a pattern")
    return sources


def _walk(folder: Path, reading: Reading, seen: set[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in seen:
        reading.tally("Links to folders already read skipped", str(folder))
        return
    seen.add(real)
    for path in sorted(folder.iterdir(), key=lambda path: _natural(path.name)):
        if _CLUTTER.fullmatch(path.name):
            reading.tally("Hidden and system files skipped", str(path))
        elif (path / MARK).exists():
            reading.tally("Folders of our own output skipped", str(path))
        elif path.is_dir():
            yield from _walk(path, reading, seen)
        elif path.is_file():
            yield path
        else:
            reading.tally("Broken links and special files skipped", str(path))


def _in_folder(root: Path, files: list[Path], reading: Reading) -> list[Source]:
    """A folder's documents, or its tables if it has more of those: the rest are its README."""
    tables = {path for path in files if suffix_of(path) in TABLES}
    texts = {path for path in files if suffix_of(path) in PAGES | PLAIN}
    # Databases export records to files named .txt, and mail servers make up names.
    plain = [path for path in files if suffix_of(path) in PLAIN]
    for unsure, telling in (
        (plain, {"records"}),
        (
            [path for path in files if path not in tables and path not in texts],
            {"records", "message"},
        ),
    ):
        if telling & set(map(content_of, unsure[:_SNIFFED])):
            contents = {path: content_of(path) for path in unsure}
            tables |= {path for path in unsure if contents[path] == "records"}
            texts |= {path for path in unsure if contents[path] == "message"}
    texts -= tables
    whole, sources = len(texts) > len(tables), []
    for path in files:
        if path in (texts if whole else tables):
            sources.append(Source(path, path.parts[len(root.parts) :], whole))
        else:
            reading.tally("Files of other kinds skipped", str(path))
    if not sources:
        found = f"only files such as {files[0].name}" if files else "no files"
        raise UserError(
            f"{root} holds {found}: set corpus.path to text, HTML, PDF, Word, mail or tables"
        )
    return sources


def _natural(name: object) -> list[object]:
    """A sort key that puts part2 before part10."""
    parts = re.split(r"([0-9]+)", str(name))
    return [(int(part), part) if i % 2 else part for i, part in enumerate(parts)]
