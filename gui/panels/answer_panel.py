"""The equation and θ at the cursor, beside the exact answer."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from core.exports.tabulation import minimum_text, share_text, validation_rows
from core.plot_data.relief import SKETCH_ROWS, is_sketched
from core.support.language import tr
from core.support.messages import phrase
from core.support.wording import equation, number, one_line, theta_name
from gui.state.controller import Controller
from gui.state.view_state import HIDDEN, Key
from gui.widgets.containers import Section
from gui.widgets.controls import label, toggle
from gui.widgets.text_table import Contents, TextTable

_EQUATION_TERMS = 4
_NUMBER = "−8.8888e−88"
_SCALED = Key("scaled_answer", False)


class AnswerPanel(Section):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Answer"))
        self._controller = controller
        self._shown: object = None
        self._fit = label(role="muted")
        self._fit.setObjectName("r_squared")
        self._wants_scaled = controller.view[_SCALED]
        tip = tr("Show θ in the units that descent sees, and not in the file's")
        self._scaled = toggle("scaled_answer", "", "link", self._wants_scaled, tip)
        self.header.addWidget(self._scaled)
        self._equation = label(wrap=True)
        self._equation.setObjectName("equation")
        self._equation.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._thetas = TextTable("thetas", tr("θ now, and the exact θ"), elastic=0)
        self._thetas.setProperty("role", "flat")
        self._thetas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._costs = label(role="muted")
        self._costs.setObjectName("costs")
        self._costs.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for widget in (self._equation, self._thetas, self._costs, self._fit):
            self.body.addWidget(widget)
        controller.work.study_changed.connect(self._show_study)
        controller.playback.changed.connect(self._show_frame)
        self._wants_scaled.changed.connect(self._show_frame)
        self._hidden = controller.view[HIDDEN]
        self._hidden.changed.connect(self._show_frame)

    def _show_study(self) -> None:
        study = self._controller.work.study
        self.setVisible(bool(study and study.plan))
        if study and study.statistics and study.problem:
            statistics, lines = study.statistics, []
            if statistics.classification:
                lines = [tr("Accuracy of the exact fit: {}", share_text(statistics.classification.accuracy))]
            elif study.objective and study.objective.loss.is_quadratic:
                lines = [tr("R² of the exact fit: {}", share_text(statistics.r_squared))]
            lines += [" ".join(validation_rows(one)[0]) for one in study.validations]
            self._fit.setText("\n".join(lines))
            self._equation.setMinimumHeight(0)

    def _show_frame(self) -> None:
        frame = self._controller.playback.frame
        has_begun = self._controller.has_result
        veiled = "exact" in self._hidden.value
        if (frame, has_begun, self._wants_scaled.value, veiled) == self._shown:
            return
        self._shown = frame, has_begun, self._wants_scaled.value, veiled
        self._fit.setVisible(not veiled)
        if not frame:
            self._thetas.fill(Contents())
            return
        run, index = frame.chosen.run, frame.chosen.index
        objective, theta, scaled_theta = run.plan.objective, run.theta(index), run.history.thetas[index]
        self.title.setText(tr("Answer of run {}", frame.chosen.track.mark) if frame.forward else tr("Answer"))
        design = objective.problem.design
        symbols = list(map(design.symbol, range(min(len(theta), _EQUATION_TERMS))))
        values = list(map(number, theta[:_EQUATION_TERMS].tolist())) if has_begun else symbols
        text = equation(
            design.titles,
            values,
            design.intercept,
            _EQUATION_TERMS,
            14,
            "\u00a0",
            bool(objective.problem.classes),
        )
        self._equation.setText(
            objective.problem.left_side(partial(one_line, longest=20)) + text.replace("…", "…\u2060")
        )
        # It only grows while the digits change, so that what is below it does not jump to and fro.
        needed = self._equation.heightForWidth(self._equation.width()) if self.isVisible() else 0
        self._equation.setMinimumHeight(max(needed, self._equation.minimumHeight()))
        cost = number(run.history.costs[index], 6)
        costs = [
            tr("Cost {}", cost) if veiled else tr("Cost {} · minimum {}", cost, minimum_text(objective, 6))
        ]
        if objective.has_holdout:
            template = (
                phrase("Hold-out cost about {}") if is_sketched(objective) else phrase("Hold-out cost {}")
            )
            costs.append(tr(template, number(float(objective.holdout_costs(scaled_theta, SKETCH_ROWS)), 6)))
        self._costs.setText("\n".join(costs))
        self._scaled.setVisible(objective.is_scaled)
        scaled = objective.is_scaled and self._wants_scaled.value
        self._scaled.setText(tr("Show in the file's units") if scaled else tr("Show scaled"))
        exact = objective.minimiser if scaled and objective.has_minimum else objective.exact.theta
        columns = scaled_theta if scaled else theta, exact

        def cell(j: int, column: int) -> str:
            if veiled and column == 2:
                return "?"
            return number(columns[column - 1][j]) if column else f"{design.symbol(j)} {design.titles[j]}"

        headings = [str(theta_name(scaled)), tr("Now") if has_begun else tr("Start"), tr("Exact")]
        self._thetas.fill(Contents(headings, len(theta), cell, {0}), ["", _NUMBER, _NUMBER])
        self._thetas.fit_rows(3.5, 8.5)  # half a row shows that there are more
