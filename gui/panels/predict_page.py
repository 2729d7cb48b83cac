"""Predictions for typed values and for another file."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from core.errors import InputError
from core.features import Feature
from core.language import tr
from core.objective import Objective
from core.prediction import Prediction, example_inputs, predict, predict_file, predict_with, typed_inputs
from core.source import Source
from core.table import Table
from core.tabulation import prediction_headings, prediction_row
from core.wording import MISSING, count, number, one_line, sentences
from gui.controller import Controller
from gui.jobs import Errand
from gui.text_table import Contents, TextTable
from gui.widgets import Card, label, stack

Entries = tuple[tuple[Feature, ...], list[str], Source | None]


class _CellEditors(QStyledItemDelegate):
    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QWidget:
        editor = super().createEditor(parent, option, index)
        editor.setAcceptDrops(False)  # Qt would take a dropped file as a move
        return editor


class PredictPage(QWidget):
    def __init__(
        self,
        controller: Controller,
        ask_for_file: Callable[[], Source | None],
        export: Callable[[Table, Prediction], None],
    ) -> None:
        super().__init__()
        self.setObjectName("predict_page")
        self._controller, self._ask_for_file = controller, ask_for_file
        self._objective: Objective | None = None
        self._features: tuple[Feature, ...] = ()
        self._typed: Prediction | None = None
        self._source: Source | None = None
        self._errand, self._typing = Errand(controller.worker, self), Errand(controller.worker, self)

        typed = Card(tr("For typed values"))
        self._inputs = QTableWidget(0, 2)
        self._inputs.setObjectName("prediction_inputs")
        self._inputs.setAccessibleName(tr("The value of each feature"))
        self._inputs.setHorizontalHeaderLabels([tr("Feature"), tr("Value")])
        self._inputs.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self._inputs.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._inputs.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self._inputs.verticalHeader().hide()
        self._inputs.setTabKeyNavigation(False)
        self._inputs.setItemDelegate(_CellEditors(self))
        self._answer, self._interval = label(role="figure", wrap=True), label(wrap=True)
        self._warning, self._at_cursor = label(role="error", wrap=True), label(role="muted", wrap=True)
        labels = self._answer, self._interval, self._warning, self._at_cursor
        for widget, name in zip(labels, ("", "_interval", "_warning", "_at_cursor"), strict=True):
            widget.setObjectName(f"prediction{name}")
        row = QHBoxLayout()
        row.setSpacing(16)
        row.addWidget(self._inputs, 1)
        row.addWidget(stack(*labels), 1, Qt.AlignmentFlag.AlignTop)
        typed.body.addLayout(row)

        from_file = Card(tr("For another file"))
        choose = QPushButton(tr("Choose a file…"))
        choose.setObjectName("predict_file")
        self._result: tuple[Table, Prediction] | None = None
        self._export = QPushButton(tr("Save as CSV…"))
        self._export.setEnabled(False)
        self._export.setObjectName("export_predictions")
        self._export.clicked.connect(lambda: self._result and export(*self._result))
        from_file.header.addWidget(choose)
        from_file.header.addWidget(self._export)
        self._about_file = label(role="muted", wrap=True)
        self._about_file.setObjectName("predictions_summary")
        self._results = TextTable("predictions", tr("Predictions"))
        from_file.body.addWidget(self._about_file)
        from_file.body.addWidget(self._results, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(typed, 2)
        layout.addWidget(from_file, 3)

        self._inputs.itemChanged.connect(self._predict_typed)
        choose.clicked.connect(self._choose_file)
        controller.study_changed.connect(self._show)
        controller.playback.changed.connect(self._show_at_cursor)

    def entries(self) -> Entries:
        return self._features, self._texts(), self._source

    def take_over(self, entries: Entries) -> None:
        """From the page that this one replaces."""
        self._offer_inputs(*entries)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()
        self._show_at_cursor()

    def _show(self) -> None:
        study = self._controller.study
        if not study or study.objective is self._objective:
            return
        self._objective = study.objective if self.isVisible() else None
        if self._objective and self._objective.problem.design.features != self._features:
            self._offer_inputs(self._objective.problem.design.features, example_inputs(self._objective), None)
        self._predict_typed()
        self._predict_file()

    def _texts(self) -> list[str]:
        return [item.text() for row in range(len(self._features)) if (item := self._inputs.item(row, 1))]

    def _offer_inputs(self, features: tuple[Feature, ...], texts: list[str], source: Source | None) -> None:
        self._features, self._source = features, source
        with QSignalBlocker(self._inputs):
            self._inputs.setRowCount(len(self._features))
            for row, (feature, text) in enumerate(zip(features, texts, strict=True)):
                name = QTableWidgetItem(one_line(feature.name))
                name.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self._inputs.setItem(row, 0, name)
                self._inputs.setItem(row, 1, QTableWidgetItem(text))

    def _predict_typed(self) -> None:
        self._typed = None
        self._typing.cancel()
        for widget in (self._answer, self._interval, self._warning, self._at_cursor):
            widget.clear()
        if not (objective := self._objective):
            return
        texts, reading = self._texts(), self._controller.settings.reading
        self._typing.start(
            lambda progress: predict(objective, typed_inputs(objective, texts, reading, progress)),
            partial(self._show_typed, objective),
            lambda error: self._warning.setText(str(error)),
        )

    def _show_typed(self, objective: Objective, prediction: Prediction) -> None:
        self._typed = prediction
        value, low, high, _ = prediction_row(self._typed, 0)
        self._answer.setText(f"{one_line(objective.problem.target)} = {value}")
        self._interval.setText(
            tr("From the exact θ. This fit has no prediction interval.")
            if low == MISSING
            else tr(
                "From the exact θ. A new observation lies between {} and {}, with 95% probability.", low, high
            )
        )
        if self._typed.extrapolated[0]:
            self._warning.setText(tr("Extrapolated: these values lie outside the data that was fitted."))
        self._show_at_cursor()

    def _show_at_cursor(self) -> None:
        frame = self._controller.playback.frame
        if not (self.isVisible() and self._typed and frame and frame.run.plan.objective is self._objective):
            return
        value = predict_with(frame.run.plan.objective, frame.theta, self._typed.rows)[0]
        self._at_cursor.setText(
            tr("θ at iteration {:,} gives {}.", frame.iteration, number(value, 7)) if frame.iteration else ""
        )

    def _choose_file(self) -> None:
        if source := self._ask_for_file():
            self._source = source
            self._predict_file()

    def _predict_file(self) -> None:
        self._errand.cancel()
        self._results.fill(Contents())
        self._result = None
        self._export.setEnabled(False)
        if not (self._objective and self._source):
            self._about_file.setText(tr("The file needs a column for each feature, with the same name."))
            return
        self._about_file.setText(tr("Reading {}…", self._source.name))
        work = partial(predict_file, self._objective, self._source, self._controller.settings.reading)
        self._errand.start(work, self._show_file, self._show_refusal)

    def _show_file(self, result: tuple[Table, Prediction]) -> None:
        table, prediction = self._result = result
        self._export.setEnabled(True)
        first = len(prediction_headings())

        def cell(row: int, column: int) -> str:
            return (
                prediction_row(prediction, row)[column]
                if column < first
                else table.columns[column - first].cell(row)
            )

        self._results.fill(
            Contents(
                [*prediction_headings(), *(column.name for column in table.columns)],
                table.rows,
                cell,
                row_heading=table.line_text,
                tone=lambda row, _: "caution" if prediction.extrapolated[row] else None,
            )
        )
        outside = int(prediction.extrapolated.sum())
        summary = tr("{}: {}, {:,} extrapolated.", table.source.name, count(table.rows, "row"), outside)
        self._about_file.setText(sentences([summary, *prediction.notes]))

    def _show_refusal(self, error: InputError) -> None:
        self._about_file.setText(str(error))
