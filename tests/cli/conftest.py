import pytest

from tests.samples import write_corpus
from torchtext_som.cli import main


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    """Every test starts in a folder of its own that holds docs.jsonl."""
    monkeypatch.chdir(tmp_path)
    write_corpus(tmp_path / "docs.jsonl")


@pytest.fixture
def command(capfd):
    """Runs the command line, checks its exit status, and returns what it printed."""

    def run(*arguments, status=0):
        code, printed = main(list(map(str, arguments))), capfd.readouterr()
        assert code == status, printed.err
        return printed

    return run


@pytest.fixture
def train(command):
    """Trains on docs.jsonl, into `run` or for a sweep `sweep`."""
    base = "corpus=files corpus.path=docs.jsonl device=cpu hydra.run.dir=run hydra.sweep.dir=sweep"
    return lambda *arguments, **more: command("train", *base.split(), *arguments, **more)
