"""Short texts at points of a plot."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from core.support.arrays import Floats
from gui.look import theme
from gui.plots.base.items import Item

_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip  # or an underscore would be cut off


class Labels(Item):
    """Each text is centred on its point, moved by `offset` times its own size. None covers an earlier one."""

    def __init__(
        self, view: pg.ViewBox, offset: tuple[float, float] = (0, 0), backed: bool = False, slides: int = 0
    ) -> None:
        """A text may slide left past so many others before it is left out."""
        super().__init__(view)
        self._slides = slides
        self._offset, self._font = offset, QFont()
        self._font.setPointSizeF(0.85 * self._font.pointSizeF())
        self._metrics = QFontMetricsF(self._font)
        self._backing = theme.translucent(theme.now().surface, 0.85) if backed else None
        self.texts: Sequence[str] = ()
        self._colours: Sequence[str] = ()
        self.setZValue(0.9)

    def show_texts(self, points: Floats, texts: Sequence[str], colours: Sequence[str] | str) -> None:
        """A text whose point is not finite is left out."""
        points = np.reshape(points, (-1, 2))
        kept = np.flatnonzero(np.isfinite(points).all(axis=1)).tolist()
        self.texts = [texts[index] for index in kept]
        self._colours = [colours if isinstance(colours, str) else colours[index] for index in kept]
        self.setData(pos=points[kept])

    def paint_pixels(self, painter: QPainter, pixels: Floats, low: Floats, high: Floats) -> None:
        painter.setFont(self._font)
        height, taken = self._metrics.height() - 1, list[QRectF]()
        (left, top), (right, bottom) = low.tolist(), high.tolist()
        for (x, y), text, colour in zip(pixels.tolist(), self.texts, self._colours, strict=True):
            if not (left <= x <= right and top <= y <= bottom):
                continue
            width = self._metrics.horizontalAdvance(text) + 4
            x, y = x + (self._offset[0] - 0.5) * width, y + (self._offset[1] - 0.5) * height
            box = QRectF(min(max(x, left), right - width), min(max(y, top), bottom - height), width, height)
            for _ in range(self._slides):
                if in_the_way := next(filter(box.intersects, taken), None):
                    box.moveRight(in_the_way.left() - 2)
            if (not self._slides or box.left() >= left) and not any(map(box.intersects, taken)):
                taken.append(box)
                if self._backing:
                    painter.fillRect(box, self._backing)
                painter.setPen(QColor(colour))
                painter.drawText(box, _CENTRED, text)
