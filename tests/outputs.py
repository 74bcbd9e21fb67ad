"""Reading what a run wrote."""

import csv
import json
from pathlib import Path

TRAIN = str(Path(__file__).resolve().parent.parent / "train.py")


def metrics(folder="run"):
    return json.loads(Path(folder, "metrics.json").read_text(encoding="utf-8"))


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def column(path, name):
    return [row[name] for row in rows(path)]


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def curves(folder="run"):
    """By tag, each point's step and value."""
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    events = EventAccumulator(str(folder)).Reload()
    return {
        tag: [(p.step, p.value) for p in events.Scalars(tag)] for tag in events.Tags()["scalars"]
    }
