"""The package as strangers get it: built, installed into a clean environment, run elsewhere."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.outputs import metrics, rows
from tests.samples import write_corpus

pytestmark = pytest.mark.wheel
CHECKOUT = Path(__file__).resolve().parent.parent


def test_the_committed_package_installs_and_runs(tmp_path, monkeypatch):
    def run(*command):
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    run(sys.executable, "-m", "venv", "env")
    programs = Path("env", "Scripts" if os.name == "nt" else "bin").resolve()
    pip, tool = (programs / "python", "-m", "pip", "--quiet"), programs / "torchtext-som"
    # From a git URL, so that a file that was never committed is missed here too.
    run(*pip, "wheel", "--no-deps", f"git+{CHECKOUT.as_uri()}")
    (wheel,) = Path().glob("*.whl")
    install = (*pip, "install", "--no-compile", "--constraint", CHECKOUT / "constraints.txt")
    run(*install, wheel)
    assert list(Path("env").glob("**/torchtext_som/py.typed"))

    docs = write_corpus(Path("docs.jsonl"))
    run(tool, "train", "hydra.run.dir=default")
    run(tool, "train", "representation=wordnet", "hydra.run.dir=wordnet")
    run(tool, "predict", "wordnet", docs, "-o", "out.csv")
    assert metrics("default")["nmi"] > 0.6 and len(rows("out.csv")) == 90
    for missing, extra in (
        ("representation=arabic_hybrid", "arabic"),
        ("hydra/launcher=joblib", "sweeps"),
    ):
        failed = subprocess.run([tool, "train", missing], capture_output=True, text=True)
        assert failed.returncode == 1 and f'".[{extra}]"' in failed.stderr

    run(*install, f"{wheel}[arabic]")
    experiments = {
        "reuters_som": ("corpus=files", f"corpus.path={docs}"),
        "arabic_stemmers": (),
        "arabic_fuzzy": (),
    }
    for name, more in experiments.items():
        run(tool, "train", "-m", f"experiment={name}", *more, f"hydra.sweep.dir={name}")
    assert [len(rows(f"{name}/summary.csv")) for name in experiments] == [20, 10, 24]
