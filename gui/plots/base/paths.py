"""The points of each run's path on a plane, worked out once however many frames show them."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from core.descent.run import Run
from core.objective import Objective
from core.plot_data.thinning import path_rows
from core.support.arrays import Floats
from gui.state.frame import Track


class Paths:
    def __init__(self, objective: Objective, project: Callable[[Floats], Floats]) -> None:
        self._objective, self._project = objective, project
        self._known: WeakKeyDictionary[Run, Floats] = WeakKeyDictionary()

    def up_to(self, track: Track, index: int) -> Floats:
        """The track's path as far as the index. All but the last point are the same for any later index."""
        rows, known = path_rows(index), self._known.get(track.run, np.zeros((0, 2)))
        reused = min(len(known), len(rows) - 1)
        with np.errstate(over="ignore", invalid="ignore"):
            new = self._project(track.scaled_thetas(rows[reused:], self._objective))
        points = np.vstack([known[:reused], np.nan_to_num(new, posinf=1e300, neginf=-1e300)])
        if len(points) - 1 > len(known):
            self._known[track.run] = points[:-1]
        return points
