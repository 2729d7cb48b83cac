"""Undo and redo of whatever a project holds: settings, pins and edited points."""

from collections import deque

from PySide6.QtCore import QObject, Signal

from core.project import Project
from gui.state.controller import Controller

_MOST_STEPS = 200


class Undo(QObject):
    changed = Signal()

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self.undoable: deque[Project] = deque(maxlen=_MOST_STEPS)
        self.redoable: deque[Project] = deque()
        controller.work.about_to_change.connect(self._record)
        controller.work.begun.connect(self._forget)

    def undo(self) -> None:
        self._travel(self.undoable, self.redoable)

    def redo(self) -> None:
        self._travel(self.redoable, self.undoable)

    def _record(self) -> None:
        if project := self._controller.project:
            self.undoable.append(project)
            self.redoable.clear()
            self.changed.emit()

    def _travel(self, origin: deque[Project], destination: deque[Project]) -> None:
        current = self._controller.project
        if not current or self._controller.work.loading:
            return
        while origin and origin[-1] == current:  # that change was refused or cancelled
            origin.pop()
        if origin:
            destination.append(current)
            self._controller.restore(origin.pop())
        self.changed.emit()

    def _forget(self) -> None:
        self.undoable.clear()
        self.redoable.clear()
        self.changed.emit()
