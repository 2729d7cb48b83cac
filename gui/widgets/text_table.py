"""A table that asks for a cell's text only when the cell is on screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from core.support.wording import one_line
from gui.look import theme
from gui.widgets.controls import tooltip
from gui.widgets.painting import reporting

_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
# As plain integers, because Qt asks for several roles of every cell in every repaint.
_TEXT, _TIP, _ALIGNMENT, _BACKGROUND, _FOREGROUND = (
    role.value
    for role in (
        _Role.DisplayRole,
        _Role.ToolTipRole,
        _Role.TextAlignmentRole,
        _Role.BackgroundRole,
        _Role.ForegroundRole,
    )
)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_CENTRE = Qt.AlignmentFlag.AlignCenter
_MEASURED_ROWS = 12
_MEASURED_COLUMNS = 20


@dataclass(frozen=True)
class Contents:
    headings: Sequence[str] = ()
    rows: int = 0
    cell: Callable[[int, int], str] = lambda row, column: ""
    text_columns: set[int] = field(default_factory=set)  # the others are aligned as numbers
    row_heading: Callable[[int], str] | None = None
    subheadings: range = range(0)  # rows whose first cell is a title across all the columns
    tone: Callable[[int, int], str | None] = lambda row, column: None


class _Model(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.contents = Contents()

    def rowCount(self, parent: _Index | None = None) -> int:
        return self.contents.rows

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(self.contents.headings)

    @reporting
    def data(self, index: _Index, role: int = _TEXT) -> Any:
        if role == _TEXT:
            return one_line(self.contents.cell(index.row(), index.column()), 200)
        if role == _ALIGNMENT:
            return _LEFT if index.row() in self.contents.subheadings else self._alignment(index.column())
        if role == _FOREGROUND and index.row() in self.contents.subheadings:
            return QColor(theme.now().muted)
        if role == _BACKGROUND and (tone := self.contents.tone(index.row(), index.column())):
            return QColor(theme.now().tint[tone])
        if role == _TIP:
            return tooltip(self.data(index))
        return None

    @reporting
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _ALIGNMENT, _TIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            heading = self.contents.row_heading
            return heading(section) if heading and role == _TEXT and section < self.contents.rows else None
        if role == _ALIGNMENT:
            return self._alignment(section)
        text = one_line(self.contents.headings[section]) if section < len(self.contents.headings) else ""
        return text if role == _TEXT else tooltip(text)

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        if column not in self.contents.text_columns:
            return _RIGHT
        return _CENTRE if column else _LEFT  # or it would touch the numbers to its left


class TextTable(QTableView):
    def __init__(self, name: str, accessible_name: str, stretch: bool = False) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setObjectName(name)
        self.setAccessibleName(accessible_name)
        self._model, self._stretch = _Model(self), stretch
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.row_height = self.fontMetrics().height() + 5
        self.verticalHeader().setMinimumSectionSize(self.row_height)
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self.horizontalHeader().setFixedHeight(self.row_height)
        self.verticalHeader().hide()
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # To highlight a heading, Qt asks whether each of ten million rows is selected.
            header.setHighlightSections(False)
            header.setSectionsClickable(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names and numbers differ at their ends
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        if stretch:
            self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def fill(self, contents: Contents) -> None:
        old = self._model.contents
        if (contents.headings, contents.rows) == (old.headings, old.rows):  # keeps the scroll position
            self._model.contents = contents
            self.viewport().update()
            self.verticalHeader().viewport().update()
            return
        self._model.beginResetModel()
        self._model.contents = contents
        self._model.endResetModel()
        self.clearSpans()
        for row in contents.subheadings:
            self.setSpan(row, 0, 1, len(contents.headings))
        self.verticalHeader().setVisible(contents.row_heading is not None)
        if not self._stretch:
            self._fit_columns(contents)
        elif 0 in contents.text_columns:
            self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
            self._fit_columns(replace(contents, headings=contents.headings[:1]))

    def _fit_columns(self, contents: Contents) -> None:
        metrics = self.fontMetrics()
        for column, heading in enumerate(contents.headings[:_MEASURED_COLUMNS]):
            texts = [
                heading,
                *(contents.cell(row, column) for row in range(min(contents.rows, _MEASURED_ROWS))),
            ]
            self.setColumnWidth(
                column, max(metrics.horizontalAdvance(one_line(text, 22)) for text in texts) + 18
            )
