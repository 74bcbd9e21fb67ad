import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.outputs import TRAIN, column, metrics
from tests.samples import write_corpus
from torchtext_som import load

ARGUMENTS = ["corpus=files", "corpus.path=docs.jsonl", "device=cpu", "hydra.run.dir=two"]


def torchrun(*arguments, script=TRAIN):
    launcher = "-m torch.distributed.run --standalone --local-addr=127.0.0.1 --nproc-per-node=2"
    run = [sys.executable, *launcher.split(), script, *ARGUMENTS, *arguments]
    return subprocess.run(run, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    "arguments",
    [
        "weighting=log_entropy model.topics=3",
        "model=svm evaluation.folds=2",
        "model=nb representation=char_ngrams",
    ],
)
def test_two_processes_equal_one(train, arguments):
    write_corpus(Path("docs.jsonl"), 301)
    train(*arguments.split())
    done = torchrun(*arguments.split())
    assert done.returncode == 0, done.stderr
    assert metrics("two")["processes"] == 2 and done.stdout.count("Read 301 documents") == 1

    one, two = load("run"), load("two")
    assert one.vectorizer.terms_ == two.vectorizer.terms_
    np.testing.assert_allclose(one.vectorizer.weights_, two.vectorizer.weights_, rtol=1e-6)
    is_map = "model=" not in arguments
    file, name = ("assignments.csv", "node") if is_map else ("predictions.csv", "predicted")
    assert column(f"run/{file}", "id") == column(f"two/{file}", "id")
    assert np.mean(np.equal(column(f"run/{file}", name), column(f"two/{file}", name))) >= 0.99
    if is_map:
        assert metrics("two")["topic_keywords"] == metrics()["topic_keywords"]
    else:
        np.testing.assert_allclose(one.model.coef_, two.model.coef_, atol=0.02)


def test_the_online_rule_says_that_it_cannot_be_shared(train, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("RANK", "0")
    assert "use model.update=batch" in train("model.update=online", status=1).err


def test_a_process_that_dies_ends_the_run():
    Path("dying.py").write_text(
        "import os, sys\n"
        "from torchtext_som import SOM\n"
        "from torchtext_som.cli import main\n"
        "if os.environ['RANK'] == '1':\n"
        "    SOM.fit = lambda *args, **options: os._exit(9)\n"
        "sys.exit(main(['train', *sys.argv[1:]]))\n"
    )
    done = torchrun(script="dying.py")
    assert done.returncode != 0 and "Read 90 documents" in done.stdout
    assert not Path("two/metrics.json").exists()
