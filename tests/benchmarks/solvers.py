"""Reading and solving, beside the peers. Our preparation is counted, and the answers are compared."""

import json
import statistics
import subprocess
import sys
import time

import numpy as np
import polars as pl
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, SGDRegressor

from core.reading import read_table
from core.run import Run
from core.settings import Settings
from core.source import Source
from core.study import Study, revise
from tests.benchmarks.data import table_file
from tests.support import textbook_design

PEER_SCRIPT = """
import sys, pandas
from sklearn.linear_model import LinearRegression
table = pandas.read_csv(sys.argv[1])
model = LinearRegression().fit(table.iloc[:, :-1], table.iloc[:, -1])
print([float(model.intercept_), *model.coef_.tolist()])
"""


def compare(work, peer_name, ours, theirs, check, repeats=7):
    """The two take turns, so that both meet the same machine. The first turn is not timed."""
    check(ours(), theirs())
    times = [], []
    for _ in range(repeats):
        for function, record in zip((ours, theirs), times, strict=True):
            time.sleep(0.15)  # lets the other side's idle threads stop spinning
            start = time.perf_counter()
            result = function()
            record.append(time.perf_counter() - start)
            del result
    mine, peer = map(statistics.median, times)
    print(
        f"| {work} | {mine * 1e3:,.0f} ms | {peer_name} | {peer * 1e3:,.0f} ms | {peer / mine:.2f} |",
        flush=True,
    )


def solve(table, **changes):
    settings = Settings().changed(**changes)
    run = Run(revise(Study(settings, table), settings).plan)
    run.finish()
    return run


def loaded(folder, rows, features):
    path = table_file(folder, rows, features)
    values = pl.read_csv(path).to_numpy()
    return read_table(Source.file(path)), np.ascontiguousarray(values[:, :-1]), values[:, -1].copy()


def reading(folder, line_end, name):
    path = table_file(folder, 1_000_000, 10, line_end)
    compare(
        f"Read 1,000,000 x 10, {name}", "`polars.read_csv`",
        lambda: read_table(Source.file(path)), lambda: pl.read_csv(path),
        lambda ours, theirs: assert_allclose(ours.columns[-1].values, theirs[:, -1]), repeats=15,
    )  # fmt: skip


def exact(folder, rows, features):
    table, x, y = loaded(folder, rows, features)
    compare(
        f"Exact fit, {rows:,} x {features}", "`LinearRegression`",
        lambda: solve(table, method="normal"), lambda: LinearRegression().fit(x, y),
        lambda ours, theirs: assert_allclose(ours.theta()[1:], theirs.coef_, rtol=1e-8),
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
        "1,500 batch steps, 1,000,000 x 10", "NumPy loop",
        lambda: solve(table, alpha=0.01, iterations=1500), loop,
        lambda ours, theirs: assert_allclose(ours.history.costs[:-1], theirs), repeats=1,
    )  # fmt: skip


def stochastic(folder, rows, features):
    table, x, y = loaded(folder, rows, features)
    scaled = np.ascontiguousarray(textbook_design(x)[:, 1:])
    peer = SGDRegressor(
        penalty=None, learning_rate="constant", eta0=5e-4, max_iter=5, tol=None, random_state=0
    )
    compare(
        f"5 shuffled epochs, {rows:,} x {features}", "`SGDRegressor`",
        lambda: solve(table, method="sgd", alpha=5e-4, epochs=5), lambda: peer.fit(scaled, y),
        lambda ours, theirs: assert_allclose(ours.history.thetas[-1, 1:], theirs.coef_, atol=0.1),
    )  # fmt: skip


def whole_process(folder, rows, method):
    path = table_file(folder, rows, 10)
    ours = "import sys, core.cli; sys.exit(core.cli.command())"

    def output(code, *options):
        return json.loads(subprocess.check_output([sys.executable, "-c", code, path, *options]))

    compare(
        f"`thetascope-fit --method {method}`, {rows:,} x 10", "pandas and scikit-learn script",
        lambda: output(ours, "--json", "--method", method), lambda: output(PEER_SCRIPT),
        lambda ours, theirs: assert_allclose(ours["theta"], theirs, atol=1e-6), repeats=5,
    )  # fmt: skip


def report(folder):
    print("| Work | Thetascope | Peer | Its time | Its time over ours |\n|---|--:|---|--:|--:|")
    reading(folder, "\n", "LF")
    reading(folder, "\r\n", "CRLF")
    batch(folder)
    for shape in ((1_000_000, 10), (100_000, 100)):
        exact(folder, *shape)
    for shape in ((10_000, 3), (100_000, 10), (1_000_000, 10), (100_000, 100)):
        stochastic(folder, *shape)
    for rows in (100, 1_000_000):
        for method in ("normal", "batch"):
            whole_process(folder, rows, method)
