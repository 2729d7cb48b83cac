"""The costs other than least squares, beside the peers."""

import numpy as np
import polars as pl
from glum import GeneralizedLinearRegressor
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.linear_model import HuberRegressor, LassoCV, LogisticRegression

from core.reading import read_table
from core.source import Source
from tests.benchmarks.data import classes_file
from tests.benchmarks.solvers import loaded, solve, studied
from tests.benchmarks.timing import compare, heading
from tests.support import textbook_design


def classes(folder, rows, features):
    path = classes_file(folder, rows, features)
    values = pl.read_csv(path).to_numpy()
    return read_table(Source.file(path)), values[:, :-1].copy(), values[:, -1].copy()


def scaled(x):
    return np.ascontiguousarray(textbook_design(x)[:, 1:])


def logistic(folder, rows, features):
    table, x, y = classes(folder, rows, features)
    x = scaled(x)
    peers = {
        f"`LogisticRegression`, {solver}": LogisticRegression(C=np.inf, solver=solver, tol=1e-7)
        for solver in ("lbfgs", "newton-cholesky")
    }
    peers["glum"] = GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=1e-7)
    compare(
        f"Logistic fit, {rows:,} x {features}", lambda: studied(table, loss="logistic", method="newton"),
        {name: lambda peer=peer: peer.fit(x, y).coef_.ravel() for name, peer in peers.items()},
        lambda ours, theirs: assert_allclose(ours.objective.minimiser[1:], theirs, atol=1e-4), repeats=5,
    )  # fmt: skip


def huber(folder):
    table, x, y = loaded(folder, 1_000_000, 10)
    x = scaled(x)
    compare(
        "Huber's fit, 1,000,000 x 10", lambda: studied(table, loss="huber", method="newton"),
        {"`HuberRegressor`": lambda: HuberRegressor(alpha=0).fit(x, y).coef_},
        lambda ours, theirs: assert_allclose(ours.objective.minimiser[1:], theirs, atol=2e-3), repeats=3,
    )  # fmt: skip


def lasso(folder):
    table, x, y = loaded(folder, 1_000_000, 10)
    x = scaled(x)
    compare(
        "Cross-validated lasso, 1,000,000 x 10", lambda: studied(table, lasso="auto"),
        {"`LassoCV`": lambda: LassoCV(cv=5).fit(x, y).coef_},
        lambda ours, theirs: assert_allclose(ours.objective.minimiser[1:], theirs, atol=1e-2), repeats=3,
    )  # fmt: skip


def steps(table, x, y, loss, cost_and_slopes):
    design = np.asfortranarray(textbook_design(x))

    def loop():
        theta, costs = np.zeros(design.shape[1]), []
        for _ in range(200):
            cost, slopes = cost_and_slopes(design @ theta, y)
            costs.append(cost.mean())
            theta -= 0.1 / len(y) * (slopes @ design)
        return costs

    compare(
        f"200 batch steps, {loss}, 1,000,000 x 10",
        lambda: solve(table, loss=loss, alpha=0.1, iterations=200, delta=1.0 if loss == "huber" else None),
        {"NumPy loop": loop},
        lambda ours, theirs: assert_allclose(ours.history.costs[:-1], theirs), repeats=3,
    )  # fmt: skip


def huber_parts(z, y):
    slopes = np.clip(errors := z - y, -1, 1)
    return slopes * (errors - slopes / 2), slopes


def logistic_parts(z, y):
    h = expit(z)
    return -(y * np.log(h) + (1 - y) * np.log(1 - h)), h - y


def report(folder):
    heading("Work", "Thetascope", "Peer", "Its time", "Its time over ours")
    logistic(folder, 1_000_000, 10)
    logistic(folder, 100_000, 100)
    huber(folder)
    lasso(folder)
    steps(*loaded(folder, 1_000_000, 10), "huber", huber_parts)
    steps(*classes(folder, 1_000_000, 10), "logistic", logistic_parts)
