"""Each update rule against the loop in the textbook."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.descent.row_order import RowOrder
from core.descent.run import Run
from tests.support import as_csv, fitted, random_problem, textbook_design

SCALES = ["none", "standard", "standard-n", "range"]


def textbook_cost(design, y, theta, cost):
    return np.sum((design @ theta - y) ** 2) / (2 * len(y) if cost == "mean" else 2)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize(("cost", "alpha"), [("mean", 0.02), ("sum", 0.0005)])
def test_every_batch_step_is_the_textbooks(cost, alpha, scale, intercept):
    x, y = random_problem(1)
    design = textbook_design(x, scale, intercept)
    theta = np.linspace(-1, 2, design.shape[1])
    _, run = fitted(
        as_csv(x, y),
        alpha=alpha,
        iterations=60,
        cost=cost,
        scale=scale,
        start=tuple(theta),
        no_intercept=not intercept,
    )
    assert run.history.count == 61
    for step in range(61):
        assert_allclose(run.history.thetas[step], theta, rtol=1e-11, atol=1e-13)
        assert run.history.costs[step] == pytest.approx(textbook_cost(design, y, theta, cost), rel=1e-11)
        theta = theta - alpha / (len(y) if cost == "mean" else 1) * design.T @ (design @ theta - y)


@pytest.mark.parametrize("ridge", [0, 3.0])
@pytest.mark.parametrize("schedule", ["constant", "decay"])
@pytest.mark.parametrize("order", ["file", "shuffled"])
@pytest.mark.parametrize("cost", ["mean", "sum"])
@pytest.mark.parametrize("batch_size", [1, 7, 100])
def test_every_stochastic_step_is_the_textbooks(batch_size, cost, order, schedule, ridge):
    x, y = random_problem(2)
    _, run = fitted(
        as_csv(x, y), method="sgd", alpha=0.004, epochs=7, batch_size=batch_size, cost=cost, order=order,
        schedule=schedule, seed=5, ridge=ridge,
    )  # fmt: skip
    design, rng, thetas = textbook_design(x), np.random.default_rng(5), [np.zeros(4)]
    for _ in range(7):
        rows = rng.permutation(40) if order == "shuffled" else np.arange(40)
        for start in range(0, 40, batch_size):
            batch, theta = rows[start : start + batch_size], thetas[-1]
            gradient = design[batch].T @ (design[batch] @ theta - y[batch])
            gradient[1:] += len(batch) * ridge / 40 * theta[1:]
            alpha = 0.004 / (1 + run.plan.schedule.decay * (len(thetas) - 1))
            thetas.append(theta - alpha * gradient / (len(batch) if cost == "mean" else 1))
    assert (run.plan.schedule.decay > 0) == (schedule == "decay")
    assert_allclose(run.history.thetas, thetas, rtol=1e-10, atol=1e-13)


def published_step(rule, state, g, t, fresh):
    """Polyak 1964; Duchi, Hazan and Singer 2011; Tieleman and Hinton 2012; Kingma and Ba 2015."""
    if rule == "momentum":
        state["v"] = 0.9 * state["v"] + g
        return state["v"]
    if rule == "adam":
        state["m"], state["v"] = 0.9 * state["m"] + 0.1 * g, 0.999 * state["v"] + 0.001 * g**2
        return state["m"] / (1 - 0.9**t) / (np.sqrt(state["v"] / (1 - 0.999**t)) + 1e-8)
    state["v"] = state["v"] + g**2 if rule == "adagrad" else (1 - fresh) * state["v"] + fresh * g**2
    return g / (np.sqrt(state["v"]) + 1e-8)


@pytest.mark.parametrize("schedule", ["constant", "decay"])
@pytest.mark.parametrize("batch_size", [None, 1, 7])
@pytest.mark.parametrize("rule", ["momentum", "adagrad", "rmsprop", "adam"])
def test_each_rule_follows_its_published_equations(rule, batch_size, schedule):
    x, y = random_problem(2)
    method = (
        {"method": "sgd", "batch_size": batch_size, "order": "file", "epochs": 3}
        if batch_size
        else {"iterations": 80}
    )
    _, run = fitted(as_csv(x, y), rule=rule, alpha=0.01, schedule=schedule, **method)
    design, theta, state = textbook_design(x), np.zeros(4), {"m": 0, "v": 0}
    starts = [*range(0, 40, batch_size)] * 3 if batch_size else [0] * 80
    for t, start in enumerate(starts, start=1):
        rows = slice(start, start + (batch_size or 40))
        g = design[rows].T @ (design[rows] @ theta - y[rows]) / len(y[rows])
        alpha = 0.01 * (run.plan.schedule.factor_at(t - 1) if schedule == "decay" else 1)
        theta = theta - alpha * published_step(
            rule, state, g, t, 0.1 / (1 + run.plan.schedule.decay * (t - 1))
        )
        assert_allclose(run.history.thetas[t], theta, rtol=1e-9, atol=1e-12)


def test_the_rows_of_any_step_can_be_recalled():
    _, run = fitted(as_csv(*random_problem(2)), method="sgd", batch_size=7, epochs=30, seed=4)
    rng = np.random.default_rng(4)
    orders = [rng.permutation(40) for _ in range(30)]
    for epoch, batch in ((29, 5), (0, 0), (5, 2), (4, 1)):
        assert_array_equal(run.rows_of(6 * epoch + batch + 1), orders[epoch][7 * batch : 7 * batch + 7])


def test_an_epoch_longer_than_a_chunk_visits_every_row_once(monkeypatch):
    x, y = random_problem(3, rows=103)
    settings = {"method": "sgd", "epochs": 3, "batch_size": 4}
    _, whole = fitted(as_csv(x, y), **settings)
    monkeypatch.setattr("core.descent.steps._CHUNK_WORK", 500)
    _, pieces = fitted(as_csv(x, y), **settings)
    assert_array_equal(pieces.history.thetas, whole.history.thetas)


@pytest.mark.parametrize("ridge", [0, 2.5])
@pytest.mark.parametrize("cost", ["mean", "sum"])
def test_the_kernels_gradient_matches_finite_differences(cost, ridge):
    x, y = random_problem(4)
    start, design = np.array([1.0, -2, 0.5, 3]), textbook_design(x)
    _, run = fitted(as_csv(x, y), alpha=1e-3, iterations=1, start=tuple(start), cost=cost, ridge=ridge)

    def j(theta):
        penalty = ridge * np.sum(theta[1:] ** 2) / (2 * len(y) if cost == "mean" else 2)
        return textbook_cost(design, y, theta, cost) + penalty

    differences = [(j(start + step) - j(start - step)) / 2e-5 for step in 1e-5 * np.eye(4)]
    assert_allclose((start - run.history.thetas[1]) / 1e-3, differences, rtol=1e-7)


def test_a_seed_repeats_a_run_and_another_seed_does_not():
    data = as_csv(*random_problem(5))
    first, again, other = (
        fitted(data, method="sgd", start="random", seed=seed, epochs=3)[1] for seed in (7, 7, 8)
    )
    assert_array_equal(first.history.thetas, again.history.thetas)
    assert not np.allclose(first.history.thetas[0], other.history.thetas[0])


def test_many_rows_give_the_textbooks_steps_too():
    x, y = random_problem(6, rows=30_000, features=4)
    _, run = fitted(as_csv(x, y), alpha=0.1, iterations=20)
    design, theta = textbook_design(x), np.zeros(5)
    for _ in range(20):
        theta -= 0.1 / len(y) * design.T @ (design @ theta - y)
    assert_allclose(run.history.thetas[-1], theta, rtol=1e-11)


@pytest.mark.parametrize("method", ["batch", "sgd"])
def test_a_history_past_its_budget_is_thinned_and_says_so(method, monkeypatch):
    study, whole = fitted(
        as_csv(*random_problem(7)), method=method, alpha=1e-4, iterations=20_000, epochs=500
    )
    monkeypatch.setattr("core.descent.history.BUDGET_BYTES", 48 * 100)
    run = Run(study.plan)
    run.finish()
    kept = run.history.iterations.astype(int)
    assert_array_equal(kept[:101], np.arange(101))
    assert (len(kept) < 130, kept[-1]) == (True, 20_000)
    assert_array_equal(run.history.thetas, whole.history.thetas[kept])
    assert_allclose(run.history.costs, study.objective.costs(run.history.thetas))
    assert "thinned" in study.notes(run)[-1]
    assert not study.notes(whole)


@pytest.mark.parametrize("rows", [1, 2, 64, 65, 1000])
def test_the_shuffle_is_numpys_and_can_be_recalled(rows):
    order, generator = RowOrder(rows, True, 2**32 - 1, 4 * rows), np.random.default_rng(2**32 - 1)
    dealt = np.concatenate([block.copy() for block in itertools.islice(order.blocks(), 5)]).reshape(-1, rows)
    assert_array_equal(dealt, [generator.permutation(rows) for _ in dealt])
    assert_array_equal(dealt, [order.recall(epoch) for epoch in range(len(dealt))])


@pytest.mark.parametrize(
    "settings",
    [{}, {"alpha": 0.01}, {"batch_size": 3}, {"alpha": 5.0}, {"rule": "adam", "alpha": 0.1}],
    ids=str,
)
def test_a_run_ends_the_same_whether_or_not_every_step_is_recorded(settings):
    study, whole = fitted(as_csv(*random_problem(7)), method="sgd", **settings)
    run = Run(study.plan, every_step=False)
    assert run.finish() == whole.verdict
    assert_array_equal(run.theta(), whole.theta())


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"iterations": 57},
        {"alpha": 5.0},
        {"alpha": 5.0, "iterations": 900},
        {"ridge": 3.0, "start": "random"},
    ],
    ids=str,
)
@pytest.mark.parametrize("rows", [400, 60])
def test_the_closed_form_for_many_terms_gives_the_steps_themselves(rows, settings, monkeypatch):
    table = as_csv(*random_problem(5, rows=rows, features=110))
    _, written = fitted(table, **settings)
    monkeypatch.setattr("core.descent.spectral._MANY_PARAMETERS", 1000)
    _, stepped = fitted(table, **settings)
    assert written.verdict.status == stepped.verdict.status
    assert_array_equal(written.history.iterations, stepped.history.iterations)
    assert_allclose(written.history.costs, stepped.history.costs, rtol=1e-8, atol=1e-12)
    sizes = abs(stepped.history.thetas).max(axis=1, keepdims=True) + 1
    assert_allclose(written.history.thetas / sizes, stepped.history.thetas / sizes, atol=1e-9)
