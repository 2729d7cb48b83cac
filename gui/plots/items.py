"""Curves and points that are cheap to redraw, and a pool that reuses them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.graphicsItems.ScatterPlotItem import renderSymbol
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPixmap

from core.arrays import Floats

_FAR_PIXELS = 10_000


class _FillsTheView:
    """pyqtgraph would measure the data several times a frame, only to repaint the whole view anyway."""

    view: pg.ViewBox | None = None

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()  # type: ignore[attr-defined]

    def boundingRect(self) -> QRectF:
        return self.view.viewRect() if self.view else QRectF()


class Curve(_FillsTheView, pg.PlotCurveItem):
    pass


class Points(_FillsTheView, pg.GraphicsObject):
    """Marks that are all alike. ScatterPlotItem would look up a style for each one in every frame."""

    def __init__(self, symbol: str, size: int, colour: QColor) -> None:
        super().__init__()
        self._symbol, self._size, self._colour = symbol, size, colour
        self._sprite: QPixmap | None = None
        self._points = np.zeros((0, 2))

    def setData(self, x: ArrayLike = (), y: ArrayLike = (), pos: ArrayLike | None = None) -> None:
        self._points = np.column_stack([x, y]) if pos is None else np.reshape(pos, (-1, 2))
        self.update()

    def getData(self) -> tuple[Floats, Floats]:
        return self._points[:, 0], self._points[:, 1]

    def setBrush(self, colour: QColor) -> None:
        self._colour, self._sprite = colour, None

    def paint(self, painter: QPainter, *_: object) -> None:
        ratio, to_pixels = painter.device().devicePixelRatioF(), painter.transform()
        if not self._sprite or self._sprite.devicePixelRatio() != ratio:
            image = renderSymbol(
                self._symbol, self._size, QPen(Qt.PenStyle.NoPen), QBrush(self._colour), dpr=ratio
            )
            self._sprite = QPixmap.fromImage(image)
        half = self._sprite.width() / ratio / 2
        with np.errstate(over="ignore", invalid="ignore"):
            pixels = self._points * (to_pixels.m11(), to_pixels.m22()) + (
                to_pixels.dx() - half,
                to_pixels.dy() - half,
            )
        painter.resetTransform()
        for x, y in pixels[(np.abs(pixels) < _FAR_PIXELS).all(axis=1)].round().astype(int).tolist():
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
