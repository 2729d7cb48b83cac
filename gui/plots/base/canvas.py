"""The drawing surface of a chart, which passes on the mouse, and keys that stand in for it."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QGraphicsGridLayout, QMenu

from core.support.arrays import Floats
from gui.look import theme
from gui.plots.base.axis import Axis
from gui.widgets.painting import reporting

if TYPE_CHECKING:
    from gui.plots.base.chart import Chart

_Key, _LEFT = Qt.Key, Qt.MouseButton.LeftButton
_ARROWS = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Up: (0, 1), _Key.Key_Down: (0, -1)}
_ZOOMS = {_Key.Key_Plus: 0.8, _Key.Key_Equal: 0.8, _Key.Key_Minus: 1.25}
_STEP_PIXELS = 8
_DELETES = _Key.Key_Delete, _Key.Key_Backspace  # the second is the one that a Mac calls Delete


class Canvas(pg.GraphicsView):
    """A chart's drawing surface.

    Offers each press to its chart before pyqtgraph pans with it. Points are in the data's units.
    """

    def __init__(self, chart: "Chart") -> None:
        super().__init__(chart, background=theme.now().surface)
        # A PlotItem would also build a form of options, which is slow and never shown.
        self.view, self.contents = pg.ViewBox(enableMenu=False), pg.GraphicsWidget()
        self.x_axis, self.y_axis = Axis(self.view, vertical=False), Axis(self.view, vertical=True)
        grid = QGraphicsGridLayout(self.contents)
        grid.setContentsMargins(0, 4, 10, 2)
        grid.setSpacing(0)
        for item, row, column in ((self.y_axis, 0, 0), (self.view, 0, 1), (self.x_axis, 1, 1)):
            grid.addItem(item, row, column)
        grid.setRowStretchFactor(0, 1)
        grid.setColumnStretchFactor(1, 1)
        self.setCentralItem(self.contents)
        self.scene().contextMenu.pop().setParent(None)  # pyqtgraph's own exporter
        self._chart, self._grabbed = chart, False
        self.pointer: Floats | None = None  # the keyboard's, as shares of the view's width and height
        self.scene().sigMouseClicked.connect(self._click)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._show_pointer(None)
        if not (self._grabbed or (self._is_inside(event) and self._grab(self._point(event), event.button()))):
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
            self._let_go()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._chart.show_readout("", 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, view, chart = _Key(event.key()), self.view, self._chart
        if key in _ARROWS:
            self._arrow(np.array(_ARROWS[key], np.float64), event.modifiers())
        elif key in _ZOOMS:
            view.scaleBy((_ZOOMS[key],) * 2, center=pg.Point(*self._pointed()))
            view.sigRangeChangedManually.emit([True, True])
        elif key in (_Key.Key_0, _Key.Key_Home):
            chart.go_home.click()
        elif self.pointer is not None and key in (_Key.Key_Return, _Key.Key_Enter, *_DELETES):
            button = Qt.MouseButton.RightButton if key in _DELETES else _LEFT
            if not (self._grabbed or self._grab(self._pointed(), button)):
                (chart.click_at if button == _LEFT else self._offer)(self._pointed())
            self._let_go()
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == _Key.Key_Shift and self.pointer is not None:
            self._let_go()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._show_pointer(np.full(2, 0.5))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._let_go()
        self._show_pointer(None)

    @reporting
    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        if self.pointer is not None:
            centre = self.view.mapViewToScene(QPointF(*self._pointed()))
            painter.setPen(QPen(QColor(theme.now().accent), 2))
            for arm in (QPointF(9, 0), QPointF(0, 9)):
                painter.drawLine(QLineF(centre - arm, centre + arm))

    def _arrow(self, direction: Floats, modifiers: Qt.KeyboardModifier) -> None:
        view, chart = self.view, self._chart
        if chart.turn(direction):
            return
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            view.translateBy(tuple(3 * _STEP_PIXELS * direction * chart.pixel))
            view.sigRangeChangedManually.emit([True, True])
            return
        if modifiers & Qt.KeyboardModifier.ShiftModifier and self.pointer is not None and not self._grabbed:
            self._grab(self._pointed(), _LEFT)
        step = _STEP_PIXELS * direction / np.maximum([view.width(), view.height()], 1)
        self._show_pointer(np.clip((0.5 if self.pointer is None else self.pointer) + step, 0, 1))
        if self._grabbed:
            chart.drag_to(self._pointed())
        elif self.pointer is not None:
            chart.show_readout(chart.describe(self._pointed()), self.pointer[0] * self.width())

    def _show_pointer(self, pointer: Floats | None) -> None:
        self.pointer = pointer
        self._chart.show_readout("", 0)
        self.viewport().update()

    def _pointed(self) -> Floats:
        low, high = np.array(self.view.viewRange()).T
        point: Floats = low + (0.5 if self.pointer is None else self.pointer) * (high - low)
        return point

    def _grab(self, point: Floats, button: Qt.MouseButton) -> bool:
        self._chart.pressed.emit()
        self._grabbed = self._chart.grab_at(point, button)
        if self._grabbed:
            self._chart.show_dragging(True)
        return self._grabbed

    def _let_go(self) -> None:
        if self._grabbed:
            self._grabbed = False
            self._chart.let_go()
            self._chart.show_dragging(False)

    def _click(self, event: Any) -> None:
        view = self.view
        if view.sceneBoundingRect().contains(event.scenePos()):
            point = np.array(view.mapSceneToView(event.scenePos()).toTuple())
            (self._chart.click_at if event.button() == _LEFT else self._offer)(point)

    def _offer(self, point: Floats) -> None:
        if commands := self._chart.commands_at(point):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for text, command in commands.items():
                menu.addAction(text).triggered.connect(lambda _=False, command=command: command())
            menu.popup(self.mapToGlobal(self.mapFromScene(self.view.mapViewToScene(QPointF(*point)))))

    def _is_inside(self, event: QMouseEvent) -> bool:
        return bool(self.view.sceneBoundingRect().contains(self.mapToScene(event.position().toPoint())))

    def _point(self, event: QMouseEvent) -> Floats:
        return np.array(self.view.mapSceneToView(self.mapToScene(event.position().toPoint())).toTuple())
