"""A labelled corpus that needs no download: the docstrings of installed packages."""

import ast
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from torchtext_som.corpus.base import Corpus, Document, Documents, in_batches
from torchtext_som.support.cache import files_digest
from torchtext_som.support.options import has_options

PACKAGES = (
    *("torch.nn.modules", "torch.optim", "torch.distributed.checkpoint", "torch.fx.passes"),
    *("numpy.polynomial", "numpy.ma", "nltk.parse", "nltk.corpus.reader"),
    *("asyncio", "email", "logging", "unittest"),
)
MIN_WORDS = 20
MAX_PER_PACKAGE = 200


@has_options
class Docstrings(Corpus):
    """Docstrings of a dozen packages, labelled by package. Their sources are parsed, not run."""

    def _batches(self) -> Iterator[Documents]:
        return in_batches(document for package in PACKAGES for document in _documents(package))

    def _content(self) -> object:
        return files_digest(path for package in PACKAGES for _, path in _modules(package))


def _modules(package: str) -> Iterator[tuple[str, Path]]:
    # Only the top level is looked up: finding a subpackage would import its parent.
    top, *inner = package.split(".")
    if (spec := find_spec(top)) and spec.origin:
        folder = Path(spec.origin).parent.joinpath(*inner)
        for path in sorted(folder.glob("*.py")):
            yield f"{package}.{path.stem}".removesuffix(".__init__"), path


def _documents(package: str) -> Iterator[Document]:
    seen: set[str] = set()
    for module, path in _modules(package):
        with warnings.catch_warnings(action="ignore"):  # other people's invalid escapes
            tree = ast.parse(path.read_bytes())
        for name, text in _docstrings(tree, module):
            if len(text.split()) >= MIN_WORDS and text not in seen:
                seen.add(text)
                yield name, text, (package,), ""
                if len(seen) == MAX_PER_PACKAGE:
                    return


def _docstrings(
    node: ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef, name: str
) -> Iterator[tuple[str, str]]:
    if text := ast.get_docstring(node):
        yield name, text
    for child in node.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield from _docstrings(child, f"{name}.{child.name}")
