"""The plane that the landscape and the bowl both show, and the menu that chooses it."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, QStringListModel
from PySide6.QtWidgets import QFormLayout, QMenu, QToolButton, QWidget, QWidgetAction

from core.objective import Objective
from core.plot_data.landscape import Plane
from core.support.language import tr
from core.support.wording import one_line
from gui.state.view_state import Key, Observable
from gui.widgets.controls import combo_box, label, tool_button


@dataclass(frozen=True)
class PlaneChoice:
    extremes: bool = False  # the slowest and the fastest direction, in place of two parameters
    scaled: bool | None = None  # None follows descent
    pair: tuple[int, int] = (0, 1)
    terms: object = None  # those of the model for which the pair was chosen

    def pair_for(self, objective: Objective) -> tuple[int, int]:
        design = objective.problem.design
        if self.terms == (design.terms, design.intercept):
            return self.pair
        dependent = (np.flatnonzero(objective.exact.dependence.involved) + design.intercept).tolist()
        if len(dependent) > 1:
            return dependent[0], dependent[1]
        return (1, 2) if design.intercept and objective.problem.parameter_count > 2 else (0, 1)

    def plane(self, objective: Objective) -> Plane | None:
        """The chosen plane of this objective, or None where there is only one parameter."""
        if objective.problem.parameter_count == 1:
            return None
        if self.extremes:
            return Plane.of_extremes(objective)
        scaled = objective.is_scaled if self.scaled is None else self.scaled
        return Plane.of_pair(objective, list(self.pair_for(objective)), scaled)

    def remark(self, objective: Objective) -> str:
        if objective.problem.parameter_count <= 2:
            return ""
        return tr("other directions exact") if self.extremes else tr("other θ held exact")


PLANE = Key("plane", PlaneChoice())
_UNITS = None, True, False


class PlaneMenu(QMenu):
    """The menu that chooses the plane. `prefix` begins its boxes' object names."""

    def __init__(self, prefix: str, choice: Observable[PlaneChoice], parent: QWidget) -> None:
        super().__init__(parent)
        self._choice = choice
        self._pair, self._terms = choice.value.pair, choice.value.terms
        self._kind = combo_box(f"{prefix}_plane", tr("Plane"))
        self._kind.addItems([tr("Two parameters"), tr("Slowest and fastest directions")])
        self._axes = combo_box(f"{prefix}_x", tr("Horizontal")), combo_box(f"{prefix}_y", tr("Vertical"))
        self._entries = QStringListModel(self)
        for box in self._axes:
            box.setModel(self._entries)
        self._units = combo_box(f"{prefix}_units", tr("Units"))
        for text, scaled in zip(
            (tr("Those of descent"), tr("Scaled"), tr("The file's")), _UNITS, strict=True
        ):
            self._units.addItem(text, scaled)
        form = QWidget()
        form.setMinimumWidth(330)
        rows = QFormLayout(form)
        for box in (self._kind, *self._axes, self._units):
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

    def offer(self, objective: Objective) -> None:
        """Lists this objective's parameters, and shows the choice among them."""
        design, choice = objective.problem.design, self._choice.value
        self._pair, self._terms = choice.pair_for(objective), (design.terms, design.intercept)
        texts = [f"{design.symbol(j)} {one_line(name, 32)}" for j, name in enumerate(design.names)]
        if texts != self._entries.stringList():
            with QSignalBlocker(self._axes[0]), QSignalBlocker(self._axes[1]):
                self._entries.setStringList(texts)
        indexes = int(choice.extremes), *self._pair, _UNITS.index(choice.scaled)
        for box, index in zip((self._kind, *self._axes, self._units), indexes, strict=True):
            box.setEnabled(box is self._kind or not choice.extremes)
            with QSignalBlocker(box):
                box.setCurrentIndex(index)

    def _choose(self) -> None:
        x, y = (box.currentIndex() for box in self._axes)
        choice = replace(
            self._choice.value,
            extremes=bool(self._kind.currentIndex()),
            scaled=self._units.currentData(),
        )
        if min(x, y) >= 0:
            choice = replace(choice, pair=(x, y) if x != y else self._pair[::-1], terms=self._terms)
        self._choice.set(choice)
