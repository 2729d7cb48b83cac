"""Adding, dragging and removing points, with undo."""

from PySide6.QtCore import QObject, Signal

from core import editing
from core.objective import Objective
from core.table import Kind, Table
from gui.controller import Controller

MOST_POINTS = 1_000  # that a plot draws one by one


class PointEditor(QObject):
    changed = Signal()
    restarted = Signal()  # a table has been read afresh

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self.undoable: list[Table] = []
        self.redoable: list[Table] = []
        controller.opened.connect(self._forget)

    @property
    def available(self) -> bool:
        """For one plain numeric feature, when every point is drawn."""
        study = self._controller.study
        if not (study and study.selection and study.problem) or self._controller.loading:
            return False
        kinds = [column.kind for column in study.selection.columns]
        return kinds == [Kind.NUMBER, Kind.NUMBER] and study.table.rows <= MOST_POINTS

    def is_current(self, objective: Objective) -> bool:
        """Whether a plot of this objective still shows the rows that an edit would change."""
        study = self._controller.study
        return bool(self.available and study and study.objective is objective and study.table is self._table)

    def begin(self) -> None:
        """Whatever follows, up to the next call, is undone together."""
        self.undoable.append(self._table)
        self.redoable.clear()
        self.changed.emit()

    def add(self, x: float, y: float) -> int:
        self._show(editing.added(self._table, self._values(x, y)))
        return self._table.rows - 1

    def move(self, row: int, x: float, y: float) -> None:
        if row < self._table.rows:
            self._show(editing.moved(self._table, row, self._values(x, y)))

    def remove(self, row: int) -> None:
        self._show(editing.removed(self._table, row))

    def undo(self) -> None:
        self._travel(self.undoable, self.redoable)

    def redo(self) -> None:
        self._travel(self.redoable, self.undoable)

    @property
    def _table(self) -> Table:
        assert self._controller.table
        return self._controller.table

    def _values(self, x: float, y: float) -> dict[str, float]:
        study = self._controller.study
        assert study and study.selection
        return {column.name: value for column, value in zip(study.selection.columns, (x, y), strict=False)}

    def _show(self, table: Table) -> None:
        self._controller.explore(whole_run=True, table=table)

    def _travel(self, origin: list[Table], destination: list[Table]) -> None:
        if origin and not self._controller.loading:
            destination.append(self._table)
            self._show(origin.pop())
            self.changed.emit()

    def _forget(self) -> None:
        self.undoable.clear()
        self.redoable.clear()
        self.restarted.emit()
        self.changed.emit()
