import numpy as np
import pytest
import torch
from scipy import ndimage
from sklearn.base import clone
from sklearn.metrics import normalized_mutual_info_score as nmi

from tests.devices import no_stray_tensors
from tests.samples import themed_texts
from torchtext_som import LSA, SOM, TopicFinder, TopicMap, UserError, Vectorizer, VectorMixture
from torchtext_som.corpus import Files, Reuters
from torchtext_som.errors import NotFittedError
from torchtext_som.evaluation.clustering import clustering_scores
from torchtext_som.terms import WordNetConcepts


def inputs(texts, reduce=False, **options):
    vectorizer = Vectorizer(**options)
    counts = vectorizer.represent(texts)
    X = vectorizer.fit_transform(counts)
    return LSA().fit_transform(X) if reduce else X, vectorizer.select(counts)


pytestmark = pytest.mark.filterwarnings("ignore:without counts=")
TEXTS, LABELS = themed_texts(150)
X, COUNTS = inputs(TEXTS)
DENSE = LSA(10).fit_transform(X)
ways = pytest.mark.parametrize(
    ("refine", "features", "counts"),
    [(True, DENSE, COUNTS), (True, X, COUNTS), (True, DENSE, None), (False, X, COUNTS)],
    ids=["lsa", "sparse", "no-counts", "plain"],
)


@ways
@pytest.mark.parametrize("metric", ["cosine", "euclidean", "manhattan", "jaccard"])
def test_clear_themes_become_connected_regions(metric, refine, features, counts):
    model = TopicMap(SOM(6, 6, metric=metric), topics=3, refine=refine)
    with no_stray_tensors():
        assert nmi(LABELS, model.fit_predict(features, counts=counts)) == 1
    picture = model.node_topics.view(6, 6).numpy()
    assert [ndimage.label(picture == t, np.ones((3, 3)))[1] for t in range(3)] == [1, 1, 1]


@ways
def test_auto_finds_the_number_of_themes(refine, features, counts):
    assert nmi(LABELS, TopicMap(refine=refine).fit_predict(features, counts=counts)) == 1


@ways
@pytest.mark.parametrize("topics", [1, 2, 7])
def test_there_are_as_many_topics_as_asked_for_largest_first(topics, refine, features, counts):
    model = TopicMap(topics=topics, refine=refine)
    sizes = np.bincount(model.fit_predict(features, counts=counts)).tolist()
    assert len(sizes) == topics == model.node_topics.max() + 1
    assert sizes == sorted(sizes, reverse=True) and sizes[-1] > 0


@ways
def test_a_loaded_model_agrees_with_training_one_document_at_a_time(refine, features, counts):
    model, epochs = TopicMap(SOM(5, 5, epochs=4), topics=4, refine=refine), []
    model.fit(
        features, counts=counts, on_epoch=lambda *report: epochs.append((*report, model.som_.grid))
    )
    assert [epoch for epoch, *_ in epochs] == [1, 2, 3, 4]
    nodes, fresh = epochs[-1][1]["nodes"], clone(model)
    fresh.load_state_dict(model.state_dict())
    assert torch.equal(fresh.match(features, counts).nodes, nodes)
    for i in range(0, 150, 5):
        one = features[i : i + 1], None if counts is None else counts[i : i + 1]
        assert fresh.predict(*one).tolist() == [model.node_topics[nodes[i]]]


def test_without_refinement_the_map_is_the_plain_one_even_after_a_refined_fit():
    som = SOM(4, 4, seed=3)
    model = (
        TopicMap(som, topics=3).fit(X, counts=COUNTS).set_params(refine=False).fit(X, counts=COUNTS)
    )
    assert model.som is som and not som.__sklearn_is_fitted__()
    assert torch.equal(model.som_.codebook, clone(som).fit(X).codebook)
    assert nmi(LABELS, model.predict(X)) == 1


def test_long_and_short_rows_keep_their_topics_under_the_euclidean_metric():
    texts = [" ".join([text] * (1 + i % 4)) for i, text in enumerate(TEXTS)]
    model = TopicMap(SOM(metric="euclidean"), topics=3)
    assert nmi(LABELS, topics_of(model, *inputs(texts, weighting="tfidf"))) == 1


def test_topics_learned_from_a_sample_cover_every_document(monkeypatch):
    monkeypatch.setattr("torchtext_som.models.topics.finders.SAMPLE_SIZE", COUNTS.nnz // 2)
    assert nmi(LABELS, TopicMap(topics=3).fit_predict(X, counts=COUNTS)) == 1


def test_the_order_of_the_documents_does_not_change_the_topics():
    one, other = (TopicMap(topics=5).fit(X[::step], counts=COUNTS[::step]) for step in (1, -1))
    assert torch.equal(one.finder_.table, other.finder_.table)


def topics_of(model, features, counts):
    return model.fit_predict(features, counts=counts)


@pytest.mark.parametrize("refine", [True, False])
@pytest.mark.parametrize("reduce", [True, False])
@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["oil price"], [0]),
        (["oil price"] * 5, [0] * 5),
        (["oil gas", "", "oil gas", "corn wheat", "the"], [0, -1, 0, 1, -1]),
        (["oil", "oil", "oil", "corn", "corn"], [0, 0, 0, 1, 1]),
    ],
)
def test_tiny_corpora(texts, expected, reduce, refine):
    model = TopicMap(refine=refine)
    assert topics_of(model, *inputs(texts, reduce)).tolist() == expected
    assert all(buffer.isfinite().all() for buffer in model.buffers())


@pytest.mark.parametrize("topics", ["auto", 2])
def test_documents_that_share_no_word(topics):
    found = topics_of(TopicMap(topics=topics), *inputs(["oil", "corn", "loan", "poem"]))
    assert set(found) == set(range(found.max() + 1)) and topics in ("auto", found.max() + 1)


def test_more_topics_than_nodes():
    with pytest.raises(UserError, match="topics=10 is more than the 9 nodes"):
        TopicMap(SOM(3, 3), topics=10).fit(X, counts=COUNTS)
    with pytest.warns(UserWarning, match="lie on only 2 of the map's nodes"):
        found = topics_of(TopicMap(SOM(3, 3), topics=5), *inputs(["oil", "oil", "corn"]))
    assert found.tolist() == [0, 0, 1]


def test_another_finder_is_never_chosen_silently(recwarn):
    with pytest.warns(UserWarning, match="without counts=.*VectorMixture"):
        assert type(TopicMap(topics=3).fit(DENSE).finder_) is VectorMixture
    recwarn.clear()
    chosen = TopicMap(topics=3, finder=VectorMixture()).fit(DENSE, counts=COUNTS)
    assert nmi(LABELS, chosen.predict(DENSE)) == 1 and not recwarn.list


def test_a_finder_of_ones_own_decides_the_topics():
    class BySign(TopicFinder):
        learned, n_topics_ = ("column",), 2

        def fit(self, rows, topics, seed):
            self.column = torch.eye(rows.width)[:, 5:6]
            return self

        def assign(self, rows):
            return (rows @ self.column > 0)[:, 0].long()

    assert nmi(DENSE[:, 5] > 0, TopicMap(SOM(8, 8), finder=BySign()).fit_predict(DENSE)) > 0.9


def test_mistakes_are_named():
    model = TopicMap(topics=3)
    with pytest.raises(NotFittedError):
        model.predict(X, COUNTS)
    for counts, message in [(COUNTS[:9], "each of the 150"), (-COUNTS, "negative")]:
        with pytest.raises(UserError, match=message):
            model.fit(X, counts=counts)
    with pytest.raises(UserError, match="nothing to map"):
        model.fit(np.zeros((3, 4)))
    model.fit(X, counts=COUNTS)
    for counts, message in [(None, "needs it to predict"), (COUNTS[:, :5], "X has 5 features")]:
        with pytest.raises(UserError, match=message):
            model.predict(X, counts)
    with pytest.raises(UserError, match="merge must be one of ward, average"):
        TopicMap(merge="single").fit(X)


@pytest.mark.cuda
@ways
def test_cuda_repeats_itself(refine, features, counts):
    one, two = (
        TopicMap(refine=refine, device="cuda").fit(features, counts=counts) for _ in range(2)
    )
    assert all(
        a.is_cuda and torch.equal(a, b) for a, b in zip(one.buffers(), two.buffers(), strict=True)
    )
    assert nmi(LABELS, one.predict(features, counts)) == 1
    assert nmi(LABELS, one.to("cpu").predict(features, counts)) == 1


def scores(documents, topics):
    classes = np.unique([labels[0] for labels in documents.labels], return_inverse=True)[1]
    return clustering_scores(classes, topics + 1)


def test_default_topics_of_bbc_news(data):
    documents = Files(path=str(data / "corpora" / "bbc.jsonl.gz")).read()
    topics = topics_of(TopicMap(), *inputs(documents.texts, reduce=True))
    assert topics.max() + 1 == 5 and scores(documents, topics)["nmi"] > 0.85


def test_the_plain_map_of_r8(data):
    documents = Reuters(subset="r8", path=str(data / "corpora" / "reuters21578.tar.gz")).read()
    model = TopicMap(SOM(7, 7), topics=8, merge="average", refine=False)
    features, _ = inputs(documents.texts, terms=WordNetConcepts(), weighting="tfc")
    found = scores(documents, model.fit_predict(features))
    assert found["f_measure"] >= 0.70 and found["nmi"] >= 0.55


def test_auto_tells_apart_the_clusters_within_two_families_of_vectors():
    random, labels = np.random.default_rng(0), np.arange(600) % 12
    families, clusters, noise = (random.normal(size=(n, 200)) for n in (2, 12, 600))
    vectors = 0.7 * families[labels % 2] + clusters[labels] + 2 * noise
    assert (
        nmi(labels, TopicMap(SOM(10, 10), finder=VectorMixture()).fit_predict(vectors)) > 0.95
    )  # 0.44 for families
