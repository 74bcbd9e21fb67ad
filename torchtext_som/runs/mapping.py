"""A map's run: train on every document, describe the topics, score them against any labels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from torchtext_som.evaluation.clustering import clustering_scores
from torchtext_som.evaluation.neighbours import neighbours_kept, pool_of
from torchtext_som.models.som import Grid
from torchtext_som.pipeline.base import Mapper
from torchtext_som.pipeline.text_map import TextMap
from torchtext_som.report.board import Board, write_projector
from torchtext_som.report.figure import map_svg
from torchtext_som.report.html import map_page
from torchtext_som.report.lattice import Lattice
from torchtext_som.report.tables import write_csv
from torchtext_som.report.view import MapView
from torchtext_som.runs.dataset import Dataset
from torchtext_som.runs.results import write_results
from torchtext_som.runs.settings import Settings
from torchtext_som.support.atomic import write_text
from torchtext_som.support.monitor import Monitor
from torchtext_som.terms.vectorizer import Vectorizer

_SNAPSHOTS = 5  # pictures of the map during training
_ERRORS = ("quantization_error", "topographic_error")
_CURVES = ("f_measure", "entropy", "nmi", "node_f_measure", "node_entropy", "node_nmi")


def run_map(
    data: Dataset, mapper: Mapper, settings: Settings, board: Board | None, monitor: Monitor
) -> dict[str, Any]:
    """Fit `mapper`, write the results beside `board`, and return the metrics.

    A process that is given no board takes part in training but writes nothing.
    """
    assert data.keywords is not None
    model, shard, classes = mapper.model, data.shard(), _classes(data.labels)
    pictured = np.linspace(1, model.som.epochs, _SNAPSHOTS).round()
    u_matrices: dict[int, np.ndarray] = {}
    placed: dict[int, np.ndarray] = {}
    errors = {}

    def on_epoch(epoch: int, measured: Mapping[str, Any]) -> None:
        with monitor.stage("scoring"):
            nodes = shard.collect(measured["nodes"].numpy(force=True))
            topics = shard.collect(measured["topics"]) if "topics" in measured else None
            errors.update({name: measured[name] for name in _ERRORS})
            advance(1)
            if board:
                scores = _scores(classes, nodes, topics)
                board.scalars(errors | {k: scores[k] for k in _CURVES if k in scores}, epoch)
                if epoch in pictured:
                    u_matrices[epoch], placed[epoch] = model.som_.u_matrix(), nodes

    with monitor.progress("epochs", model.som.epochs) as advance:
        mapper.fit(data.represented, on_epoch=on_epoch, monitor=monitor)
    grid = model.som_.grid
    if board:
        board.u_matrices(Lattice(grid.positions.numpy(force=True), grid.hexagonal), u_matrices)
    with monitor.stage("scoring"):
        is_copy = data.originals[shard.positions] != shard.positions
        about = data.ids, data.excerpts, data.labels, settings.title
        result = TextMap(mapper, data.keywords, *about, is_copy)
        hits = np.bincount(result.nodes + 1)[1:]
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
        if scores := _scores(classes, result.nodes, result.topics):
            metrics["scored_documents"] = int(((classes >= 0) & (result.nodes >= 0)).sum())
        if not scores or settings.options.score == "neighbours_kept":
            scores["neighbours_kept"] = _neighbours_kept(data, result.nodes, grid)
    if board:
        with monitor.stage("report"):
            view = result.view()
            _draw(board, result, view, placed)
            write_results(board.folder / "assignments.csv", data, result.placement, monitor)
            _write_files(board.folder, data, result, settings.report.text)
            _project(board.folder, mapper, view)  # last: it wants the core that the painter had
    described = {"topic_sizes": result.sizes.tolist(), "topic_keywords": result.keywords}
    return metrics | scores | described


def _classes(labels: Sequence[tuple[str, ...]]) -> np.ndarray:
    """A number for each document's class; −1 unless it has exactly one label."""
    numbers = {own: i if len(own) == 1 else -1 for i, own in enumerate(dict.fromkeys(labels))}
    return np.fromiter(map(numbers.__getitem__, labels), np.int64, len(labels))


def _scores(classes: np.ndarray, nodes: np.ndarray, topics: np.ndarray | None) -> dict[str, float]:
    if not (scored := (classes >= 0) & (nodes >= 0)).any():
        return {}
    return {
        prefix + name: value
        for prefix, clusters in (("node_", nodes), ("", topics))
        if clusters is not None
        for name, value in clustering_scores(classes[scored], clusters[scored]).items()
    }


def _neighbours_kept(data: Dataset, nodes: np.ndarray, grid: Grid) -> float:
    """Copies would be their own neighbours, so only the first of each takes part."""
    assert data.plain_words is not None
    pool = pool_of(np.unique(data.originals))
    shard, words = data.shard(pool), data.plain_words
    if not shard.collect(words.matrix[shard.rows]).nnz:
        return 0
    weights = Vectorizer(max_features=None).fit_transform(words[shard.rows])
    return neighbours_kept(
        shard.collect(weights), nodes[pool], grid.squared_distances.numpy(force=True)
    )


def _write_files(folder: Path, data: Dataset, result: TextMap, text: bool) -> None:
    write_csv(folder / "topics.csv", result.table(text=text))
    view = result.view(text=text)
    if not text and not data.columns.get("id"):  # ids that we made may hold the names of files
        view = replace(view, ids=[str(number + 1) for number in range(len(data))])
    write_text(folder / "map.html", map_page(view))
    write_text(folder / "map.svg", map_svg(view))


def _draw(board: Board, result: TextMap, view: MapView, placed: Mapping[int, np.ndarray]) -> None:
    """`placed` is each document's node at some epochs."""
    shape, leading = (len(view.positions), len(result.keywords)), {}
    for epoch, nodes in placed.items():
        # By the topics that its documents end in, a node's colour means the same at every epoch.
        cells = (nodes * shape[1] + result.topics)[nodes >= 0]
        votes = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
        leading[epoch] = np.where(votes.any(1), votes.argmax(1), -1)
    names = [", ".join(words[:2]) for words in result.keywords]
    board.topics(view.lattice, leading, names, view.node_topics)
    table = result.table(text=False)
    rows = zip(table["topic"], table["documents"], table["keywords"], strict=True)
    board.text("keywords", [("topic", "documents", "keywords"), *rows])


def _project(folder: Path, mapper: Mapper, view: MapView) -> None:
    about = {
        "keywords": [" ".join(words[:3]) for words in view.node_keywords],
        "topic": view.node_topics.tolist(),
        "documents": view.hits.tolist(),
    }
    write_projector(folder, mapper.model.som_.codebook.numpy(force=True), about)
