"""Every line of the file with its fate, which can be reversed."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QTableView

from core.lines import Fate
from core.project.changes import leaving_out, taking_as_header, taking_back
from core.settings import Settings
from core.support.arrays import Ints
from core.support.language import tr
from core.table import Table
from gui.pages.data.shown_lines import ShownLines
from gui.state.controller import Controller
from gui.tasks.jobs import LatestTask
from gui.widgets.containers import StudyCard
from gui.widgets.controls import label, tool_button
from gui.widgets.text_table import Contents, TextTable

_ROWS = Fate.USED, Fate.HELD_OUT, Fate.LACKING_A_VALUE
_MANY_ROWS = 100_000  # from which the worker lists them


class LinesCard(StudyCard):
    def __init__(self, controller: Controller, commands: Sequence[QAction]) -> None:
        super().__init__(tr("Lines"), controller.work)
        self._listing = LatestTask(controller.worker, self)
        self._to_reveal: int | None = None  # a row that was asked for before the lines were listed
        self._shown: ShownLines | None = None
        self._tally, self._how_read = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self._tally.setObjectName("fates")
        self._how_read.setObjectName("how_read")
        self.header.insertWidget(1, self._tally, 1)
        self.header.setSpacing(12)
        self._table = TextTable("preview", tr("The file's lines"))
        self._table.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self._leave_out = self._command(tr("Leave out"), leaving_out)
        self._take_back = self._command(tr("Use as data"), taking_back)
        self._as_header = self._command(
            tr("Use as the header"),
            lambda settings, table, lines: taking_as_header(settings, table, int(lines[0])),
        )
        foot = QHBoxLayout()
        foot.setSpacing(12)
        foot.addWidget(self._how_read, 1)
        for row, actions in (
            (self.header, commands),
            (foot, (self._leave_out, self._take_back, self._as_header)),
        ):
            for action in actions:
                row.addWidget(button := tool_button("", "link"))
                button.setDefaultAction(action)
        self.body.addWidget(self._table, 1)
        self.body.addLayout(foot)
        self._table.selectionModel().selectionChanged.connect(self._enable)

    def reveal(self, row: int) -> None:
        self._to_reveal = None if self._shown else row
        if self._shown:
            self._table.choose_row(int((self._shown.rows == row).argmax()))

    def show_study(self) -> None:
        study, self._to_reveal = self.study, None
        self._listing.cancel()
        if study and study.table.rows > _MANY_ROWS:
            self._shown = None  # so that nothing is done to the lines that are still on show
            self._listing.start(lambda _: ShownLines.of(study), self._show_lines, self.work.refuse)
        else:
            self._show_lines(ShownLines.of(study) if study else None)

    def _show_lines(self, shown: ShownLines | None) -> None:
        self._shown = shown
        self._table.fill(shown.contents() if shown else Contents())
        if shown:
            self._tally.setText(str(shown.tally))
            self._how_read.setText(str(shown.study.table.how_read))
        if self._to_reveal is not None:
            self.reveal(self._to_reveal)
        self._enable()

    def _command(self, text: str, changes: Callable[[Settings, Table, Ints], dict[str, object]]) -> QAction:
        action = QAction(text, self)
        action.triggered.connect(partial(self._change, changes))
        self._table.addAction(action)
        return action

    def _change(self, changes: Callable[[Settings, Table, Ints], dict[str, object]]) -> None:
        if self.study and not self.work.loading and (lines := self._chosen_lines()).size:
            self.work.change(**changes(self.work.settings, self.study.table, lines))

    def _chosen_lines(self) -> Ints:
        lines = self._shown.lines[self._table.chosen_rows] if self._shown else np.zeros(0, np.int64)
        known: Ints = lines[lines > 0]
        return known

    def _enable(self) -> None:
        lines = self._chosen_lines()
        fates = self.study.fates[lines - 1] if self.study else lines
        self._leave_out.setEnabled(bool(np.isin(fates, _ROWS).any()))
        self._take_back.setEnabled(not np.isin(fates, (*_ROWS, Fate.BLANK)).all())
        self._as_header.setEnabled(len(lines) == 1 and fates[0] not in (Fate.HEADER, Fate.BLANK))
