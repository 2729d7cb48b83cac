"""A small histogram in a cell of a table."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from core.support.arrays import Floats
from gui.look import theme
from gui.widgets.painting import reporting

_WIDEST_BAR = 12


class Histograms(QStyledItemDelegate):
    def __init__(self, heights: Callable[[int], Floats], parent: QObject) -> None:
        super().__init__(parent)
        self._heights = heights

    @reporting
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        heights, box = self._heights(index.row()), option.rect.adjusted(6, 2, -6, -2)
        width = max(min(box.width() // max(len(heights), 1), _WIDEST_BAR), 2)
        for bar, share in enumerate(heights.tolist()):
            height = max(round(share * box.height()), share > 0)
            place = QRectF(box.left() + bar * width, box.bottom() + 1 - height, width - 1, height)
            painter.fillRect(place, QColor(theme.DATA))
