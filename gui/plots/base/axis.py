"""An axis with few, short and distinct tick labels. pyqtgraph's takes milliseconds for each new range."""

import math

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from core.plot_data.ticks import date_ticks, log_ticks, round_ticks, tick_texts
from gui.look import theme
from gui.widgets.painting import reporting

_TICK, _GAP = 3, 3  # pixels
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip


class Axis(pg.GraphicsWidget):
    def __init__(self, view: pg.ViewBox, vertical: bool) -> None:
        super().__init__()
        self._view, self._vertical = view, vertical
        self._metrics, self._look = QFontMetrics(self.font()), theme.now()
        self.name = ""
        self.logarithmic = self.whole = self.dated = False
        self.categories: list[str] = []  # named at 0, 1, 2 and so on
        self.ticks: list[tuple[float, str]] = []  # each at its share of the length
        self._thickness = 0
        view.sigRangeChanged.connect(self.refresh)
        view.sigResized.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        """Works out the ticks again, after a change of the range or of how it is labelled."""
        low, high = self._view.viewRange()[self._vertical]
        length, line = self._view.height() if self._vertical else self._view.width(), self._metrics.height()
        values = self._values(low, high, max(length / (line * (2.2 if self._vertical else 4.5)), 2))
        texts = tick_texts([10 ** min(value, 308) for value in values] if self.logarithmic else values)
        if self.dated and (dates := date_ticks(low, high, max(len(values) - 1, 2))):
            values, texts = [day for day, _ in dates], [text for _, text in dates]
        if self.categories:
            values = [value for value in range(len(self.categories)) if low <= value <= high]
            texts = [self.categories[int(value)] for value in values]
        widest = max(map(self._metrics.horizontalAdvance, texts), default=0)
        stride = (
            1
            if self._vertical
            else max(math.ceil((widest + line) * len(values) / (length + widest + line + 1)), 1)
        )
        self.ticks = [
            ((value - low) / (high - low), text) for value, text in zip(values, texts, strict=True)
        ][::stride]
        thickness = _TICK + line + (2 * _GAP + widest if self._vertical else line + 1)
        # It grows at once but shrinks only by a good deal, or the plot would tremble as the labels change.
        if not thickness <= self._thickness <= thickness + 2 * line:
            self._thickness = thickness
            (self.setFixedWidth if self._vertical else self.setFixedHeight)(thickness)
        self.update()

    def put_away(self) -> None:
        self.hide()
        self._view.sigRangeChanged.disconnect(self.refresh)
        self._view.sigResized.disconnect(self.refresh)
        (self.setFixedWidth if self._vertical else self.setFixedHeight)(0)

    def boundingRect(self) -> QRectF:
        bounds: QRectF = self.rect().adjusted(-30, -10, 30, 10)  # the outer labels overhang
        return bounds

    @reporting
    def paint(self, painter: QPainter, *_options: object) -> None:
        width, height, line = self.rect().width(), self.rect().height(), self._metrics.height()
        painter.setFont(self.font())
        if self._vertical:
            spots = [(1 - share) * height for share, _ in self.ticks]
            lines = [
                QLineF(width - 1, 0, width - 1, height),
                *(QLineF(width - _TICK, y, width - 1, y) for y in spots),
            ]
            boxes = [QRectF(0, max(y - line / 2, -self.y() - 2), width - _TICK - _GAP, line) for y in spots]
        else:
            spots = [share * width for share, _ in self.ticks]
            lines = [QLineF(0, 0, width, 0), *(QLineF(x, 0, x, _TICK) for x in spots)]
            halves = [self._metrics.horizontalAdvance(text) / 2 for _, text in self.ticks]
            room = self.parentItem().rect().width() - self.x()
            boxes = [
                QRectF(min(x - half, room - 2 * half), _TICK + 1, 2 * half, line)
                for x, half in zip(spots, halves, strict=True)
            ]
        painter.setPen(QColor(self._look.handle))
        painter.drawLines(lines)
        painter.setPen(QColor(self._look.muted))
        for box, (_, text) in zip(boxes, self.ticks, strict=True):
            painter.drawText(box, _RIGHT if self._vertical else _CENTRED, text)
        # The vertical name may reach down beside the other axis.
        length = self.parentItem().rect().height() - 8 if self._vertical else width
        name = self._metrics.elidedText(self.name, Qt.TextElideMode.ElideMiddle, int(length))
        painter.setPen(QColor(self._look.text))
        if self._vertical:
            painter.rotate(-90)
            reach = max(height, self._metrics.horizontalAdvance(name))
            painter.drawText(QRectF(-reach, 0, reach, line), _CENTRED, name)
        else:
            painter.drawText(QRectF(0, height - line - 1, width, line), _CENTRED, name)

    def _values(self, low: float, high: float, most: float) -> list[float]:
        return (
            log_ticks(low, high, most) if self.logarithmic else round_ticks(low, high, most, int(self.whole))
        )
