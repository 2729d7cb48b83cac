"""Curves, points and areas that are cheap to redraw, and a pool that reuses them.

Each works out its own pixels. A drawing in the data's units would lose its digits in an SVG file.
"""

from collections.abc import Callable, Sequence
from itertools import starmap
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols, renderSymbol
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPaintEngine, QPainter, QPen, QPixmap, QTransform

from core.support.arrays import Floats, Mask
from gui.look import theme
from gui.widgets.painting import reporting

_BOLD_SQUARES = 60


VEILED = "veiled"  # a property of a scene, in which what is drawn in the exact answer's colour is hidden
_EXACT = QColor(theme.EXACT).rgb()


class Item(pg.GraphicsObject):
    """A plot item that paints itself in pixels.

    pyqtgraph would measure the data several times a frame, only to repaint the whole view anyway.
    """

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__()
        self._colour = QColor()
        self._view = view
        self._points, self._bounds = np.zeros((0, 2)), QRectF(view.viewRect())
        view.addItem(self, ignoreBounds=True)

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        self._bounds = self._view.viewRect()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def setData(self, x: ArrayLike = (), y: ArrayLike = (), pos: ArrayLike | None = None) -> None:
        self._points = np.column_stack([x, y]) if pos is None else np.reshape(pos, (-1, 2))
        self.update()

    def getData(self) -> tuple[Floats, Floats]:
        return self._points[:, 0], self._points[:, 1]

    @reporting
    def paint(self, painter: QPainter, *_: object) -> None:
        if not len(self._points) or (self._colour.rgb() == _EXACT and self.scene().property(VEILED)):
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
        """Paints the points at these pixels. `low` and `high` are the corners of the view."""
        raise NotImplementedError


class Curve(Item):
    def __init__(self, view: pg.ViewBox, colour: str, width: float, style: Qt.PenStyle) -> None:
        super().__init__(view)
        self._colour = QColor(colour)
        self._pen = QPen(self._colour, width, style)
        self._lines = PrimitiveArray(QLineF, 4)
        self.joins: Mask | None = None  # whether each point is joined to the next, unless all are

    def show_lines(self, lines: Sequence[Floats]) -> None:
        """Several, each as its points."""
        lines = lines or [np.zeros((0, 2))]
        self.joins = np.concatenate([np.arange(len(line), 0, -1) > 1 for line in lines])
        self.setData(pos=np.concatenate(lines))

    def paint_pixels(self, painter: QPainter, pixels: Floats, low: Floats, high: Floats) -> None:
        if self.joins is None and len(pixels) > 50:
            pixels = _without_crowding(pixels)
        segments = np.concatenate((pixels[:-1], pixels[1:]), axis=1)
        segments = segments if self.joins is None else segments[self.joins[:-1]]
        if not ((low <= pixels) & (pixels <= high)).all():
            segments = _clipped(segments, low, high)
        if not len(segments):
            return
        painter.setPen(self._pen)
        if _is_vector(painter) or (len(segments) > 1 and self._pen.style() != Qt.PenStyle.SolidLine):
            breaks = np.flatnonzero((np.abs(segments[1:, :2] - segments[:-1, 2:]) > 1e-3).any(axis=1)) + 1
            for stretch in np.split(segments, breaks):
                painter.drawPolyline(_polygon(np.vstack([stretch[:1, :2], stretch[:, 2:]])))
        else:  # as one wide, jagged path it would take twenty times as long
            self._lines.resize(len(segments))
            self._lines.ndarray()[:] = segments
            arguments = self._lines.drawargs()
            # PySide hands back any dead object that it still remembers at the array's address.
            if not isinstance(arguments[0], QLineF | list):
                arguments = [list(starmap(QLineF, segments.tolist()))]
            painter.drawLines(*arguments)


class Area(Item):
    def __init__(self, view: pg.ViewBox, colour: QColor) -> None:
        super().__init__(view)
        self._colour = colour

    def paint_pixels(self, painter: QPainter, pixels: Floats, low: Floats, high: Floats) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._colour)
        painter.drawPolygon(_polygon(np.clip(pixels, low, high)))


class Squares(Item):
    """A square on each pair of points, one above the other, so that its area is their distance squared."""

    def __init__(self, view: pg.ViewBox, colour: str) -> None:
        super().__init__(view)
        self.colour = colour

    def paint_pixels(self, painter: QPainter, pixels: Floats, low: Floats, high: Floats) -> None:
        first, second = pixels[::2], pixels[1::2]
        corners = np.array([first, second + (second - first)[:, ::-1]])
        near, far = np.clip(corners.min(axis=0), low, high), np.clip(corners.max(axis=0), low, high)
        # Filling takes as long as the area, so only the outlines are drawn once they cover the view twice.
        is_crowded = np.prod(far - near, axis=1).sum() > 2 * np.prod(high - low)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        share = min((_BOLD_SQUARES / len(first)) ** 0.7, 1)  # many are fainter, or they would bury the data
        painter.setPen(theme.translucent(self.colour, 0.45 * max(share, 0.3)))
        painter.setBrush(
            Qt.BrushStyle.NoBrush if is_crowded else theme.translucent(self.colour, 0.13 * share)
        )
        painter.drawRects(list(starmap(QRectF, np.hstack([near, far - near]).tolist())))


class Picture(Item):
    """One colour, with an opacity for each cell of a window on the data's plane."""

    def __init__(self, view: pg.ViewBox, smooth: bool = False) -> None:
        super().__init__(view)
        self._image, self._smooth = QImage(), smooth
        self._scaled: tuple[object, QPixmap] | None = None

    def show_opacity(self, opacity: Floats, colour: QColor, window: Floats) -> None:
        """Shows a grid of opacities over the window. The first row is the lowest."""
        argb = np.ascontiguousarray((255 * opacity[::-1]).astype(np.uint32) << 24 | colour.rgb() & 0xFFFFFF)
        self._image = QImage(argb.data, argb.shape[1], argb.shape[0], QImage.Format.Format_ARGB32).copy()
        self._scaled, self._colour = None, colour
        self.setData(*window)

    def paint_pixels(self, painter: QPainter, pixels: Floats, low: Floats, high: Floats) -> None:
        whole = QRectF(QPointF(*pixels[0]), QPointF(*pixels[1])).normalized()
        seen = whole & QRectF(QPointF(*low), QPointF(*high))
        if seen.width() < 1 or seen.height() < 1:
            return
        across, up = self._image.width() / whole.width(), self._image.height() / whole.height()
        part = QRectF(
            (seen.x() - whole.x()) * across,
            (seen.y() - whole.y()) * up,
            seen.width() * across,
            seen.height() * up,
        )
        ratio = painter.device().devicePixelRatioF()
        key = part.toRect(), (seen.size() * ratio).toSize()
        if key[0].isEmpty():
            return
        if not self._scaled or self._scaled[0] != key:  # scaling it in every frame is slow
            mode = (
                Qt.TransformationMode.SmoothTransformation
                if self._smooth
                else Qt.TransformationMode.FastTransformation
            )
            self._scaled = key, QPixmap.fromImage(self._image.copy(key[0]).scaled(key[1], mode=mode))
            self._scaled[1].setDevicePixelRatio(ratio)
        painter.drawPixmap(seen.topLeft().toPoint(), self._scaled[1])


class Points(Item):
    """Marks that are all alike. ScatterPlotItem would look up a style for each one in every frame."""

    def __init__(self, view: pg.ViewBox, symbol: str, size: int, colour: QColor) -> None:
        super().__init__(view)
        self._symbol, self._size, self._usual_size, self._colour = symbol, size, size, colour
        self._sprite: QPixmap | None = None

    def restyle(self, colour: QColor, growth: float) -> None:
        self._colour, self._size, self._sprite = colour, round(growth * self._usual_size), None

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


def _polygon(pixels: Floats) -> list[QPointF]:
    return list(starmap(QPointF, pixels.tolist()))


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
