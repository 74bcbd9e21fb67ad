import pytest
from hydra import compose, initialize_config_module
from hydra.utils import get_class

from torchtext_som import LinearSVM
from torchtext_som.cli import keys


def composed(*overrides):
    keys.register()
    with initialize_config_module(keys.CONFIG, version_base="1.3"):
        return compose("config", list(overrides))


@pytest.mark.parametrize(
    ("group", "name"),
    [("representation", name) for name in keys.groups()["representation"]]
    + [("corpus", name) for name in ("docstrings", "files", "nltk", "reuters")],
)
def test_a_choice_lists_every_option_of_its_class_at_its_default(group, name):
    listed = dict(composed(f"{group}={name}")[group])
    options = get_class(listed.pop("_target_"))().get_params()
    assert listed == {key: value for key, value in options.items() if key != "prefer"}


def test_a_models_keys_are_its_options_and_a_preset_changes_them():
    assert {**composed("model=svm").model, "device": None} == {
        "name": "svm",
        **LinearSVM().get_params(),
    }
    assert dict(composed("model=nb_laplace").model) == {
        "name": "nb",
        "alpha": 1,
        "complement": False,
    }
