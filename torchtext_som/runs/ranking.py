"""Which of a sweep's configurations are best. A figure only ranks those that it can compare."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

from torchtext_som.evaluation.classification import MEASURES

Metrics = Mapping[str, Any]

# A map's scores leave out the documents that it cannot place. One that places a smaller share than
# this of what another does has sat an easier test.
_LEAST_COVERAGE = 0.95
# Seeds alone move `neighbours_kept` by about this much, so a smaller lead is a tie.
_MARGINS = {"neighbours_kept": 0.02}
# By score: the key under `measured_on` that runs must share, the figures that they must share too,
# and what differs when they do not. More nodes or topics are purer by themselves.
_SIZE = ("rows", "cols")
_BASES = {
    "quantization_error": ("space", (), "features or metrics"),
    "topographic_error": ("grid", _SIZE, "features, metrics or grids"),
    "neighbours_kept": ("words", (), "texts"),
    **dict.fromkeys(("entropy", "purity"), ("labels", ("topics",), "labels or numbers of topics")),
    **dict.fromkeys(("node", "largest_cluster_share"), ("labels", _SIZE, "labels or map sizes")),
}
_USUAL_BASIS = ("labels", (), "documents, labels or splits")


def lower_is_better(name: str) -> bool:
    return name.endswith(("error", "entropy", "share", "_std", "unplaced_documents"))


@dataclass(frozen=True, eq=False)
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

    @property
    def coverage(self) -> float:
        """The share of the documents that count in the score."""
        if self.score == "neighbours_kept":  # there, an unplaced document counts as a miss
            return 1
        return 1 - fmean(run.get("unplaced_documents", 0) / run["documents"] for run in self.runs)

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
            name: {key: fmean(t[name][key] for t in tables if name in t) for key in MEASURES}
            for name in sorted({name for table in tables for name in table})
        }


class Ranking:
    """The `best` of the configurations that share a score, among each group that it can compare."""

    def __init__(self, score: str, rows: list[Configuration]) -> None:
        self.score = score
        basis = "node" if score.startswith("node_") else score
        key, shared, self.difference = _BASES.get(basis, _USUAL_BASIS)
        self.groups: dict[object, list[Configuration]] = {}
        for row in rows:
            sizes = frozenset(tuple(run[name] for name in shared) for run in row.runs)
            self.groups.setdefault((row.runs[0]["measured_on"][key], sizes), []).append(row)
        self.partial: list[Configuration] = []
        self.best: list[Configuration] = []
        for group in self.groups.values():
            if len(group) > 1 or len(self.groups) == 1:
                self._rank(group)

    def _rank(self, group: list[Configuration]) -> None:
        enough = _LEAST_COVERAGE * max(row.coverage for row in group)
        self.partial += [row for row in group if row.coverage < enough]
        # Rows that tie to the three decimals shown are all best.
        shown = {row: round(row.mean_score, 3) for row in group if row.coverage >= enough}
        top = (min if lower_is_better(self.score) else max)(shown.values())
        near = [
            row for row in shown if round(abs(shown[row] - top), 3) <= _MARGINS.get(self.score, 0)
        ]
        self.best += sorted(near, key=lambda row: abs(shown[row] - top))

    def verdicts(self) -> Iterator[str]:
        score, unlike = self.score, f"rows with different {self.difference}"
        if not self.best:
            other = "; score=neighbours_kept can" * score.endswith("error")
            yield f"No row is best, because {score} cannot compare {unlike}{other}."
        elif len(self.groups) > 1:
            yield f"* marks the best {score} within each group; it cannot compare {unlike}."
        else:
            run = self.best[0].runs[0]
            yield f"* marks the best {score}. A run of it is in {run['folder']}"
            if len(self.best) > 1 and score in ("nmi", "f_measure") and run.get("refined"):
                yield "Refined topics barely depend on the map; model.refine=false compares maps."
        if self.best and score == "neighbours_kept":
            yield (
                f"Rows within {_MARGINS[score]} of the best tie with it. {score} rejects broken "
                "maps, but says little of sound ones, and cannot judge model.topics or refine."
            )
        for row in self.partial:
            yield f"{row.name} is not ranked: it places only {row.coverage:.0%} of the documents."
