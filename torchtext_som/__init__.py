"""Map and classify text with self-organizing maps."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from torchtext_som.errors import UserError as UserError
    from torchtext_som.models.classifiers import LinearSVM as LinearSVM
    from torchtext_som.models.classifiers import MultinomialNB as MultinomialNB
    from torchtext_som.models.classifiers import SOMClassifier as SOMClassifier
    from torchtext_som.models.lsa import LSA as LSA
    from torchtext_som.models.som import SOM as SOM
    from torchtext_som.models.topics import TopicFinder as TopicFinder
    from torchtext_som.models.topics import TopicMap as TopicMap
    from torchtext_som.models.topics import VectorMixture as VectorMixture
    from torchtext_som.models.topics import WordMixture as WordMixture
    from torchtext_som.pipeline.base import Pipeline as Pipeline
    from torchtext_som.pipeline.storage import load as load
    from torchtext_som.pipeline.storage import save as save
    from torchtext_som.pipeline.text_map import map_texts as map_texts
    from torchtext_som.terms.vectorizer import Vectorizer as Vectorizer

__version__ = "0.1.0"

# A name imports its module on first use, because torch takes a second to import.
_MODULES = {
    "errors": ["UserError"],
    "models.classifiers": ["LinearSVM", "MultinomialNB", "SOMClassifier"],
    "models.lsa": ["LSA"],
    "models.som": ["SOM"],
    "models.topics": ["TopicFinder", "TopicMap", "VectorMixture", "WordMixture"],
    "pipeline.base": ["Pipeline"],
    "pipeline.storage": ["load", "save"],
    "pipeline.text_map": ["map_texts"],
    "terms.vectorizer": ["Vectorizer"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
