"""What all plots share: the card, the axes, the legend and the mouse."""

import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView, QSizePolicy

from core.support.arrays import Floats
from core.support.language import tr
from core.support.messages import Text
from core.support.wording import one_line
from gui.look import theme
from gui.plots.base.canvas import Canvas
from gui.plots.base.items import VEILED, Curve, Points
from gui.plots.base.view import Entry, View
from gui.state.view_state import HIDDEN, Key, ViewState
from gui.widgets.controls import label, tool_button

Span = tuple[float, float]
Commands = dict[str, Callable[[], None]]

_REACH_PIXELS = 9
OFF_SCREEN = 1e6  # views; further out, a line would lose its direction to rounding or overflow


@dataclass(frozen=True)
class _Zoom:
    subject: "weakref.ref[object]"  # what was on show, for which alone it holds
    ranges: list[list[float]]


class Chart(View):
    """A card around one pair of axes. Its items are made once and reused."""

    pressed = Signal()

    def __init__(self, name: str, title: str, state: ViewState) -> None:
        super().__init__(name, title)
        self._zoom = state[Key[_Zoom | None](f"{name}_zoom", None)]
        self._legend_given: tuple[list[Entry], str, str] = [], "", ""
        self._subject: weakref.ref[object] = weakref.ref(self)
        self.surface = self.canvas = Canvas(self)
        self.x_axis, self.y_axis = self.canvas.x_axis, self.canvas.y_axis
        self.canvas.setAccessibleName(title)
        self.canvas.setAcceptDrops(False)  # so that a dropped file reaches the window
        self.canvas.setMinimumSize(150, 110)
        self.canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.canvas.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.canvas.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.view = self.canvas.view
        self.view.disableAutoRange()
        self._home: tuple[Span, Span] = (0, 1), (0, 1)
        self.go_home = tool_button(tr("Reset view"), "overlay")
        self.go_home.setParent(self.canvas)
        self.go_home.move(80, 10)
        self.go_home.hide()
        self.body.addWidget(self.canvas, 1)
        self.holds_view = False  # so that what is dragged stays under the pointer
        self.readout = label(role="readout")
        self.readout.setParent(self.canvas)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        self.view.sigRangeChangedManually.connect(self._keep_zoom)
        self.go_home.clicked.connect(self.reset_view)
        self.hidden = state[HIDDEN]
        self.hidden.changed.connect(self._veil)
        self._veil()

    def set_legend(self, entries: Iterable[Entry], remark: str = "", hint: str = "") -> None:
        self._legend_given = list(entries), remark, hint
        shown = (
            one for one in self._legend_given[0] if one[1] != theme.EXACT or "exact" not in self.hidden.value
        )
        super().set_legend(shown, remark, hint)

    def _veil(self) -> None:
        self.canvas.scene().setProperty(VEILED, "exact" in self.hidden.value)
        self.set_legend(*self._legend_given)
        self.canvas.viewport().update()

    @property
    def zoomed(self) -> bool:
        return self._zoom.value is not None

    def show_subject(self, subject: object) -> None:
        """Says what is drawn next. A zoom into anything else ends, unless it is being dragged."""
        self._subject, zoom = weakref.ref(subject), self._zoom.value
        if zoom and self.holds_view:
            self._keep_zoom()
        elif zoom and zoom.subject() is subject:
            self.go_home.show()
            self.keep_view()
        else:
            self.end_zoom()

    def end_zoom(self) -> None:
        self._zoom.set(None)
        self.go_home.hide()

    def _keep_zoom(self) -> None:
        self._zoom.set(_Zoom(self._subject, self.view.viewRange()))
        self.go_home.show()

    def set_home(self, x: Span, y: Span) -> None:
        """Sets the home view, and goes to it unless the user has moved the view."""
        self._home = x, y
        if not (self.zoomed or self.holds_view):
            self.view.setRange(xRange=x, yRange=y, padding=0)

    def make_room(self, ends: Floats) -> None:
        """Widens the home view to these ranges, across and up."""
        x, y = (
            padded(np.array(home), new, share=0.02) if new[0] < home[0] or new[1] > home[1] else home
            for home, new in zip(self._home, ends, strict=True)
        )
        self.set_home(x, y)

    def reset_view(self) -> None:
        self.end_zoom()
        self.keep_view()

    def keep_view(self) -> None:
        """Goes back to the user's zoom, or else to the home view."""
        if not self.holds_view:
            x, y = self._zoom.value.ranges if self._zoom.value else self._home
            self.view.setRange(xRange=x, yRange=y, padding=0)

    def describe(self, point: Floats) -> str:
        """What hovering over a point of the data's plane shows."""
        return ""

    def grab_at(self, point: Floats, button: Qt.MouseButton) -> bool:
        """Whether the chart takes this press, and the drag that follows."""
        return False

    def click_at(self, point: Floats) -> None:
        """Handles a click that was neither taken nor the start of a drag."""

    def commands_at(self, point: Floats) -> Commands:
        """What a right click offers."""
        return {}

    def turn(self, direction: Floats) -> bool:
        """Whether the chart takes the arrow keys for itself."""
        return False

    def drag_to(self, point: Floats) -> None:
        """Follows the pointer after a press that was taken."""

    def let_go(self) -> None:
        """Ends the press that was taken."""

    def show_dragging(self, dragging: bool) -> None:
        self.holds_view = dragging
        self.readout.hide()

    def show_readout(self, text: str, pointer_x: float) -> None:
        self.readout.setVisible(bool(text))
        self.readout.setText(text)
        self.readout.adjustSize()
        on_the_left = pointer_x > self.canvas.width() / 2
        corner = self.view.geometry()  # below the controls, and inside the axes
        left = corner.left() + 4 if on_the_left else corner.right() - self.readout.width()
        self.readout.move(round(left), self.controls.height() + 6)

    @property
    def pixel(self) -> Floats:
        """The width and height of a pixel, in the data's units."""
        pixels = np.maximum([self.view.width(), self.view.height()], 1)
        size: Floats = np.ptp(self.view.viewRange(), axis=1) / pixels
        return size

    def nearest(self, points: Floats, point: Floats) -> int | None:
        """The index of the point under the pointer, if any is."""
        with np.errstate(over="ignore"):
            distances = np.hypot(*((points - point) / self.pixel).T)
        return int(distances.argmin()) if len(distances) and distances.min() <= _REACH_PIXELS else None

    def rounded(self, point: Floats) -> Floats:
        """The point, to no more digits than a pixel tells."""
        places = -np.floor(np.log10(self.pixel))
        return np.array(
            [round(value, int(place)) for value, place in zip(point.tolist(), places, strict=True)]
        )

    def name_axes(self, x: Text, y: Text, x_is_date: bool = False) -> None:
        self.x_axis.dated = x_is_date
        for axis, name in ((self.x_axis, x), (self.y_axis, y)):
            axis.name = one_line(name)
            axis.refresh()

    def settle(self) -> None:
        """Finishes the layout: the axes take their widths from their labels, and the view makes room."""
        for _ in range(2):
            QApplication.sendPostedEvents(self.canvas.contents, QEvent.Type.LayoutRequest)
            self.canvas.scene().prepareForPaint()

    def paint_surface(self, painter: QPainter, target: QRectF) -> None:
        self.settle()
        self.canvas.scene().render(painter, target, QRectF(self.canvas.rect()))

    def add_curve(self, colour: str, width: float = 2, dashed: bool = False, dotted: bool = False) -> Curve:
        style = Qt.PenStyle.DotLine if dotted else Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        return Curve(self.view, colour, width * theme.now().scale if width > 1 else width, style)

    def add_points(self, colour: str, size: int = 6, opacity: float = 0.55, symbol: str = "o") -> Points:
        return Points(self.view, symbol, round(size * theme.now().scale), theme.translucent(colour, opacity))

    def near_view(self, values: Floats, axis: int = 1) -> Floats:
        low, high = self.view.viewRange()[axis]
        margin = OFF_SCREEN * (high - low)
        near: Floats = np.fmax(np.fmin(values, high + margin), low - margin)  # and NaN goes off the top
        return near


def padded(*values: Floats | float, share: float = 0.06) -> Span:
    """A span around all the values, with a margin, and of some width even if they are equal."""
    together = np.hstack(values)
    low, high = float(together.min()), float(together.max())
    size = max(abs(low), abs(high))
    margin = share * (high - low) if high - low > 1e-14 * size else 0.1 * size or 1.0
    return low - margin, high + margin
