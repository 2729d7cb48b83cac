"""Overrides for how a file is read, with a live preview."""

from dataclasses import fields, replace
from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QWidget

from core.errors import Fix, InputError
from core.settings import Reading, Settings
from core.source import Source
from core.support.language import tr
from core.support.progress import Progress
from core.support.wording import count, sentences
from core.table import Table
from gui.state.controller import Controller
from gui.tasks.jobs import LatestTask
from gui.widgets.banner import Banner
from gui.widgets.controls import label
from gui.widgets.fields import Form, commit_typing
from gui.widgets.preview import preview_contents
from gui.widgets.text_table import Contents, TextTable

_PREVIEW_ROWS = 500
_ON_THE_DATA_PAGE = "include", "renames", "types"


class ImportDialog(QDialog):
    def __init__(self, controller: Controller, source: Source, settings: Settings, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import options – {}", source.name))
        self._controller, self._source, self._settings = controller, source, settings
        self._task = LatestTask(controller.worker, self)
        self._table: Table | None = None
        self._form = Form(*(item.name for item in fields(Reading) if item.name not in _ON_THE_DATA_PAGE))
        self._form.setFixedWidth(300)
        self._outcome = Banner("import_outcome", self._apply_fix)
        self._preview = TextTable("import_preview", tr("The first rows"))
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.button(QDialogButtonBox.StandardButton.Ok).setProperty("role", "primary")
        layout = QGridLayout(self)
        layout.addWidget(self._form, 0, 0, 2, 1)
        layout.addWidget(self._outcome, 0, 1)
        layout.addWidget(self._preview, 1, 1)
        layout.addWidget(label(tr("The preview reads the first {} rows.", _PREVIEW_ROWS), "muted"), 2, 0)
        layout.addWidget(buttons, 2, 1)
        layout.setRowStretch(1, 1)
        layout.setColumnStretch(1, 1)
        self.resize(980, 500)

        self._form.edited.connect(lambda name, value: self._change(**{name: value}))
        buttons.accepted.connect(self._apply)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._let_go)
        self._outcome.say(tr("Reading…"), "neutral")
        self._change()

    def _apply_fix(self, fix: Fix) -> None:
        self._change(**self._settings.completed(fix).changes)

    def _change(self, **changes: object) -> None:
        if changes.keys() & {"separator", "header_row", "sheet"}:  # the columns are others now
            changes |= dict.fromkeys((*_ON_THE_DATA_PAGE, "exclude"), ())
        self._settings = self._settings.changed(**changes)
        self._form.show_settings(self._settings)
        self._table = None
        work = partial(_read_first_rows, self._source, self._settings.reading)
        self._task.start(work, self._show_table, self._show_refusal)

    def _show_table(self, table: Table) -> None:
        self._table = table
        gaps = sum(column.values.null_count() for column in table.columns)
        self._outcome.say(
            str(sentences([tr("{}.", table.how_read), *table.notes, tr("{} missing.", count(gaps, "cell"))])),
            "good",
        )
        self._form.suggest("sheet", table.sheets)
        self._form.editors["sheet"].setEnabled(bool(table.sheets))
        for name in ("encoding", "separator"):
            self._form.editors[name].setEnabled(not table.sheets)
        headings = [f"{column.name} ({tr(column.kind.value)})" for column in table.columns]
        self._preview.fill(replace(preview_contents(table), headings=headings))

    def _show_refusal(self, error: InputError) -> None:
        self._outcome.say(str(error), "bad", error.fixes)
        self._preview.fill(Contents())

    def _apply(self) -> None:
        if not commit_typing(self):
            return
        settings, model = self._settings, self._settings.model
        chosen = filter(None, [model.target, *(model.features or ())])
        if self._table and not all(name.isdecimal() or self._table.named(name) for name in chosen):
            settings = settings.changed(target=None, features=None)  # the columns have other names now
        self.accept()
        project = self._controller.project
        is_unchanged = (
            project and project.settings == settings and project.source.shares_origin_with(self._source)
        )
        if not (is_unchanged and self._controller.work.edits):  # reading it again would only drop the edits
            self._controller.work.open_with(self._source, settings)

    def _let_go(self) -> None:
        self._form.blockSignals(True)  # a field that loses the focus would ask for another preview
        self._task.cancel()
        self.deleteLater()


def _read_first_rows(source: Source, options: Reading, progress: Progress) -> Table:
    from core.reading import read_table  # polars is slow to import

    return read_table(source, options, progress, _PREVIEW_ROWS)
