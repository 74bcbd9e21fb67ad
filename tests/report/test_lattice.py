import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from tests.report.views import positions_of
from torchtext_som.report.colors import PALETTE, contrasts, region_colors
from torchtext_som.report.lattice import Lattice

maps = st.tuples(st.integers(1, 9), st.integers(1, 9), st.booleans(), st.integers(0, 99))


def random_map(rows, cols, hexagonal, seed):
    positions = positions_of(rows, cols, hexagonal)
    groups = np.random.default_rng(seed).integers(3, size=rows * cols)
    return Lattice(positions, hexagonal), groups, np.isclose(cdist(positions, positions), 1)


@given(maps)
def test_a_border_lies_midway_between_neighbours_of_two_groups_and_around_the_map(shape):
    lattice, groups, adjacent = random_map(*shape)
    a, b = np.nonzero(np.triu(adjacent) & (groups[:, None] != groups))
    middles = lattice.borders(groups).mean(axis=1)
    outer = len(groups) * len(lattice.corners) - adjacent.sum()
    assert len(middles) == len(a) + outer
    expected = (lattice.positions[a] + lattice.positions[b]) / 2
    assert np.allclose(cdist(expected, middles).min(axis=1), 0)


@given(maps)
def test_islands_are_the_connected_parts_with_each_group_named_first(shape):
    lattice, groups, adjacent = random_map(*shape)
    count, part = connected_components(adjacent & (groups[:, None] == groups))
    expected = [(groups[part == i][0], (part == i).sum()) for i in range(count)]
    islands = lattice.islands(groups)
    assert sorted((island.group, island.cells) for island in islands) == sorted(expected)
    assert {island.group for island in islands[: len(set(groups))]} == set(groups)


def test_the_label_of_a_ring_is_on_the_ring_not_in_its_hole():
    positions = positions_of(15, 15, False)
    hole = (np.abs(positions - 7).max(axis=1) <= 4).astype(int)
    for group, x, y, _ in Lattice(positions, False).islands(hole):
        assert hole[round(y) * 15 + round(x)] == group


def test_squares_that_meet_at_a_corner_touch():
    touching = Lattice(positions_of(3, 3, False), False).touching(np.arange(9), 9)
    assert np.flatnonzero(touching[0]).tolist() == [1, 3, 4]
    assert touching[4].sum() == 8


def test_a_torus_joins_opposite_edges():
    groups = np.tile([0, 1, 2], 2)
    flat, torus = (Lattice(positions_of(2, 3, False), False, wraps) for wraps in (False, True))
    assert not flat.touching(groups, 3)[0, 2]
    assert torus.touching(groups, 3)[0, 2]
    assert len(torus.borders(np.zeros(6, int))) == 0


def test_the_palette_is_as_safe_as_okabe_and_itos():
    okabe_ito = ["#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7"]
    least = np.unique(contrasts(PALETTE))[1]
    assert least >= np.unique(contrasts(okabe_ito))[1]
    assert contrasts(["#d62728", "#2ca02c"])[0, 1] < least  # the measure sees red against green


@pytest.mark.parametrize("topics", [2, 12, 30, 100])
def test_neighbouring_topics_differ_even_with_islands(topics):
    rng = np.random.default_rng(topics)
    positions = positions_of(40, 40, True)
    groups = cdist(positions, rng.random((2 * topics, 2)) * [40, 34]).argmin(axis=1) % topics
    touching = Lattice(positions, True).touching(groups, topics)
    colors = region_colors(touching)
    assert contrasts(colors)[touching].min() > 0.075
    assert topics > len(PALETTE) or len(set(colors)) == topics
