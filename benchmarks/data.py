"""The corpora that benchmarks and quality scripts run on, from TORCHTEXT_SOM_DATA."""

import os
import sys
from functools import cache
from pathlib import Path

from torchtext_som.corpus import Corpus, Documents, Files, Reuters

REUTERS_SUBSETS = ("r8", "r52", "modapte")
LANGUAGES = {
    "gnad_german": "german",
    "easc_arabic": "arabic",
    "sib200_arabic": "arabic",
    "sanad_arabic": "arabic",
}


def folder() -> Path:
    if not os.environ.get("TORCHTEXT_SOM_DATA"):
        sys.exit("set TORCHTEXT_SOM_DATA to the data folder described in docs/benchmarks.md")
    return Path(os.environ["TORCHTEXT_SOM_DATA"]).resolve()


def path(name: str) -> Path:
    file = "reuters21578.tar.gz" if name in REUTERS_SUBSETS else f"{name}.jsonl.gz"
    return folder() / "corpora" / file


def corpus(name: str) -> Corpus:
    """A Reuters subset, or a file of the corpora folder by its name, such as "bbc"."""
    if name in REUTERS_SUBSETS:
        return Reuters(subset=name, path=str(path(name)))
    return Files(path=str(path(name)))


@cache
def documents(name: str) -> Documents:
    return corpus(name).read()


def language(name: str) -> str:
    return LANGUAGES.get(name, "english")
