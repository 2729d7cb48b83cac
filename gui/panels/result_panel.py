"""The equation and θ at the cursor, beside the exact answer."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QSizePolicy, QWidget

from core.exports.tabulation import share_text
from core.support.language import tr
from core.support.wording import equation, number
from gui.state.controller import Controller
from gui.state.playback import Frame
from gui.widgets.containers import Card, scrolling, stack
from gui.widgets.controls import label
from gui.widgets.text_table import Contents, TextTable

_MOST_TERMS = 6
_EQUATION_TERMS = 5


class ResultPanel(Card):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Result"))
        self._controller = controller
        self._frame: Frame | None = None
        self._equation = label(wrap=True)
        self._equation.setObjectName("equation")
        self._equation.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._thetas = TextTable("thetas", tr("θ now, exact and scaled"), stretch=True)
        self._thetas.setToolTip(tr("θ and exact θ are in the file's units. Scaled θ is what descent sees."))
        figures = QWidget()
        rows = QFormLayout(figures)
        rows.setContentsMargins(0, 4, 0, 4)
        self._cost, self._minimum, self._r_squared = label(), label(), label()
        for caption, figure in (
            (tr("Cost now"), self._cost),
            (tr("Minimum cost"), self._minimum),
            (tr("R² of the exact fit"), self._r_squared),
        ):
            figure.setAlignment(Qt.AlignmentFlag.AlignRight)
            rows.addRow(label(caption, "muted"), figure)
        self._figures, self._held_out = rows, label()
        self._held_out.setAlignment(Qt.AlignmentFlag.AlignRight)
        rows.insertRow(1, label(tr("Hold-out cost now"), "muted"), self._held_out)
        self._notes = label(role="muted", wrap=True)
        self._notes.setObjectName("notes")
        self._notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._notes_area = scrolling(stack(self._notes))
        self._notes_area.setMinimumHeight(2 * self.fontMetrics().height())
        for area in (self._thetas, self._notes_area):  # they scroll, so that the column need not
            area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for widget in (self._equation, self._thetas, figures):
            self.body.addWidget(widget, 9 * (widget is self._thetas))
        self.body.addWidget(self._notes_area, 1)

        controller.work.study_changed.connect(self._show_study)
        controller.activity_changed.connect(self._show_notes)
        controller.playback.changed.connect(self._show_frame)

    def _show_study(self) -> None:
        study = self._controller.work.study
        objective, statistics = (study.objective, study.statistics) if study else (None, None)
        self._minimum.setText(number(objective.minimum if objective else None, 6))
        self._r_squared.setText(share_text(statistics.r_squared) if statistics else number(None))
        self._figures.setRowVisible(self._held_out, bool(objective and objective.has_holdout))
        terms = objective.problem.parameter_count if objective else 1
        self._thetas.setMaximumHeight((2 * min(terms, _MOST_TERMS) + 1) * self._thetas.row_height + 2)
        self._thetas.setMinimumHeight((2 * min(terms, 2) + 1) * self._thetas.row_height + 2)
        # The height stays put while the digits change, so that nothing below it jumps.
        self._equation.setFixedHeight(min(terms, _EQUATION_TERMS + 1) * self.fontMetrics().lineSpacing() + 4)
        self._show_notes()

    def _show_notes(self) -> None:
        study, frame = self._controller.work.study, self._controller.playback.frame
        self._notes.setText("\n\n".join(study.notes(frame.run if frame else None)) if study else "")

    def _show_frame(self) -> None:
        frame = self._controller.playback.frame
        if frame == self._frame:
            return
        self._frame = frame
        self._cost.setText(number(frame.cost if frame else None, 6))
        if not frame:
            self._equation.clear()
            self._thetas.fill(Contents())
            return
        objective, theta = frame.run.plan.objective, frame.run.theta(frame.index)
        design = objective.problem.design
        if objective.has_holdout:
            self._held_out.setText(number(float(objective.holdout_costs(frame.scaled_theta)), 6))
        gap = "\n        " if len(theta) > 2 else " "
        self._equation.setText(
            equation(design.names, theta.tolist(), design.intercept, _EQUATION_TERMS, 18, gap)
        )
        columns = [theta, objective.exact.theta, frame.scaled_theta]

        def cell(row: int, column: int) -> str:
            j, is_values = divmod(row, 2)
            return number(columns[column][j]) if is_values else f"{design.symbol(j)} {design.titles[j]}"

        headings = ["θ", tr("Exact θ"), tr("Scaled θ")][: 3 if objective.is_scaled else 2]
        self._thetas.fill(Contents(headings, 2 * len(theta), cell, subheadings=range(0, 2 * len(theta), 2)))
