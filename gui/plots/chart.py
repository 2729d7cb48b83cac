"""What all plots share: the card, the axes, the legend and the mouse."""

import html
from collections.abc import Iterable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QLabel, QSizePolicy

from core.arrays import Floats
from core.wording import one_line
from gui import theme
from gui.plots.axis import Axis
from gui.plots.canvas import Canvas
from gui.plots.items import Curve, Points
from gui.widgets import Card, label, tool_button, tooltip

Span = tuple[float, float]

SOLID, DASHED, DOT, CROSS = "━", "╍", "●", "✚"
_REACH_PIXELS = 9
_OFF_SCREEN = 30  # views; Qt is slow or wrong on coordinates far outside


class Chart(Card):
    """A card around one pair of axes. Its items are made once and reused."""

    dragging = Signal(bool)

    def __init__(self, name: str, title: str) -> None:
        super().__init__(title)
        self.setObjectName(name)
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        self.canvas = Canvas(
            self,
            background=theme.SURFACE,
            enableMenu=False,
            axisItems={"bottom": self.x_axis, "left": self.y_axis},
        )
        self.canvas.setAccessibleName(title)
        self.canvas.setAcceptDrops(False)  # so that a dropped file reaches the window
        self.canvas.setMinimumSize(150, 110)
        self.canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.canvas.hideButtons()
        self.canvas.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.canvas.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.canvas.getPlotItem().layout.setContentsMargins(0, 6, 14, 4)
        self.view = self.canvas.getViewBox()
        self.view.disableAutoRange()
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText)
        self.legend.setProperty("role", "muted")
        font = self.legend.font()
        font.setPointSizeF(0.9 * font.pointSizeF())
        self.legend.setFont(font)
        self.legend.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._home: tuple[Span, Span] = (0, 1), (0, 1)
        self._go_home = tool_button("Reset view", "overlay")
        self._go_home.setParent(self.canvas)
        self._go_home.move(80, 10)
        self._go_home.hide()
        self.body.setSpacing(2)
        self.body.addWidget(self.canvas, 1)
        self.body.addWidget(self.legend)
        self._axis_names = "", ""
        self.holds_view = False  # so that what is dragged stays under the pointer
        self.readout = label(role="readout")
        self.readout.setParent(self.canvas)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        self.view.sigResized.connect(self._fit_axis_names)
        self.view.sigRangeChangedManually.connect(self._go_home.show)
        self._go_home.clicked.connect(self.reset_view)

    @property
    def zoomed(self) -> bool:
        return not self._go_home.isHidden()

    def set_home(self, x: Span, y: Span) -> None:
        """The view, unless the user has moved it."""
        self._home = x, y
        if not (self.zoomed or self.holds_view):
            self.view.setRange(xRange=x, yRange=y, padding=0)

    def reset_view(self) -> None:
        self._go_home.hide()
        self.keep_home()

    def keep_home(self) -> None:
        self.set_home(*self._home)

    def describe(self, point: Floats) -> str:
        """What hovering over a point of the data's plane shows."""
        return ""

    def grab_at(self, point: Floats, button: Qt.MouseButton) -> bool:
        """Whether the chart takes this press, and the drag that follows."""
        return False

    def drag_to(self, point: Floats) -> None:
        """The pointer has moved since a press that was taken."""

    def let_go(self) -> None:
        """The press that was taken is over."""

    def show_dragging(self, dragging: bool) -> None:
        self.holds_view = dragging
        self.readout.hide()
        self.dragging.emit(dragging)

    def show_readout(self, text: str, pointer_x: float) -> None:
        self.readout.setVisible(bool(text))
        self.readout.setText(text)
        self.readout.adjustSize()
        on_the_left = pointer_x > self.canvas.width() / 2
        self.readout.move(0 if on_the_left else self.canvas.width() - self.readout.width(), 4)

    @property
    def pixel(self) -> Floats:
        """The width and height of a pixel, in the data's units."""
        size: Floats = np.ptp(self.view.viewRange(), axis=1) / np.maximum(
            [self.view.width(), self.view.height()], 1
        )
        return size

    def nearest(self, points: Floats, point: Floats) -> int | None:
        """The index of the point under the pointer, if any is."""
        with np.errstate(over="ignore"):
            distances = np.hypot(*((points - point) / self.pixel).T)
        return int(distances.argmin()) if distances.min() <= _REACH_PIXELS else None

    def rounded(self, point: Floats) -> Floats:
        """To no more digits than a pixel tells."""
        places = -np.floor(np.log10(self.pixel))
        return np.array(
            [round(value, int(place)) for value, place in zip(point.tolist(), places, strict=True)]
        )

    def name_axes(self, x: str, y: str) -> None:
        self._axis_names = one_line(x), one_line(y)
        self._fit_axis_names()

    def _fit_axis_names(self) -> None:
        rooms = self.view.width(), self.view.height()
        for axis, name, room in zip((self.x_axis, self.y_axis), self._axis_names, rooms, strict=True):
            text = html.escape(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, int(room)))
            if text != axis.labelText:
                axis.setLabel(text, color=theme.TEXT)

    def explain(self, entries: Iterable[tuple[str, str, str]], remark: str = "") -> None:
        """Each entry is a symbol, its colour and its meaning. With no symbol, the meaning is coloured."""
        entries = list(entries)
        parts = [
            f'<b style="color:{colour}">{mark or html.escape(text)}</b> {html.escape(text) if mark else ""}'
            for mark, colour, text in entries
        ]
        self.legend.setText(" &nbsp;".join([*parts, f"&nbsp;<i>{html.escape(remark)}</i>"]))
        self.legend.setToolTip(tooltip("; ".join(filter(None, [*(text for *_, text in entries), remark]))))

    def add_curve(self, colour: str, width: float = 2, dashed: bool = False) -> Curve:
        curve = Curve(pen=pen(colour, width, dashed), antialias=True, skipFiniteCheck=True)
        if width > 1 and not dashed:
            curve.setSegmentedLineMode("on")  # one wide, jagged path takes twenty times as long
        curve.view = self.view
        self.view.addItem(curve, ignoreBounds=True)
        return curve

    def add_points(self, colour: str, size: int = 6, opacity: float = 0.55, symbol: str = "o") -> Points:
        points = Points(symbol, size, theme.translucent(colour, opacity))
        points.view = self.view
        self.view.addItem(points, ignoreBounds=True)
        return points

    def near_view(self, values: Floats, axis: int = 1) -> Floats:
        low, high = self.view.viewRange()[axis]
        margin = _OFF_SCREEN * (high - low)
        near: Floats = np.fmax(np.fmin(values, high + margin), low - margin)  # and NaN goes off the top
        return near


def pen(colour: str, width: float, dashed: bool = False) -> QPen:
    result: QPen = pg.mkPen(
        colour, width=width, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    )
    return result


def padded(*values: Floats | float, share: float = 0.06) -> Span:
    """A span around all the values, with a margin, and of some width even if they are equal."""
    together = np.hstack(values)
    low, high = float(together.min()), float(together.max())
    size = max(abs(low), abs(high))
    margin = share * (high - low) if high - low > 1e-14 * size else 0.1 * size or 1.0
    return low - margin, high + margin
