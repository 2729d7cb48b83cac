"""The pinned models beside the current one."""

from functools import partial

from PySide6.QtGui import QShowEvent

from core.exports.tabulation import model_rows
from core.project.terms import typing
from core.study import Study
from core.support.language import tr
from core.support.progress import Progress
from gui.state.controller import Controller
from gui.tasks.jobs import LatestTask
from gui.widgets.containers import LiveCard
from gui.widgets.controls import label, tool_button
from gui.widgets.text_table import Contents, TextTable


class ComparisonCard(LiveCard):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Compare"), controller.work)
        self._pins, self._task = controller.pins, LatestTask(controller.worker, self)
        self._hint = label(role="muted", wrap=True)
        self._pin = tool_button(tr("Pin this model"), "link")
        self._pin.clicked.connect(controller.runs.pin)
        self.header.insertWidget(1, self._hint, 1)
        self.header.addWidget(self._pin)
        self.header.setSpacing(12)
        self._table = TextTable("models", tr("The pinned models and the current one"))
        self.body.addWidget(self._table)
        self._table.activated.connect(self._take_formula)
        self._rows: list[list[str]] = []
        self._fill([])
        controller.pins.changed.connect(self.show_study)

    def show_study(self) -> None:
        self._task.cancel()
        study = self.study
        self._pin.setEnabled(bool(study and study.plan) and self._pins.has_room)
        if study and study.statistics and self._pins.settings and self.isVisible():
            if len(self._pins.studies) == len(self._pins.settings):
                self._task.start(partial(_rows, [*self._pins.studies, study]), self._fill, lambda _: None)
        else:
            self._fill([])

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.show_study()  # a run may have been pinned on another page

    def _take_formula(self) -> None:
        if self.study and (row := self._table.chosen_row) is not None:
            self.work.change(**typing(self.study.table, self.work.settings.model, self._rows[row + 1][1]))

    def _fill(self, rows: list[list[str]]) -> None:
        self._rows = rows
        self._table.fill(Contents.of(rows, text_columns=2))
        self._table.setFixedHeight(round((min(len(rows), 5.5) + 0.8) * self._table.row_height))
        self._table.setVisible(bool(rows))
        self._hint.setText(
            tr(
                "F is against the current model, where nested. Validation needs folds or a hold-out. "
                "Double-click to take a formula."
            )
            if rows
            else tr("Pin a model and change it, to see the two side by side.")
        )


def _rows(studies: list[Study], _: Progress) -> list[list[str]]:
    return model_rows(studies)
