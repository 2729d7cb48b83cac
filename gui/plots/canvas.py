"""The drawing surface of a chart, which passes the mouse on in the data's units."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QMouseEvent

from core.arrays import Floats

if TYPE_CHECKING:
    from gui.plots.chart import Chart


class Canvas(pg.PlotWidget):
    """Offers each press to its chart before pyqtgraph pans with it."""

    def __init__(self, chart: "Chart", **options: object) -> None:
        super().__init__(chart, **options)
        self._chart, self._grabbed = chart, False
        self.key_pressed: Callable[[QKeyEvent], bool] = lambda _: False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._grabbed:
            return
        self._grabbed = self._is_inside(event) and self._chart.grab_at(self._point(event), event.button())
        if self._grabbed:
            self._chart.show_dragging(True)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed:
            self._chart.drag_to(self._point(event))
            return
        super().mouseMoveEvent(event)
        hovering = self._is_inside(event) and not event.buttons()
        self._chart.show_readout(
            self._chart.describe(self._point(event)) if hovering else "", event.position().x()
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._grabbed:
            super().mouseReleaseEvent(event)
        elif not event.buttons():
            self._grabbed = False
            self._chart.let_go()
            self._chart.show_dragging(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.key_pressed(event):
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._chart.show_readout("", 0)

    def _is_inside(self, event: QMouseEvent) -> bool:
        return bool(
            self.getViewBox().sceneBoundingRect().contains(self.mapToScene(event.position().toPoint()))
        )

    def _point(self, event: QMouseEvent) -> Floats:
        return np.array(
            self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint())).toTuple()
        )
