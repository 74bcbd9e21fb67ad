"""The one rule for writing, over every command."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.outputs import TRAIN, contents, metrics
from tests.samples import write_corpus
from torchtext_som.cli import main
from torchtext_som.runs.folder import run_folder, sweep_folder

TRAINING = "train corpus=files corpus.path=docs.jsonl device=cpu model=nb overwrite=true"
COMMANDS = {
    "run": f"{TRAINING} hydra.run.dir=out",
    "sweep": f"{TRAINING} -m seed=0 hydra.sweep.dir=out",
    "predict": "predict out docs.jsonl -o out/new.csv",
}
WRITTEN = {
    "run": ["metrics.json", "config.yaml", "classes.csv", "topics.csv", "model/model.json"],
    "sweep": ["summary.csv", "summary.md", "summary_nmi.svg", "multirun.yaml"],
    "predict": ["new.csv"],
}
OTHERS = ["notes.txt", "model/notes.txt", "projector/mine.tsv", ".lock", ".jobs/0.json"]


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    """A corpus, and `out`, which a run and a sweep have both written to."""
    with contextlib.chdir(folder := tmp_path_factory.mktemp("earlier")):
        write_corpus(Path("docs.jsonl"))
        assert main(COMMANDS["run"].split()) == main(COMMANDS["sweep"].split()) == 0
    return folder


@pytest.mark.parametrize("name", COMMANDS)
@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_a_users_files_survive_and_a_refusal_changes_nothing(earlier, name, data):
    mine = data.draw(st.sets(st.sampled_from(WRITTEN[name] + OTHERS), min_size=1, max_size=3))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(earlier, ".", dirs_exist_ok=True)
        for path in (Path("out", each) for each in mine):
            path.parent.mkdir(exist_ok=True)
            path.write_text("precious")
        before = contents(".")
        status = main(COMMANDS[name].split())
        assert status == bool(mine & set(WRITTEN[name]))
        assert all(Path("out", each).read_text() == "precious" for each in mine)
        assert (contents(".") == before) == bool(status)


@pytest.mark.parametrize(
    "arguments",
    [
        "predict out table/*.csv -o table/a.csv --overwrite",
        "predict out table -o table/a.csv --overwrite",
        "predict out table/a.csv -o ./table/../table/a.csv --overwrite",
        "predict out soft.csv -o table/a.csv --overwrite",
        "predict out table/a.csv -o hard.csv --overwrite",
        "predict out docs.jsonl -o out/model/weights.safetensors --overwrite",
        f"{COMMANDS['run']} corpus.path=out/classes.csv",
        f"{COMMANDS['run']} corpus.path=out/c*.csv",
        f"{COMMANDS['run']} representation.stop_words=out/config.yaml",
        f"{TRAINING} corpus.path=table hydra.run.dir=table",
        f"{COMMANDS['sweep']} corpus.path=out/summ*.csv",
        f"{COMMANDS['sweep']} representation.stop_words=null,out/summary.md",
        f"{TRAINING} -m corpus.path=docs.jsonl,table hydra.sweep.dir=table",
    ],
)
def test_an_input_is_never_an_output(earlier, command, arguments):
    shutil.copytree(earlier, ".", dirs_exist_ok=True)
    Path("table").mkdir()
    Path("table/a.csv").write_text("text\ncrude oil\n")
    Path("soft.csv").symlink_to("table/a.csv")
    Path("hard.csv").hardlink_to("table/a.csv")
    before = contents(".")
    assert "is the input" in command(*arguments.split(), status=1).err
    assert contents(".") == before


@pytest.mark.parametrize("folder", ["hydra.run.dir", "-m hydra.sweep.dir"])
@pytest.mark.parametrize(
    ("corpus", "output"),
    [("all/a/b.csv", "all/a"), ("all/a", "all"), ("all", "all/a"), ("soft.csv", "all")],
)
def test_an_output_folder_holds_no_input(command, folder, corpus, output):
    Path("all/a").mkdir(parents=True)
    Path("all/a/b.csv").write_text("text\ncrude oil\n")
    Path("soft.csv").symlink_to("all/a/b.csv")
    before, arguments = contents("."), f"{TRAINING} corpus.path={corpus} {folder}={output}"
    assert "holds the input" in command(*arguments.split(), status=1).err
    assert contents(".") == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"{COMMANDS['sweep']} metric=cosine,nothing", "unknown metric"),
        (f"{COMMANDS['sweep']} metric=cosine,nothing hydra.sweep.dir=out/model", "unknown metric"),
        (f"{COMMANDS['sweep']} vocabulary.min_df=998,999", "the earlier summary is kept"),
        (f"{COMMANDS['sweep']} hydra/sweeper=optuna", "add hydra.sweeper.direction=maximize"),
        (f"{COMMANDS['sweep']} hydra.output_subdir=.", "leave hydra.output_subdir null"),
        (f"{COMMANDS['run']} hydra.output_subdir=.", "leave hydra.output_subdir null"),
        ("predict out docs.jsonl --overwrite -o out/.torchtext-som", "a name that runs use"),
        ("predict out docs.jsonl --overwrite -o pipe", "not a regular file"),
    ],
)
def test_a_command_that_gives_no_result_changes_nothing(earlier, command, arguments, message):
    shutil.copytree(earlier, ".", dirs_exist_ok=True)
    os.mkfifo("pipe")
    before = contents(".")
    assert message in command(*arguments.split(), status=1).err
    assert contents(".") == before


@pytest.mark.parametrize(
    "line",
    ["{} -o a.csv --overwrite < a.csv", "cat a.csv | {} -o a.csv --overwrite", "{} a.csv >> a.csv"],
)
def test_redirection_hides_no_input(earlier, line):
    Path("a.csv").write_text("text\ncrude oil\n")
    predict = f"{sys.executable} -m torchtext_som predict {earlier / 'out'}"
    assert subprocess.run(line.format(predict), shell=True).returncode == 1
    assert Path("a.csv").read_text() == "text\ncrude oil\n"


def test_a_folder_has_one_writer(earlier, command):
    shutil.copytree(earlier, ".", dirs_exist_ok=True)
    for folder in (run_folder, sweep_folder):
        with contextlib.suppress(EOFError), folder(Path("out")).claim():
            for name in ("run", "sweep"):
                assert "another run" in command(*COMMANDS[name].split(), status=1).err
            raise EOFError


def test_a_finished_run_is_only_replaced_on_request(train):
    train()
    before = contents("run")
    assert "overwrite=true" in train("model=nb", status=1).err
    train("overwrite=true", "vocabulary.min_df=9999", status=1)
    assert contents("run") == before
    train("model=nb", "overwrite=true")
    assert "accuracy" in metrics() and not Path("run/assignments.csv").exists()
    assert len(list(Path("run").glob("events*"))) == 1


def test_a_run_of_the_first_release_can_be_replaced(train):
    train()
    names = [path.name for path in Path("run").iterdir()]
    Path("run/.torchtext-som").write_text("\n".join(names))
    train("overwrite=true", "model=nb")
    assert "accuracy" in metrics()


SIGNALLING = """
import os, time
from torchtext_som.terms import Words

class Signalling(Words):
    def count(self, tokens):
        os.killpg(0, int(os.environ["SIGNAL"]))
        time.sleep(60)
"""


@pytest.mark.parametrize(
    ("name", "stop"),
    [
        ("run", "SIGINT"),
        ("run", "SIGTERM"),
        ("run", "SIGHUP"),
        ("run", "SIGKILL"),
        ("sweep", "SIGTERM"),
    ],
)
def test_a_signal_leaves_things_as_they_were(earlier, command, name, stop):
    shutil.copytree(earlier, ".", dirs_exist_ok=True)
    Path("signalling.py").write_text(SIGNALLING)
    before, number = contents("out"), signal.Signals[stop]
    arguments = [*COMMANDS[name].split()[1:], "representation._target_=signalling.Signalling"]
    done = subprocess.run(
        [sys.executable, TRAIN, *arguments],
        env=os.environ | {"SIGNAL": str(number.value)},
        capture_output=True,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in (1, 2)],
    )
    if stop == "SIGKILL":  # it leaves its draft, which the next run clears
        assert contents("out").items() >= before.items()
        command(*COMMANDS[name].split(), "vocabulary.min_df=9999", status=1)
    else:
        assert (done.returncode, done.stderr) == (128 + number, "interrupted\n")
    assert contents("out") == before
