"""Public names that import their module on first use: torch and NLTK take seconds to import."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_names(
    package: str, modules: dict[str, list[str]]
) -> tuple[list[str], Callable[[str], Any]]:
    """A package's `__all__` and `__getattr__`, given the names that each submodule provides."""
    homes = {name: module for module, names in modules.items() for name in names}

    def lookup(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return sorted(homes), lookup
