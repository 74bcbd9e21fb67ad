import threading
import time

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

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


@given(st.data())
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_a_damaged_entry_is_built_again(entries, data):
    cached("x", 1, Builder())
    (path,) = entries.glob("*.safetensors")
    whole = path.read_bytes()
    start = data.draw(st.integers(0, len(whole) - 1))
    junk = data.draw(st.binary(min_size=1, max_size=4) | st.just(bytes(2000)))
    rest = whole[start + len(junk) :] * data.draw(st.booleans())
    path.write_bytes((whole[:start] + junk + rest)[: len(whole)])
    entry = cached("x", 1, Builder())
    assert entry.pop("values").tolist() == list(range(1000)) and entry == {"words": ["كتاب", "x"]}


def test_one_entry_cannot_pass_for_another(entries):
    cached("x", 1, lambda: {"value": 1})
    cached("y", 1, lambda: {"value": 2})
    next(entries.glob("x*.safetensors")).replace(next(entries.glob("y*.safetensors")))
    assert cached("y", 1, lambda: {"value": 2}) == {"value": 2}


def test_a_cache_that_cannot_be_written_is_no_error(entries):
    entries.write_text("a file where the folder should be")
    assert cached("x", 1, Builder())["words"] == ["كتاب", "x"]
