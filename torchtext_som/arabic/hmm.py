"""Viterbi decoding in log space, over many sentences at once."""

from collections.abc import Callable

import numpy as np

from torchtext_som.arabic.table import best_of_runs, ranges, run_starts


def viterbi(
    first: np.ndarray,
    sizes: np.ndarray,
    opens: np.ndarray,
    emission: np.ndarray,
    start: np.ndarray,
    transition: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> np.ndarray:
    """The state of each token on its sentence's most probable path; earlier states win ties.

    Token t is in one of the `sizes[t]` states from `first[t]` on, and `opens[t]` if it begins a
    sentence. `emission` and `start` hold a log probability for each state, and `transition`
    gives those of pairs of states.
    """
    token, state = ranges(first, sizes)  # the nodes of the lattice
    nodes = np.cumsum(sizes) - sizes
    score = emission.take(state) + np.where(opens.take(token), start.take(state), 0.0)
    back = np.zeros(len(state), np.int64)

    steps = _steps(sizes, opens)
    for tokens in steps:
        owner, node = ranges(nodes.take(tokens), sizes.take(tokens))
        before = tokens.take(owner) - 1
        target, source = ranges(nodes.take(before), sizes.take(before))
        paths = transition(state.take(source), state.take(node).take(target))
        paths = paths + score.take(source)
        best = best_of_runs(target, paths)
        back[node] = source.take(best)
        score[node] += paths.take(best)

    # Right for the last token of each sentence, from which the others follow.
    chosen = best_of_runs(token, score)
    for tokens in reversed(steps):
        chosen[tokens - 1] = back.take(chosen.take(tokens))
    return state.take(chosen)


def _steps(sizes: np.ndarray, opens: np.ndarray) -> list[np.ndarray]:
    """The tokens that can be scored together, in order.

    Every path passes through a token that has one state, so what follows it need not wait for
    what precedes it. That makes the steps few and wide, even in text without full stops.
    """
    places = np.arange(len(sizes))
    follows = np.flatnonzero(~opens)
    anchors = np.maximum.accumulate(np.where(opens | (sizes == 1), places, 0))
    # Between two tokens of one state each there is nothing to choose.
    tokens = follows[sizes.take(follows) * sizes.take(follows - 1) > 1]
    depth = tokens - anchors.take(tokens - 1)
    order = np.argsort(depth, kind="stable")
    return np.split(tokens.take(order), run_starts(depth.take(order)))[1:]
