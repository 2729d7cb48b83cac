"""Every column at a glance, in a list that can be searched and ticked, and their correlations."""

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHBoxLayout, QLineEdit

from core.lines import Fate
from core.model.defaults import is_category
from core.plot_data.profiles import Profiles, profile
from core.support.arrays import Floats
from core.support.language import tr
from core.support.wording import MISSING, loosely
from core.table import Column, Kind
from gui.pages.data.column import CHOSEN_COLUMN, chosen_column, type_name
from gui.pages.data.histogram import Histograms
from gui.state.controller import Controller
from gui.state.view_state import Key
from gui.tasks.jobs import LatestTask
from gui.widgets.containers import StudyCard
from gui.widgets.controls import toggle, tool_button
from gui.widgets.text_table import Contents, TextTable

_SEARCH, _AS_MATRIX = Key("column_search", ""), Key("correlations_shown", False)
_STRONG = 0.7


class ColumnsCard(StudyCard):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Columns"), controller.work)
        view = controller.view
        self._search, self._as_matrix, self._chosen = view[_SEARCH], view[_AS_MATRIX], view[CHOSEN_COLUMN]
        self._task = LatestTask(controller.worker, self)
        self._profiles: Profiles | None = None
        self._listed: list[Column] = []
        field = QLineEdit(self._search.value, placeholderText=tr("Search by name or type"))
        field.setObjectName("column_search")
        field.setAccessibleName(field.placeholderText())
        self.header.insertWidget(1, field, 3)
        self.header.setSpacing(12)
        self.header.addWidget(toggle("correlations_shown", tr("Correlations"), "choice", self._as_matrix))
        self._list, self._matrix = (
            TextTable("columns", tr("Columns"), elastic=0),
            TextTable("correlations", tr("Correlations")),
        )
        self._list.setItemDelegateForColumn(3, Histograms(self._heights, self))
        foot = QHBoxLayout()
        foot.setSpacing(12)
        self._use_text = tool_button(tr("Use all text"), "link", tr("Every text column whose values recur"))
        use, drop = tool_button(tr("Use all listed"), "link"), tool_button(tr("Use none listed"), "link")
        for button in (use, drop, self._use_text):
            foot.addWidget(button)
        foot.addStretch()
        self.body.addWidget(self._list, 1)
        self.body.addWidget(self._matrix, 1)
        self.body.addLayout(foot)

        field.textChanged.connect(self._search.set)
        for observable in (self._search, self._as_matrix):
            observable.changed.connect(self._fill)
        self._list.ticked.connect(lambda row, on: self.work.use_columns([self._listed[row]], on))
        self._list.selectionModel().selectionChanged.connect(self._choose)
        use.clicked.connect(
            lambda: self.work.use_columns([one for one in self._listed if _may_be_feature(one)], True)
        )
        drop.clicked.connect(lambda: self.work.use_columns(self._listed, False))
        self._use_text.clicked.connect(lambda: self.work.use_columns(self._unused_text(), True))

    def show_study(self) -> None:
        self._task.cancel()
        if not (self.study and self._profiles and self.study.table.columns[0] in self._profiles.histograms):
            self._profiles = None
        if study := self.study:
            target, kept = study.numeric_target, study.row_fates != Fate.EXCLUDED
            self._task.start_steps(profile(study.table.columns, target, kept), self._take, lambda _: None)
        self._use_text.setVisible(bool(self._unused_text()))
        self._fill()

    def _take(self, profiles: Profiles) -> None:
        self._profiles = profiles
        self._fill()

    def _fill(self) -> None:
        sought, columns = loosely(self._search.value), self.study.table.columns if self.study else ()
        self._listed = [
            one for one in columns if sought in loosely(one.name) or sought == type_name(one).lower()
        ]
        headings = [tr("Column"), tr("Type"), tr("Gaps"), tr("Histogram"), tr("r with y")]
        contents = Contents(headings, len(self._listed), self._cell, {0, 1, 3}, is_ticked=self._is_feature)
        self._list.fill(contents, ["", tr("category") + "M", "88,888", "M" * 8, "M" * 5])
        self._matrix.fill(self._correlations())
        self._list.setVisible(not self._as_matrix.value)
        self._matrix.setVisible(self._as_matrix.value)
        chosen = self.study and chosen_column(self.study, self._chosen.value)
        if chosen in self._listed and chosen and self._list.chosen_row is None:
            with QSignalBlocker(self._chosen):
                position = self._chosen.value
                self._list.choose_row(self._listed.index(chosen))
                self._chosen.set(position)

    def _cell(self, row: int, index: int) -> str:
        column, selection = self._listed[row], self.study and self.study.selection
        if index == 4 and selection and column is selection.target:
            return tr("target")
        if index == 4:
            return _r_text(self._profiles.with_target.get(column, np.nan)) if self._profiles else ""
        return (column.name, type_name(column), f"{column.values.null_count():,}", "")[index]

    def _heights(self, place: int) -> Floats:
        return (
            self._profiles.histograms[self._listed[self._list.row_at(place)]]
            if self._profiles
            else np.zeros(0)
        )

    def _correlations(self) -> Contents:
        if not (profiles := self._profiles):
            return Contents()
        names, r = [column.name for column in profiles.correlated], profiles.correlations
        rows = [index for index, column in enumerate(profiles.correlated) if column in self._listed]
        return Contents(
            ["", *names],
            len(rows),
            lambda row, j: _r_text(r[rows[row], j - 1]) if j else names[rows[row]],
            {0},
            tone=lambda row, j: (
                "caution" if j not in (0, rows[row] + 1) and abs(r[rows[row], j - 1]) > _STRONG else None
            ),
        )

    def _is_feature(self, row: int) -> bool | None:
        selection = self.study and self.study.selection
        return (
            self._listed[row] in selection.features
            if selection and self._listed[row] is not selection.target
            else None
        )

    def _unused_text(self) -> list[Column]:
        if not (self.study and (selection := self.study.selection)):
            return []
        return [one for one in self.study.table.columns if is_category(one) and one not in selection.columns]

    def _choose(self) -> None:
        if (row := self._list.chosen_row) is not None and row < len(self._listed):
            self._chosen.set(self._listed[row].position)


def _may_be_feature(column: Column) -> bool:
    return is_category(column) or not (column.kind is Kind.TEXT or column.incidental)


def _r_text(r: float) -> str:
    return MISSING if np.isnan(r) else f"{r:z.2f}".replace("-", "−")
