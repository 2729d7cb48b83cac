"""The plane that the landscape and the bowl both show."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, QStringListModel, Signal
from PySide6.QtWidgets import QFormLayout, QMenu, QToolButton, QWidget, QWidgetAction

from core.arrays import Floats
from core.landscape import Plane
from core.language import tr
from core.objective import Objective
from core.plan import Plan
from core.wording import one_line
from gui.widgets import combo_box, label, tool_button


class PlaneChoice(QMenu):
    changed = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._names: list[str] = []
        self._pair = [0, 1]
        self._carried_names: list[str] = []
        self._carried_pair = self._pair
        self.setObjectName("plane_choice")
        self._kind = combo_box("landscape_plane", tr("Plane"))
        self._kind.addItems([tr("Two parameters"), tr("Slowest and fastest directions")])
        self._boxes = combo_box("landscape_x", tr("Horizontal")), combo_box("landscape_y", tr("Vertical"))
        self._entries = QStringListModel(self)
        for box in self._boxes:
            box.setModel(self._entries)
        self._units = combo_box("landscape_units", tr("Units"))
        for text, scaled in ((tr("Those of descent"), None), (tr("Scaled"), True), (tr("The file's"), False)):
            self._units.addItem(text, scaled)
        form = QWidget()
        form.setMinimumWidth(330)
        rows = QFormLayout(form)
        for box in (self._kind, *self._boxes, self._units):
            rows.addRow(label(box.accessibleName(), "muted"), box)
            box.currentIndexChanged.connect(self._choose)
        holder = QWidgetAction(self)
        holder.setDefaultWidget(form)
        self.addAction(holder)

    def button(self) -> QToolButton:
        button = tool_button(tr("Axes…"), "link", tr("Choose the plane and its units"))
        button.setMenu(self)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return button

    def plane(self, objective: Objective) -> Plane | None:
        """None where there is only one parameter."""
        if objective.problem.design.names != self._names:
            self._offer(objective)
        if objective.problem.size == 1:
            return None
        if self._kind.currentIndex():
            return Plane.of_extremes(objective)
        scaled = self._units.currentData()
        return Plane.of_pair(objective, self._pair, objective.is_scaled if scaled is None else scaled)

    def restore(self, extremes: bool) -> None:
        self._units.setCurrentIndex(0)
        self._kind.setCurrentIndex(int(extremes))

    def choices(self) -> tuple[int, int, list[str], list[int]]:
        return self._kind.currentIndex(), self._units.currentIndex(), self._names, self._pair

    def take_over(self, choices: tuple[int, int, list[str], list[int]]) -> None:
        """From the menu that this one replaces."""
        kind, units, self._carried_names, self._carried_pair = choices
        self._kind.setCurrentIndex(kind)
        self._units.setCurrentIndex(units)
        self._names = []
        self.changed.emit()

    def remark(self, objective: Objective) -> str:
        if objective.problem.size <= 2:
            return ""
        return tr("other directions exact") if self._kind.currentIndex() else tr("other θ held exact")

    def _offer(self, objective: Objective) -> None:
        design = objective.problem.design
        self._names = design.names
        dependent = np.flatnonzero(objective.exact.dependence.involved) + design.intercept
        slopes = [1, 2] if design.intercept and len(self._names) > 2 else [0, 1]
        self._pair = dependent[:2].tolist() if len(dependent) > 1 else slopes
        if self._carried_names == self._names:
            self._pair = self._carried_pair
        self._carried_names = []
        texts = [f"{design.symbol(j)} {one_line(name, 32)}" for j, name in enumerate(self._names)]
        with QSignalBlocker(self._boxes[0]), QSignalBlocker(self._boxes[1]):
            self._entries.setStringList(texts)
        self._show_pair()

    def _show_pair(self) -> None:
        for box, j in zip(self._boxes, self._pair, strict=True):
            with QSignalBlocker(box):
                box.setCurrentIndex(j)
        for box in (*self._boxes, self._units):
            box.setEnabled(not self._kind.currentIndex())

    def _choose(self) -> None:
        pair = [box.currentIndex() for box in self._boxes]
        if min(pair) >= 0:
            self._pair = pair if pair[0] != pair[1] else self._pair[::-1]
        self._show_pair()
        self.changed.emit()


def vantage(plan: Plan) -> Floats:
    """The θ from which the bowl is seen. The normal equation starts nowhere, so it looks from zero."""
    return plan.start if plan.objective.distance(plan.start) > 1e-6 else np.zeros_like(plan.start)


def bowl_reach(plane: Plane, plan: Plan) -> Floats:
    return plane.reach(plane.points(vantage(plan)), 0.3 * float(np.sqrt(2 * plan.objective.minimum)))
