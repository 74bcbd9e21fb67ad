"""Classes that the user names, in a config file or with `--allow`."""

import pkgutil
import sys
from pathlib import Path

from torchtext_som.errors import UserError


def named_class(name: str) -> type:
    """Import `module.Class` from the installed packages or, failing that, the current folder."""
    if not name.startswith("torchtext_som.") and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise UserError(f"cannot import {name}: {error}") from None
