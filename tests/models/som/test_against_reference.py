import numpy as np
import pytest
import torch
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.models.som import reference
from tests.models.som.reference import METRICS
from tests.samples import random_rows
from torchtext_som import SOM
from torchtext_som.matrix.rows import Rows
from torchtext_som.models.som.grid import pull
from torchtext_som.models.som.metrics import METRICS as OUR_METRICS
from torchtext_som.models.som.updates import online_update

DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)]
shapes = st.fixed_dictionaries(
    {
        "rows": st.sampled_from([2, 4]),
        "cols": st.integers(1, 5),
        "topology": st.sampled_from(["rectangular", "hexagonal"]),
        "toroidal": st.booleans(),
    }
)
cases = st.fixed_dictionaries(
    {"seed": st.integers(0, 10_000), "signed": st.booleans(), "dense": st.booleans()}
)


def prepared(case, metric, **options):
    """Input for us, input for the reference, and a map with a random codebook, as an array too."""
    X = random_rows(40, 17, case["seed"], signed=case["signed"])
    som = SOM(metric=metric, epochs=1, **options).fit(X)
    nodes = random_rows(len(som.grid), 17, case["seed"] + 1, density=1, signed=case["signed"])
    W = reference.scaled(nodes, metric) * 0.7
    som.codebook.copy_(torch.from_numpy(W))
    return X.toarray() if case["dense"] else X, reference.scaled(X, metric), som, W


def has_clear_winners(X, W, metric):
    """Float32 may break a near tie the other way."""
    nearest = np.sort(reference.distances(X, W, metric), axis=1)[:, :3]
    return np.diff(nearest).min() > 1e-5


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("metric", METRICS)
@settings(max_examples=15)
@given(case=cases, shape=shapes)
def test_distances_errors_and_u_matrix(metric, device, case, shape):
    given_X, X, som, W = prepared(case, metric, device=device, **shape)
    assume(has_clear_winners(X, W, metric))
    expected, grid = reference.distances(X, W, metric), reference.grid_distances(**shape)
    first, second = expected.argsort(1)[:, :2].T
    adjacent = (grid > 0) & (grid < 1.5)

    np.testing.assert_allclose(som.transform(given_X), expected, atol=2e-5, rtol=1e-5)
    assert som.predict(given_X).tolist() == first.tolist()
    assert som.hits(given_X).ravel().tolist() == np.bincount(first, minlength=len(W)).tolist()
    assert som.quantization_error(given_X) == pytest.approx(expected.min(1).mean(), rel=1e-5)
    assert som.topographic_error(given_X) == pytest.approx(1 - adjacent[first, second].mean())
    gaps = (reference.distances(W, W, metric) * adjacent).sum(1) / adjacent.sum(1)
    np.testing.assert_allclose(som.u_matrix().ravel(), gaps, atol=2e-5, rtol=1e-4)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("metric", METRICS)
@settings(max_examples=15)
@given(
    case=cases,
    shape=shapes,
    kind=st.sampled_from(["gaussian", "bubble"]),
    sigma=st.sampled_from([0.7, 1, 2.5]),
)
def test_batch_rule(metric, device, case, shape, kind, sigma):
    options = {"neighborhood": kind, "sigma_end": sigma, "device": device}
    given_X, X, som, W = prepared(case, metric, **options, **shape)
    assume(has_clear_winners(X, W, metric))
    som.mass.zero_()  # with no past to remember, a mini-batch is one whole epoch
    reach = reference.pull(reference.grid_distances(**shape), kind, sigma)

    found = som.partial_fit(given_X).codebook.cpu()
    np.testing.assert_allclose(found, reference.batch_step(X, W, metric, reach), atol=1e-5)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("metric", METRICS)
@settings(max_examples=8)
@given(case=cases, shape=shapes, rate=st.sampled_from([0.05, 0.8]))
def test_online_rule(metric, device, case, shape, rate):
    """At the higher rate the per-node scale is folded back in on the way."""
    given_X, X, som, W = prepared(case, metric, device=device, **shape)
    rows, sizes = OUR_METRICS[metric].prepare(Rows.of(given_X, device))
    grid = reference.grid_distances(**shape)
    steps = [(i, rate, 0.8 - i / 100) for i in range(len(X))]
    for i, _, sigma in steps:
        assume(has_clear_winners(X[i : i + 1], W, metric))
        W = reference.online_step(X[i], W, metric, reference.pull(grid, "gaussian", sigma), rate)

    online_update(
        som.weight, rows.blocks[0], sizes, steps, OUR_METRICS[metric], som.grid, "gaussian"
    )
    np.testing.assert_allclose(som.codebook.cpu(), W, atol=1e-4)


@pytest.mark.parametrize("metric", METRICS)
def test_every_epoch_of_a_fit_on_a_map_of_several_tiles(metric):
    X = random_rows(900, 30, density=0.5)
    som = SOM(15, 15, metric=metric, epochs=4, sigma=3, sigma_end=1, init="sample")
    seen = []
    som.fit(X, on_epoch=lambda _, m: seen.append((som.codebook.numpy().astype(float), m)))

    dense, grid = (
        reference.scaled(X, metric),
        reference.grid_distances(15, 15, "rectangular", False),
    )
    for (before, measured), (after, _), sigma in zip(
        seen, seen[1:], np.geomspace(3, 1, 4)[1:], strict=False
    ):
        expected = reference.distances(dense, before, metric)
        first, second = expected.argsort(1)[:, :2].T
        assert np.mean(measured["nodes"].numpy() == first) > 0.99
        assert measured["quantization_error"] == pytest.approx(expected.min(1).mean(), rel=1e-5)
        apart = np.mean(grid[first, second] > 1.5)
        assert measured["topographic_error"] == pytest.approx(apart, abs=0.01)
        weights = reference.pull(grid, "gaussian", sigma)[measured["nodes"].numpy()]
        np.testing.assert_allclose(after, weights.T @ dense / weights.sum(0)[:, None], atol=1e-5)


def test_gaussian_has_no_subnormal_tail():
    values = pull(torch.arange(400.0), "gaussian", 1)
    assert values[values > 0].min() > 1e-20


@pytest.mark.parametrize("metric", METRICS)
def test_a_dense_input_large_enough_for_the_fast_paths(metric):
    X = random_rows(3000, 40, density=1, signed=True)
    som = SOM(12, 12, metric=metric, epochs=2).fit(X.toarray())
    expected = reference.distances(reference.scaled(X, metric), som.codebook.numpy(), metric)
    np.testing.assert_allclose(som.transform(X.toarray()), expected, rtol=1e-4, atol=1e-5)
    chosen = expected[np.arange(3000), som.predict(X.toarray())]
    np.testing.assert_allclose(chosen, expected.min(1), rtol=1e-5)
