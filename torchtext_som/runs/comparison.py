"""The runs of a sweep side by side: a row per configuration, over its seeds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from torchtext_som.report.chart import sweep_chart
from torchtext_som.report.tables import printable, write_csv
from torchtext_som.support.atomic import write_text

Metrics = Mapping[str, Any]

_FIGURES = (
    *("clusters_used", "largest_cluster_share", "quantization_error", "topographic_error"),
    *("node_f_measure", "node_entropy", "topics", "f_measure", "entropy", "nmi"),
    *("accuracy", "micro_f1", "macro_precision", "macro_recall", "macro_f1", "training_seconds"),
)
_CLASS_FIGURES = ("precision", "recall", "f1")


def lower_is_better(name: str) -> bool:
    return name.endswith(("error", "entropy", "share"))


@dataclass(frozen=True)
class Configuration:
    settings: Mapping[str, str]
    runs: list[Metrics]

    @property
    def name(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self.settings.items()) or "all runs"

    @property
    def score(self) -> str:
        return self.runs[0]["score"]

    @property
    def mean_score(self) -> float:
        return fmean(run[self.score] for run in self.runs)

    def figure(self, name: str) -> tuple[float, float | None] | None:
        """Mean and standard deviation over the seeds, or for a single run over its folds."""
        if not (values := [run[name] for run in self.runs if name in run]):
            return None
        return fmean(values), stdev(values) if len(values) > 1 else self.runs[0].get(f"{name}_std")

    def shown(self, name: str) -> str:
        if (figure := self.figure(name)) is None:
            return ""
        digits = 3 if isinstance(self.runs[0][name], float) else 1 if figure[1] else 0
        return " ± ".join(
            [f"{figure[0]:.{digits}f}", *[f"{figure[1] or 0:.{digits}f}"] * bool(figure[1])]
        )

    def per_class(self) -> dict[str, dict[str, float]]:
        tables = [run.get("per_class", {}) for run in self.runs]
        return {
            name: {key: fmean(t[name][key] for t in tables if name in t) for key in _CLASS_FIGURES}
            for name in sorted({name for table in tables for name in table})
        }


class Comparison:
    def __init__(self, runs: Sequence[tuple[Mapping[str, str], Metrics]]) -> None:
        """Each run is the settings that tell it apart, its seed aside, and its metrics, with
        its `folder` among them."""
        self.keys = list(runs[0][0])
        grouped: dict[tuple[str, ...], Configuration] = {}
        for settings, metrics in runs:
            row = grouped.setdefault(tuple(settings.values()), Configuration(settings, []))
            row.runs.append({**metrics, "training_seconds": metrics["seconds"]["training"]})
        self.rows = list(grouped.values())
        # Maps and classifiers have different scores, and each score has its own best row.
        scores = dict.fromkeys(row.score for row in self.rows)
        self.best = {score: self._best(score) for score in scores}
        names = dict.fromkeys([*_FIGURES, *scores])
        self.figures = [name for name in names if any(row.figure(name) for row in self.rows)]

    def table(self) -> list[list[str]]:
        return [["", *self.keys, "runs", *self.figures]] + [
            [
                "*" * self._is_best(row),
                *row.settings.values(),
                str(len(row.runs)),
                *map(row.shown, self.figures),
            ]
            for row in self.rows
        ]

    def verdicts(self) -> Iterator[str]:
        for score, best in self.best.items():
            if best is None:
                yield f"No row is best, because each metric measures {score} in its own units."
                continue
            yield f"* marks the best {score}. A run of it is in {best.runs[0]['folder']}"
            tied = [row for row in self.rows if row.score == score and self._is_best(row)]
            if len(tied) > 1 and score in ("nmi", "f_measure") and best.runs[0].get("refined"):
                yield "Refined topics barely depend on the map; model.refine=false compares maps."

    def write(self, folder: Path) -> None:
        columns: dict[str, list[Any]] = {
            k: [row.settings[k] for row in self.rows] for k in self.keys
        }
        columns["runs"] = [len(row.runs) for row in self.rows]
        columns["best"] = list(map(self._is_best, self.rows))
        columns["folder"] = [row.runs[0]["folder"] for row in self.rows]
        for name in self.figures:
            pairs = [row.figure(name) or (None, None) for row in self.rows]
            columns[name], columns[f"{name}_std"] = map(list, zip(*pairs, strict=True))
        write_csv(folder / "summary.csv", columns)
        write_text(folder / "summary.md", "\n".join(self._markdown()))
        for index, (score, best) in enumerate(self.best.items()):
            rows = [row for row in self.rows if row.score == score]
            means, spreads = zip(*(row.figure(score) or (0, 0) for row in rows), strict=True)
            names, spreads = [row.name for row in rows], tuple(s or 0 for s in spreads)
            chart = sweep_chart(names, means, spreads, score, rows.index(best) if best else None)
            write_text(folder / (f"summary_{score}.svg" if index else "summary.svg"), chart)

    def _is_best(self, row: Configuration) -> bool:
        """Rows that tie to the three decimals shown are all best."""
        best = self.best[row.score]
        return best is not None and round(row.mean_score, 3) == round(best.mean_score, 3)

    def _best(self, score: str) -> Configuration | None:
        if score == "quantization_error" and "metric" in self.keys:
            return None
        sign = -1 if lower_is_better(score) else 1
        rows = (row for row in self.rows if row.score == score)
        return max(rows, key=lambda row: sign * row.mean_score)

    def _markdown(self) -> Iterator[str]:
        """The whole table, then each figure and each class laid out as the papers do."""
        yield _markdown_table("All configurations (* is best)", self.table())
        if len(self.keys) > 1:
            *down, across = self.keys
            for name in self.figures:
                cells = [
                    ([row.settings[k] for k in down], row.settings[across], row.shown(name))
                    for row in self.rows
                ]
                yield _markdown_table(f"{name} by {across}", _pivot(down, cells))
        classes = [(row, row.per_class()) for row in self.rows]
        for key in _CLASS_FIGURES if any(table for _, table in classes) else ():
            cells = [
                (list(row.settings.values()), name, f"{scores[key]:.3f}")
                for row, table in classes
                for name, scores in table.items()
            ]
            yield _markdown_table(f"{key} by class", _pivot(self.keys, cells))


def _pivot(headers: list[str], cells: list[tuple[list[str], str, str]]) -> list[list[str]]:
    """From (row, column, value) triples."""
    columns = list(dict.fromkeys(column for _, column, _ in cells))
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for row, column, value in cells:
        rows.setdefault(tuple(row), {})[column] = value
    body = [[*row, *(values.get(column, "") for column in columns)] for row, values in rows.items()]
    return [[*headers, *columns], *body]


def _markdown_table(title: str, rows: list[list[str]]) -> str:
    def literal(text: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", printable(text))

    head, *body = ("| " + " | ".join(map(literal, row)) + " |" for row in rows)
    return "\n".join([f"## {literal(title)}", "", head, "|---" * len(rows[0]) + "|", *body, ""])
