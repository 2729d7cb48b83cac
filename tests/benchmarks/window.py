"""How smooth the window stays while it loads and animates."""

import sys
import time

import numpy as np
import shiboken6
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from core.source import Source
from core.warm_up import warm_up
from gui import theme
from gui.main_window import MainWindow
from gui.plots.fit import FitPlot
from gui.point_editor import PointEditor
from tests.benchmarks.data import table_file
from tests.support import ROOT


def pauses_until(done):
    """The milliseconds between the turns that a 1 ms timer gets on the GUI thread."""
    loop, moments = QEventLoop(), [time.perf_counter()]

    def turn():
        moments.append(time.perf_counter())
        if done():
            loop.quit()

    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=turn)
    timer.start()
    loop.exec()
    timer.stop()
    return np.diff(moments) * 1e3


def measure(folder, rows, features, name, **settings):
    path = table_file(folder, rows, features)
    window = MainWindow()
    window.resize(1366, 740)
    window.show()
    controller, frames = window.controller, []
    pauses_until(lambda: window.windowHandle().isExposed())
    controller.open(Source.file(path), **settings)
    loading = pauses_until(lambda: controller.study)
    controller.playback.changed.connect(lambda: frames.append(time.perf_counter()))
    controller.run()
    playing = pauses_until(lambda: frames[-1] - frames[0] > 4)
    rate = len(frames) / (frames[-1] - frames[0])
    print(
        f"| {rows:,} x {features:,}, {name} | {loading.sum():,.0f} ms | {loading.max():.0f} ms "
        f"| {rate:.0f} | {playing.max():.0f} ms |",
        flush=True,
    )
    window.close()
    shiboken6.delete(window)


def drag(path, name, what):
    """From a change to the end of the paint that shows it."""
    window = MainWindow()
    window.resize(1366, 740)
    window.show()
    controller, times = window.controller, []
    controller.open(Source.file(path))
    pauses_until(lambda: controller.study)
    editor, plan = window.findChild(PointEditor), controller.study.plan
    window.findChild(FitPlot).show_dragging(what == "a point")
    moves = {
        "α": lambda share: controller.explore(whole_run=True, alpha=plan.objective.alpha_limit * 100**-share),
        "θ": lambda share: controller.explore(whole_run=False, start=tuple(share * plan.objective.minimiser)),
        "a point": lambda share: editor.move(3, 1 + 10 * share, 40 + 50 * share),
    }
    for share in np.linspace(0.05, 0.95, 40).tolist():
        loop, start = QEventLoop(), time.perf_counter()
        controller.study_changed.connect(loop.quit)
        moves[what](share)
        loop.exec()
        for _ in range(3):  # layout, then the scene, then the paint
            QApplication.processEvents()
        times.append(1e3 * (time.perf_counter() - start))
    print(
        f"| {what}, {name} | {np.median(times):.0f} ms | {np.percentile(times, 90):.0f} ms |",
        flush=True,
    )
    window.close()
    shiboken6.delete(window)


def drags(folder):
    samples = ROOT / "resources" / "samples"
    drag(samples / "study_hours.csv", "one-feature sample", "a point")
    for what in ("α", "θ"):
        drag(samples / "study_hours.csv", "one-feature sample", what)
        drag(samples / "house_prices.csv", "three-feature sample", what)
        drag(table_file(folder, 1_000_000, 10), "1,000,000 x 10", what)


def report(folder):
    application = QApplication([])
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    sys.setswitchinterval(0.0005)
    theme.apply(application)
    list(warm_up())
    print("\n| Window | Open | Longest pause | Frames a second | Longest pause |\n|---|--:|--:|--:|--:|")
    measure(folder, 100, 1, "batch")
    measure(folder, 100, 10, "batch")
    measure(folder, 1_000_000, 10, "batch")
    measure(folder, 1_000_000, 10, "stochastic, computing throughout", method="sgd", epochs=10**6)
    measure(folder, 10_000_000, 10, "batch")
    measure(folder, 10_000, 1000, "batch")
    print("\n| Dragging | Median | 90th percentile |\n|---|--:|--:|")
    drags(folder)
