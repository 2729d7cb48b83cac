"""How far to trust the exact fit: its coefficients, its summary and its most influential rows."""

from functools import partial

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout

from core.errors import InputError
from core.influence import Influence, measure_influence
from core.language import tr
from core.objective import Objective
from core.study import Study
from core.tabulation import coefficient_headings, coefficient_row, summary_rows
from core.wording import number
from gui.controller import Controller
from gui.jobs import Errand
from gui.plots.quantiles import QuantilePlot
from gui.text_table import Contents, TextTable
from gui.widgets import Card, Tiles, label, stack

_MOST_FIGURES = 8


class StatisticsPage(Tiles):
    row_chosen = Signal(int)  # in the table

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._objective: Objective | None = None
        self._influence: Influence | None = None

        exact = Card(tr("The exact fit"))
        self._figures = [(label(role="muted"), label(role="figure")) for _ in range(_MOST_FIGURES)]
        figures = QHBoxLayout()
        figures.setSpacing(14)
        for caption, value in self._figures:
            figures.addWidget(stack(caption, value, spacing=0))
        self._coefficients = TextTable("coefficients", tr("Coefficients"), stretch=True)
        exact.body.addLayout(figures)
        exact.body.addWidget(self._coefficients, 1)
        rows = Card(tr("Most influential rows"))
        self._rows = TextTable("influential_rows", tr("Most influential rows"), stretch=True)
        self._remark = label(role="muted", wrap=True)
        rows.body.addWidget(self._rows, 1)
        rows.body.addWidget(self._remark)
        self._quantiles = QuantilePlot()
        super().__init__(exact, Tiles(self._quantiles, rows, across=True), across=False)
        self._errand = Errand(controller.worker, self)
        self._rows.selectionModel().currentRowChanged.connect(self._choose_row)
        controller.study_changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()

    def _show(self) -> None:
        study = self._controller.study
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
        size = objective.problem.size
        self._coefficients.fill(
            Contents(coefficient_headings(), size, lambda row, column: row_text(row)[column], {0})
        )
        self._remark.setText(tr("Measuring…"))
        self._errand.start(
            partial(measure_influence, objective), partial(self._show_influence, study), self._show_refusal
        )

    def _clear(self) -> None:
        self._errand.cancel()
        self._objective = self._influence = None
        for caption, value in self._figures:
            caption.clear()
            value.clear()
        self._coefficients.fill(Contents())
        self._rows.fill(Contents())
        self._quantiles.show_influence(None)

    def _show_influence(self, study: Study, influence: Influence) -> None:
        self._influence = influence
        figures = influence.cooks_distance, influence.leverage, influence.residual
        lines = list(map(study.table.line_text, influence.rows))

        def cell(row: int, column: int) -> str:
            return number(figures[column - 1][row], 3) if column else lines[row]

        self._rows.fill(
            Contents([tr("Line"), tr("Cook's D"), tr("Leverage"), tr("Residual")], len(lines), cell)
        )
        self._quantiles.show_influence(influence)
        self._remark.setText(
            tr("Choose a row to see it in the data.")
            if len(lines)
            else tr("Influence does not apply to a ridge or a perfect fit.")
        )

    def _show_refusal(self, error: InputError) -> None:
        self._remark.setText(str(error))

    def _choose_row(self, index: QModelIndex) -> None:
        if self._influence and index.isValid():
            self.row_chosen.emit(int(self._influence.rows[index.row()]))
