"""Look-ups and reductions over many keys at once."""

from dataclasses import dataclass

import numpy as np

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # 2**64 divided by the golden ratio
_MIN_BUCKETS = 1 << 14  # keeps the tables of affixes sparse, since most keys miss them


@dataclass(frozen=True)
class HashTable:
    """A hash table of integer keys, which may repeat. It beats binary search several times over."""

    keys: np.ndarray  # in the order of their buckets
    offsets: np.ndarray  # of each bucket in `keys`

    @staticmethod
    def build(keys: np.ndarray) -> tuple["HashTable", np.ndarray]:
        """The table, and for each of its rows the place in `keys` that it came from."""
        size = max(1 << len(keys).bit_length(), _MIN_BUCKETS)
        buckets = _buckets(keys, size)
        # Sorting (bucket, place) as one integer is stable, and much faster than argsort.
        order = np.sort(buckets << 32 | np.arange(len(keys))) & 0xFFFFFFFF
        offsets = np.zeros(size + 1, np.int32)
        np.cumsum(np.bincount(buckets, minlength=size), out=offsets[1:])
        return HashTable(keys.take(order), offsets), order

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every match, in the order of `keys`: its place in them, and its row in the table."""
        buckets = _buckets(keys, len(self.offsets) - 1)
        starts = self.offsets.take(buckets)
        places, rows = ranges(starts, self.offsets[1:].take(buckets) - starts)
        equal = np.flatnonzero(self.keys.take(rows) == keys.take(places))
        return places.take(equal), rows.take(equal)

    def get(self, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The value in each key's row, or 0."""
        places, rows = self.find(keys)
        found = np.zeros(len(keys), values.dtype)
        found[places] = values.take(rows)
        return found


def _buckets(keys: np.ndarray, size: int) -> np.ndarray:
    return (keys.view(np.uint64) * _SCRAMBLE >> np.uint64(65 - size.bit_length())).view(np.int64)


def ranges(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The integers of all the ranges in a row: which range each is in, and the integer."""
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths).take(owners)


def run_starts(groups: np.ndarray) -> np.ndarray:
    """Where each run of equal, non-negative `groups` begins."""
    return np.flatnonzero(np.diff(groups, prepend=-1))


def best_of_runs(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The place of the highest score in each run of equal `groups`; the first wins a tie."""
    starts = run_starts(groups)
    highest = np.repeat(np.maximum.reduceat(scores, starts), np.diff(starts, append=len(groups)))
    winners = np.flatnonzero(scores == highest)
    return winners.take(run_starts(groups.take(winners)))
