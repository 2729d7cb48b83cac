"""The surface of a cost that must be measured: at once where that is quick, and else by the worker."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject

from core.objective import Objective
from core.plot_data.landscape import Plane
from core.plot_data.relief import SKETCH_ROWS, Relief, measure
from core.support.arrays import Floats
from core.support.language import tr
from core.support.progress import to_the_end
from gui.tasks.jobs import LatestTask
from gui.tasks.worker import Worker

_SIDE, _COARSE_SIDE = 72, 20
_QUICK_WORK = 8_000_000
_WORKER_WORK, _MOST_ROWS = 3e8, 5_000


class ReliefSource(QObject):
    def __init__(self, parent: QObject, worker: Worker, on_ready: Callable[[], None]) -> None:
        super().__init__(parent)
        self.relief: Relief | None = None
        self.busy = False
        self._task, self._on_ready = LatestTask(worker, self), on_ready
        self._wanted: tuple[Plane, list[list[float]]] | None = None

    @property
    def remark(self) -> str:
        return tr("from {:,} random rows", self.relief.sampled) if self.relief and self.relief.sampled else ""

    def over(self, objective: Objective, plane: Plane, window: Floats) -> Relief:
        """Until the worker is done, a coarse relief or the last one of this plane stands in."""
        if self.relief and self._wanted == (plane, window.tolist()):
            return self.relief
        is_new = not (self._wanted and self._wanted[0] is plane)
        self._task.cancel()
        self._wanted, self.busy = (plane, window.tolist()), objective.evaluation_work * _SIDE**2 > _QUICK_WORK
        if not self.busy:
            self.relief = to_the_end(measure(objective, plane, window, _SIDE, len(objective.problem.rows)))
            return self.relief
        if is_new or not self.relief:
            side = _COARSE_SIDE if objective.problem.parameter_count < 300 else 4
            self.relief = to_the_end(measure(objective, plane, window, side, SKETCH_ROWS))
        rows = int(
            np.clip(_WORKER_WORK / _SIDE**2 / (objective.problem.parameter_count + 10), 1_000, _MOST_ROWS)
        )
        steps = measure(objective, plane, window, _SIDE, rows // 1_000 * 1_000)
        self._task.start_steps(steps, self._take, lambda _: self.forget())
        return self.relief

    def forget(self) -> None:
        self._task.cancel()
        self.relief, self._wanted, self.busy = None, None, False

    def _take(self, relief: Relief) -> None:
        self.relief, self.busy = relief, False
        self._on_ready()
