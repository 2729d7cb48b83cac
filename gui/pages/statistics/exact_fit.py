"""The exact fit: what is wrong with it, its summary, its coefficients and tests of several at once."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QTableView

from core.exports.tabulation import (
    coefficient_headings,
    coefficient_row,
    fit_line,
    joint_test_rows,
    summary_rows,
)
from core.study import Study
from core.support.language import tr
from gui.state.controller import Controller
from gui.state.examination import EXAMINATION, ask_for_examination
from gui.widgets.containers import LiveCard, stack
from gui.widgets.controls import label, tool_button
from gui.widgets.fields import Form
from gui.widgets.notes import Notes
from gui.widgets.text_table import Contents, TextTable

_MOST_FIGURES = 12


class ExactFitCard(LiveCard):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("The exact fit"), controller.work)
        self._examination = controller.view.answer(EXAMINATION)
        self._line = label(role="muted", wrap=True)
        self._line.setObjectName("fit_line")
        self.header.insertWidget(1, self._line, 1)
        self.header.setSpacing(12)
        self._findings = Notes("findings", self.work.apply, role="", is_wide=True)
        self._figures = [(label(role="muted"), label(role="figure")) for _ in range(_MOST_FIGURES)]
        figures = QHBoxLayout()
        figures.setSpacing(14)
        for caption, value in self._figures:
            figures.addWidget(stack(caption, value, spacing=0))

        self._coefficients = TextTable("coefficients", tr("Coefficients"))
        self._coefficients.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self._tests = TextTable("joint_tests", tr("Tests of several terms"))
        tables = QHBoxLayout()
        tables.addWidget(self._coefficients, 7)
        tables.addWidget(self._tests, 3, Qt.AlignmentFlag.AlignTop)

        self._forms = Form("errors"), Form("cluster")
        self._test = tool_button(tr("Test the chosen terms together"), "link", tr("Are they all 0?"))
        self._test.setObjectName("tests")
        self._untest = tool_button(tr("Drop the test"), "link")
        foot = QHBoxLayout()
        foot.setSpacing(14)
        for form in self._forms:
            form.edited.connect(lambda name, value: self.work.change(**{name: value}))
            foot.addWidget(form, 2)
        foot.addStretch(1)
        foot.addWidget(self._test)
        foot.addWidget(self._untest)

        self.body.addWidget(self._findings)
        for layout in (figures, tables, foot):
            self.body.addLayout(layout)
        self._test.clicked.connect(self._test_chosen)
        self._untest.clicked.connect(lambda: self.work.change(tests=()))
        self._coefficients.selectionModel().selectionChanged.connect(self._enable)
        self._examination.changed.connect(self._show_findings)
        self.work.settings_changed.connect(self._show_settings)

    def shows_alike(self, old: Study, new: Study) -> bool:
        return old.statistics is new.statistics is not None and old.validations == new.validations

    def show_study(self) -> None:
        study = self.study
        self._forms[1].suggest("cluster", ["", *(one.key for one in study.table.columns)] if study else [])
        rows, tests, contents = list[tuple[str, str]](), list[list[str]](), Contents()
        if study and study.objective and study.statistics:
            row_text = partial(coefficient_row, study.objective, study.statistics)
            size = study.objective.problem.parameter_count
            contents = Contents(
                coefficient_headings(study.objective), size, lambda row, column: row_text(row)[column], {0}
            )
            rows, tests = summary_rows(study), joint_test_rows(study.statistics)
        self._line.setText(fit_line(study) if study and rows else "")
        for (caption, value), (name, text) in zip(
            self._figures, rows + [("", "")] * _MOST_FIGURES, strict=False
        ):
            caption.setText(name)
            value.setText(text)
        self._coefficients.fill(contents)
        self._coefficients.fit_rows(3.5, 8.5)
        self._tests.fill(Contents.of(tests))
        self._tests.fit_rows(1.5, 5.5)
        self._tests.setVisible(bool(tests))
        ask_for_examination(self._examination, study)
        self._show_findings()
        self._enable()

    def _show_settings(self) -> None:
        for form in self._forms:
            form.show_settings(self.work.settings)
        self._untest.setVisible(bool(self.work.settings.inference.tests))

    def _show_findings(self) -> None:
        findings = self._examination.result.findings if self._examination.result and self.study else ()
        notes = self.study.statistics.notes if self.study and self.study.statistics else ()
        self._findings.show_notes([*findings, *notes])
        self._findings.setVisible(bool(findings or notes))

    def _enable(self) -> None:
        self._test.setEnabled(len(self._coefficients.chosen_rows) > 0)

    def _test_chosen(self) -> None:
        if self.study and self.study.problem:
            design = self.study.problem.design
            names = ["1"] * design.intercept + [str(term.name) for term in design.terms]
            self.work.change(tests=tuple(names[j] for j in sorted(self._coefficients.chosen_rows)))
