"""Reuters-21578, Distribution 1.0 (David D. Lewis), and its usual subsets."""

import hashlib
import os
import tarfile
import zlib
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from torchtext_som.corpus.base import Corpus, Documents, in_batches
from torchtext_som.corpus.builtin.sgml import Story, stories
from torchtext_som.errors import UserError
from torchtext_som.support.atomic import atomic
from torchtext_som.support.cache import files_digest, folder
from torchtext_som.support.decoding import expanded
from torchtext_som.support.options import has_options, option
from torchtext_som.support.rules import NONE, PATH, one_of

URL = "https://kdd.ics.uci.edu/databases/reuters21578/reuters21578.tar.gz"
SHA256 = "3bae43c9b14e387f76a61b6d82bf98a4fb5d3ef99ef7e7075ff2ccbcf59f9d30"
PARTS = "reut2-*.sgm"
MAX_BYTES, MAX_PART_BYTES = 100_000_000, 20_000_000  # the largest part has 1.5 MB
TIMEOUT_SECONDS = 20
R8 = {"acq", "crude", "earn", "grain", "interest", "money-fx", "ship", "trade"}


@has_options
class Reuters(Corpus):
    """`path` is the archive or its unpacked folder; without it, the archive is downloaded once."""

    subset: str = option("r8", one_of("r8", "r52", "modapte", "all"))
    path: str | os.PathLike[str] | None = option(None, PATH | NONE)

    def _batches(self) -> Iterator[Documents]:
        files = self._files()
        parts = dict(part for file in files for part in _parts(file))
        if not parts:
            raise UserError(f"{self.path} holds no {PARTS}: set corpus.path to a copy of {URL}")
        # One byte of the collection is not ASCII, and it is Latin-1.
        found = [s for name in sorted(parts) for s in stories(parts[name].decode("latin-1"), name)]
        if len(found) != 21_578:
            self.notes.append(f"This copy has {len(found):,} of the collection's 21,578 stories")
        return in_batches(_subset(found, self.subset))

    def _content(self) -> object:
        return files_digest(self._files())

    def _files(self) -> list[Path]:
        if self.path is None:
            return [_downloaded()]
        path = expanded(self.path)
        if not path.exists():
            raise UserError(f"{self.path} does not exist: set corpus.path to a copy of {URL}")
        if not path.is_dir():
            return [path]
        return sorted(path.rglob(PARTS)) or sorted(path.glob("reuters21578.tar*"))


def _downloaded() -> Path:
    archive = folder() / "downloads" / "reuters21578.tar.gz"
    try:
        if not _is_whole(archive):
            _download(archive)
    except OSError as error:
        raise UserError(
            f"cannot download Reuters-21578 ({getattr(error, 'reason', error)}): "
            f"get {URL} and set corpus.path to it"
        ) from None
    return archive


def _is_whole(archive: Path) -> bool:
    return archive.exists() and hashlib.sha256(archive.read_bytes()).hexdigest() == SHA256


def _download(archive: Path) -> None:
    """Any failure is an OSError, and leaves no file."""
    from http.client import HTTPException
    from urllib.request import urlopen

    from filelock import FileLock
    from tqdm import tqdm

    archive.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{archive}.lock"):  # the jobs of a sweep all ask at once
        if _is_whole(archive):
            return
        data = bytearray()
        try:
            with (
                urlopen(URL, timeout=TIMEOUT_SECONDS) as response,
                tqdm(desc="Downloading", total=response.length, unit="B", unit_scale=True) as bar,
            ):
                while len(data) < MAX_BYTES and (block := response.read(1 << 16)):
                    data += block
                    bar.update(len(block))
        except HTTPException as error:
            raise OSError("the connection broke") from error
        if hashlib.sha256(data).hexdigest() != SHA256:
            raise OSError("what arrived has the wrong checksum")
        with atomic(archive) as draft:
            draft.write_bytes(data)


def _parts(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.suffix == ".sgm":
        yield path.name, path.read_bytes()
        return
    try:
        with tarfile.open(path, "r:*") as archive:
            for member in archive:
                name = Path(member.name).name
                if member.size > MAX_PART_BYTES:
                    raise tarfile.ReadError(f"{name} is too large")
                if member.isfile() and fnmatch(name, PARTS) and (f := archive.extractfile(member)):
                    yield name, f.read()
    except (tarfile.TarError, OSError, EOFError, zlib.error):
        raise UserError(
            f"{path} is not a whole Reuters archive: set corpus.path to a copy of {URL}"
        ) from None


def _subset(found: list[Story], subset: str) -> list[Story]:
    if subset in ("r8", "r52"):
        # A story that lists its one topic twice is left out, as in the published counts.
        found = [story for story in found if len(story.topics) == 1]
    found = [story._replace(topics=tuple(dict.fromkeys(story.topics))) for story in found]
    if subset == "all":
        return found
    train, test = (
        {topic for story in found if story.split == split for topic in story.topics}
        for split in ("train", "test")
    )
    classes = R8 if subset == "r8" else train & test
    found = [s._replace(topics=tuple(t for t in s.topics if t in classes)) for s in found]
    return [story for story in found if story.split and story.topics]
