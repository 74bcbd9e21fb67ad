"""The part of a `TopicMap` that finds topics in documents, before the map is trained."""

from dataclasses import replace
from typing import Any, ClassVar, Self

import torch
from torch import Tensor

from torchtext_som.errors import UserError
from torchtext_som.matrix.memory import require_memory
from torchtext_som.matrix.rows import Rows, join
from torchtext_som.matrix.sampling import sample
from torchtext_som.models.base import Model
from torchtext_som.models.topics import mixture
from torchtext_som.models.topics.constants import IDF_POWER, LONE_TERM_WEIGHT, SAMPLE_SIZE
from torchtext_som.models.topics.profiles import Centroids, Multinomials, Profiles


class TopicFinder(Model):
    """Subclass this to find topics in another way, keeping the result in the `learned` buffers."""

    reads_counts: ClassVar[bool] = False  # whether its rows are term counts or the map's features

    def fit(self, rows: Rows, topics: int | None, seed: int) -> Self:
        """Learn up to `topics` topics, or for None as many as the documents have."""
        raise NotImplementedError

    @property
    def n_topics_(self) -> int:
        raise NotImplementedError

    def assign(self, rows: Rows) -> Tensor:
        """Each document's topic, from 0."""
        raise NotImplementedError


class _Mixture(TopicFinder):
    """Finds topics by EM and pruning. A subclass weighs the rows, and says what a topic is."""

    learned: ClassVar[tuple[str, ...]] = ("table", "bias")
    table: Tensor  # features × topics
    bias: Tensor

    def fit(self, rows: Rows, topics: int | None, seed: int) -> Self:
        draft = mixture.draft_side(topics) ** 2
        what = f"finding topics in {rows.width:,} terms"
        require_memory(12 * draft * rows.width, rows.device, what, "lower topics or max_features")
        size = min(SAMPLE_SIZE * rows.documents // max(rows.entries, 1) + 1, SAMPLE_SIZE // draft)
        if not len(examples := sample(rows, size, seed)):
            raise UserError("counts holds no terms, though features has some")
        profiles = self._profiles(examples)
        shares = mixture.find_topics(profiles, topics, seed)
        self.table, self.bias = mixture.decision_rule(profiles, shares)
        return self

    @property
    def n_topics_(self) -> int:
        return len(self.bias)

    def assign(self, rows: Rows) -> Tensor:
        blocks = (self._weighed(block) for _, block in self._rows(rows).chunks(self.n_topics_))
        return join((block @ self.table).add_(self.bias).argmax(1) for block in blocks)

    def _profiles(self, rows: Rows) -> Profiles:
        raise NotImplementedError

    def _weighed(self, block: Any) -> Any:
        return block.scaled(block.power_sums(2).clamp(min=1e-30).rsqrt())


class VectorMixture(_Mixture):
    """For embeddings and other features: a topic is a direction, found by EM and pruning."""

    def _profiles(self, rows: Rows) -> Profiles:
        return Centroids(rows.mapped(lambda _, block: self._weighed(block)))


class WordMixture(_Mixture):
    """For term counts: a topic is a distribution over terms, found by EM and pruning."""

    reads_counts = True
    learned = ("table", "bias", "term_weights")
    term_weights: Tensor

    def _profiles(self, rows: Rows) -> Profiles:
        presence = rows.mapped(lambda _, block: replace(block, values=block.values.sign()))
        frequency = presence.column_sums()
        idf = torch.log((len(rows) + 1) / (frequency + 1)) + 1
        self.term_weights = idf**IDF_POWER * (frequency - (1 - LONE_TERM_WEIGHT)).clamp(0, 1)
        return Multinomials(rows.mapped(lambda _, block: self._weighed(block)))

    def _weighed(self, block: Any) -> Any:
        """Counts are damped by a logarithm, so that a repeated word does not decide alone."""
        weights = self.term_weights.float().index_select(0, block.columns)
        return super()._weighed(replace(block, values=weights.mul_(block.values.log1p())))
