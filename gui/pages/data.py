"""The whole table, how it was read, and the model's terms."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QWidget

from core.model.design import Design
from core.support.language import tr
from core.support.wording import one_line
from core.table import Kind
from gui.state.controller import Controller
from gui.widgets.containers import Card
from gui.widgets.controls import label, tool_button
from gui.widgets.fields import MODEL_SETTINGS, Form
from gui.widgets.preview import preview_contents
from gui.widgets.text_table import TextTable

_MOST_TERMS = 20


class DataPage(QWidget):
    def __init__(self, controller: Controller, import_options: QAction) -> None:
        super().__init__()
        self._work = controller.work
        self._shown: object = None
        table, model = Card(tr("Table")), Card(tr("Model"))
        options = tool_button("", "link")
        options.setDefaultAction(import_options)
        table.header.addWidget(options)
        self._how_read = label(role="muted", wrap=True)
        self._how_read.setObjectName("how_read")
        self._preview = TextTable("preview", tr("The file's rows"))
        table.body.addWidget(self._how_read)
        table.body.addWidget(self._preview, 1)
        self._form, self._terms = Form(*MODEL_SETTINGS), label(role="muted", wrap=True)
        model.body.addWidget(self._form)
        model.body.addWidget(self._terms)
        model.body.addStretch()
        model.setFixedWidth(22 * self.fontMetrics().horizontalAdvance("M"))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        layout.addWidget(table, 1)
        layout.addWidget(model)

        self._form.edited.connect(lambda name, value: controller.work.change(**{name: value}))
        controller.work.settings_changed.connect(self._show_settings)
        controller.work.study_changed.connect(self._show_study)

    def reveal(self, row: int) -> None:
        self._preview.choose_row(row)

    def _show_settings(self) -> None:
        selection = self._work.study.selection if self._work.study else None
        kinds = {column.kind is Kind.TEXT for column in selection.features} if selection else {True, False}
        matters = {"exact_labels": True in kinds, "degree": False in kinds}
        self._form.show_settings(self._work.settings, {name for name, does in matters.items() if not does})

    def _show_study(self) -> None:
        self._show_settings()
        if not (study := self._work.study) or (study.problem and study.problem is self._shown):
            return
        self._shown = problem = study.problem
        self._how_read.setText(str(study.table.how_read))
        self._terms.setText(_terms_text(problem.design) if problem else "")
        self._preview.fill(
            preview_contents(study.table, study.selection, problem.complete if problem else None)
        )


def _terms_text(design: Design) -> str:
    lines = [
        f"{design.symbol(j)} {one_line(title, 26)}" for j, title in enumerate(design.titles[:_MOST_TERMS])
    ]
    more = len(design.titles) - len(lines)
    return "\n".join([*lines, tr("{:,} more", more)] if more else lines)
