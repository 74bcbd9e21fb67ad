"""What the reading of a corpus decides for the whole run."""

import json

import numpy as np
import pytest

from tests.samples import themed_texts
from torchtext_som.cli import main

FORMS = ("{}", "The {}", "{} 17", "Re: {}", "Fwd: Re: {}", "FW: {} 2")


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Trains on pairs of a text and a label, and returns the metrics."""
    monkeypatch.chdir(tmp_path)

    def run(documents, *arguments):
        lines = (json.dumps({"text": text, "label": label}) for text, label in documents)
        (tmp_path / "docs.jsonl").write_text("\n".join(lines))
        base = "train corpus=files corpus.path=docs.jsonl device=cpu hydra.run.dir=run"
        assert main([*base.split(), "overwrite=true", *arguments]) == 0
        return json.loads((tmp_path / "run" / "metrics.json").read_bytes())

    return run


@pytest.mark.parametrize("protocol", ["evaluation.folds=3", "evaluation.test_share=0.4"])
def test_reworded_copies_leave_random_labels_at_chance(train, protocol):
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("bcdfghklmnprst"), 6)) for _ in range(3000)]
    stories = [(" ".join(random.choice(words, 20)), "abc"[i % 3]) for i in range(150)]
    documents = [(form.format(text), label) for text, label in stories for form in FORMS]
    metrics = train(documents, "model=svm", protocol)
    assert metrics["accuracy"] < 0.5 and metrics["test_documents_in_training"] == 0


def test_a_page_without_text_shows_no_word_of_a_forwarded_message(train, tmp_path):
    private = [(form.format("Zebedee has shingles"), "farm") for form in FORMS]
    train([*zip(*themed_texts(30), strict=True), *private], "report.text=false")
    page = (tmp_path / "run" / "map.html").read_text().lower()
    assert "wheat" in page and "zebedee" not in page and "shingles" not in page


def test_cached_copies_follow_the_language(train):
    texts = ["Weizen Ernte", "die Weizen Ernte", "Weizen Preis", "Gas Preis", "Gas Leitung"]
    documents = list(zip(texts, "aaabb", strict=True))
    for language, copies in (("english", 0), ("german", 1)):
        notes = train(documents, "model=nb", f"language={language}")["notes"]
        assert any(f", {copies} duplicate" in note for note in notes)
