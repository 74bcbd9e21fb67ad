import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.outputs import contents
from torchtext_som import UserError
from torchtext_som.support.outputs import MARK, OutputFolder, claim_file

PATTERNS = ("a", "sub/b", "c", "last")
CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir")
OLD, NEW = dict.fromkeys(["a", "c", "last"], b"old"), dict.fromkeys(["a", "sub/b", "last"], b"new")


def write(path, files):
    with OutputFolder(path, PATTERNS, "dir").claim() as draft:
        for name, data in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_bytes(data)


def stop_at_each_step(root, number):
    """Run as a script: replace OLD by NEW in one folder after another, stopping a step later."""
    for step in range(1, 1000):
        write(path := root / str(step), OLD)
        if not os.fork():
            steps = iter(range(step - 1, -1000, -1))
            sys.addaudithook(
                lambda event, _, steps=steps: (
                    event in CHANGES and next(steps) == 0 and signal.raise_signal(number)
                )
            )
            signal.signal(signal.SIGINT, signal.default_int_handler)
            try:
                write(path, NEW)
            except KeyboardInterrupt:
                os._exit(1)
            os._exit(0)
        if os.wait()[1] == 0:
            return


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stop_at_any_step_leaves_the_old_files_or_the_new(tmp_path, pytestconfig, stop):
    script = [sys.executable, "-m", "tests.support.test_outputs", tmp_path, str(stop.value)]
    subprocess.run(script, check=True, cwd=pytestconfig.rootpath)
    outcomes = []
    for path in tmp_path.iterdir():
        found = {name: data for name, data in contents(path).items() if MARK not in name}
        assert found in (OLD, NEW) or (stop == signal.SIGKILL and "last" not in found)
        with pytest.raises(EOFError), OutputFolder(path, PATTERNS, "dir").claim():
            raise EOFError
        outcomes.append({name: data for name, data in contents(path).items() if MARK not in name})
        write(path, OLD)
    assert len(outcomes) > 10 and all(found in (OLD, NEW) for found in outcomes)
    assert OLD in outcomes and outcomes.count(NEW) > 1


@pytest.mark.parametrize(
    "make",
    [
        lambda path: (path / "a").mkdir(),
        lambda path: (path / "a").symlink_to("missing"),
        lambda path: (path / "sub").write_text("a file where the folder would be"),
    ],
)
def test_anything_else_in_an_outputs_place_is_refused(tmp_path, make):
    make(tmp_path)
    with pytest.raises(UserError, match="no run wrote it"):
        write(tmp_path, NEW)


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    claims = OutputFolder(tmp_path, PATTERNS, "dir").claim(), claim_file(tmp_path / "c", [], False)
    for claim in claims:
        (tmp_path / "c").unlink(missing_ok=True)
        with pytest.raises(UserError, match="exists"), claim:
            (tmp_path / "c").write_text("mine")
        assert contents(tmp_path) == {"c": b"mine"}


def test_a_file_has_one_writer(tmp_path):
    with claim_file(tmp_path / "c", [], True) as draft:
        draft.write_text("first")
        with pytest.raises(UserError, match="another"), claim_file(tmp_path / "c", [], True):
            pass
    assert contents(tmp_path) == {"c": b"first"}


if __name__ == "__main__":
    stop_at_each_step(Path(sys.argv[1]), int(sys.argv[2]))
