"""The few lines that close a run."""

from pathlib import Path
from typing import Any

from torchtext_som.cli.console import say, say_table

_SHOWN = 30  # topics or classes


def show(metrics: dict[str, Any], folder: Path) -> None:
    say()
    is_map = "topic_sizes" in metrics
    (_show_map if is_map else _show_classifier)(metrics)
    folder = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
    say(f"Took {metrics['seconds']['total']:.1f} s on {metrics['device']}. Results are in {folder}")
    if is_map:
        say(f"Open {folder / 'map.html'} to explore the map.")


def _show_map(metrics: dict[str, Any]) -> None:
    topics = zip(metrics["topic_sizes"], metrics["topic_keywords"], strict=True)
    rows = [(i, f"{size:,}", ", ".join(words[:7])) for i, (size, words) in enumerate(topics)]
    _show_first(("topic", "documents", "keywords"), rows, "topics.csv")
    say(
        "{rows} × {cols} map, {features:,} terms: quantization error {quantization_error:.3f}, "
        "topographic error {topographic_error:.3f}".format(**metrics)
    )
    if metrics["unplaced_documents"]:
        say(f"{metrics['unplaced_documents']:,} documents have no usable term, and are on node -1.")
    if "neighbours_kept" in metrics:
        kept = metrics["neighbours_kept"]
        say(f"Neighbours kept: {kept:.0%} of each document's most similar ones lie near it.")
    if "nmi" in metrics:
        say(
            "On {scored_documents:,} labelled: F {f_measure:.3f}, NMI {nmi:.3f} for topics; "
            "F {node_f_measure:.3f}, NMI {node_nmi:.3f} for nodes".format(**metrics)
        )


def _show_classifier(metrics: dict[str, Any]) -> None:
    by_size = sorted(metrics["per_class"].items(), key=lambda item: -item[1]["support"])
    terms = metrics["strongest_terms"]
    rows = [
        (
            name,
            *(f"{scores[key]:.3f}" for key in ("precision", "recall", "f1")),
            ", ".join(terms.get(name, ())[:5]),
        )
        for name, scores in by_size
    ]
    header = ("class", "precision", "recall", "F1", "strongest terms" if terms else "")
    _show_first(header, rows, "classes.csv")
    figures = []
    for key, name in (("accuracy", "Accuracy"), ("micro_f1", "micro-F1"), ("macro_f1", "macro-F1")):
        spread = metrics.get(f"{key}_std")
        figures.append(f"{name} {metrics[key]:.3f}" + (f" ± {spread:.3f}" if spread else ""))
    say(", ".join(figures))


def _show_first(header: tuple[str, ...], rows: list[Any], file: str) -> None:
    say_table([header, *rows[:_SHOWN]])
    if len(rows) > _SHOWN:
        say(f"... and {len(rows) - _SHOWN} more in {file}")
    say()
