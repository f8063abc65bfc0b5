from threading import Event

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from tiefinder.model.features.top_products import best_of_product
from tiefinder.model.sparse import matrices, odds
from tiefinder.model.sparse.parts import connected_parts
from tiefinder.model.sparse.threads import MOST_TIES_SIDE_BY_SIDE, in_threads, side_by_side
from tiefinder.model.training import logistic
from tiefinder.model.training.logistic import Dense, Examples, fit_logistic
from tiefinder.model.training.spline_basis import SplineBasis


@settings(max_examples=40, deadline=None)
@given(seed=st.integers(0, 10**6), low=st.integers(0, 10), nearest=st.integers(0, 5))
def test_each_row_keeps_its_largest_products_even_where_many_are_equal(seed, low, nearest):
    rng, size = np.random.default_rng(seed), 30
    left, right, barred = (
        rng.integers(1, 4, (size, size)) * (rng.random((size, size)) < 0.2) for _ in range(3)
    )
    quotas = rng.integers(0, 12, size)
    compact = [matrices.compact(csr_array(each)) for each in (left, right, barred)]
    best, near = best_of_product(*compact[:2], quotas, compact[2], (low, size), nearest)
    product = left @ right * ~np.eye(size, dtype=bool)
    allowed = product * (barred == 0) * (np.arange(size) >= low)
    for found, values, counts in ((best, allowed, quotas), (near, product, [nearest] * size)):
        for row, true, count in zip(found.toarray(), values, counts, strict=True):
            assert sorted(row[row > 0], reverse=True) == sorted(true[true > 0], reverse=True)[:count]
            assert row[row > 0].tolist() == true[row > 0].tolist()


@settings(max_examples=20, deadline=None)
@given(seed=st.integers(0, 10**6), knot_counts=st.lists(st.integers(2, 7), max_size=4))
def test_ramps_act_as_the_matrix_that_they_stand_for(seed, knot_counts):
    rng, count = np.random.default_rng(seed), 57
    positions = [rng.normal(0, 3, count).astype(np.float32) for _ in knot_counts]
    knots = [np.cumsum(rng.uniform(0.1, 2, each)) - 3 for each in knot_counts]
    rows = [
        np.interp(position, each[at : at + 2], [0, 1])
        for position, each in zip(positions, knots, strict=True)
        for at in range(len(each) - 1)
    ]
    matrix, ramps = (
        np.array([np.ones(count), *(row - row.mean() for row in rows)]),
        SplineBasis(positions, knots, count),
    )
    coefficients, errors = rng.normal(size=len(matrix)), rng.normal(size=count)
    assert ramps.times(coefficients) == pytest.approx(coefficients @ matrix)
    assert ramps.against(errors) == pytest.approx(matrix @ errors)
    assert ramps.columns(np.array([5, 9])) == pytest.approx(matrix[:, [5, 9]], abs=1e-5)


def test_sampling_the_curvature_does_not_move_the_fit(monkeypatch):
    rng, count = np.random.default_rng(0), 60_000
    # One term is rare enough to be all but missing from the sample.
    rows = np.vstack([np.ones(count), rng.normal(size=(8, count)), rng.random(count) < 0.001])
    tied = rng.random(count) < expit(np.array([-3, *rng.normal(size=8), 3]) @ rows)
    examples = Examples({}, tied, np.zeros(count), np.ones(count), np.zeros(count, bool))

    def fit():
        return fit_logistic(Dense(rows), examples, np.eye(10), np.zeros(10), 1, np.zeros(10))

    sampled, sampled_loss = fit()
    monkeypatch.setattr(logistic, "LEAST_EXAMPLES", count)
    exact, exact_loss = fit()
    assert sampled_loss == pytest.approx(exact_loss, rel=1e-4)
    assert sampled[:9] == pytest.approx(exact[:9], abs=0.02)


@pytest.mark.parametrize("ties", [0, 20, 60, 300])
def test_connected_parts_and_chances_are_those_of_scipy(ties):
    graph = matrices.symmetric(np.random.default_rng(0).integers(100, size=(ties, 2)), 100)
    assert connected_parts(graph).tolist() == connected_components(graph, directed=False)[1].tolist()
    log_odds = np.array([-np.inf, -1000, -ties, 0.5, ties, np.inf])
    assert odds.expit(log_odds) == pytest.approx(expit(log_odds), rel=1e-12, abs=0)


@pytest.mark.parametrize("ties", [0, MOST_TIES_SIDE_BY_SIDE + 1])
def test_tasks_give_their_results_in_order(ties):
    assert side_by_side([lambda at=at: in_threads(abs, [-at, at]) for at in range(3)], ties) == [
        [0, 0],
        [1, 1],
        [2, 2],
    ]


@pytest.mark.parametrize("nested", [False, True])
def test_a_task_that_fails_stops_the_one_beside_it(monkeypatch, nested):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 2)
    started, finished = Event(), Event()

    def fail():
        started.wait(5)
        raise KeyboardInterrupt

    def work():
        started.set()
        for _ in range(500):
            in_threads(finished.wait, [0.01])
        finished.set()

    with pytest.raises(KeyboardInterrupt):
        side_by_side([fail, (lambda: side_by_side([work, work], 0)) if nested else work], 0)
    assert started.is_set() and not finished.is_set()
