"""What all plots share: the card, the axes, the legend, and drawing only when in view."""

import html
import math
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPen, QShowEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

import pyqtgraph as pg  # isort: skip  # after PySide6, so that it picks that binding

from core.arrays import Floats
from core.plan import Plan
from core.wording import number, one_line
from gui import theme
from gui.playback import Frame
from gui.widgets import Card, tool_button, tooltip

Span = tuple[float, float]

SOLID, DASHED, DOT, CROSS = "━", "╍", "●", "✚"
_OFF_SCREEN = 30  # views; Qt is slow or wrong on coordinates far outside


class _Axis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, pen=theme.BORDER, textPen=theme.MUTED, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, maxTextLevel=0, hideOverlappingLabels=False)
        self.setTickDensity(0.8 if side == "bottom" else 1.3)
        self.logarithmic = self.whole = False

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        ((spacing, values), *_) = super().tickValues(low, high, size) or [(1.0, [])]
        if self.whole or (self.logarithmic and abs(high - low) > 2):
            values = [value for value in values if value % 1 == 0]
        if self.orientation == "bottom" and len(values) > 2:
            widest = 9 * max(map(len, self.tickStrings(values, 1, spacing))) + 8  # pixels
            values = values[:: math.ceil(widest * len(values) / max(size, 1))]
        return [(spacing, values)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logarithmic:
            values = [10 ** min(value, 308) for value in values]
        else:
            values = [0 if abs(value) < spacing / 1000 else value for value in values]
        for digits in range(3, 16):
            texts = [_tick_text(value, digits) for value in values]
            if len(set(texts)) == len(texts):
                break
        return texts


def _tick_text(value: float, digits: int) -> str:
    if abs(value) < 1e6:
        return number(value, digits + 1)
    mantissa, exponent = f"{value:.{digits}e}".split("e")
    return f"{number(float(mantissa), digits + 1)}e{int(exponent)}"


class Chart(Card):
    """A card around one pair of axes. Its items are made once and reused."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__(title)
        self.setObjectName(name)
        self.x_axis, self.y_axis = _Axis("bottom"), _Axis("left")
        self.canvas = pg.PlotWidget(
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
        self.view.sigResized.connect(self._fit_axis_names)
        self.view.sigRangeChangedManually.connect(self._go_home.show)
        self._go_home.clicked.connect(self.reset_view)

    @property
    def zoomed(self) -> bool:
        return not self._go_home.isHidden()

    def set_home(self, x: Span, y: Span) -> None:
        """The view, unless the user has moved it."""
        self._home = x, y
        if not self.zoomed:
            self.view.setRange(xRange=x, yRange=y, padding=0)

    def reset_view(self) -> None:
        self._go_home.hide()
        self.set_home(*self._home)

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

    def add_curve(self, colour: str, width: float = 2, dashed: bool = False) -> pg.PlotCurveItem:
        curve = pg.PlotCurveItem(pen=pen(colour, width, dashed), antialias=True, skipFiniteCheck=True)
        if width > 1 and not dashed:
            curve.setSegmentedLineMode("on")  # one wide, jagged path takes twenty times as long
        self.view.addItem(curve, ignoreBounds=True)
        return curve

    def add_points(
        self, colour: str, size: int = 6, opacity: float = 0.55, symbol: str = "o"
    ) -> pg.ScatterPlotItem:
        points = pg.ScatterPlotItem(
            size=size, symbol=symbol, pen=None, brush=theme.translucent(colour, opacity)
        )
        self.view.addItem(points, ignoreBounds=True)
        return points

    def near_view(self, values: Floats, axis: int = 1) -> Floats:
        low, high = self.view.viewRange()[axis]
        margin = _OFF_SCREEN * (high - low)
        return np.clip(np.nan_to_num(values, nan=high + margin), low - margin, high + margin)


class RunPlot(Chart):
    """A view of the run at the cursor. A new plot implements `prepare` and `draw`."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title)
        self.frame: Frame | None = None
        self._plan: Plan | None = None
        self._drawn: tuple[Frame, bool] | None = None
        self.view.sigRangeChangedManually.connect(self.redraw)
        self._go_home.clicked.connect(self.redraw)

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        """Draws what does not depend on the cursor."""
        raise NotImplementedError

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

    def forget(self) -> None:
        """Lets go of the last problem, whose rows may be gigabytes, even while the plot is hidden."""
        self._plan = self._drawn = None
        self._show_contents(False)

    def present(self, frame: Frame | None) -> None:
        self.frame = frame
        if self._plan and not (frame and frame.run.plan.objective is self._plan.objective):
            self.forget()
        if not (frame and self.isVisible()):
            return
        plan, state = frame.run.plan, (frame, frame.run.verdict is not None)
        if plan is not self._plan:
            new_objective, self._plan = self._plan is None, plan
            if new_objective:
                self._go_home.hide()
                self._show_contents(True)
            self.prepare(plan, new_objective)
        if state != self._drawn:
            self._drawn = state
            self.draw(frame)

    def redraw(self) -> None:
        self._drawn = None
        self.present(self.frame)

    def start_over(self) -> None:
        """After one of the plot's own options has changed."""
        self._plan = None
        self.redraw()

    def _show_contents(self, shown: bool) -> None:
        self.canvas.getPlotItem().setVisible(shown)
        if not shown:
            self.legend.clear()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.present(self.frame)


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
