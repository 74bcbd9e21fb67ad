"""Reading what a run wrote."""

import csv
import json
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

TRAIN = str(Path(__file__).resolve().parent.parent / "train.py")


def metrics(folder="run"):
    return json.loads(Path(folder, "metrics.json").read_text(encoding="utf-8"))


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def column(path, name):
    return [row[name] for row in rows(path)]


def curves(folder="run"):
    events = EventAccumulator(str(folder)).Reload()
    return {tag: [point.value for point in events.Scalars(tag)] for tag in events.Tags()["scalars"]}
