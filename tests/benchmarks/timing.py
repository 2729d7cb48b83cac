"""Timing two sides in turn, and a window's pauses."""

import contextlib
import statistics
import time

import numpy as np


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells):
    row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")


def ms(seconds):
    return f"{seconds * 1e3:,.{int(seconds < 0.01)}f} ms"


def compare(work, ours, peers, check, repeats=9):
    """All take turns, so that they meet the same machine. The first turn is not timed, but checked."""
    answer = ours()
    for peer in peers.values():
        check(answer, peer())
    del answer
    times = {function: [] for function in (ours, *peers.values())}
    for _ in range(repeats):
        for function, record in times.items():
            time.sleep(0.15)  # lets the other side's idle threads stop spinning
            start = time.perf_counter()
            result = function()
            record.append(time.perf_counter() - start)
            del result
    mine, *theirs = map(statistics.median, times.values())
    for name, peer in zip(peers, theirs, strict=True):
        row(work, ms(mine), name, ms(peer), f"{peer / mine:.3g}")


def pauses_until(done):
    """The seconds between the turns that a 1 ms timer gets on the GUI thread."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    loop, moments = QEventLoop(), [time.perf_counter()]

    def turn():
        moments.append(time.perf_counter())
        if done():
            loop.quit()

    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=turn)
    timer.start()
    loop.exec()
    timer.stop()
    return np.diff(moments)


@contextlib.contextmanager
def shown_window(folder, warm=True):
    import shiboken6
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    from gui.tasks.interpreter import share_interpreter
    from gui.tasks.warm_up import warm_up
    from gui.window.main_window import MainWindow

    if not QApplication.instance():
        share_interpreter(QApplication([]))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    list(warm_up() if warm else ())
    window = MainWindow()
    window.resize(1366, 740)
    window.show()
    pauses_until(lambda: window.windowHandle().isExposed() and window.screens.workspace)
    try:
        yield window
    finally:
        window.controller.close()
        shiboken6.delete(window)
