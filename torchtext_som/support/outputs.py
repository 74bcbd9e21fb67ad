"""The one rule for writing, which every command keeps.

Nothing that we did not write is replaced. An input is never an output. A folder or a file has one
writer. Results are made in a draft, so a command that fails or is stopped changes nothing.
"""

import glob
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from torchtext_som.errors import UserError
from torchtext_som.support.atomic import atomic, write_text
from torchtext_som.support.cache import files_digest
from torchtext_som.support.signals import uninterrupted

MARK = ".torchtext-som"  # lists the files that we wrote in its folder, each with its digest
DRAFT, _READY, LOCK = (f"{MARK}.{suffix}" for suffix in ("draft", "ready", "lock"))

Place = Path | int  # a path, or an open file's descriptor


def refuse_inputs(outputs: Iterable[Place], inputs: Iterable[Place]) -> None:
    """Files are told apart by what they are, so links, patterns and redirections hide nothing."""
    if written := {key: output for output in outputs if (key := _identity(output))}:
        for key in written.keys() & map(_identity, inputs):
            name = "standard output" if isinstance(written[key], int) else written[key]
            raise UserError(f"{name} is the input too, which would be lost; write somewhere else")


def _identity(place: Place) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        if os.path.isfile(place) or os.path.isdir(place):  # noqa: PTH112, PTH113 (descriptors)
            status = os.stat(place)  # noqa: PTH116
            return status.st_dev, status.st_ino
    return None


@contextmanager
def _sole_writer(lock_file: Path, refusal: str, seconds: float = 0) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock_file.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(lock_file, timeout=seconds)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(refusal) from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows cannot delete a file that is open
            lock_file.unlink()
        lock.release()


@contextmanager
def claim_file(target: Path, inputs: Iterable[Place], overwrite: bool) -> Iterator[Path]:
    """Yield the path to write `target` at. `overwrite` is the user's word that it may go."""

    def check_free() -> None:
        if os.path.lexists(target) and not (overwrite and target.is_file()):
            raise UserError(f"{target} exists; choose another file for -o, or add --overwrite")

    if target.exists() and not target.is_file():
        raise UserError(f"{target} is not a regular file; leave out -o to write to standard output")
    if any(part.startswith(MARK) for part in target.resolve().parts):
        raise UserError(f"{MARK} is a name that runs use; choose another file for -o")
    refuse_inputs([target], inputs)
    check_free()
    lock = target.with_name(f".{target.name}{LOCK}")
    with _sole_writer(lock, f"another command is writing {target}"), atomic(target) as draft:
        yield draft
        check_free()


class OutputFolder:
    """A folder in which a command may write the files that match `patterns`, and no others.

    They are put in place in that order, so the last can vouch for the rest. `option` is the one
    that chooses the folder.
    """

    def __init__(self, path: Path, patterns: Sequence[str], option: str) -> None:
        self.path, self.patterns, self.option = path, patterns, option

    def files(self, folder: Path | None = None) -> list[str]:
        folder = folder or self.path
        return [name for pattern in self.patterns for name in glob.glob(pattern, root_dir=folder)]  # noqa: PTH207

    def _refuse_inputs(self, inputs: Sequence[Place]) -> None:
        """Nor may the folder hold one, since readers skip a folder that has our mark."""
        refuse_inputs([self.path, *(self.path / name for name in self.files())], inputs)
        paths = [path for path in inputs if isinstance(path, Path) and path.exists()]
        links = [path.parent.resolve() / path.name for path in paths if path.is_symlink()]
        folder = self.path.resolve()
        for path in [*map(Path.resolve, paths), *links]:
            if path.is_relative_to(folder):
                raise UserError(f"{self.path} holds the input {path}; set another {self.option}")

    @contextmanager
    def claim(self, inputs: Sequence[Place] = (), in_place: Sequence[str] = ()) -> Iterator[Path]:
        """Yield a draft folder, whose files replace those of an earlier claim if all goes well.

        `in_place` names files that a library insists on writing to the folder itself. If all
        does not go well, they are put back as they were.
        """
        draft, ready = self.path / DRAFT, self.path / _READY
        refusal = f"another run is writing to {self.path}; set another {self.option}"
        self._refuse_inputs(inputs)
        with _sole_writer(self.path / LOCK, refusal):
            if ready.exists():  # a command was killed while putting its results in place
                self._check_ours([])
                self._install(ready)
            shutil.rmtree(draft, ignore_errors=True)
            self._check_ours(in_place)
            touched = [self.path / name for name in (*in_place, MARK) if in_place]
            before = {path: path.read_bytes() for path in touched if path.exists()}
            try:
                draft.mkdir()
                self._record([(name, "") for name in in_place], replacing=in_place)
                yield draft
                self._check_ours(in_place)
                with uninterrupted():
                    touched = []
                    self._record(_digests(self.path, in_place), replacing=in_place)
                    self._install(draft.rename(ready))
            finally:
                with uninterrupted():
                    shutil.rmtree(draft, ignore_errors=True)
                    for path in touched:
                        if path in before:
                            path.write_bytes(before[path])
                        else:
                            path.unlink(missing_ok=True)

    def intact(self) -> bool:
        """Whether every file that we wrote is still there, unchanged."""
        listed = self._listed()
        return bool(listed) and listed == set(_digests(self.path, list(dict(listed))))

    def tidy(self, seconds: float) -> None:
        """Remove the draft and the lock of a writer that was killed, if it ends in `seconds`."""
        with suppress(UserError), _sole_writer(self.path / LOCK, "its writer is alive", seconds):
            shutil.rmtree(self.path / DRAFT, ignore_errors=True)

    def _listed(self) -> set[tuple[str, str]]:
        """Names and digests. A name without a digest vouches for whatever it names."""
        mark = self.path / MARK
        lines = mark.read_text("utf-8", "replace").splitlines() if mark.exists() else []
        return {line.partition("\t")[::2] for line in lines}

    def _record(self, files: list[tuple[str, str]], replacing: Sequence[str] = ()) -> None:
        if files or replacing:
            kept = {entry for entry in self._listed() if entry[0] not in replacing}
            write_text(self.path / MARK, "\n".join(map("\t".join, sorted(kept.union(files)))))

    def _check_ours(self, more: Sequence[str]) -> None:
        listed, subfolders = self._listed(), {Path(p).parts[0] for p in self.patterns if "/" in p}
        blocked = [name for name in sorted(subfolders) if not (self.path / name).is_dir()]
        for name in [*self.files(), *more, *blocked]:
            ours = {(Path(name).parts[0], ""), *_digests(self.path, [name])}
            path = self.path / name
            if path.is_symlink() or (path.exists() and not (path.is_file() and ours & listed)):
                cause = (
                    "has been changed" if name in dict(listed) else "exists, and no run wrote it"
                )
                raise UserError(f"{path} {cause}; move it, or set another {self.option}")

    def _install(self, ready: Path) -> None:
        """Every step can be repeated, so that the next claim can finish what a kill cut short."""
        index = ready / MARK
        if not index.exists():
            write_text(index, "\n".join(self.files(ready)))
        names, earlier = index.read_text("utf-8").splitlines(), self.files()
        self._record(_digests(ready, names))
        for name in reversed(earlier):
            if name not in names or (ready / name).exists():
                (self.path / name).unlink()
        for name in self.files(ready):
            (self.path / name).parent.mkdir(exist_ok=True)
            (ready / name).replace(self.path / name)
        outdated = [*names, *earlier, *(Path(name).parts[0] for name in earlier)]
        self._record(_digests(self.path, names), replacing=outdated)
        shutil.rmtree(ready.rename(self.path / DRAFT))


def _digests(folder: Path, names: Sequence[str]) -> list[tuple[str, str]]:
    return [(name, files_digest([folder / name])) for name in names if (folder / name).is_file()]
