"""Finding topics in documents: too many at first, then fewer, with rounds of EM in between."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from torchtext_som.som import SOM
from torchtext_som.topics.profiles import Centroids

_AUTO_SIDE = 7  # of the first map, when the number of topics is to be chosen
_KEPT = 0.85  # the share of the topics that outlives a pruning
# How far a document's best topic stands above its mean one, on average, in nats. Setting this in
# place of a temperature treats titles and long articles alike. While searching it is low, so that
# documents can move; at the end it is high, and topics may differ in size.
_SOFT, _SHARP = 4.0, 8.0
_INERTIA = 0.1  # without it, small groups of documents swap places for ever
ROUNDS = [8, 3, 8, 5]
PRIOR = 1.0
MULT, LEAST = 2, 16


def draft_side(topics: int | None) -> int:
    """The side of the map whose nodes are the first topics."""
    return _AUTO_SIDE if topics is None else math.ceil(max(MULT * topics, LEAST) ** 0.5)


def find_topics(profiles: Centroids, topics: int | None, seed: int) -> Tensor:
    """Documents × topics shares, for up to `topics` topics, or with None, the most distinct ones."""
    side = draft_side(topics)
    draft = SOM(side, side, epochs=6, init="sample", seed=seed).fit(profiles.rows)
    nodes = draft.match(profiles.rows).nodes
    shares = (nodes[:, None] == nodes[nodes >= 0].unique()).float()
    if shares.shape[1] < 2:
        return shares.new_ones(len(shares), 1)
    stages = _stages(profiles, shares, topics or 2)
    shares, _ = max(stages, key=lambda s: _distinctness(s[1]) if topics is None else -s[0].shape[1])
    return _improve(profiles, _improve(profiles, shares, ROUNDS[2]), ROUNDS[3], sharp=True)


def classifier(profiles: Centroids, shares: Tensor) -> tuple[Tensor, Tensor]:
    """A table and a bias: a weighed row's topic is the highest of `row @ table + bias`."""
    return profiles.table(shares), _log_sizes(shares) * _spread(profiles.fits(shares)) / _SHARP


def _stages(profiles: Centroids, shares: Tensor, fewest: int) -> Iterator[tuple[Tensor, Tensor]]:
    """Shares and fits for ever fewer topics."""
    shares = _improve(profiles, shares, ROUNDS[0])
    while True:
        fits, count = profiles.fits(shares), shares.shape[1]
        yield shares, fits
        if count <= fewest:
            return
        shares = _prune(fits, max(min(round(count * _KEPT), count - 1), fewest))
        shares = _improve(profiles, shares, ROUNDS[1])


def _improve(profiles: Centroids, shares: Tensor, rounds: int, *, sharp: bool = False) -> Tensor:
    for _ in range(rounds):
        fits = profiles.fits(shares)
        fits *= (_SHARP if sharp else _SOFT) / _spread(fits)
        if sharp:
            fits += _log_sizes(shares)
        shares = fits.softmax(1).lerp_(shares, _INERTIA)
    return shares


def _prune(fits: Tensor, count: int) -> Tensor:
    """Drop topics one by one, each time the one whose documents the others explain best."""
    shares = (fits * (_SOFT / _spread(fits))).softmax(1).clamp_(min=1e-20)
    kept = torch.ones_like(shares[0], dtype=torch.bool)
    for _ in range(len(kept) - count):
        likelihood_without = shares.neg().clamp_(min=1e-6 - 1).log1p_().sum(0)
        kept[likelihood_without.masked_fill_(~kept, -torch.inf).argmax()] = False
        shares *= kept
        shares /= shares.sum(1, keepdim=True)
    return shares[:, kept]


def _distinctness(fits: Tensor) -> float:
    """How much better the documents fit their best topic than the next. It falls both when two
    subjects share a topic and when one subject is cut in two."""
    best, where = fits.max(1, keepdim=True)
    second = fits.scatter(1, where, -torch.inf).amax(1, keepdim=True)
    # Among very few topics a lead is cheap, because there are hardly any rivals.
    return float((best - second).mean()) * (1 - fits.shape[1] ** -2)


def _spread(fits: Tensor) -> Tensor:
    return (fits.amax(1) - fits.mean(1)).mean().clamp(min=1e-4)


def _log_sizes(shares: Tensor) -> Tensor:
    return shares.mean(0).clamp(min=1e-9).log() * PRIOR
