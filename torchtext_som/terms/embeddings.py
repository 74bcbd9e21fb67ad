"""Dense sentence embeddings, through sentence-transformers."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import KW_ONLY
from functools import lru_cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from torchtext_som.errors import UserError, missing_extra
from torchtext_som.support.cache import files_digest
from torchtext_som.support.options import has_options, option
from torchtext_som.support.rules import NONE, PATH, TEXT, whole
from torchtext_som.terms.base import Representation, Vectors
from torchtext_som.terms.tokens import text_batches

_DIGITS = 16
_SETTINGS = (".json", ".txt", ".model")  # pooling, prompts, lengths and the tokeniser
_LIBRARIES = ("sentence-transformers", "transformers", "torch")


@has_options
class Embeddings(Representation):
    """A unit-length vector for each text, from a model's name on the Hugging Face Hub or a folder.

    `revision` is a branch, tag or commit on the Hub; a saved model holds the commit that it used.
    `prompt` is put before every text, for the models that are trained with one.
    """

    gives_vectors = True

    model: str | os.PathLike[str] = option("sentence-transformers/all-MiniLM-L6-v2", PATH)
    _: KW_ONLY
    revision: str | None = option(None, TEXT | NONE)
    batch_size: int = option(32, whole(1))
    prompt: str | None = option(None, TEXT | NONE)
    device: str = "auto"

    def check_options(self, prefix: str = "") -> None:
        super().check_options(prefix)
        if not find_spec("sentence_transformers"):
            raise missing_extra("representation=embeddings", "embeddings")

    def __call__(self, texts: Iterable[str]) -> Vectors:
        # The model's tokeniser refuses lone surrogates.
        strings = [t.encode(errors="replace").decode() for b in text_batches(texts) for t in b]
        vectors = self._encoder().encode(
            strings or [""],  # the width is needed even for no texts
            prompt=self.prompt,
            batch_size=self.batch_size,
            normalize_embeddings=True,
            show_progress_bar=False,
        )
        matrix = np.asarray(vectors, np.float32)[: len(strings)]
        matrix[[not text.strip() for text in strings]] = 0
        return Vectors(matrix)

    def resources(self) -> dict[str, str]:
        """Digests, since a name or a folder can come to hold another model."""
        weights = hashlib.sha256()
        for values in self._encoder().parameters():
            weights.update(values.detach().cpu().float().contiguous().numpy())
        found = {self._location(): weights.hexdigest()[:_DIGITS]}
        if settings := [file for file in self._files() if file.suffix in _SETTINGS]:
            found[f"the settings of {self._location()}"] = files_digest(settings)[:_DIGITS]
        return found

    def computed_by(self) -> list[str]:
        return [str(self._encoder().device), *map(version, _LIBRARIES)]

    def portable_params(self) -> dict[str, object]:
        place = {"model": self._location(), "revision": self._commit(), "device": "auto"}
        return super().portable_params() | place

    def _mismatch(self, name: str, saved: str, found: str) -> str:
        return f"{name} changed since training; restore the embedding model, or train again"

    def _commit(self) -> str | None:
        """The Hub's commit that the model was loaded from, which fixes its settings too."""
        if self._files():
            return None
        from huggingface_hub import try_to_load_from_cache

        self._encoder()
        name, cache = str(self.model), os.environ.get("SENTENCE_TRANSFORMERS_HOME")
        for repository in [name] if "/" in name else [f"sentence-transformers/{name}", name]:
            file = try_to_load_from_cache(repository, "config.json", cache, self.revision)
            if isinstance(file, str):
                return Path(file).parent.name
        return self.revision

    def _files(self) -> list[Path]:
        """Those of a model's folder; none for a name on the Hub."""
        folder = Path(self.model).expanduser()
        found = (file for file in sorted(folder.rglob("*")) if file.is_file())
        return [file for file in found if not file.relative_to(folder).parts[0].startswith(".")]

    def _location(self) -> str:
        folder = Path(self.model).expanduser()
        return str(folder.resolve() if folder.is_dir() else self.model)

    def _encoder(self) -> Any:
        self.check_options()
        from torchtext_som.matrix.devices import resolve_device

        written = tuple(file.stat().st_mtime_ns for file in self._files())
        return _load(self._location(), self.revision, str(resolve_device(self.device)), written)


@lru_cache(maxsize=1)
def _load(model: str, revision: str | None, device: str, written: tuple[int, ...]) -> Any:
    """`written` only keys the cache, so that a folder that has changed is read again."""
    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(model, device=device, revision=revision)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UserError(
            f"cannot load the embedding model {model!r} ({cause}); set representation.model to "
            "a model's folder, or to its name on the Hugging Face Hub"
        ) from error
