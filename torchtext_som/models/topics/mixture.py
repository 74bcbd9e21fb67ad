"""Finding topics in documents: too many at first, then fewer, with rounds of EM in between."""

import math
from collections import deque
from collections.abc import Iterator

import torch
from torch import Tensor

from torchtext_som.models.som import SOM
from torchtext_som.models.topics.profiles import Centroids

_AUTO_SIDE = 7  # of the draft map, when the number of topics is to be chosen
_SURVIVORS = 0.85  # the share of the topics that outlives a pruning
_FIRST_ROUNDS, _ROUNDS_BETWEEN, _SETTLING_ROUNDS, _SHARP_ROUNDS = 8, 3, 8, 5
# The mean lead of a document's best topic over its next, in nats. Fixing this in place of a
# temperature treats titles and long articles alike. It is low while documents should still move.
_SOFT, _SHARP = 3.3, 8.0
_INERTIA = 0.1  # without it, small groups of documents swap places for ever
_LEAD_SAMPLE = 8192  # documents; they come in random order


def draft_side(topics: int | None) -> int:
    """The side of the map whose nodes are the first topics: about twice as many as are wanted."""
    return _AUTO_SIDE if topics is None else max(math.ceil((2 * topics) ** 0.5), 4)


def find_topics(profiles: Centroids, topics: int | None, seed: int) -> Tensor:
    """Documents × topics shares, for up to `topics` topics, or for the most distinct number."""
    side = draft_side(topics)
    draft = SOM(side, side, epochs=6, init="sample", sigma_end=0.6, seed=seed).fit(profiles.rows)
    nodes = draft.match(profiles.rows).nodes
    shares = (nodes[:, None] == nodes[nodes >= 0].unique()).float()
    if shares.shape[1] < 2:
        return shares.new_ones(len(shares), 1)
    stages = _stages(profiles, shares, topics or 2)
    if topics:
        shares, _ = deque(stages, 1)[0]
    else:
        shares, _ = max(stages, key=lambda stage: _distinctness(profiles, stage[1]))
    shares = _improve(profiles, shares, _SETTLING_ROUNDS)
    return _improve(profiles, shares, _SHARP_ROUNDS, _SHARP)


def classifier(profiles: Centroids, shares: Tensor) -> tuple[Tensor, Tensor]:
    """A table and a bias: a weighed row's topic is the highest of `row @ table + bias`."""
    bias = _log_sizes(shares) * _leads(profiles.fits(shares)).mean() / _SHARP
    return profiles.table(shares), bias


def _stages(profiles: Centroids, shares: Tensor, fewest: int) -> Iterator[tuple[Tensor, Tensor]]:
    """Shares and fits for ever fewer topics."""
    shares = _improve(profiles, shares, _FIRST_ROUNDS)
    while True:
        fits, count = profiles.fits(shares), shares.shape[1]
        yield shares, fits
        if count <= fewest:
            return
        shares = _prune(fits, max(min(round(count * _SURVIVORS), count - 1), fewest))
        shares = _improve(profiles, shares, _ROUNDS_BETWEEN)


def _improve(profiles: Centroids, shares: Tensor, rounds: int, lead: float = _SOFT) -> Tensor:
    for _ in range(rounds):
        # Size counts for less in soft rounds, or the large topics would swallow the others.
        odds = _log_odds(profiles.fits(shares), lead).add_(_log_sizes(shares), alpha=lead / _SHARP)
        shares = odds.softmax(1).lerp_(shares, _INERTIA)
    return shares


def _prune(fits: Tensor, count: int) -> Tensor:
    """Drop topics one by one, each time the one whose documents the others explain best."""
    shares = _log_odds(fits, _SOFT).softmax(1)
    kept = torch.ones_like(shares[0], dtype=torch.bool)
    for _ in range(len(kept) - count):
        likelihood_without = shares.neg().clamp_(min=1e-6 - 1).log1p_().sum(0)
        kept[likelihood_without.masked_fill_(~kept, -torch.inf).argmax()] = False
        shares *= kept
        shares /= shares.sum(1, keepdim=True)
    return shares[:, kept]


def _distinctness(profiles: Centroids, fits: Tensor) -> float:
    """The typical lead, which falls when two subjects share a topic and when one is cut in two."""
    count = fits.shape[1]
    # The root keeps a few tight groups, such as form letters, from deciding.
    lead = float(_leads(fits).sqrt().mean()) ** 2 * profiles.concentration(fits)
    # A lead is cheap among very few topics, which have no rivals, and among many small ones.
    return lead * (1 - count**-2) / (1 + count / 70)


def _leads(fits: Tensor) -> Tensor:
    fits = fits[:_LEAD_SAMPLE]
    best, where = fits.max(1, keepdim=True)
    return best - fits.scatter(1, where, -torch.inf).amax(1, keepdim=True)


def _log_odds(fits: Tensor, lead: float) -> Tensor:
    odds = (fits - fits.amax(1, keepdim=True)).mul_(lead / _leads(fits).mean().clamp(min=1e-4))
    return odds.clamp_(min=-40)  # lower ones would lead to slow subnormal numbers, or to 0 / 0


def _log_sizes(shares: Tensor) -> Tensor:
    return shares.mean(0).log()
