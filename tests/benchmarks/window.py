"""How smooth the window stays while it animates, and while something is dragged."""

import time

import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from core.source import Source
from gui.plots.fit import FitPlot
from gui.state.point_editor import PointEditor
from tests.benchmarks.data import table_file
from tests.benchmarks.timing import heading, ms, pauses_until, row, shown_window
from tests.support import ROOT


def play(folder, rows, features, name, **settings):
    path, frames = table_file(folder, rows, features), []
    with shown_window(folder) as window:
        controller = window.controller
        controller.work.open(Source.file(path), **settings)
        loading = pauses_until(lambda: controller.work.study and not controller.worker.busy)
        controller.playback.changed.connect(lambda: frames.append((time.perf_counter(), time.thread_time())))
        controller.runs.run()
        playing = pauses_until(lambda: frames[-1][0] - frames[0][0] > 4.5)
        interval, work = np.ptp(frames, axis=0) / len(frames)
        row(
            f"{rows:,} x {features:,}, {name}",
            ms(loading.sum()),
            ms(work),
            f"{1 / interval:.0f}",
            ms(max(loading.max(), playing.max())),
        )


def drag(folder, path, name, what):
    """From a change to the end of the paint that shows it."""
    with shown_window(folder) as window:
        controller, times = window.controller, []
        controller.work.open(Source.file(path))
        pauses_until(lambda: controller.work.study)
        editor, objective = PointEditor(controller), controller.work.study.objective
        window.findChild(FitPlot).show_dragging(what == "a point")
        moves = {
            "α": lambda share: controller.work.drag(
                whole_run=True, alpha=objective.alpha_limit * 100**-share
            ),
            "θ": lambda share: controller.work.drag(
                whole_run=False, start=tuple(share * objective.minimiser)
            ),
            "a point": lambda share: editor.move(3, 1 + 10 * share, 40 + 50 * share),
        }
        for share in np.linspace(0.05, 0.95, 40).tolist():
            loop, start = QEventLoop(), time.perf_counter()
            controller.work.study_changed.connect(loop.quit)
            moves[what](share)
            loop.exec()
            for _ in range(3):  # layout, then the scene, then the paint
                QApplication.processEvents()
            times.append(time.perf_counter() - start)
        row(f"{what}, {name}", ms(np.median(times)), ms(np.percentile(times, 90)))


def report(folder):
    heading("Playing", "Open", "Frame time", "Frames a second", "Longest pause")
    endless = {"method": "sgd", "epochs": 10**9}
    for rows in (100, 1_000_000):
        play(folder, rows, 10, "batch until converged")
        play(folder, rows, 10, "batch, flat out", alpha=1e-5, iterations=10**12)
        play(folder, rows, 10, "stochastic, flat out", **endless)
    play(folder, 10_000_000, 10, "batch until converged")
    play(folder, 10_000, 1000, "batch until converged")
    print()
    heading("Dragging", "Median", "90th percentile")
    sample = ROOT / "resources" / "samples" / "study_hours.csv"
    for what in ("a point", "α", "θ"):
        drag(folder, sample, "one-feature sample", what)
    for what in ("α", "θ"):
        drag(folder, table_file(folder, 1_000_000, 10), "1,000,000 x 10", what)
