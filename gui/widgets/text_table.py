"""A table that sorts and copies, and asks for a cell's text only when the cell is on screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QColor, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QTableView, QToolTip

from core.support.arrays import Ints
from core.support.language import tr
from core.support.wording import one_line
from gui.look import theme
from gui.widgets.controls import tooltip
from gui.widgets.painting import reporting

if TYPE_CHECKING:
    import polars as pl

_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
# As plain integers, because Qt asks for several roles of every cell in every repaint.
_TEXT, _TIP, _ALIGNMENT = _Role.DisplayRole.value, _Role.ToolTipRole.value, _Role.TextAlignmentRole.value
_BACKGROUND, _SWATCH = _Role.BackgroundRole.value, _Role.DecorationRole.value
_TICK, _PLAIN = _Role.CheckStateRole.value, Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CENTRE = Qt.AlignmentFlag.AlignCenter
_MEASURED_ROWS, _MEASURED_COLUMNS = 12, 100
_SPARE_MARGIN = 6  # pixels that each column gives up before the table scrolls
_MOST_COPIED_CELLS = 5_000_000


@dataclass(frozen=True)
class Contents:
    headings: Sequence[str] = ()
    rows: int = 0
    cell: Callable[[int, int], str] = lambda row, column: ""
    text_columns: set[int] = field(default_factory=set)  # the others are aligned as numbers
    row_heading: Callable[[int], str] | None = None
    tone: Callable[[int, int], str | None] = lambda row, column: None
    colour: Callable[[int], str] | None = None  # of a swatch in each row's first cell
    is_ticked: Callable[[int], bool | None] | None = None  # a box in each row's first cell, unless None
    # A whole column, as values to sort by and as cells to copy. Long tables give it, as `cell` is slow.
    whole_column: "Callable[[int], tuple[pl.Series, pl.Series]] | None" = None

    @classmethod
    def of(cls, table: Sequence[Sequence[str]], text_columns: int = 1) -> "Contents":
        """From rows of text, with the headings first."""
        if not table:
            return cls()
        return cls(table[0], len(table) - 1, lambda row, j: table[row + 1][j], set(range(text_columns)))

    def column(self, index: int) -> "tuple[pl.Series, pl.Series]":
        from core.exports.clipboard import from_texts  # polars is slow to import

        if self.whole_column:
            return self.whole_column(index)
        return from_texts([self.cell(row, index) for row in range(self.rows)], index in self.text_columns)


class _Model(QAbstractTableModel):
    ticked = Signal(int, bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.contents = Contents()
        self.order: Ints | None = None  # the contents' row at each place, once sorted
        self.arrows: dict[int, str] = {}  # before the sorted column's heading

    def row_at(self, place: int) -> int:
        return place if self.order is None else int(self.order[place])

    def rowCount(self, parent: _Index | None = None) -> int:
        return self.contents.rows

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(self.contents.headings)

    @reporting
    def data(self, index: _Index, role: int = _TEXT) -> Any:
        contents = self.contents
        if role == _TEXT:
            return one_line(contents.cell(self.row_at(index.row()), index.column()), 200)
        if role == _ALIGNMENT:
            return self._alignment(index.column())
        if role == _SWATCH and contents.colour and not index.column():
            return QColor(contents.colour(self.row_at(index.row())))
        if role == _BACKGROUND and (tone := contents.tone(self.row_at(index.row()), index.column())):
            return QColor(theme.now().tint[tone])
        if role == _TIP:
            return tooltip(self.data(index))
        if role == _TICK and (is_ticked := self._is_ticked(index)) is not None:
            return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
        return None

    @reporting
    def flags(self, index: _Index) -> Qt.ItemFlag:
        return _PLAIN if self._is_ticked(index) is None else _PLAIN | Qt.ItemFlag.ItemIsUserCheckable

    def setData(self, index: _Index, value: Any, role: int = _TICK) -> bool:
        self.ticked.emit(self.row_at(index.row()), not self._is_ticked(index))
        return True

    def _is_ticked(self, index: _Index) -> bool | None:
        is_ticked = self.contents.is_ticked
        return is_ticked(self.row_at(index.row())) if is_ticked and index.column() == 0 else None

    @reporting
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _ALIGNMENT, _TIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            heading = self.contents.row_heading
            return (
                heading(self.row_at(section))
                if heading and role == _TEXT and section < self.contents.rows
                else None
            )
        if role == _ALIGNMENT:
            return self._alignment(section)
        text = one_line(self.contents.headings[section]) if section < len(self.contents.headings) else ""
        return self.arrows.get(section, "") + text if role == _TEXT else tooltip(text)

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        if column not in self.contents.text_columns:
            return _RIGHT
        follows_numbers = column and column - 1 not in self.contents.text_columns
        return _CENTRE if follows_numbers else _LEFT


class TextTable(QTableView):
    """A click on a heading sorts up, then down, then not at all. The `elastic` column takes up any slack."""

    def __init__(self, name: str, accessible_name: str, elastic: int | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setObjectName(name)
        self.setAccessibleName(accessible_name)
        self._model, self._elastic = _Model(self), elastic
        self.ticked, self.row_at = self._model.ticked, self._model.row_at
        self._row_limits: tuple[float, float] | None = None
        self._widths: list[int] = []
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setIconSize(QSize(8, 8))
        self.row_height = self.fontMetrics().height() + 5
        across, down = self.horizontalHeader(), self.verticalHeader()
        down.setMinimumSectionSize(self.row_height)
        down.setDefaultSectionSize(self.row_height)
        down.setSectionsClickable(False)
        down.hide()
        across.setFixedHeight(self.row_height)
        across.setMinimumSectionSize(16)
        across.setTextElideMode(Qt.TextElideMode.ElideRight)
        across.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        across.setSortIndicatorClearable(True)
        across.sortIndicatorChanged.connect(self._sort_again)
        across.sectionPressed.disconnect()  # which would select each of ten million rows
        across.sectionEntered.disconnect()
        for header in (across, down):  # to highlight a heading, Qt would ask about each of them too
            header.setHighlightSections(False)
        copy = QAction(tr("Copy the table"), self, shortcut=QKeySequence(QKeySequence.StandardKey.Copy))
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy)
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def chosen_row(self) -> int | None:
        """The selected row, as the contents count it."""
        index = self.currentIndex()
        return (
            self._model.row_at(index.row())
            if index.isValid() and self.selectionModel().hasSelection()
            else None
        )

    @property
    def chosen_rows(self) -> Ints:
        """All the selected rows. Qt's own list of them would take seconds for a million."""
        stretches = [
            np.arange(part.top(), part.bottom() + 1) for part in self.selectionModel().selection().toList()
        ]
        places = np.concatenate([np.zeros(0, np.int64), *stretches])
        return places if self._model.order is None else self._model.order[places].astype(np.int64)

    def choose_row(self, row: int) -> None:
        order = self._model.order
        self.selectRow(row if order is None else int((order == row).argmax()))
        self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtCenter)

    def fill(self, contents: Contents, widths: Sequence[str] = ()) -> None:
        """`widths` are texts as wide as the columns, for cells that change while they are shown."""
        old = self._model.contents
        if (contents.headings, contents.rows) == (old.headings, old.rows):  # keeps the scroll position
            self._model.contents = contents
            self._sort()
            if not widths:
                self._widths = [max(old, self._measure(j, ())) for j, old in enumerate(self._widths)]
                self._share_width()
            return
        self._model.beginResetModel()
        self._model.contents, self._model.order, self._model.arrows = contents, None, {}
        self._model.endResetModel()
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.verticalHeader().setVisible(contents.row_heading is not None)
        self._widths = [
            self._measure(column, widths) for column in range(len(contents.headings[:_MEASURED_COLUMNS]))
        ]
        self._share_width()

    def fit_rows(self, least: float, most: float) -> None:
        """Makes it as tall as its rows, but lets it shrink to `least` of them and grow to only `most`."""
        self._row_limits = least, most
        self._fit_height()

    def _fit_height(self) -> None:
        if not self._row_limits:
            return
        is_too_wide = self.horizontalHeader().length() > self.viewport().width()
        frame = 2 + (self.horizontalScrollBar().sizeHint().height() if is_too_wide else 0)
        least, most = (min(self._model.contents.rows, rows) + 1 for rows in self._row_limits)
        self.setMinimumHeight(round(least * self.row_height) + frame)
        self.setMaximumHeight(round(most * self.row_height) + frame)

    def sizeHint(self) -> QSize:
        return QSize(
            super().sizeHint().width(), (min(self._model.contents.rows, 12) + 1) * self.row_height + 2
        )

    def copy(self) -> None:
        from core.exports.clipboard import as_cells  # polars is slow to import

        contents = self._model.contents
        if contents.rows * len(contents.headings) > _MOST_COPIED_CELLS:
            said = tr("The clipboard takes up to {:,} cells.", _MOST_COPIED_CELLS)
        else:
            columns = [contents.column(index)[1] for index in range(len(contents.headings))]
            QApplication.clipboard().setText(as_cells(contents.headings, columns, self._model.order))
            said = tr("Copied the table.")
        QToolTip.showText(self.mapToGlobal(self.rect().center()), said, self)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent) and hasattr(self, "_widths"):
            self._share_width()
        return super().viewportEvent(event)

    def _measure(self, column: int, widths: Sequence[str]) -> int:
        contents = self._model.contents
        cells = (contents.cell(row, column) for row in range(min(contents.rows, _MEASURED_ROWS)))
        texts = [contents.headings[column], *([widths[column]] if widths else cells)]
        margin = (8 if widths else 18) + (self.row_height if contents.is_ticked and not column else 0)
        return max(self.fontMetrics().horizontalAdvance(one_line(text, 28)) for text in texts) + margin

    def _share_width(self) -> None:
        """Spare room goes to the elastic column, which also gives way, or else to all alike."""
        widths, room = list(self._widths), self.viewport().width()
        if self._elastic is not None and widths:
            widths[self._elastic] = max(widths[self._elastic] + room - sum(widths), 40)
        elif widths and sum(widths) - _SPARE_MARGIN * len(widths) < room:
            widths = [width + (room - sum(widths)) // len(widths) for width in widths]
            widths[0] += room - sum(widths)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        self._fit_height()

    def _sort_again(self) -> None:
        self.clearSelection()
        self._sort()
        self.horizontalHeader().viewport().update()

    def _sort(self) -> None:
        header, contents = self.horizontalHeader(), self._model.contents
        column, order = header.sortIndicatorSection(), None
        self._model.arrows = {}
        if 0 <= column < len(contents.headings):
            falling = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            self._model.arrows = {column: "↓ " if falling else "↑ "}
            order = contents.column(column)[0].arg_sort(descending=falling, nulls_last=True).to_numpy()
        self._model.order = order
        self.viewport().update()
        self.verticalHeader().viewport().update()
