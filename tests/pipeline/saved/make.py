"""`python -m tests.pipeline.saved.make` saves a small run of each kind in the current format.

Run it when the format changes, and keep the released formats' folders: every release must open
them. A run that is already there is left alone.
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
    load,
    map_texts,
    save,
)
from torchtext_som.pipeline.storage import FORMAT
from torchtext_som.terms import (
    ArabicFuzzy,
    ArabicHybrid,
    ArabicKhoja,
    CharNgrams,
    Embeddings,
    Stems,
    WordNetConcepts,
    Words,
)

TEXTS, LABELS = themed_texts(60)
ARABIC = ["كتب الطالب الدرس", "يدرس الطلاب في المدرسة", "لعب الفريق المباراة", "اللاعبون في الملعب"]
# What a change to the tokeniser or to a stop list would read differently.
MESSY = {
    "web": [
        "@help my card doesn't work, see https://t.co/Ab3xZ9 or mail jo.lee@example.org",
        "I can't log in &amp; it won't load<br><b>www.example.com/login?next=home</b> 😡",
        "C++ and C# don’t build in R; the punc-\ntuation isn't right. © 2020 All rights reserved",
        "My card does work, and I've logged in at http://example.com #happy 👍",
    ],
    "asia": [
        "这家店的菜不好吃，送餐也太慢了",
        "味道很好，送餐速度很快，下次还会再来",
        "東京の天気は晴れです。コンピューターを買いました",
        "อาหารอร่อยมาก 물 좀 더 주세요 밥",
    ],
    "arab": [
        "فسيكتبونها في المدرسةِ، ولن يَدرسَ الطلاب إلا هناك",
        "مش عايز الخدمة دي عشان وحشة أوي",
        "لعب الفريق كرة القدم على الملعب ولم يخسر المباراة",
        "کتاب‌ها را به کتابخانه بردم",
    ],
    "europe": [
        "Aujourd'hui l'équipe n'a pas gagné, qu'elle le veuille ou non",
        "No tengo trabajo y el gobierno nunca da tiempo ni dinero",
        "İSTANBUL'DA IŞIK yok; комп'ютер не працює; nie działa",
        "Die Regierung hat das Gesetz nicht beschlossen, ΟΔΟΣ και δρόμος",
    ],
}
MESSY_TEXTS = [text for texts in MESSY.values() for text in texts]
MESSY_LABELS = [label for label, texts in MESSY.items() for _ in texts]
NEW = ["wheat harvests and rain", "a tanker of crude oil", "loans, bonds", "ملاعب", "دراسة", ""]
NEW += MESSY_TEXTS


def runs():
    def fitted(terms, model, texts=TEXTS, labels=LABELS, reduction=None, **vocabulary):
        return Pipeline(Vectorizer(terms, **vocabulary), reduction, model).fit(texts, labels)

    yield "som", fitted(None, TopicMap(SOM(3, 3), topics=3), reduction=LSA(5))
    yield "sparse_som", fitted(None, TopicMap(SOM(3, 3, metric="jaccard")))
    yield "one_topic_som", fitted(None, TopicMap(SOM(3, 3), topics=1))
    plain = TopicMap(SOM(3, 3, metric="manhattan", topology="hexagonal"), topics=3, refine=False)
    yield "plain_som", fitted(WordNetConcepts(), plain, weighting="tfc")
    yield "svm", fitted(Stems(), LinearSVM())
    several = [(label, "commodity") if label != "bank" else (label,) for label in LABELS]
    yield "multi_label_svm", fitted(None, LinearSVM(), labels=several)
    yield "nb", fitted(CharNgrams([3, 4]), MultinomialNB(), max_features=150)
    yield "som_classifier", fitted(None, SOMClassifier(SOM(3, 3)))
    subjects = ["علم"] * 2 + ["رياضة"] * 2
    yield "arabic_nb", fitted(ArabicFuzzy(), MultinomialNB(), ARABIC, subjects, weighting="ftfidf")

    yield "messy_som", map_texts(MESSY_TEXTS, topics=3, som=SOM(3, 3), device="cpu").pipeline
    representations = {
        "words": Words(),
        "chinese": Words(language="chinese"),
        "spanish": Words(language="spanish"),
        "french_stems": Stems(language="french"),
        "arabic": Words(language="arabic"),
        "khoja": ArabicKhoja(),
        "hybrid": ArabicHybrid(),
        "roots": ArabicFuzzy(),
        "ngrams": CharNgrams(3),
    }
    for name, terms in representations.items():
        yield f"messy_{name}_svm", fitted(terms, LinearSVM(), MESSY_TEXTS, MESSY_LABELS)


def embedding_runs():
    som = SOM(3, 3)
    result = map_texts(TEXTS, topics=3, representation=Embeddings(), som=som, device="cpu")
    yield "embeddings_som", result.pipeline
    yield "embeddings_svm", Pipeline(Vectorizer(Embeddings()), None, LinearSVM()).fit(TEXTS, LABELS)


def results(pipeline):
    """What the pipeline says of the new texts, and the weights of their terms, as JSON holds it."""
    table = {name: values.tolist() for name, values in pipeline.table(NEW).items()}
    if "distance" in table:
        table["distance"] = [None if d != d else round(d, 3) for d in table["distance"]]
    if not isinstance(pipeline.vectorizer.terms, Embeddings):
        names = pipeline.vectorizer.get_feature_names_out()
        table["terms"] = [
            {names[i]: round(float(x), 3) for i, x in zip(row.indices, row.data, strict=True)}
            for row in pipeline.vectorizer.transform(NEW)
        ]
    return json.loads(json.dumps(table))


if __name__ == "__main__":
    for name, pipeline in (*runs(), *embedding_runs()):
        folder = Path(__file__).parent / f"format{FORMAT}" / name
        if not (folder / "model").exists():
            save(pipeline, folder / "model")
        expected = json.dumps(results(load(folder)), ensure_ascii=False)
        (folder / "expected.json").write_text(expected + "\n", encoding="utf-8")
