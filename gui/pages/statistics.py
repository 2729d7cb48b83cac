"""How far to trust the exact fit: its coefficients, its summary and its most influential rows."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout

from core.exports.tabulation import coefficient_headings, coefficient_row, summary_rows
from core.inference.influence import Influence, measure_influence
from core.objective import Objective
from core.support.language import tr
from core.support.wording import number
from gui.plots.quantiles import QuantilePlot
from gui.state.controller import Controller
from gui.state.view_state import AnswerKey
from gui.tasks.worker import in_one_step
from gui.widgets.containers import Card, Tiles, stack
from gui.widgets.controls import label, tool_button
from gui.widgets.text_table import Contents, TextTable

_MOST_FIGURES = 8
_INFLUENCE = AnswerKey[Influence]("influence")


class StatisticsPage(Tiles):
    row_chosen = Signal(int)  # in the table

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._objective: Objective | None = None
        self._influence = controller.view.answer(_INFLUENCE)

        exact = Card(tr("The exact fit"))
        self._figures = [(label(role="muted"), label(role="figure")) for _ in range(_MOST_FIGURES)]
        figures = QHBoxLayout()
        figures.setSpacing(14)
        for caption, value in self._figures:
            figures.addWidget(stack(caption, value, spacing=0))
        self._coefficients = TextTable("coefficients", tr("Coefficients"))
        exact.body.addLayout(figures)
        exact.body.addWidget(self._coefficients, 1)
        rows = Card(tr("Most influential rows"))
        self._rows = TextTable("influential_rows", tr("Most influential rows"))
        self._remark = label(role="muted", wrap=True)
        self._leave_out = tool_button(tr("Leave out"), "link", tr("Leave the chosen row out of the fit"))
        self._leave_out.setEnabled(False)
        self._leave_out.clicked.connect(self._leave_row_out)
        self._rows.selectionModel().selectionChanged.connect(self._enable)
        rows.header.addWidget(self._leave_out)
        rows.body.addWidget(self._rows, 1)
        rows.body.addWidget(self._remark)
        self._quantiles = QuantilePlot(controller.view)
        super().__init__(exact, Tiles(self._quantiles, rows, across=True), across=False)
        self.give_room_to(1)
        self._influence.changed.connect(self._show_influence)
        self._rows.activated.connect(self._choose_row)
        controller.work.study_changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()

    def _show(self) -> None:
        study = self._controller.work.study
        if not study or study.objective is self._objective:
            return
        self._clear()
        objective, statistics = study.objective, study.statistics
        if not (self.isVisible() and objective and statistics):
            return
        self._objective = objective
        for (caption, value), (name, text) in zip(
            self._figures, summary_rows(objective, statistics), strict=False
        ):
            caption.setText(name)
            value.setText(text)
        row_text = partial(coefficient_row, objective, statistics)
        size = objective.problem.parameter_count
        self._coefficients.fill(
            Contents(coefficient_headings(), size, lambda row, column: row_text(row)[column], {0})
        )
        self._coefficients.fit_rows(4, 12)
        self._influence.ask(objective, None, partial(in_one_step, partial(measure_influence, objective)))
        self._show_influence()

    def _clear(self) -> None:
        self._objective = None
        for caption, value in self._figures:
            caption.clear()
            value.clear()
        self._coefficients.fill(Contents())
        self._rows.fill(Contents())
        self._quantiles.show_influence(None)
        self._enable()

    def _show_influence(self) -> None:
        study, influence, error = self._controller.work.study, self._influence.result, self._influence.error
        if not (study and influence):
            self._remark.setText(str(error) if error else tr("Measuring…"))
            return
        figures = influence.cooks_distance, influence.leverage, influence.residual
        lines = list(map(study.table.line_text, influence.rows))

        def cell(row: int, column: int) -> str:
            return number(figures[column - 1][row], 3) if column else lines[row]

        self._rows.fill(
            Contents([tr("Line"), tr("Cook's D"), tr("Leverage"), tr("Residual")], len(lines), cell)
        )
        self._quantiles.show_influence(influence)
        self._remark.setText(
            tr("Double-click a row to see it in the data.")
            if len(lines)
            else tr("Influence does not apply to a ridge or a perfect fit.")
        )

    def _choose_row(self) -> None:
        if self._influence.result and (row := self._rows.chosen_row) is not None:
            self.row_chosen.emit(int(self._influence.result.rows[row]))

    def _enable(self) -> None:
        self._leave_out.setEnabled(self._rows.chosen_row is not None)

    def _leave_row_out(self) -> None:
        if self._influence.result:
            self._controller.work.leave_out(self._influence.result.rows[self._rows.chosen_rows])
