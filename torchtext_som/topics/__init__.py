"""From a map's nodes to topics, and the words and documents that describe them."""

from typing import TYPE_CHECKING

from torchtext_som.lazy import lazy_names

if TYPE_CHECKING:
    from torchtext_som.topics.keywords import NodeWords as NodeWords
    from torchtext_som.topics.model import TopicMap as TopicMap

__all__, __getattr__ = lazy_names(__name__, keywords=["NodeWords"], model=["TopicMap"])
