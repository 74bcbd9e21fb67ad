"""The geometry of a map on the page: cells, borders between regions, and places for labels."""

from typing import NamedTuple

import numpy as np


class Island(NamedTuple):
    """A connected part of a region, and the point well inside it where its label goes."""

    group: int
    x: float
    y: float
    cells: int


class Lattice:
    """Square or hexagonal cells around `positions`, which run row by row, 1 apart."""

    def __init__(self, positions: np.ndarray, hexagonal: bool, toroidal: bool = False) -> None:
        self.positions = np.asarray(positions, float)
        self.hexagonal = hexagonal
        self.toroidal = toroidal
        self.cols = int(np.isclose(self.positions[:, 1], self.positions[0, 1]).sum())
        self.rows = len(self.positions) // self.cols
        sides = 6 if hexagonal else 4
        # Side k runs from corner k to corner k + 1; side 0 faces right, and y points down.
        angles = 2 * np.pi * (np.arange(sides) - 0.5) / sides
        self.corners = np.c_[np.cos(angles), np.sin(angles)] * 0.5 / np.cos(np.pi / sides)
        self.origin = self.positions.min(axis=0) + self.corners.min(axis=0)
        self.extent = self.positions.max(axis=0) + self.corners.max(axis=0) - self.origin
        self._beside = self.neighbours(wrap=False)

    def neighbours(self, *, wrap: bool) -> np.ndarray:
        """The node beyond each side of each cell, or -1."""
        row, col = np.divmod(np.arange(len(self.positions))[:, None], self.cols)
        if self.hexagonal:
            down = np.array([0, 1, 1, 0, -1, -1])
            across = np.array([1, 0, -1, -1, -1, 0]) + (row % 2) * (down != 0)
        else:
            down, across = np.array([0, 1, 0, -1]), np.array([1, 0, -1, 0])
        row, col = row + down, col + across
        inside = (row >= 0) & (row < self.rows) & (col >= 0) & (col < self.cols)
        return np.where(inside | wrap, row % self.rows * self.cols + col % self.cols, -1)

    def touching(self, groups: np.ndarray, count: int) -> np.ndarray:
        """Which pairs of groups share a border or a corner. Group -1 is no group."""
        around = self.neighbours(wrap=self.toroidal)
        if not self.hexagonal:  # a step across one side and then the next reaches a corner
            around = np.c_[around, np.where(around < 0, -1, around[around, [1, 2, 3, 0]])]
        touch = np.zeros((count + 1, count + 1), bool)
        touch[groups[:, None], np.append(groups, -1)[around]] = True
        np.fill_diagonal(touch, False)
        return touch[:count, :count]

    def borders(self, groups: np.ndarray) -> np.ndarray:
        """The start and end of each side between two groups. On a torus, a group that goes on
        across the edge has no border there."""
        beyond = self.neighbours(wrap=self.toroidal)
        differs = (beyond < 0) | (groups[beyond] != groups[:, None])
        node, side = np.nonzero(differs & (self._beside < np.arange(len(groups))[:, None]))
        ends = np.c_[side, (side + 1) % len(self.corners)]
        return self.positions[node, None] + self.corners[ends]

    def islands(self, groups: np.ndarray) -> list[Island]:
        """Every group's largest island first, then the others, each by falling size."""
        same = (self._beside >= 0) & (groups[self._beside] == groups[:, None])
        own = np.arange(len(groups))
        joined = np.where(same, self._beside, own[:, None])
        root = own
        while (root != (lowest := root[np.minimum(root, root[joined].min(axis=1))])).any():
            root = lowest
        _, island, cells = np.unique(root, return_inverse=True, return_counts=True)

        # Heat that leaks out through the border lasts longest in the island's widest part.
        heat = np.ones(len(groups))
        for _ in range(min(int(cells.max()) // 4 + 1, 100)):
            heat = (heat + (heat[joined] * same).sum(axis=1)) / (1 + same.shape[1])
        hottest = np.lexsort((-heat, island))[np.cumsum(cells) - cells]
        # Averaging the warm cells around the hottest one centres the label between cells.
        away = np.linalg.norm(self.positions - self.positions[hottest[island]], axis=1)
        weight = (heat / heat[hottest[island]]) ** 4 * (away <= np.sqrt(cells[island]) / 3 + 0.6)
        x, y = (np.bincount(island, weight * axis) for axis in self.positions.T)
        total = np.bincount(island, weight)

        order = np.argsort(-cells, kind="stable")
        group = groups[hottest]
        minor = np.ones(len(order), bool)
        minor[np.unique(group[order], return_index=True)[1]] = False
        order = order[np.argsort(minor, kind="stable")]
        order = order[group[order] >= 0]
        columns = (group, (x / total).round(2), (y / total).round(2), cells)
        return list(map(Island, *(column[order].tolist() for column in columns)))
