from importlib.resources import files

import pytest
from hydra.utils import instantiate
from omegaconf import OmegaConf


@pytest.mark.parametrize(
    "name", ["words", "stems", "char_ngrams", "wordnet", "fuzzy", "embeddings"]
)
def test_a_config_lists_every_option_at_its_default(name):
    group = OmegaConf.load(files("torchtext_som.conf") / "representation" / f"{name}.yaml")
    config = OmegaConf.create({"language": "english", "device": "auto", "representation": group})
    terms = instantiate(config.representation)
    assert type(terms)().get_params() == {
        k: v for k, v in config.representation.items() if k != "_target_"
    }
