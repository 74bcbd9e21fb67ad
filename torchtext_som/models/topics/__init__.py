"""From a map's nodes to topics."""

from torchtext_som.models.topics.finders import TopicFinder, VectorMixture, WordMixture
from torchtext_som.models.topics.model import TopicMap

__all__ = ["TopicFinder", "TopicMap", "VectorMixture", "WordMixture"]
