"""The runs of a sweep side by side: a row per configuration, over its seeds."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from torchtext_som.evaluation.classification import MEASURES
from torchtext_som.report.painter import paint, painted
from torchtext_som.report.tables import write_csv
from torchtext_som.report.text import printable
from torchtext_som.runs.ranking import Configuration, Metrics, Ranking
from torchtext_som.support.atomic import write_text

_FIGURES = (
    *("clusters_used", "largest_cluster_share", "quantization_error", "topographic_error"),
    *("node_f_measure", "node_entropy", "topics", "f_measure", "entropy", "nmi"),
    *("accuracy", "micro_f1", "macro_precision", "macro_recall", "macro_f1", "training_seconds"),
    "neighbours_kept",
)


class Comparison:
    def __init__(
        self,
        keys: list[str],
        runs: Sequence[tuple[Mapping[str, str], Metrics]],
        failures: Mapping[str, str | None],
    ) -> None:
        """Each run is its values of the `keys` that were swept, its seed aside, and its metrics,
        with its `folder` among them. `failures` gives the cause for each job that has none."""
        self.keys, self.failures = keys, failures
        grouped: dict[tuple[str, ...], Configuration] = {}
        for settings, metrics in runs:
            row = grouped.setdefault(tuple(settings.values()), Configuration(settings, []))
            row.runs.append({**metrics, "training_seconds": metrics["seconds"]["training"]})
        self.rows = list(grouped.values())
        # Maps and classifiers have different scores, and each score has its own best rows.
        self.scores = {
            score: [row for row in self.rows if row.score == score]
            for score in dict.fromkeys(row.score for row in self.rows)
        }
        self.rankings = {score: Ranking(score, rows) for score, rows in self.scores.items()}
        names = dict.fromkeys([*_FIGURES, *self.scores])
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
        for ranking in self.rankings.values():
            yield from ranking.verdicts()

    def write(self, folder: Path, note: Callable[[str], object]) -> None:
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
        for index, (score, rows) in enumerate(self.scores.items()):
            means, spreads = np.nan_to_num(np.array([row.figure(score) for row in rows], float)).T
            names, best = [row.name for row in rows], np.array(list(map(self._is_best, rows)))
            file = f"summary_{score}.svg" if index else "summary.svg"
            if chart := painted(
                paint("sweep_chart", names, means, spreads, best, score), file, note
            ):
                write_text(folder / file, chart)

    def _is_best(self, row: Configuration) -> bool:
        return row in self.rankings[row.score].best

    def _markdown(self) -> Iterator[str]:
        """The whole table, then each figure and each class laid out as the papers do."""
        yield _markdown_table("All configurations (* is best)", self.table())
        yield from (f"{_literal(verdict)}\n" for verdict in self.verdicts())
        if self.failures:
            causes = [[job, str(cause)] for job, cause in self.failures.items()]
            yield _markdown_table("Failed jobs", [["job", "cause"], *causes])
        if len(self.keys) > 1:
            *down, across = self.keys
            for name in self.figures:
                cells = [
                    ([row.settings[k] for k in down], row.settings[across], row.shown(name))
                    for row in self.rows
                ]
                yield _markdown_table(f"{name} by {across}", _pivot(down, cells))
        classes = [(row, row.per_class()) for row in self.rows]
        for key in MEASURES if any(table for _, table in classes) else ():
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


def _literal(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", printable(text))


def _markdown_table(title: str, rows: list[list[str]]) -> str:
    head, *body = ("| " + " | ".join(map(_literal, row)) + " |" for row in rows)
    return "\n".join([f"## {_literal(title)}", "", head, "|---" * len(rows[0]) + "|", *body, ""])
