"""Models that earlier releases saved, brought to today's format as they are loaded."""

from typing import Any


def from_format_1(pipeline: dict[str, Any], state: dict[str, Any]) -> None:
    """Change a pipeline's description and its state in place."""
    steps = pipeline["parts"]
    model, terms = steps["model"]["class"], steps["vectorizer"]["parts"].get("terms", {})
    pipeline["class"] = "Mapper" if model == "TopicMap" else "TextClassifier"
    if terms.get("class") == "Embeddings":  # their dimensions were listed as terms
        state["vectorizer.terms"] = state["vectorizer.weights"] = []
    if model == "SOMClassifier":
        for key in [key for key in state if key.startswith("model.som.")]:
            state[key.replace("som.", "som_.")] = state.pop(key)
    if model == "TopicMap":  # it held the finder's buffers itself, empty where unused
        finder = {name: state.pop(f"model.{name}") for name in ("table", "bias", "term_weights")}
        used = {name: buffer for name, buffer in finder.items() if len(buffer)}
        state |= {f"model.finder_.{name}": buffer for name, buffer in used.items()}
        state["model._extra_state"] = {"marked": bool(used), "counted": "term_weights" in used}
