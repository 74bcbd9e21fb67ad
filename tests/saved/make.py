"""`python -m tests.saved.make` saves a small run of each kind in the current format.

Run it when the format's number goes up, and keep the older folders: every release must open them.
"""

import json
from pathlib import Path

from tests.samples import themed_texts
from torchtext_som import (
    LSA,
    SOM,
    LinearSVM,
    MultinomialNB,
    Pipeline,
    SOMClassifier,
    TopicMap,
    Vectorizer,
    save,
)
from torchtext_som.storage import FORMAT
from torchtext_som.terms import ArabicFuzzy, CharNgrams, Stems, WordNetConcepts

TEXTS, LABELS = themed_texts(60)
ARABIC = ["كتب الطالب الدرس", "يدرس الطلاب في المدرسة", "لعب الفريق المباراة", "اللاعبون في الملعب"]
NEW = ["wheat harvests and rain", "a tanker of crude oil", "loans, bonds", "ملاعب", "دراسة", ""]


def runs():
    small = {"rows": 3, "cols": 3}
    hexagonal = SOM(**small, metric="manhattan", topology="hexagonal")
    yield "som", Pipeline(Vectorizer(), LSA(5), TopicMap(SOM(**small), topics=3)).fit(TEXTS)
    plain = TopicMap(hexagonal, topics=3, refine=False)
    yield (
        "plain_som",
        Pipeline(Vectorizer(WordNetConcepts(), weighting="tfc"), None, plain).fit(TEXTS),
    )
    yield "svm", Pipeline(Vectorizer(Stems()), None, LinearSVM()).fit(TEXTS, LABELS)
    several = [(label, "commodity") if label != "bank" else (label,) for label in LABELS]
    yield "multi_label_svm", Pipeline(Vectorizer(), None, LinearSVM()).fit(TEXTS, several)
    grams = Vectorizer(CharNgrams([3, 4]), max_features=150)
    yield "nb", Pipeline(grams, None, MultinomialNB()).fit(TEXTS, LABELS)
    yield (
        "som_classifier",
        Pipeline(Vectorizer(), None, SOMClassifier(SOM(**small))).fit(TEXTS, LABELS),
    )
    roots = Vectorizer(ArabicFuzzy(), weighting="ftfidf")
    yield (
        "arabic_nb",
        Pipeline(roots, None, MultinomialNB()).fit(ARABIC, ["علم"] * 2 + ["رياضة"] * 2),
    )


def results(pipeline):
    """What the pipeline says of the new texts, as JSON holds it."""
    table = {name: values.tolist() for name, values in pipeline.table(NEW).items()}
    if "distance" in table:
        table["distance"] = [None if d != d else round(d, 3) for d in table["distance"]]
    return json.loads(json.dumps(table))


if __name__ == "__main__":
    for name, pipeline in runs():
        folder = Path(__file__).parent / f"format{FORMAT}" / name
        save(pipeline, folder / "model")
        (folder / "expected.json").write_text(json.dumps(results(pipeline)) + "\n")
