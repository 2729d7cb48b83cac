"""All the rows as an image, which is darker where more of them lie. The worker counts them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QColor

from core.model.problem import Problem
from core.plot_data.density import Coordinates, count_rows
from core.support.arrays import Floats, Ints
from gui.plots.base.chart import Chart
from gui.plots.base.items import Picture
from gui.tasks.jobs import LatestTask
from gui.tasks.worker import Worker

_SPARSE = 50_000  # rows, which get larger cells
_FAINTEST = 0.35  # so that one outlier among millions is still seen
_REST_MILLISECONDS = 120


class Density(QObject):
    """A picture of how densely the rows lie. It is counted again once the view, or θ, has come to rest."""

    def __init__(self, chart: Chart, worker: Worker, on_shown: Callable[[], None]) -> None:
        super().__init__(chart)
        self._view, self._on_shown = chart.view, on_shown
        self.picture = Picture(chart.view)
        self.picture.hide()
        self.counts: Ints | None = None
        self._wanted: tuple[Problem, Floats, Coordinates, str] | None = None
        self._task, self._counting = LatestTask(worker, self), False
        self._rest = QTimer(self, interval=_REST_MILLISECONDS, singleShot=True)
        self._rest.timeout.connect(self._count)
        chart.view.sigRangeChanged.connect(self._ask)
        chart.view.sigResized.connect(self._ask)

    @property
    def busy(self) -> bool:
        return self._counting

    def show(self, problem: Problem, shifted_theta: Floats, coordinates: Coordinates, colour: str) -> None:
        if (
            self._wanted
            and self._wanted[0] is problem
            and np.array_equal(self._wanted[1], shifted_theta, equal_nan=True)
        ):
            return
        self.clear()
        self._wanted = problem, shifted_theta, coordinates, colour
        self._ask()

    def clear(self) -> None:
        if self._wanted:
            self._task.cancel()
            self._rest.stop()
            self._wanted, self.counts, self._counting = None, None, False
            self.picture.hide()

    def _ask(self) -> None:
        if self._wanted:
            self._task.cancel()
            self._counting = True
            self._rest.start(_REST_MILLISECONDS)

    def _count(self) -> None:
        assert self._wanted
        problem, shifted_theta, coordinates, colour = self._wanted
        window, side = np.array(self._view.viewRange()), 3 if len(problem.rows) < _SPARSE else 2
        cells = (
            max(int(self._view.width()) // side, 1),
            max(int(self._view.height()) // side, 1),
        )
        steps = count_rows(problem, shifted_theta, coordinates, window, cells)
        self._task.start_steps(steps, partial(self._draw, window, colour), lambda _: self.clear())

    def _draw(self, window: Floats, colour: str, counts: Ints) -> None:
        self.counts, self._counting = counts, False
        depth = np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), 8))
        opacity = (counts > 0) * (_FAINTEST + (1 - _FAINTEST) * depth)
        self.picture.show_opacity(opacity, QColor(colour), window)
        self.picture.show()
        self._on_shown()
