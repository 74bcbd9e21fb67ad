"""The command's groups and keys. Their defaults come from the classes that take the options."""

import re
from importlib.resources import files
from typing import Any

from hydra.core.config_store import ConfigStore
from omegaconf import OmegaConf

from torchtext_som import corpus, terms
from torchtext_som.models.options import LSAOptions
from torchtext_som.pipeline.recipe import MODELS, section_defaults
from torchtext_som.runs.settings import ARABIC_SAMPLE, flatten, general_defaults
from torchtext_som.support.options import Configurable

CONFIG = "torchtext_som.conf"


def _by_class(package: Any) -> dict[str, dict[str, Any]]:
    classes = [cls for cls in vars(package).values() if isinstance(cls, type)]
    return {c.__name__: section_defaults(c) for c in classes if issubclass(c, Configurable)}


# By group. A file of conf/ takes one of these as `defaults: [_NAME]`, and may then change values.
_DEFAULTS = {
    "": {"general": general_defaults()},
    "corpus": _by_class(corpus),
    "representation": _by_class(terms),
    "reduction": {"LSA": section_defaults(LSAOptions)},
    "model": {name: section_defaults(*classes) for name, classes in MODELS.items()},
}


def register() -> None:
    """Tell Hydra what the files of conf/ refer to."""
    for group, nodes in _DEFAULTS.items():
        for name, node in nodes.items():
            ConfigStore.instance().store(f"_{name}", node, group or None)
    OmegaConf.register_new_resolver("arabic_sample", lambda: ARABIC_SAMPLE, replace=True)


def groups() -> dict[str, list[str]]:
    folders = (folder for folder in files(CONFIG).iterdir() if folder.is_dir())
    found = {
        folder.name: sorted(
            file.name.removesuffix(".yaml")
            for file in folder.iterdir()
            if re.fullmatch(r"[a-z]\w*\.yaml", file.name)
        )
        for folder in folders
    }
    return {group: names for group, names in sorted(found.items()) if names}


def known_keys() -> dict[str, list[str]]:
    """Every option, with the choices of group that have it."""
    known: dict[str, list[str]] = {k: [] for k in [*groups(), *dict(flatten(general_defaults()))]}
    for group in filter(None, _DEFAULTS):
        for name in groups()[group]:
            for key in _keys(group, name):
                known.setdefault(f"{group}.{key}", []).append(f"{group}={name}")
    return known


def _keys(group: str, name: str) -> set[str]:
    if name.startswith("_"):
        return set(_DEFAULTS[group].get(name[1:], ()))
    values: Any = OmegaConf.create(files(CONFIG).joinpath(group, f"{name}.yaml").read_text("utf-8"))
    return set(values).union(*(_keys(group, parent) for parent in values.get("defaults", ())))
