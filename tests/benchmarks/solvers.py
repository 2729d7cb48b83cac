"""Reading and solving, beside the peers. Our preparation is counted, and the answers are compared."""

import numpy as np
import polars as pl
import polars_ols
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.preprocessing import StandardScaler

from core.descent.run import Run
from core.reading import read_table
from core.settings import Settings
from core.source import Source
from core.study import Study, revise
from tests.benchmarks.data import table_file
from tests.benchmarks.timing import compare, heading
from tests.support import textbook_design


def studied(table, **changes):
    settings = Settings().changed(**changes)
    return revise(Study(settings, table), settings)


def solve(table, **changes):
    run = Run(studied(table, **changes).plan, every_step=False)
    run.finish()
    return run


def loaded(folder, rows, features):
    path = table_file(folder, rows, features)
    values = pl.read_csv(path).to_numpy()
    return read_table(Source.file(path)), np.ascontiguousarray(values[:, :-1]), values[:, -1].copy()


def reading(folder):
    path = table_file(folder, 1_000_000, 10)
    compare(
        "Read 1,000,000 x 10", lambda: read_table(Source.file(path)),
        {"`polars.read_csv`": lambda: pl.read_csv(path)},
        lambda ours, theirs: assert_allclose(ours.columns[-1].values, theirs[:, -1]),
    )  # fmt: skip


def exact(folder, rows, features):
    table, x, y = loaded(folder, rows, features)
    design, frame = np.column_stack([x, np.ones(rows)]), pl.DataFrame(np.column_stack([x, y]))
    *names, target = frame.columns
    ols = polars_ols.compute_least_squares(target, *names, add_intercept=True, mode="coefficients")
    peers = {
        "`LinearRegression`": lambda: LinearRegression().fit(x, y).coef_,
        "`lstsq`": lambda: np.linalg.lstsq(design, y)[0][:-1],
        "polars-ols": lambda: list(frame.select(ols).item().values())[:-1],
    }
    compare(
        f"Exact fit, {rows:,} x {features}", lambda: solve(table, method="normal"), peers,
        lambda ours, theirs: assert_allclose(ours.theta()[1:], theirs, rtol=1e-7),
    )  # fmt: skip


def robust_errors(folder, rows, features):
    table, x, y = loaded(folder, rows, features)
    design = sm.add_constant(x)
    compare(
        f"Fit with HC3 errors, {rows:,} x {features}", lambda: studied(table, method="normal", errors="hc3"),
        {"statsmodels": lambda: sm.OLS(y, design).fit(cov_type="HC3").bse},
        lambda ours, theirs: assert_allclose(ours.statistics.std_err, theirs), repeats=7,
    )  # fmt: skip


def cross_validation(folder, rows, features):
    """What choosing λ adds to a fit, beside that fit."""
    table = loaded(folder, rows, features)[0]
    plain = studied(table, method="normal")
    compare(
        f"5 folds of 100 λ, {rows:,} x {features}",
        lambda: revise(plain, plain.settings.changed(ridge="auto")),
        {"our plain fit": lambda: solve(table, method="normal")},
        lambda ours, theirs: assert_allclose(ours.objective.exact.theta, theirs.theta(), rtol=0.01),
    )  # fmt: skip


def batch(folder):
    table, x, y = loaded(folder, 1_000_000, 10)
    design = np.asfortranarray(textbook_design(x))

    def loop():
        theta, costs = np.zeros(11), []
        for _ in range(1500):
            errors = design @ theta - y
            costs.append(errors @ errors / (2 * len(y)))
            theta -= 0.01 / len(y) * (errors @ design)
        return costs

    compare(
        "1,500 batch steps, 1,000,000 x 10",
        lambda: solve(table, alpha=0.01, iterations=1500),
        {"NumPy loop": loop},
        lambda ours, theirs: assert_allclose(ours.history.costs[:-1], theirs), repeats=3,
    )  # fmt: skip


def stochastic(folder, rows, features, epochs):
    table, x, y = loaded(folder, rows, features)
    scaled = np.ascontiguousarray(textbook_design(x)[:, 1:])
    peer = SGDRegressor(
        penalty=None, learning_rate="constant", eta0=5e-4, max_iter=epochs, tol=None, random_state=0
    )
    peers = {
        "`SGDRegressor`": lambda: peer.fit(scaled, y).coef_,
        "the same after `StandardScaler`": lambda: peer.fit(StandardScaler().fit_transform(x), y).coef_,
    }
    compare(
        f"{epochs} shuffled epochs, {rows:,} x {features}",
        lambda: solve(table, method="sgd", alpha=5e-4, epochs=epochs), peers,
        lambda ours, theirs: assert_allclose(ours.history.thetas[-1, 1:], theirs, atol=0.1),
    )  # fmt: skip


def report(folder):
    heading("Work", "Thetascope", "Peer", "Its time", "Its time over ours")
    reading(folder)
    batch(folder)
    for shape in ((1_000_000, 10), (100_000, 100)):
        exact(folder, *shape)
        robust_errors(folder, *shape)
        cross_validation(folder, *shape)
    for shape in ((10_000, 3), (100_000, 10), (1_000_000, 10), (100_000, 100)):
        stochastic(folder, *shape, epochs=5)
