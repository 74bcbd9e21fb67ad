"""The `TopicMap` module: a SOM whose nodes are grouped into topics."""

from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from torchtext_som import options
from torchtext_som.module import Device, Model, OnEpoch
from torchtext_som.som import SOM, Match
from torchtext_som.topics.merge import agglomerate


class TopicMap(Model):
    """A document's topic is its node's topic. An empty document has node and topic −1."""

    kind = "clusterer"
    rules = options.TOPICS
    node_topics: Tensor

    def __init__(
        self,
        som: SOM | None = None,
        *,
        topics: int | str = "auto",
        merge: str = "ward",
        refine: bool = True,
        seed: int = 0,
        device: Device = None,
    ) -> None:
        super().__init__(device, "node_topics")
        self.som = som
        self.topics = topics
        self.merge = merge
        self.refine = refine
        self.seed = seed

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "som":  # an option, never trained: the submodule `som_` is a copy of it
            vars(self)[name] = value
            self.som_ = self._new_map()
        else:
            super().__setattr__(name, value)

    @torch.no_grad()
    def fit(self, features: Any, counts: Any = None, *, on_epoch: OnEpoch | None = None) -> Self:
        rows = self._training_rows(features)
        self.som_ = self._new_map()
        self.som_.fit(rows, on_epoch=on_epoch)
        hits = self.som_.match(rows).hits(len(self.som_.grid)).numpy(force=True)
        used, nodes = hits > 0, self.som_.codebook.numpy(force=True).astype(np.float64)
        topics = 10 if self.topics == "auto" else int(self.topics)
        groups = agglomerate(nodes[used], hits[used], topics, self.merge)
        ranks = np.argsort(-np.bincount(groups, hits[used]), kind="stable").argsort()
        self.node_topics = torch.from_numpy(ranks[groups][(nodes @ nodes[used].T).argmax(1)])
        self.node_topics[used] = torch.from_numpy(ranks[groups])
        return self.to(rows.device)

    def match(self, features: Any, counts: Any = None, *, second: bool = False) -> Match:
        return self.som_.match(features, second=second)

    def predict(self, features: Any, counts: Any = None) -> np.ndarray:
        nodes = self.match(features, counts).nodes
        return torch.where(nodes >= 0, self.node_topics[nodes], -1).numpy(force=True)

    def _new_map(self) -> SOM:
        return SOM(**self.som.get_params()) if isinstance(self.som, SOM) else SOM()
