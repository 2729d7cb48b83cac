"""The open file, and the choice of target and features."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy

from core.model.classes import may_have_two_values
from core.model.problem import Problem
from core.project.changes import predicting
from core.study import Study
from core.support.language import tr
from core.support.wording import one_line
from core.table import Kind, Table
from core.teaching.comparison import departures
from gui.state.controller import Controller
from gui.widgets.containers import Section, stack
from gui.widgets.controls import combo_box, label, tool_button, tooltip
from gui.widgets.fields import MODEL_SETTINGS, Form


class DataPanel(Section):
    def __init__(self, controller: Controller) -> None:
        super().__init__("")
        self._controller = controller
        self._outline: object = None  # what the lists were filled from
        self._problem: Problem | None = None
        self.title.setObjectName("file")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.header.setStretch(0, 1)
        self._rows, self._model = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self._rows.setObjectName("rows")
        self._target = combo_box("target", tr("Target"))
        self._target.setToolTip(tooltip(tr("y, the column to predict.")))
        self._features = QListWidget()
        self._features.setUniformItemSizes(True)
        self._features.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that after a click, Space still plays
        self._features.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._features.setObjectName("features")
        self._features.setAccessibleName(tr("Features"))
        self._features.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._features.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._columns = Form()
        self._columns.add_row(tr("Target"), self._target, 0)
        self._all_or_none = tool_button(
            tr("All / none"), "link", tr("Tick every numeric column, or clear the ticks")
        )
        self._all_or_none.clicked.connect(self._tick_all_or_none)
        self._columns.rows.insertRow(
            1, stack(label(tr("Features"), "muted"), self._all_or_none, spacing=0), self._features
        )
        for widget in (self._rows, self._columns, self._model):
            self.body.addWidget(widget)

        self._target.currentIndexChanged.connect(self._choose_target)
        self._features.itemChanged.connect(self._choose_feature)
        controller.work.settings_changed.connect(self._show_settings)
        controller.work.study_changed.connect(self._show_study)

    def _show_settings(self) -> None:
        work = self._controller.work
        formula = one_line(work.settings.model.formula or "", 70)
        self._model.setText("\n".join(filter(None, [formula, departures(work.settings, MODEL_SETTINGS)])))
        self._model.setVisible(bool(self._model.text()))
        self._columns.setEnabled(bool(work.study) and not work.loading)

    def _show_study(self) -> None:
        self._show_settings()
        if not (study := self._controller.work.study):
            return
        if study.problem and study.problem is self._problem:
            return
        self._problem = study.problem
        outline = study.table.source, [(column.key, column.kind) for column in study.table.columns]
        with QSignalBlocker(self._target), QSignalBlocker(self._features):
            if outline != self._outline:
                self._outline = outline
                self._show_table(study.table)
            self._show_selection(study)
        self.title.setText(one_line(study.table.source.name, 38))
        self._rows.setText(str(study.rows_text))

    def _show_table(self, table: Table) -> None:
        self._target.clear()
        self._features.clear()
        for column in table.columns:
            if column.kind is not Kind.TEXT or may_have_two_values(column):
                self._target.addItem(one_line(column.name), column.key)
            kind = "" if column.kind is Kind.NUMBER else f"  ({tr(column.kind.value)})"
            item = QListWidgetItem(one_line(column.name) + kind, self._features)
            item.setToolTip(tooltip(str(column.label)))
        self._fit_feature_list()

    def _fit_feature_list(self) -> None:
        self._all_or_none.setVisible(self._features.count() > 5)
        rows = min(max(self._features.count() - 1, 1), 4.5)  # half a row shows that there are more
        self._features.setFixedHeight(round(rows * max(self._features.sizeHintForRow(0), 18)) + 4)

    def _show_selection(self, study: Study) -> None:
        target = study.selection.target.key if study.selection else None
        features = {column.key for column in study.selection.features} if study.selection else set()
        self._target.setCurrentIndex(self._target.findData(target) if target else -1)
        for row, column in enumerate(study.table.columns):
            item = self._features.item(row)
            item.setCheckState(Qt.CheckState.Checked if column.key in features else Qt.CheckState.Unchecked)
            item.setHidden(column.key == target)

    def _choose_target(self) -> None:
        self._problem = None  # so that the choice is put back if the change is cancelled
        work = self._controller.work
        if work.study:
            work.change(**predicting(work.settings, work.study.table, self._target.currentData()))

    def _tick_all_or_none(self) -> None:
        work = self._controller.work
        has_features = work.study and work.study.selection and work.study.selection.features
        work.change(target=self._target.currentData(), features=() if has_features else None)

    def _choose_feature(self, item: QListWidgetItem) -> None:
        self._problem, work = None, self._controller.work
        if work.study:
            column = work.study.table.columns[self._features.row(item)]
            work.use_columns([column], item.checkState() == Qt.CheckState.Checked)
