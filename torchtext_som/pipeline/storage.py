"""A pipeline on disk: `model.json` and `weights.safetensors`, with no pickle."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import torch

from torchtext_som import __version__, terms
from torchtext_som.errors import UserError
from torchtext_som.matrix.devices import resolve_device
from torchtext_som.models.classifiers import LinearSVM, MultinomialNB, SOMClassifier
from torchtext_som.models.lsa import LSA
from torchtext_som.models.som import SOM
from torchtext_som.models.topics import TopicMap, VectorMixture, WordMixture
from torchtext_som.pipeline.base import Mapper, Pipeline, TextClassifier
from torchtext_som.pipeline.migration import from_format_1
from torchtext_som.support.atomic import atomic
from torchtext_som.support.cache import digest, files_digest
from torchtext_som.support.options import Configurable, defaults
from torchtext_som.terms.vectorizer import Vectorizer

FORMAT = 2
_MANIFEST, _WEIGHTS = "model.json", "weights.safetensors"
_MODELS = (
    *(Mapper, TextClassifier, Vectorizer, LSA, SOM, TopicMap, VectorMixture, WordMixture),
    *(LinearSVM, MultinomialNB, SOMClassifier),
)


def save(pipeline: Pipeline, folder: str | os.PathLike[str]) -> None:
    """Write a fitted pipeline to a new folder, which appears only once it is whole."""
    if not isinstance(pipeline, Pipeline):
        other_way = "its state_dict()" if hasattr(pipeline, "state_dict") else "joblib.dump"
        raise UserError(
            "save takes a torchtext_som.Pipeline(vectorizer, reduction, model), not a "
            f"{_name(type(pipeline))}; fit one of those, or use {other_way}"
        )
    folder = Path(folder).expanduser()
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is not empty; save to a new folder")
    arrays, state = {}, {}
    for name, part in pipeline.steps().items():
        for key, value in part.state_dict().items():
            if isinstance(value, torch.Tensor | np.ndarray):
                arrays[f"{name}.{key}"] = torch.as_tensor(value).contiguous().numpy(force=True)
            else:
                state[f"{name}.{key}"] = value
    content = {
        "pipeline": _describe(pipeline),
        "resources": pipeline.vectorizer.representation.resources(),
        "columns": pipeline.columns,
        "state": state,
    }
    content = json.loads(json.dumps(content, default=_plain))
    with atomic(folder) as draft:
        draft.mkdir()
        try:
            safetensors.numpy.save_file(arrays, draft / _WEIGHTS)
        except safetensors.SafetensorError as error:
            raise OSError(f"cannot write {folder}: {error}") from None
        head = {"format": FORMAT, "written_by": __version__, "sha256": _checksum(draft, content)}
        (draft / _MANIFEST).write_text(json.dumps(head | content), encoding="utf-8")
        # safetensors makes its file private, which would stop a colleague from loading the run.
        (draft / _WEIGHTS).chmod((draft / _MANIFEST).stat().st_mode)


def load(
    run: str | os.PathLike[str], *, device: str = "cpu", allow: Iterable[type] = ()
) -> Pipeline:
    """Open a run's folder, or its `model` folder.

    Only this package's classes are built, and those in `allow`, such as your own representation.
    """
    folder = Path(run).expanduser()
    folder = folder / "model" if (folder / "model").is_dir() else folder
    if not (folder / _MANIFEST).is_file():
        raise UserError(f"no saved model in {run}: give the folder of one finished run")
    target = resolve_device(device)
    try:
        version, content = _read_manifest(folder)
        arrays = safetensors.numpy.load_file(folder / _WEIGHTS)
        state = content["state"] | {key: torch.from_numpy(array) for key, array in arrays.items()}
        if version == 1:
            from_format_1(content["pipeline"], state)
        representations = (getattr(terms, name) for name in terms.__all__)
        known = [*_MODELS, *(c for c in representations if _is_representation(c)), *allow]
        pipeline: Pipeline = _build(content["pipeline"], {_name(c): c for c in known}, str(target))
        for name, part in pipeline.steps().items():
            own = (key for key in state if key.startswith(f"{name}."))
            part.load_state_dict({key.removeprefix(f"{name}."): state[key] for key in own})
        pipeline.columns = content["columns"]
    except UserError:
        raise
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"the model in {folder} is damaged ({error}); train it again") from None
    pipeline.vectorizer.representation.check_resources(content["resources"])
    return pipeline.to(target)


def _read_manifest(folder: Path) -> tuple[int, dict[str, Any]]:
    content = json.loads((folder / _MANIFEST).read_bytes())
    version, writer = content.pop("format"), content.pop("written_by", "unknown")
    if version > FORMAT:
        raise UserError(
            f"{folder} has the newer format {version}, written by torchtext-som {writer}; this is "
            f"{__version__}, which reads format {FORMAT}: upgrade torchtext-som"
        )
    if content.pop("sha256") != _checksum(folder, content):
        raise ValueError("its files do not match their checksum")
    return version, content


def _checksum(folder: Path, content: Mapping[str, Any]) -> str:
    return digest([content, files_digest([folder / _WEIGHTS])])


def _is_representation(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, terms.Representation)


def _name(cls: type) -> str:
    """Our own classes go by their bare name, so that they can move between modules."""
    ours = cls.__module__.startswith("torchtext_som.")
    return cls.__name__ if ours else f"{cls.__module__}.{cls.__qualname__}"


def _describe(part: Configurable) -> dict[str, Any]:
    is_terms = isinstance(part, terms.Representation)
    params = part.portable_params() if is_terms else part.get_params(deep=False)  # type: ignore
    nested = {key: value for key, value in params.items() if isinstance(value, Configurable)}
    return {
        "class": _name(type(part)),
        "options": {k: v for k, v in params.items() if k not in nested and k != "device"},
        "parts": {key: _describe(value) for key, value in nested.items()},
    }


def _build(description: Mapping[str, Any], classes: Mapping[str, type], device: str) -> Any:
    if (name := description["class"]) not in classes:
        raise UserError(
            f"the model uses {name}, which is not part of torchtext-som; if you trust it, pass "
            f"--allow {name} to predict, or allow=[that class] to load"
        )
    parts = {key: _build(part, classes, device) for key, part in description["parts"].items()}
    place = {"device": device} if "device" in defaults(classes[name]) else {}
    built = classes[name](**description["options"], **parts, **place)
    built.check_options()
    return built


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise UserError(f"cannot save the option value {value!r}: use text, numbers and lists")
