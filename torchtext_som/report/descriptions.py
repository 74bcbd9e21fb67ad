"""What TensorBoard says about each tag. A figure's tag is its name in metrics.json."""

_CLUSTERS = {
    "f_measure": "Each class's best F1 over the {}, weighted by its size. Higher is better.",
    "entropy": "How mixed the classes are within the {}, from 0 (best) to 1.",
    "nmi": "Normalised mutual information of the classes and the {}, from 0 to 1 (best).",
    "ari": "Adjusted Rand index of the classes and the {}: 0 is chance, 1 is best.",
    "purity": "The share of documents in the commonest class of their {}. Higher is better.",
}
_FLAT = " A refined map's topics are found before it trains, so their curves are almost flat."
_CLASSES = {
    "precision": "The share of predicted labels that are true",
    "recall": "The share of true labels that are predicted",
    "f1": "The harmonic mean of precision and recall",
}
DESCRIPTIONS = {
    **{name: text.format("topics") + _FLAT for name, text in _CLUSTERS.items()},
    **{f"node_{name}": text.format("nodes") for name, text in _CLUSTERS.items()},
    **{f"micro_{name}": f"{text}, over all test documents." for name, text in _CLASSES.items()},
    **{f"macro_{name}": f"{text}, averaged over the classes." for name, text in _CLASSES.items()},
    "accuracy": "The share of test documents whose labels are predicted exactly.",
    "quantization_error": "The mean distance from a document to its node, in the map's metric.",
    "topographic_error": "The share of documents whose two nearest nodes are not adjacent.",
    "neighbours_kept": "The share of a document's ten nearest neighbours by plain words that lie"
    " in the twentieth of the documents nearest to it on the map. Higher is better.",
    "objective": "What training minimises: an SVM's penalised loss, naive Bayes's log loss, or a"
    " map's quantization error.",
    "gap": "At most this share of any class's objective is left to gain. The SVM stops at `tol`.",
    "topics": "Each node has the colour of the topic that most of its documents then end in.",
    "u_matrix": "Each node's mean distance to the adjacent nodes. Dark ridges part the clusters.",
    "keywords": "Each topic's number of documents, and the words that set it apart.",
    "confusion_matrix": "Test documents by true class (down) and predicted class (across).",
    "confusion_table": "Test documents by true class (down) and predicted class (across).",
    "commonest_mistakes": "The pairs of true and predicted class with the most test documents.",
    "strongest_terms": "The terms that speak most for each class.",
}
