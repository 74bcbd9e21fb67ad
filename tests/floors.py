"""The lowest versions that pyproject.toml allows, for `make test-lowest`.

`python -m tests.floors pins` prints them as pip constraints, and needs nothing installed.
`python -m tests.floors check` fails unless they are the installed versions.
"""

import re
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXTRAS = ("arabic", "documents", "sweeps")
# The tests compare with these, and their pinned versions may refuse the lowest NumPy and SciPy.
UNPINNED = {"pandas", "scikit-learn"}


def floors():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [line for extra in EXTRAS for line in project["optional-dependencies"][extra]]
    found = {}
    for requirement in project["dependencies"] + extras:
        if not (match := re.match(r"([\w.-]+)[>=]=([^,;\s]+)", requirement)):
            sys.exit(f"{requirement} has no floor: start it with NAME>=VERSION")
        found[match[1]] = match[2]
    del found["torch"]  # it keeps its pin: another build would take gigabytes
    return found


def pins():
    tested = dict(re.findall(r"(\S+)==(\S+)", (ROOT / "constraints.txt").read_text()))
    for name, pinned in (tested | floors()).items():
        if name not in UNPINNED:
            print(f"{name}=={pinned}")


def check():
    from packaging.version import Version

    for name, floor in floors().items():
        if Version(version(name)) != Version(floor):
            sys.exit(f"{name} {version(name)} is installed, but its floor is {floor}")


if __name__ == "__main__":
    {"pins": pins, "check": check}[sys.argv[1]]()
