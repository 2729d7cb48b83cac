"""Predictions for typed values and for another file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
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

from core.errors import Remark
from core.exports.tabulation import prediction_row
from core.inference.covariance import Covariance
from core.model.design import Rows
from core.model.features import Feature
from core.objective import Objective
from core.prediction import Prediction, predict, predict_with
from core.prediction.inputs import asked_features, example_inputs, predict_file, typed_inputs
from core.settings import OPTIONS, Reading
from core.source import Source
from core.support.arrays import Floats
from core.support.language import tr
from core.support.progress import Progress
from core.support.wording import MISSING, count, listing, number, one_line, quoted, sentences
from core.table import Table
from gui.pages.inverse import InverseCard
from gui.pages.prediction_table import prediction_contents
from gui.state.controller import Controller
from gui.state.examination import EXAMINATION
from gui.state.view_state import AnswerKey, Key
from gui.tasks.worker import in_one_step
from gui.widgets.containers import Card, stack
from gui.widgets.controls import label, tool_button
from gui.widgets.text_table import Contents, TextTable


@dataclass(frozen=True)
class _Entries:
    """What the user has given for a model with these features."""

    features: tuple[Feature, ...] = ()
    texts: tuple[str, ...] = ()
    source: Source | None = None


_Export = Callable[[Table, Prediction, Callable[[], Floats]], None]
_ENTRIES = Key("prediction_entries", _Entries())
_TYPED = AnswerKey[Prediction]("typed_prediction")
_FROM_FILE = AnswerKey[tuple[Table, Prediction]]("file_prediction")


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
        export: _Export,
    ) -> None:
        super().__init__()
        self.setObjectName("predict_page")
        self._controller, self._ask_for_file = controller, ask_for_file
        self._objective: Objective | None = None
        self._covariance: Covariance | None = None
        self._entries, self._examination = controller.view[_ENTRIES], controller.view.answer(EXAMINATION)
        self._typed, self._from_file = controller.view.answer(_TYPED), controller.view.answer(_FROM_FILE)

        typed = Card(tr("For typed values"))
        self._inputs = QTableWidget(0, 2)
        self._inputs.setObjectName("prediction_inputs")
        self._inputs.setAccessibleName(tr("The value of each feature"))
        self._inputs.setHorizontalHeaderLabels([tr("Feature"), tr("Value")])
        self._inputs.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self._inputs.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._inputs.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self._inputs.verticalHeader().hide()
        self._inputs.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self._inputs.setTabKeyNavigation(False)
        self._inputs.setItemDelegate(_CellEditors(self))
        self._answer, self._interval = label(role="figure", wrap=True), label(wrap=True)
        self._own, self._about_own = label(role="figure", wrap=True), label(wrap=True)
        self._warning = label(role="error", wrap=True)
        labels = self._own, self._about_own, self._answer, self._interval, self._warning
        for widget, name in zip(labels, ("_own", "_about_own", "", "_interval", "_warning"), strict=True):
            widget.setObjectName(f"prediction{name}")
        row = QHBoxLayout()
        row.setSpacing(16)
        row.addWidget(self._inputs, 1)
        row.addWidget(stack(*labels), 1, Qt.AlignmentFlag.AlignTop)
        typed.body.addLayout(row)

        from_file = Card(tr("For another file"))
        choose = QPushButton(tr("Choose a file…"))
        choose.setObjectName("predict_file")
        self._export = QPushButton(tr("Save as CSV…"))
        self._export.setEnabled(False)
        self._export.setObjectName("export_predictions")
        self._export.clicked.connect(partial(self._save, export))
        self._fill = tool_button(tr("Fill the gaps, and fit again"), "link", tr(OPTIONS["gaps"].help))
        self._fill.clicked.connect(lambda: controller.work.change(gaps="fill"))
        self._fill.hide()
        from_file.header.setSpacing(8)
        from_file.header.addWidget(self._fill)
        from_file.header.addWidget(choose)
        from_file.header.addWidget(self._export)
        self._about_file = label(role="muted", wrap=True)
        self._about_file.setObjectName("predictions_summary")
        self._results = TextTable("predictions", tr("Predictions"))
        from_file.body.addWidget(self._about_file)
        from_file.body.addWidget(self._results, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        layout.addWidget(typed, 1)
        layout.addWidget(InverseCard(controller))
        layout.addWidget(from_file, 1)

        self._inputs.itemChanged.connect(self._take_typing)
        self._typed.changed.connect(self._show_typed)
        self._examination.changed.connect(self._show_typed)
        self._from_file.changed.connect(self._show_file)
        choose.clicked.connect(self._choose_file)
        controller.work.study_changed.connect(self._show)
        controller.work.begun.connect(self._forget_file)
        controller.playback.changed.connect(self._show_at_cursor)

    def _forget_file(self) -> None:
        self._entries.set(replace(self._entries.value, source=None))
        self._from_file.forget()
        self._show_file()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()
        self._show_at_cursor()

    def _show(self) -> None:
        study = self._controller.work.study
        covariance = study.statistics.covariance if study and study.statistics else None
        if not study or (study.objective is self._objective and covariance is self._covariance):
            return
        self._objective, self._covariance = study.objective if self.isVisible() else None, covariance
        if objective := self._objective:
            features = tuple(
                replace(one, filling=None, commonest=0) for one in asked_features(objective.problem.design)
            )
            if features != self._entries.value.features:
                self._entries.set(
                    replace(self._entries.value, features=features, texts=tuple(example_inputs(objective)))
                )
            self._show_inputs()
        elif not study.objective:
            self._inputs.setRowCount(0)
        self._predict_typed()
        self._predict_file()

    def _show_inputs(self) -> None:
        entries = self._entries.value
        with QSignalBlocker(self._inputs):
            self._inputs.setRowCount(len(entries.features))
            for row, (feature, text) in enumerate(zip(entries.features, entries.texts, strict=True)):
                name = QTableWidgetItem(one_line(feature.name))
                name.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self._inputs.setItem(row, 0, name)
                self._inputs.setItem(row, 1, QTableWidgetItem(text))

    def _take_typing(self, item: QTableWidgetItem) -> None:
        texts = list(self._entries.value.texts)
        texts[item.row()] = item.text()
        self._entries.set(replace(self._entries.value, texts=tuple(texts)))
        self._predict_typed()

    def _predict_typed(self) -> None:
        objective, texts, reading = (
            self._objective,
            self._entries.value.texts,
            self._controller.work.settings.reading,
        )
        if objective:
            work = partial(_predict_at, objective, self._covariance, texts, reading)
            self._typed.ask(objective, (texts, self._covariance), partial(in_one_step, work))
        self._show_typed()

    def _show_typed(self) -> None:
        for widget in (self._answer, self._interval):
            widget.clear()
        self._warning.setText(str(self._typed.error or ""))
        objective, prediction = self._objective, self._typed.result
        self._show_own()
        if not (objective and prediction):
            return
        _, value, low, high, mean_low, mean_high, _ = prediction_row(prediction, 0, np.nan)
        self._answer.setText(_headline(objective, prediction.value[0]))
        interval = tr(
            "From the exact θ. A new observation lies between {} and {}, with 95% probability.", low, high
        )
        if low == MISSING:
            interval = (
                tr("From the exact θ.")
                if objective.problem.classes
                else tr("From the exact θ. This fit has no prediction interval.")
            )
        mean = (
            ""
            if mean_low == MISSING
            else tr("With 95% confidence, the fit itself lies between {} and {} here.", mean_low, mean_high)
        )
        findings = self._examination.result.findings if self._examination.result and mean else ()
        doubt = (
            tr("See Statistics before you trust these intervals: it has {}.", count(len(findings), "warning"))
            if findings
            else ""
        )
        self._interval.setText(str(sentences([interval, mean, doubt, *prediction.notes])))
        if value == MISSING and objective.has_minimum:
            self._warning.setText(tr("The model has no value here: a log, a root or a ratio does not exist."))
        elif prediction.extrapolated[0]:
            self._warning.setText(_extrapolation(objective, prediction.rows))

    def _predictor(self) -> Callable[[Rows], Floats]:
        """h with θ at the cursor. It gives NaN until there is a run."""
        frame = self._controller.playback.frame
        if frame and frame.objective is self._objective and self._controller.has_result:
            return partial(predict_with, frame.objective, frame.scaled_theta)
        return lambda rows: np.full(len(rows), np.nan)

    def _show_at_cursor(self) -> None:
        if self.isVisible():
            self._show_own()
            if not self._controller.playback.playing:  # as a sorted table would sort again in each frame
                self._show_file()

    def _show_own(self) -> None:
        frame, typed = self._controller.playback.frame, self._typed.result
        descends = bool(typed and frame and frame.run.plan.solver.method != "normal")
        self._own.setVisible(descends and self._controller.has_result)
        self._about_own.setVisible(descends)
        if typed and frame:
            self._own.setText(_headline(frame.objective, self._predictor()(typed.rows)[0]))
            self._about_own.setText(
                tr("From this run's θ, at iteration {:,}.", frame.iteration)
                if self._controller.has_result
                else tr("Press Run to see what descent predicts too.")
            )

    def _save(self, export: _Export) -> None:
        if result := self._from_file.result:
            own = partial(self._predictor(), result[1].rows)
            export(*result, own if self._controller.has_result else result[1].value.copy)

    def _choose_file(self) -> None:
        if source := self._ask_for_file():
            self._entries.set(replace(self._entries.value, source=source))
            self._from_file.forget()  # the same file may have changed
            self._predict_file()

    def _predict_file(self) -> None:
        if (objective := self._objective) and (source := self._entries.value.source):
            reading = self._controller.work.settings.reading
            work = partial(predict_file, objective, source, reading, covariance=self._covariance)
            self._from_file.ask(objective, (source, self._covariance), partial(in_one_step, work))
        self._show_file()

    def _show_file(self) -> None:
        result, error, source = self._from_file.result, self._from_file.error, self._entries.value.source
        self._export.setEnabled(result is not None)
        self._fill.setVisible(any(isinstance(note, Remark) for note in result[1].notes) if result else False)
        if result:
            self._show_predictions(*result)
            return
        self._results.fill(Contents())
        if source:
            self._about_file.setText(str(error) if error else tr("Reading {}…", source.name))
        else:
            self._about_file.setText(tr("The file needs a column for each feature, with the same name."))

    def _show_predictions(self, table: Table, prediction: Prediction) -> None:
        classes = self._objective.problem.classes if self._objective else None
        self._results.fill(prediction_contents(table, prediction, self._predictor(), classes))
        outside = int(prediction.extrapolated.sum())
        summary = tr("{}: {}, {:,} extrapolated.", table.source.name, count(table.rows, "row"), outside)
        self._about_file.setText(str(sentences([summary, *prediction.notes])))


def _headline(objective: Objective, value: float) -> str:
    text, classes = f"{one_line(objective.problem.predicted)} = {number(value, 7)}", objective.problem.classes
    if not classes or np.isnan(value):
        return text
    return tr("{}, so {}", text, quoted(classes.likelier(np.array([value]))[0]))


def _extrapolation(objective: Objective, rows: Rows) -> str:
    features = zip(
        objective.problem.design.features, rows.inputs, objective.problem.input_ranges, strict=True
    )
    outside = [quoted(one.title) for one, (value,), (low, high) in features if not low <= value <= high]
    if not outside:
        return tr("Extrapolated: these values lie outside the data that was fitted.")
    return tr("Extrapolated: no fitted row has such a value of {}.", listing(outside))


def _predict_at(
    objective: Objective,
    covariance: Covariance | None,
    texts: Sequence[str],
    reading: Reading,
    progress: Progress,
) -> Prediction:
    return predict(objective, typed_inputs(objective, texts, reading, progress), progress, covariance)
