"""Curves, points and areas that are cheap to redraw, and a pool that reuses them.

Each works out its own pixels. A drawing in the data's units would lose its digits in an SVG file.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols, renderSymbol
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPaintEngine, QPainter, QPen, QPixmap, QPolygonF, QTransform

from core.arrays import Floats, Mask


class Item(pg.GraphicsObject):
    """pyqtgraph would measure the data several times a frame, only to repaint the whole view anyway."""

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__()
        self._view = view
        self._points = np.zeros((0, 2))
        view.addItem(self, ignoreBounds=True)

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()

    def boundingRect(self) -> QRectF:
        bounds: QRectF = self._view.viewRect()
        return bounds

    def setData(self, x: ArrayLike = (), y: ArrayLike = (), pos: ArrayLike | None = None) -> None:
        self._points = np.column_stack([x, y]) if pos is None else np.reshape(pos, (-1, 2))
        self.update()

    def getData(self) -> tuple[Floats, Floats]:
        return self._points[:, 0], self._points[:, 1]

    def paint(self, painter: QPainter, *_: object) -> None:
        if not len(self._points):
            return
        to_pixels = painter.transform()
        view = to_pixels.mapRect(self.boundingRect())
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        with np.errstate(all="ignore"):
            pixels = self._points * (to_pixels.m11(), to_pixels.m22()) + (to_pixels.dx(), to_pixels.dy())
            self.paint_pixels(
                painter, pixels, np.array([view.left(), view.top()]), np.array([view.right(), view.bottom()])
            )

    def paint_pixels(self, painter: QPainter, pixels: Floats, low: Floats, high: Floats) -> None:
        """`low` and `high` are the corners of the view."""
        raise NotImplementedError


class Curve(Item):
    def __init__(self, view: pg.ViewBox, colour: str, width: float, dashed: bool) -> None:
        super().__init__(view)
        self._pen = QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        self._lines = PrimitiveArray(QLineF, 4)
        self.joins: Mask | None = None  # whether each point is joined to the next, unless all are

    def paint_pixels(self, painter: QPainter, pixels: Floats, low: Floats, high: Floats) -> None:
        if self.joins is None:
            pixels = _without_crowding(pixels)
        segments = np.hstack([pixels[:-1], pixels[1:]])
        segments = segments if self.joins is None else segments[self.joins[:-1]]
        if not ((low <= pixels) & (pixels <= high)).all():
            segments = _clipped(segments, low, high)
        if not len(segments):
            return
        painter.setPen(self._pen)
        if _is_vector(painter) or self._pen.style() != Qt.PenStyle.SolidLine:
            breaks = np.flatnonzero((np.abs(segments[1:, :2] - segments[:-1, 2:]) > 1e-3).any(axis=1)) + 1
            for stretch in np.split(segments, breaks):
                painter.drawPolyline(_polygon(np.vstack([stretch[:1, :2], stretch[:, 2:]])))
        else:  # as one wide, jagged path it would take twenty times as long
            self._lines.resize(len(segments))
            self._lines.ndarray()[:] = segments
            painter.drawLines(*self._lines.drawargs())


class Area(Item):
    def __init__(self, view: pg.ViewBox, colour: QColor) -> None:
        super().__init__(view)
        self._colour = colour

    def paint_pixels(self, painter: QPainter, pixels: Floats, low: Floats, high: Floats) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._colour)
        painter.drawPolygon(_polygon(np.clip(pixels, low, high)))


class Points(Item):
    """Marks that are all alike. ScatterPlotItem would look up a style for each one in every frame."""

    def __init__(self, view: pg.ViewBox, symbol: str, size: int, colour: QColor) -> None:
        super().__init__(view)
        self._symbol, self._size, self._colour = symbol, size, colour
        self._sprite: QPixmap | None = None

    def setBrush(self, colour: QColor) -> None:
        self._colour, self._sprite = colour, None

    def paint_pixels(self, painter: QPainter, pixels: Floats, low: Floats, high: Floats) -> None:
        pixels = pixels[((low - 1 <= pixels) & (pixels <= high + 1)).all(axis=1)]
        if _is_vector(painter):
            shape = QTransform.fromScale(self._size, self._size).map(Symbols[self._symbol])
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._colour)
            for x, y in pixels.tolist():
                if self._symbol == "o":
                    painter.drawEllipse(QPointF(x, y), self._size / 2, self._size / 2)
                else:
                    painter.drawPath(shape.translated(x, y))
            return
        ratio = painter.device().devicePixelRatioF()
        if not self._sprite or self._sprite.devicePixelRatio() != ratio:
            image = renderSymbol(
                self._symbol, self._size, QPen(Qt.PenStyle.NoPen), QBrush(self._colour), dpr=ratio
            )
            self._sprite = QPixmap.fromImage(image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for x, y in (pixels - self._sprite.width() / ratio / 2).round().astype(int).tolist():
            painter.drawPixmap(x, y, self._sprite)


class Pool:
    """Plot items of one kind, made as they are first needed and then reused."""

    def __init__(self, make: Callable[[str], Any]) -> None:
        self._make = make
        self._items: dict[tuple[str, int], Any] = {}
        self.taken: list[Any] = []

    def take(self, colours: Sequence[str]) -> list[Any]:
        """An item of each colour, with later ones on top. All the others are hidden."""
        keys = [(colour, colours[:index].count(colour)) for index, colour in enumerate(colours)]
        taken = [self._items.get(key) or self._items.setdefault(key, self._make(key[0])) for key in keys]
        if taken != self.taken:
            for item in self._items.values():
                item.setVisible(item in taken)
            for height, item in enumerate(taken):
                item.setZValue(0.5 + height / 1000)
            self.taken = taken
        return taken


def _is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.SVG


def _polygon(pixels: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(pixels))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels
    return polygon


def _without_crowding(pixels: Floats) -> Floats:
    """Drops each point that lies in the same pixel as the one before it, but never the last."""
    cells, kept = pixels.round(), np.ones(len(pixels), np.bool_)
    kept[1:-1] = (cells[1:-1] != cells[:-2]).any(axis=1)
    return pixels[kept]


def _clipped(segments: Floats, low: Floats, high: Floats) -> Floats:
    """The part of each segment within the view. Not every SVG viewer clips, and Qt is slow on long lines."""
    starts, steps = segments[:, :2], segments[:, 2:] - segments[:, :2]
    crossings = np.array([(low - starts) / steps, (high - starts) / steps])
    enters = np.fmax(np.fmax.reduce(crossings.min(axis=0), axis=1), 0)[:, None]
    leaves = np.fmin(np.fmin.reduce(crossings.max(axis=0), axis=1), 1)[:, None]
    parts = np.hstack([starts + enters * steps, starts + leaves * steps])
    visible: Floats = parts[(enters < leaves)[:, 0] & np.isfinite(parts).all(axis=1)]
    return visible
