"""Finding topics in documents: too many at first, then fewer, with rounds of EM in between."""

import math
from collections import deque
from collections.abc import Iterator

import torch
from torch import Tensor

from torchtext_som.models.som import SOM
from torchtext_som.models.topics import constants as tuned
from torchtext_som.models.topics.profiles import Profiles


def draft_side(topics: int | None) -> int:
    """The side of the map whose nodes are the first topics."""
    if topics is None:
        return tuned.AUTO_DRAFT_SIDE
    return max(math.ceil((tuned.DRAFT_NODES_PER_TOPIC * topics) ** 0.5), tuned.LEAST_DRAFT_SIDE)


def find_topics(profiles: Profiles, topics: int | None, seed: int) -> Tensor:
    """Documents × topics shares, for up to `topics` topics, or for the most distinct number."""
    side = draft_side(topics)
    draft = SOM(side, side, epochs=tuned.DRAFT_EPOCHS, init="sample", seed=seed)
    nodes = draft.fit(profiles.rows).match_.nodes
    shares = (nodes[:, None] == nodes[nodes >= 0].unique()).float()
    if shares.shape[1] < 2:
        return shares.new_ones(len(shares), 1)
    stages = _stages(profiles, shares, topics or 2)
    if topics:
        shares, _ = deque(stages, 1)[0]
    else:
        shares, _ = max(stages, key=lambda stage: _distinctness(profiles, stage[1]))
    shares = _improve(profiles, shares, tuned.SETTLING_ROUNDS)
    return _improve(profiles, shares, tuned.SHARP_ROUNDS, tuned.SHARP_LEAD)


def decision_rule(profiles: Profiles, shares: Tensor) -> tuple[Tensor, Tensor]:
    """A table and a bias: a weighed row's topic is the highest of `row @ table + bias`."""
    lead = _leads(profiles.fits(shares)).mean() if shares.shape[1] > 1 else 0
    return profiles.table(shares), _log_sizes(shares) * lead / tuned.SHARP_LEAD


def _stages(profiles: Profiles, shares: Tensor, fewest: int) -> Iterator[tuple[Tensor, Tensor]]:
    """Shares and fits for ever fewer topics."""
    shares = _improve(profiles, shares, tuned.FIRST_ROUNDS)
    while True:
        fits, count = profiles.fits(shares), shares.shape[1]
        yield shares, fits
        if count <= fewest:
            return
        shares = _prune(fits, max(min(round(count * tuned.SURVIVORS), count - 1), fewest))
        shares = _improve(profiles, shares, tuned.ROUNDS_BETWEEN)


def _improve(
    profiles: Profiles, shares: Tensor, rounds: int, lead: float = tuned.SOFT_LEAD
) -> Tensor:
    for _ in range(rounds):
        # Size counts for less in soft rounds, or the large topics would swallow the others.
        odds = _log_odds(profiles.fits(shares), lead).add_(
            _log_sizes(shares), alpha=lead / tuned.SHARP_LEAD
        )
        shares = odds.softmax(1).lerp_(shares, tuned.INERTIA)
    return shares


def _prune(fits: Tensor, count: int) -> Tensor:
    """Drop topics one by one, each time the one whose documents the others explain best."""
    shares = _log_odds(fits, tuned.SOFT_LEAD).softmax(1)
    kept = torch.ones_like(shares[0], dtype=torch.bool)
    for _ in range(len(kept) - count):
        likelihood_without = shares.neg().clamp_(min=1e-6 - 1).log1p_().sum(0)
        kept[likelihood_without.masked_fill_(~kept, -torch.inf).argmax()] = False
        shares *= kept
        shares /= shares.sum(1, keepdim=True)
    return shares[:, kept]


def _distinctness(profiles: Profiles, fits: Tensor) -> float:
    """The typical lead, which falls when two subjects share a topic and when one is cut in two."""
    count = fits.shape[1]
    # The root keeps a few tight groups, such as form letters, from deciding.
    lead = float(_leads(fits).sqrt().mean()) ** 2 * profiles.concentration(fits)
    # A lead is cheap among very few topics, which have no rivals, and among many small ones.
    return lead * (1 - count**-2) / (1 + count / tuned.MANY_TOPICS)


def _leads(fits: Tensor) -> Tensor:
    fits = fits[: tuned.LEAD_SAMPLE]
    best, where = fits.max(1, keepdim=True)
    return best - fits.scatter(1, where, -torch.inf).amax(1, keepdim=True)


def _log_odds(fits: Tensor, lead: float) -> Tensor:
    odds = (fits - fits.amax(1, keepdim=True)).mul_(lead / _leads(fits).mean().clamp(min=1e-4))
    return odds.clamp_(min=tuned.LEAST_LOG_ODDS)


def _log_sizes(shares: Tensor) -> Tensor:
    return shares.mean(0).log()
