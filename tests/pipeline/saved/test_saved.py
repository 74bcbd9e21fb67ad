import json
import shutil
from pathlib import Path

import pytest

from tests.pipeline.saved.make import LABELS, TEXTS, results, runs
from torchtext_som import MultinomialNB, Pipeline, UserError, Vectorizer, load, save
from torchtext_som.pipeline import storage
from torchtext_som.terms import WordNetConcepts, Words

HERE = Path(__file__).parent
SAVED = sorted(path.parent for path in HERE.glob("format*/*/expected.json"))


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(HERE / f"format{storage.FORMAT}" / "plain_som" / "model", tmp_path / "m")


def edit(model, change):
    """Change the manifest as a determined person would, checksum included."""
    content = json.loads((model / "model.json").read_text())
    head = {key: content.pop(key) for key in ("format", "written_by", "sha256")}
    change(content)
    head["sha256"] = storage._checksum(model, content)
    (model / "model.json").write_text(json.dumps(head | content))


@pytest.mark.parametrize(
    "run",
    [pytest.param(run, marks=[pytest.mark.embeddings] * ("embed" in run.name)) for run in SAVED],
    ids=lambda path: f"{path.parent.name}-{path.name}",
)
def test_runs_saved_by_any_release_give_their_results(run):
    found, expected = results(load(run)), json.loads((run / "expected.json").read_bytes())
    # Results are rounded, and another processor may round the other way.
    for terms, saved in zip(found.pop("terms", ()), expected.pop("terms", ()), strict=True):
        assert terms == pytest.approx(saved, abs=0.0011)
    assert found.pop("distance", []) == pytest.approx(expected.pop("distance", []), abs=0.0011)
    assert found == expected


def test_every_kind_survives_saving_and_has_a_fixture(tmp_path):
    for name, pipeline in runs():
        save(pipeline, tmp_path / name)
        assert results(load(tmp_path / name)) == results(pipeline)
        assert HERE / f"format{storage.FORMAT}" / name in SAVED


@pytest.mark.cuda
def test_a_model_from_a_gpu_loads_on_either_device(tmp_path):
    for name, pipeline in runs():
        save(pipeline.to("cuda"), tmp_path / name)
        for device in ("cpu", "cuda"):
            assert results(load(tmp_path / name, device=device)) == results(pipeline)


def test_a_stop_list_travels_with_the_model(tmp_path):
    (stop := tmp_path / "stop.txt").write_text("wheat corn")
    vectorizer = Vectorizer(Words(stop_words=stop))
    save(Pipeline(vectorizer, None, MultinomialNB()).fit(TEXTS, LABELS), tmp_path / "m")
    stop.unlink()
    assert load(tmp_path / "m").vectorizer.represent(["wheat oil"]).terms == ["oil"]


@pytest.mark.parametrize("file", ["model.json", "weights.safetensors"])
@pytest.mark.parametrize("damage", ["cut", "empty", "flip", "delete"])
def test_damage_is_named(model, file, damage):
    data = (model / file).read_bytes()
    flipped = data[:-9] + bytes([data[-9] ^ 1]) + data[-8:]
    (model / file).write_bytes({"cut": data[:-9], "flip": flipped}.get(damage, b""))
    if damage == "delete":
        (model / file).unlink()
    with pytest.raises(UserError, match=r"damaged|no saved model"):
        load(model)


def test_a_newer_format_asks_for_an_upgrade(model):
    (model / "model.json").write_text(json.dumps({"format": 99, "written_by": "9.0"}))
    with pytest.raises(UserError, match=r"newer format 99.*upgrade"):
        load(model)


def test_only_our_own_classes_are_built(model, tmp_path):
    marker = tmp_path / "made"
    foreign = {"class": "os.mkdir", "options": {"path": str(marker)}, "parts": {}}
    edit(model, lambda content: content["pipeline"]["parts"].update(model=foreign))
    with pytest.raises(UserError, match="not part of torchtext-som"):
        load(model)
    assert not marker.exists()


def test_another_version_of_a_lexicon_is_refused(model, monkeypatch):
    (name,) = WordNetConcepts().resources()
    monkeypatch.setattr(WordNetConcepts, "resources", lambda self: {name: "9.9"})
    with pytest.raises(UserError, match=r"9\.9 is installed"):
        load(model)


def test_saving_never_replaces_a_model(model):
    with pytest.raises(UserError, match="not empty"):
        save(load(model), model)
