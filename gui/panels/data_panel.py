"""The open file, and the choice of target and features."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy

from core.model.problem import Problem
from core.study import Study
from core.support.language import tr
from core.support.wording import one_line
from core.table import Kind, Table
from core.teaching.comparison import departures
from gui.state.controller import Controller
from gui.widgets.containers import Section, stack
from gui.widgets.controls import combo_box, label, tool_button, tooltip
from gui.widgets.fields import MODEL_SETTINGS, Form

_NAME = Qt.ItemDataRole.UserRole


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
        self._features.itemChanged.connect(self._choose_features)
        controller.work.settings_changed.connect(self._show_settings)
        controller.work.study_changed.connect(self._show_study)

    def _show_settings(self) -> None:
        work = self._controller.work
        self._model.setText(departures(work.settings, MODEL_SETTINGS))
        self._model.setVisible(bool(self._model.text()))
        self._columns.setEnabled(bool(work.study) and not work.loading)

    def _show_study(self) -> None:
        self._show_settings()
        if not (study := self._controller.work.study):
            return
        if study.problem and study.problem is self._problem:
            return
        self._problem = study.problem
        outline = study.table.source, [(column.name, column.kind) for column in study.table.columns]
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
            if column.kind is not Kind.TEXT:
                self._target.addItem(one_line(column.name), column.key)
            kind = "" if column.kind is Kind.NUMBER else f"  ({tr(column.kind.value)})"
            item = QListWidgetItem(one_line(column.name) + kind, self._features)
            item.setData(_NAME, column.key)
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

    def _ticked(self) -> tuple[str, ...]:
        """In the file's order, unless the command line gave another."""
        items = map(self._features.item, range(self._features.count()))
        ticked = [item.data(_NAME) for item in items if item.checkState() == Qt.CheckState.Checked]
        study = self._controller.work.study
        before = [column.key for column in study.selection.features] if study and study.selection else []
        kept = [name for name in before if name in ticked]
        in_file_order = kept == [name for name in ticked if name in before]
        return tuple(ticked if in_file_order else dict.fromkeys(kept + ticked))

    def _choose_target(self) -> None:
        self._problem = None  # so that the choice is put back if the change is cancelled
        target = self._target.currentData()
        chosen = self._ticked() if self._controller.work.settings.model.features is not None else ()
        self._controller.work.change(
            target=target, features=tuple(name for name in chosen if name != target) or None
        )

    def _tick_all_or_none(self) -> None:
        self._controller.work.change(
            target=self._target.currentData(), features=() if self._ticked() else None
        )

    def _choose_features(self) -> None:
        self._problem = None
        target = self._target.currentData()
        self._controller.work.change(
            target=target, features=tuple(name for name in self._ticked() if name != target)
        )
