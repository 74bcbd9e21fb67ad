import threading
import time

import numpy as np
import pytest

from torchtext_som.support.cache import cached


@pytest.fixture(autouse=True)
def entries(tmp_path, monkeypatch):
    monkeypatch.setenv("TORCHTEXT_SOM_CACHE", str(tmp_path))
    return tmp_path / "entries"


class Builder:
    def __init__(self):
        self.calls = 0

    def __call__(self):
        self.calls += 1
        time.sleep(0.02)
        return {"values": np.arange(1000), "words": ["كتاب", "x"]}


def test_jobs_that_ask_at_once_build_once():
    build, found = Builder(), []
    jobs = [threading.Thread(target=lambda: found.append(cached("x", 1, build))) for _ in range(4)]
    for job in jobs:
        job.start()
    for job in jobs:
        job.join()
    assert build.calls == 1
    assert [(entry["values"].sum(), entry["words"]) for entry in found] == [
        (499_500, ["كتاب", "x"])
    ] * 4


def test_the_least_recently_used_entry_goes_first(monkeypatch, entries):
    monkeypatch.setenv("TORCHTEXT_SOM_CACHE_GB", "0.00002")  # room for two
    build = Builder()
    for key in "abaca":
        cached("x", key, build)
        time.sleep(0.02)
    assert build.calls == 3 and len(list(entries.glob("*.safetensors"))) == 2


def test_a_truncated_entry_is_built_again(entries):
    cached("x", 1, build := Builder())
    (path,) = entries.glob("*.safetensors")
    path.write_bytes(path.read_bytes()[:-9])
    assert len(cached("x", 1, build)["values"]) == 1000 and build.calls == 2


def test_a_cache_that_cannot_be_written_is_no_error(entries):
    entries.write_text("a file where the folder should be")
    assert cached("x", 1, Builder())["words"] == ["كتاب", "x"]
