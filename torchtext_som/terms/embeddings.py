"""Dense sentence embeddings, through sentence-transformers."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import KW_ONLY
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from torchtext_som.errors import UserError, missing_extra
from torchtext_som.support.options import has_options, option
from torchtext_som.support.rules import NONE, PATH, TEXT, whole
from torchtext_som.terms.base import Representation, Vectors
from torchtext_som.terms.tokens import text_batches


@has_options
class Embeddings(Representation):
    """A unit-length vector for each text, from a model's name on the Hugging Face Hub or a folder.

    `prompt` is put before every text, for the models that are trained with one.
    """

    gives_vectors = True

    model: str | os.PathLike[str] = option("sentence-transformers/all-MiniLM-L6-v2", PATH)
    _: KW_ONLY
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
        """A digest of the weights, since a name or a folder can come to hold another model."""
        digest = hashlib.sha256()
        for weights in self._encoder().parameters():
            digest.update(weights.detach().cpu().float().contiguous().numpy())
        return {self._location(): digest.hexdigest()[:16]}

    def portable_params(self) -> dict[str, object]:
        return super().portable_params() | {"model": self._location(), "device": "auto"}

    def _location(self) -> str:
        folder = Path(self.model).expanduser()
        return str(folder.resolve() if folder.is_dir() else self.model)

    def _encoder(self) -> Any:
        self.check_options()
        from torchtext_som.matrix.devices import resolve_device

        return _load(self._location(), str(resolve_device(self.device)))


@lru_cache(maxsize=1)
def _load(model: str, device: str) -> Any:
    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(model, device=device)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UserError(
            f"cannot load the embedding model {model!r} ({cause}); set representation.model to "
            "a model's folder, or to its name on the Hugging Face Hub"
        ) from error
