import json
import sys

import numpy as np
import pytest

from torchtext_som import LinearSVM, Pipeline, Vectorizer, load, save
from torchtext_som.errors import UserError
from torchtext_som.runs.dataset import identity
from torchtext_som.terms import Embeddings, Vectors

TEXTS = ["The cat sat on the mat.", "", "A kitten lay on the rug.", "Interest rates rose."]


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(UserError, match=r'pip install ".\[embeddings\]"'):
        Embeddings()(TEXTS)


def test_a_changed_model_is_to_be_restored_not_installed(monkeypatch):
    monkeypatch.setattr(Embeddings, "resources", lambda self: {"the settings of m": "b"})
    Embeddings().check_resources({"the settings of m": "b"})
    with pytest.raises(UserError, match=r"^the settings of m changed since training; restore"):
        Embeddings().check_resources({"the settings of m": "a"})


@pytest.mark.embeddings
def test_saving_does_not_pin_the_device():
    assert Embeddings(device="cpu").portable_params()["device"] == "auto"


def test_dense_rows_pass_through_the_vectorizer():
    vectors = Vectors(np.array([[-1, 0.5, 0], [2, 0, 0]], np.float32))
    fitted, loaded = Vectorizer(max_features=1, min_df=2), Vectorizer()
    np.testing.assert_array_equal(fitted.fit_transform(vectors), vectors.matrix)
    loaded.load_state_dict(fitted.state_dict())
    np.testing.assert_array_equal(loaded.transform(vectors[np.array([1])]), vectors.matrix[1:])
    assert loaded.terms_ == [] and loaded.select(vectors) is None


@pytest.mark.embeddings
def test_vectors_equal_the_librarys():
    from sentence_transformers import SentenceTransformer

    X = Vectorizer(Embeddings(batch_size=2)).fit_transform(TEXTS)
    expected = SentenceTransformer(Embeddings().model).encode(TEXTS)
    expected[1] = 0
    assert (type(X), X.dtype) == (np.ndarray, np.float32)
    np.testing.assert_allclose(X, expected, atol=1e-5)
    assert X[0] @ X[2] > X[0] @ X[3] + 0.3


@pytest.mark.embeddings
def test_odd_input():
    assert Embeddings()([]).matrix.shape == (0, 384)
    lengths = np.linalg.norm(Embeddings()([None, " \n", "a\ud800", "long " * 5000]).matrix, axis=1)
    np.testing.assert_allclose(lengths, [0, 0, 1, 1], atol=1e-5)


@pytest.mark.embeddings
def test_a_prompt_goes_before_the_text():
    prompted = Embeddings(prompt="query: ")(["cats"]).matrix
    np.testing.assert_allclose(prompted, Embeddings()(["query: cats"]).matrix, atol=1e-5)


@pytest.mark.embeddings
def test_a_folder_is_known_by_its_weights(tmp_path, monkeypatch):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(Embeddings().model)
    model.save(str(tmp_path / "same"))
    next(model.parameters()).data[0] += 1
    model.save(str(tmp_path / "tuned"))
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        saved = json.dumps(Embeddings("same").portable_params())
    models = Embeddings(), Embeddings(**json.loads(saved)), Embeddings(tmp_path / "tuned")
    hub, same, tuned = (next(iter(terms.resources().values())) for terms in models)
    assert hub == same != tuned


@pytest.mark.embeddings
def test_a_change_of_pooling_is_noticed(tmp_path):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(Embeddings().model).save(str(tmp_path / "model"))
    terms = Embeddings(tmp_path / "model")
    save(Pipeline(Vectorizer(terms), None, LinearSVM()).fit(TEXTS, list("abab")), tmp_path / "run")
    before = identity(terms), terms(TEXTS).matrix
    pooling = tmp_path / "model" / "1_Pooling" / "config.json"
    pooling.write_text(pooling.read_text().replace('"mean"', '"cls"'))
    assert identity(terms) != before[0] and not np.allclose(terms(TEXTS).matrix, before[1])
    with pytest.raises(UserError, match=r"the settings of .* changed since training; restore"):
        load(tmp_path / "run")


@pytest.mark.embeddings
def test_the_hubs_commit_is_saved_and_can_be_named():
    commit = Embeddings().portable_params()["revision"]
    assert len(commit) == 40 and Embeddings(revision=commit).resources() == Embeddings().resources()
    with pytest.raises(UserError, match="cannot load"):
        Embeddings(revision="no-such-branch")(TEXTS)


@pytest.mark.embeddings
def test_a_folder_without_a_model(tmp_path):
    with pytest.raises(UserError, match=r"cannot load the embedding model.*representation\.model"):
        Embeddings(tmp_path)(TEXTS)
