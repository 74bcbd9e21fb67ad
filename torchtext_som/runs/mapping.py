"""A map's run: train on every document, describe the topics, score them against any labels."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from torchtext_som.evaluation.clustering import clustering_scores
from torchtext_som.pipeline.base import Mapper
from torchtext_som.pipeline.text_map import TextMap
from torchtext_som.report.board import Board
from torchtext_som.report.figure import map_svg
from torchtext_som.report.html import map_page
from torchtext_som.report.tables import write_csv
from torchtext_som.runs.dataset import Dataset
from torchtext_som.runs.settings import Settings
from torchtext_som.support.atomic import write_text
from torchtext_som.support.monitor import Monitor

_SNAPSHOTS = 5  # pictures of the map during training


def run_map(
    data: Dataset, mapper: Mapper, settings: Settings, board: Board | None, monitor: Monitor
) -> dict[str, Any]:
    """Fit `mapper`, write the results beside `board`, and return the metrics.

    A process that is given no board takes part in training but writes nothing.
    """
    model, shard, classes = mapper.model, data.shard(), _classes(data.labels)
    pictured = set(np.linspace(1, model.som.epochs, _SNAPSHOTS).round().tolist())
    snapshots: dict[int, Any] = {}
    errors: dict[str, float] = {}

    def on_epoch(epoch: int, measured: Mapping[str, Any]) -> None:
        with monitor.stage("scoring"):
            nodes = shard.collect(measured["nodes"].numpy(force=True))
            errors.update({name: measured[name] for name in measured if name != "nodes"})
            advance(1)
            if board:
                scores = _scores(classes, nodes)
                curves = {name: scores[name] for name in ("f_measure", "entropy") if scores}
                board.scalars(errors | curves, epoch)
                if epoch in pictured:
                    snapshots[epoch] = model.som_.u_matrix(), nodes

    with monitor.progress("epochs", model.som.epochs) as advance:
        mapper.fit(data.represented, on_epoch=on_epoch, monitor=monitor)
    with monitor.stage("scoring"):
        assert data.words is not None
        result = TextMap(mapper, data.words, data.ids, data.excerpts, data.labels, settings.title)
        grid, hits = model.som_.grid, np.bincount(result.nodes + 1)[1:]
        metrics = {
            "unplaced_documents": len(data) - int(hits.sum()),
            "features": mapper.width,
            "rows": grid.rows,
            "cols": grid.cols,
            "topics": len(result.keywords),
            "refined": model.refine,
            **errors,
            "clusters_used": int(np.count_nonzero(hits)),
            "largest_cluster_share": float(hits.max() / hits.sum()),
        }
        if scores := _scores(classes, result.topics):
            metrics["scored_documents"] = int(((classes >= 0) & (result.nodes >= 0)).sum())
            metrics |= {f"node_{k}": v for k, v in _scores(classes, result.nodes).items()} | scores
    if board:
        with monitor.stage("report"):
            _write_files(board.folder, data, result, settings.report.text)
            _draw(board, result, snapshots)
    return metrics | {"topic_sizes": result.sizes.tolist(), "topic_keywords": result.keywords}


def _classes(labels: Sequence[tuple[str, ...]]) -> np.ndarray:
    """A number for each document's class; −1 unless it has exactly one label."""
    numbers = {kind: i if len(kind) == 1 else -1 for i, kind in enumerate(dict.fromkeys(labels))}
    return np.fromiter(map(numbers.__getitem__, labels), np.int64, len(labels))


def _scores(classes: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    scored = (classes >= 0) & (clusters >= 0)
    return clustering_scores(classes[scored], clusters[scored]) if scored.any() else {}


def _write_files(folder: Path, data: Dataset, result: TextMap, text: bool) -> None:
    write_csv(
        folder / "assignments.csv", {"id": data.ids, "label": data.labels, **result.placement}
    )
    write_csv(folder / "topics.csv", result.table(text=text))
    view = result.view(text=text)
    write_text(folder / "map.html", map_page(view))
    write_text(folder / "map.svg", map_svg(view))


def _draw(board: Board, result: TextMap, snapshots: Mapping[int, Any]) -> None:
    view = result.view()
    nodes, topics = len(view.positions), len(result.keywords)
    for epoch, (u_matrix, placed) in snapshots.items():
        # Topics exist only at the end, so a node shows the one that most of its documents got.
        votes = np.bincount(
            (placed * topics + result.topics)[placed >= 0], minlength=nodes * topics
        )
        votes = votes.reshape(nodes, topics)
        leading = np.where(votes.any(1), votes.argmax(1), view.node_topics)
        board.grid_image("u_matrix", view.positions, view.hexagonal, u_matrix, epoch)
        board.grid_image("topics", view.positions, view.hexagonal, leading, epoch, categorical=True)
    table = result.table(text=False)
    rows = zip(table["topic"], table["documents"], table["keywords"], strict=True)
    board.text("keywords", [("topic", "documents", "keywords"), *rows])
    about = {
        "keywords": [" ".join(words[:3]) for words in view.node_keywords],
        "topic": view.node_topics.tolist(),
        "documents": view.hits.tolist(),
    }
    board.projector(result.pipeline.model.som_.codebook.numpy(force=True), about)
