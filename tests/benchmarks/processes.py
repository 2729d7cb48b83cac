"""Whole processes: the command, launching the window, its first run, and memory."""

import json
import os
import subprocess
import sys

from numpy.testing import assert_allclose

from tests.benchmarks.data import classes_file, table_file
from tests.benchmarks.timing import compare, heading, row
from tests.support import ROOT

COMMAND = "import core.startup; core.startup.fit_command()"
PEER_SCRIPT = """
import sys, pandas
from sklearn.linear_model import LinearRegression
table = pandas.read_csv(sys.argv[1])
model = LinearRegression().fit(table.iloc[:, :-1], table.iloc[:, -1])
print([float(model.intercept_), *model.coef_.tolist()])
"""
OTHER_PEER = """
import sys, pandas
from sklearn.linear_model import {0}
from sklearn.preprocessing import StandardScaler
table = pandas.read_csv(sys.argv[1])
scaler = StandardScaler()
model = {0}({1}).fit(scaler.fit_transform(table.iloc[:, :-1]), table.iloc[:, -1])
print((model.coef_.ravel() / scaler.scale_).tolist())
"""
# Ends the process at the first turn of the event loop after the window has been painted.
UNTIL_PAINTED = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
def painted(window, event):
    QTimer.singleShot(0, lambda: (print(1, flush=True), os._exit(0)))
QMainWindow.paintEvent = painted
"""
BARE_WINDOW = """
import pyqtgraph as pg
from PySide6.QtWidgets import QGridLayout, QWidget
application, window = QApplication([]), QMainWindow()
window.setCentralWidget(QWidget())
grid = QGridLayout(window.centralWidget())
for index in range(4):
    grid.addWidget(pg.PlotWidget(), *divmod(index, 2))
window.resize(1366, 740)
window.show()
application.exec()
"""
OPEN_AND_RUN = """
import sys, time, core.startup
core.startup.prepare_process()
from pathlib import Path
from core.source import Source
from gui.tasks.warm_up import warm_up
from tests.benchmarks.timing import ms, pauses_until, shown_window
path, method, seconds = Path(sys.argv[1]), sys.argv[2], float(sys.argv[3])
with shown_window(path.parent, warm=False) as window:
    controller = window.controller
    controller.worker.when_idle(warm_up())
    controller.work.open(Source.file(path), method=method, epochs=10**6)
    controller.runs.run()
    starting = pauses_until(lambda: controller.playback.frame and controller.playback.frame.iteration)
    end = time.perf_counter() + seconds
    running = pauses_until(lambda: time.perf_counter() > end)
    peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
    pause = max(starting.max(), running.max())
    print(ms(starting.sum()), ms(pause), f"{peak * 1024 / 1e6:,.0f} MB", sep=" | ")
"""


def output(folder, code, *words, **environment):
    environment = os.environ | {"XDG_CONFIG_HOME": str(folder)} | environment
    words = [sys.executable, "-c", code, *map(str, words)]
    return subprocess.check_output(words, cwd=ROOT, env=environment, text=True)


def command(folder, rows, method):
    path = table_file(folder, rows, 10)
    compare(
        f"`thetascope-fit --method {method}`, {rows:,} x 10",
        lambda: json.loads(output(folder, COMMAND, path, "--json", "--method", method)),
        {"pandas and scikit-learn script": lambda: json.loads(output(folder, PEER_SCRIPT, path))},
        lambda ours, theirs: assert_allclose(ours["theta"], theirs, atol=1e-6), repeats=5,
    )  # fmt: skip


def other_cost(folder, path, options, *peer):
    compare(
        f"`thetascope-fit {options}`, 1,000,000 x 10",
        lambda: json.loads(output(folder, COMMAND, path, "--json", *options.split())),
        {f"`{peer[0]}` script": lambda: json.loads(output(folder, OTHER_PEER.format(*peer), path))},
        lambda ours, theirs: assert_allclose(ours["theta"][1:], theirs, atol=2e-3), repeats=3,
    )  # fmt: skip


def report(folder):
    heading("Work", "Thetascope", "Peer", "Its time", "Its time over ours")
    for rows in (100, 1_000_000):
        for method in ("normal", "batch"):
            command(folder, rows, method)
    table, classes = table_file(folder, 1_000_000, 10), classes_file(folder, 1_000_000, 10)
    for method in ("", " --method newton"):
        other_cost(folder, classes, f"--loss logistic{method}", "LogisticRegression", "C=float('inf')")
        other_cost(folder, table, f"--loss huber{method}", "HuberRegressor", "alpha=0")
    other_cost(folder, table, "--lasso auto", "LassoCV", "cv=5")
    compare(
        "Launch to a painted window",
        lambda: output(folder, f"{UNTIL_PAINTED}import gui.app; gui.app.main([])"),
        {"bare window with four plots": lambda: output(folder, UNTIL_PAINTED + BARE_WINDOW)},
        lambda ours, theirs: assert_allclose(int(ours), int(theirs)),
    )
    print()
    heading("In a new process, open and run", "To the first step", "Longest pause", "Peak memory")
    for name, rows, method, seconds, environment in (
        ("nothing compiled yet", 100, "batch", 4, {"NUMBA_CACHE_DIR": str(folder / "new")}),
        ("batch", 100, "batch", 4, {}),
        ("batch", 1_000_000, "batch", 4, {}),
        ("stochastic for a minute", 1_000_000, "sgd", 60, {}),
        ("batch", 10_000_000, "batch", 4, {}),
    ):
        figures = output(folder, OPEN_AND_RUN, table_file(folder, rows, 10), method, seconds, **environment)
        row(f"{rows:,} x 10, {name}", figures.strip())
