import gzip
import json
import os
from functools import cache
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TORCHTEXT_SOM_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora and gold files; a test that asks for it skips without it."""
    folder = os.environ.get("TORCHTEXT_SOM_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("TORCHTEXT_SOM_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def news(data):
    with gzip.open(data / "corpora" / "bbc.jsonl.gz") as lines:
        return [json.loads(line)["text"] for line in islice(lines, 0, None, 15)]


@pytest.fixture(scope="module")
def synsets(data):
    """NLTK's own look-up, without repeats."""
    import nltk.corpus

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nltk.data, "path", [str(data / "nltk_data")])
        yield cache(lambda word: list(dict.fromkeys(nltk.corpus.wordnet.synsets(word))))


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("no GPU")
