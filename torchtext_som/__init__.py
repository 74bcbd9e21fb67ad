"""Map and classify text with self-organizing maps."""

from typing import TYPE_CHECKING

from torchtext_som.lazy import lazy_names

if TYPE_CHECKING:
    from torchtext_som.classifiers import LinearSVM as LinearSVM
    from torchtext_som.classifiers import MultinomialNB as MultinomialNB
    from torchtext_som.classifiers import SOMClassifier as SOMClassifier
    from torchtext_som.errors import UserError as UserError
    from torchtext_som.lsa import LSA as LSA
    from torchtext_som.pipeline import Pipeline as Pipeline
    from torchtext_som.som import SOM as SOM
    from torchtext_som.storage import load as load
    from torchtext_som.storage import save as save
    from torchtext_som.text_map import map_texts as map_texts
    from torchtext_som.topics import TopicMap as TopicMap
    from torchtext_som.vectorizer import Vectorizer as Vectorizer

__version__ = "0.1.0"

__all__, __getattr__ = lazy_names(
    __name__,
    classifiers=["LinearSVM", "MultinomialNB", "SOMClassifier"],
    errors=["UserError"],
    lsa=["LSA"],
    pipeline=["Pipeline"],
    som=["SOM"],
    storage=["load", "save"],
    text_map=["map_texts"],
    topics=["TopicMap"],
    vectorizer=["Vectorizer"],
)
