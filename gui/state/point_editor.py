"""Adding, dragging and removing points."""

import math

import numpy as np

from core.objective import Objective
from core.table import Edit, Kind
from gui.state.controller import Controller
from gui.state.view_state import Key

DRAGGING_A_POINT = Key("dragging_a_point", False)
MOST_POINTS = 1_000  # that a plot draws one by one


class PointEditor:
    def __init__(self, controller: Controller) -> None:
        self._controller = controller

    @property
    def available(self) -> bool:
        """Whether points can be edited: there is one numeric feature, and every point is drawn."""
        study = self._controller.work.study
        if not (study and study.selection and study.problem) or self._controller.work.loading:
            return False
        kinds, problem = [column.kind for column in study.selection.all_columns], study.problem
        is_plain = problem.to_target and not any(feature.levels for feature in problem.design.features)
        return bool(is_plain) and kinds == [Kind.NUMBER, Kind.NUMBER] and study.table.rows <= MOST_POINTS

    def is_current(self, objective: Objective) -> bool:
        """Whether a plot of this objective still shows the rows that an edit would change."""
        study, edits = self._controller.work.study, self._controller.work.edits
        return bool(self.available and study and study.objective is objective and study.table.edits == edits)

    def add(self, x: float, y: float) -> int:
        assert self._controller.work.study
        row = self._controller.work.study.table.rows
        self.move(row, x, y)
        return row

    def move(self, row: int, x: float, y: float) -> None:
        study = self._controller.work.study
        if study and study.problem and study.problem.to_target:
            y = float(study.problem.to_target(np.float64(y)))
        if study and study.selection and math.isfinite(y):
            values = {
                column.key: value for column, value in zip(study.selection.columns, (x, y), strict=False)
            }
            self._controller.work.drag(whole_run=True, edit=Edit(row, values))

    def remove(self, row: int) -> None:
        self._controller.work.drag(whole_run=True, edit=Edit(row, None))
