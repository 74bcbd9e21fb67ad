import numpy as np
import pytest
import torch
from sklearn.svm import LinearSVC

from tests.devices import no_stray_tensors
from torchtext_som.matrix.rows import Rows
from torchtext_som.models.classifiers.solver import Solver

TOL = 1e-3
both_losses = pytest.mark.parametrize("loss", ["squared_hinge", "hinge"])


def signs_of(y):
    return np.where(y[:, None] == np.unique(y), 1, -1)


def steps(X, y, loss, weights, costs=(1, 1)):
    """The solver after each step, until it has converged. `costs` is the C of −1 and of +1."""
    signs = signs_of(y)
    arrays = signs, np.outer(costs, np.ones(signs.shape[1])), weights
    signs, costs, weights = (torch.tensor(a, dtype=torch.float32, device="cpu") for a in arrays)
    solver = Solver(Rows.of(X), signs, costs, hinge=loss == "hinge", tol=TOL, sample_weight=weights)
    for _ in range(2000):
        solver.step()
        yield solver
        if solver.gap <= TOL:
            return
    pytest.fail(f"the gap is still {solver.gap}")


def objectives(solution, X, y, loss, weights, costs=(1, 1)):
    w, b = (np.asarray(part, float) for part in solution)
    signs = signs_of(y)
    losses = np.maximum(1 - signs * (X @ w + b), 0) ** (1 if loss == "hinge" else 2)
    return ((w**2).sum(0) + b**2) / 2 + weights @ (losses * np.where(signs > 0, *costs[::-1]))


def minima(X, y, loss, weights, costs=(1, 1)):
    options = {"class_weight": {-1: costs[0], 1: costs[1]}, "max_iter": 1_000_000}
    peer = LinearSVC(loss=loss, tol=1e-6, random_state=0, **options)
    fits = [(peer.fit(X, own, weights).coef_[0], peer.intercept_[0]) for own in signs_of(y).T]
    w, b = zip(*fits, strict=True)
    return objectives((np.transpose(w), b), X, y, loss, weights, costs)


WEIGHTS = {
    "counts with zeros": lambda random, size: random.integers(0, 4, size),
    "mostly zeros": lambda random, size: random.random(size) < 0.2,
    "five orders of magnitude": lambda random, size: 10 ** random.uniform(-3, 2, size),
    "all small": lambda random, size: np.full(size, 0.001),
}


@both_losses
@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("costs", [(1, 1), (0.5, 3)])
def test_weighted_objectives_are_liblinears(corpus, loss, kind, costs):
    weights = WEIGHTS[kind](np.random.default_rng(0), len(corpus[1])).astype(float)
    problem = *corpus, loss, weights, costs
    *_, solver = steps(*problem)
    reached = objectives(solver.solution(), *problem)
    np.testing.assert_allclose(reached, minima(*problem), rtol=TOL)
    assert solver.objective == pytest.approx(reached.sum(), rel=1e-4)


@both_losses
def test_a_whole_weight_counts_as_that_many_copies(many_classes, loss):
    X, y = many_classes
    weights = np.random.default_rng(0).integers(0, 4, len(y))
    copies = np.arange(len(y)).repeat(weights)
    copied = X[copies], y[copies], loss, np.ones(len(copies))
    *_, solver = steps(X, y, loss, weights)
    np.testing.assert_allclose(objectives(solver.solution(), *copied), minima(*copied), rtol=TOL)


@both_losses
def test_with_no_weight_at_all_the_model_is_zero(corpus, loss):
    *_, solver = steps(*corpus, loss, np.zeros(len(corpus[1])))
    assert solver.objective == 0
    assert not any(part.any() for part in solver.solution())


@both_losses
@pytest.mark.parametrize("C", [1, 30])
def test_the_gap_bounds_the_error_at_every_step(corpus, loss, C):
    """Five classes are too few for one to be set aside, so the gap covers them all."""
    problem = *corpus, loss, np.random.default_rng(0).uniform(0, 2, len(corpus[1])), (C, C)
    lowest = minima(*problem)
    for solver in steps(*problem):
        errors = 1 - lowest / objectives(solver.solution(), *problem)
        assert errors.max() <= solver.gap + 1e-5


@both_losses
def test_every_tensor_is_made_on_the_device_of_the_rows(many_classes, loss):
    problem = *many_classes, loss, np.linspace(0, 10, len(many_classes[1]))
    with no_stray_tensors():
        *_, solver = steps(*problem)
        solution = solver.solution()
    np.testing.assert_allclose(objectives(solution, *problem), minima(*problem), rtol=TOL)
