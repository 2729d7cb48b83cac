"""The rows that sway the exact fit most. The residual plots beside it are drawn from the same pass."""

import numpy as np
from PySide6.QtCore import Signal

from core.inference.influence import Influence
from core.study import Study
from core.support.language import tr
from core.support.wording import number
from gui.plots.exact_residuals import ExactResidualPlot
from gui.plots.quantiles import QuantilePlot
from gui.state.controller import Controller
from gui.state.examination import EXAMINATION, ask_for_examination
from gui.widgets.containers import LiveCard
from gui.widgets.controls import label, tool_button
from gui.widgets.text_table import Contents, TextTable


class InfluenceCard(LiveCard):
    row_chosen = Signal(int)  # in the table

    def __init__(self, controller: Controller, residuals: ExactResidualPlot, quantiles: QuantilePlot) -> None:
        super().__init__(tr("Most influential rows"), controller.work)
        self._residuals, self._quantiles = residuals, quantiles
        self._examination = controller.view.answer(EXAMINATION)
        self._rows = TextTable("influential_rows", tr("Most influential rows"))
        self._remark = label(role="muted", wrap=True)
        self._leave_out = tool_button(tr("Leave out"), "link", tr("Leave the chosen row out of the fit"))
        self.header.addWidget(self._leave_out)
        self.body.addWidget(self._rows, 1)
        self.body.addWidget(self._remark)
        self._leave_out.clicked.connect(self._leave_row_out)
        self._rows.selectionModel().selectionChanged.connect(self._enable)
        self._rows.activated.connect(self._choose_row)
        self._examination.changed.connect(self._show)

    @property
    def _influence(self) -> Influence | None:
        return self._examination.result.influence if self._examination.result and self.study else None

    def is_in_sight(self) -> bool:
        return any(widget.isVisible() for widget in (self, self._residuals, self._quantiles))

    def shows_alike(self, old: Study, new: Study) -> bool:
        return old.statistics is new.statistics is not None

    def show_study(self) -> None:
        ask_for_examination(self._examination, self.study)
        self._show()

    def _show(self) -> None:
        study, influence, error = self.study, self._influence, self._examination.error
        self._quantiles.show_influence(influence)
        self._residuals.show_fit(study, influence.rows if influence else np.zeros(0, np.int64))
        if study and influence:
            figures = influence.cooks_distance, influence.leverage, influence.residual
            rows = [
                [study.table.line_text(row), *(number(figure[k], 3) for figure in figures)]
                for k, row in enumerate(influence.rows)
            ]
            residual = tr("Pearson residual") if study.problem and study.problem.classes else tr("Residual")
            headings = [tr("Line"), tr("Cook's D"), tr("Leverage"), residual]
            self._rows.fill(Contents.of([headings, *rows], text_columns=0))
            self._remark.setText(
                tr("Double-click a row to see it in the data.")
                if rows
                else tr("Influence does not apply to a penalised, robust or perfect fit.")
            )
        else:
            self._rows.fill(Contents())
            self._remark.setText(str(error or ""))
        self._enable()

    def _choose_row(self) -> None:
        if self._influence and (row := self._rows.chosen_row) is not None:
            self.row_chosen.emit(int(self._influence.rows[row]))

    def _enable(self) -> None:
        self._leave_out.setEnabled(self._rows.chosen_row is not None)

    def _leave_row_out(self) -> None:
        if self._influence:
            self.work.leave_out(self._influence.rows[self._rows.chosen_rows])
