import copy

import pandas as pd
import pytest

from tests.samples import themed_texts
from torchtext_som import (
    SOM,
    LinearSVM,
    Pipeline,
    TopicMap,
    UserError,
    Vectorizer,
    load,
    map_texts,
    save,
)
from torchtext_som.terms import Stems

TEXTS, LABELS = themed_texts()
GERMAN = [
    "Die Regierung hat das Gesetz über die Steuern und den Haushalt beschlossen",
    "Der Trainer hat mit der Mannschaft das Spiel und den Pokal gewonnen",
] * 5


def test_the_language_of_the_texts_reaches_the_representation():
    stems = Stems()
    terms = map_texts(GERMAN, representation=stems).pipeline.vectorizer.terms_
    assert "regier" in terms and not {"die", "und", "der"} & set(terms)
    assert stems.language == "auto"


def test_a_representations_own_language_stays():
    result = map_texts(GERMAN, representation=Stems(language="english"))
    assert "und" in result.pipeline.vectorizer.terms_
    with pytest.raises(UserError, match="the representation's is 'english'"):
        map_texts(GERMAN, language="german", representation=Stems(language="english"))


def test_the_seed_reaches_a_map_that_has_none_of_its_own():
    def seeds(**options):
        pipeline = map_texts(TEXTS, **options).pipeline
        return pipeline.reduction.seed, pipeline.model.seed, pipeline.model.som_.seed

    assert seeds(seed=1, som=SOM(4, 4)) == (1, 1, 1)
    assert seeds(seed=1, som=SOM(4, 4, seed=3)) == (1, 1, 3)
    assert seeds(seed=1, som=SOM(4, 4, seed=0)) == (1, 1, 0)


class BlankSOM(SOM):
    def u_matrix(self):
        return 0 * super().u_matrix()


def test_a_subclass_of_the_map_is_trained_and_saved(tmp_path):
    result = map_texts(TEXTS, som=BlankSOM(3, 4), seed=1)
    assert result.view().u_matrix.tolist() == [0] * 12
    assert result.nodes.tolist() == map_texts(TEXTS, som=SOM(3, 4), seed=1).nodes.tolist()
    save(result.pipeline, tmp_path / "map")
    loaded = load(tmp_path / "map", allow=[BlankSOM])
    assert type(loaded.model.som_) is BlankSOM
    assert loaded.predict(TEXTS).tolist() == result.topics.tolist()


@pytest.mark.parametrize(("som", "message"), [("big", "a SOM"), (SOM(0), r"som\.rows")])
def test_a_wrong_map_is_named(som, message):
    with pytest.raises(UserError, match=message):
        map_texts(TEXTS, som=som)


def test_a_maps_options_are_used_and_the_callers_map_is_left_alone():
    som = SOM(3, 5, metric="manhattan")
    pipeline = map_texts(TEXTS, som=som).pipeline
    assert pipeline.model.som_.codebook.shape[0] == 15 and pipeline.reduction is None
    assert not som.__sklearn_is_fitted__()


@pytest.mark.parametrize(
    ("model", "column"), [(TopicMap(topics=3), "topic"), (LinearSVM(), "predicted")]
)
def test_a_pipeline_is_of_its_models_kind(model, column):
    pipeline = copy.deepcopy(Pipeline(Vectorizer(), None, model).fit(TEXTS, LABELS))
    assert isinstance(pipeline, Pipeline)
    assert pipeline.table(TEXTS)[column].tolist() == pipeline.predict(TEXTS).tolist()


def test_missing_labels_are_no_class_and_a_dict_is_refused():
    labels = [None, float("nan"), pd.NA, 1.0, ["a", "b"], *LABELS[5:]]
    assert map_texts(TEXTS, labels=labels).labels[:5] == [(), (), (), ("1",), ("a", "b")]
    with pytest.raises(UserError, match="not one dict"):
        map_texts(dict(zip(TEXTS, LABELS, strict=True)))
