"""One column: its name, its type, and its plot against the target."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit

from core.errors import InputError
from core.project.changes import with_name, with_type
from core.settings import COLUMN_TYPES
from core.study import Study
from core.support.language import tr
from core.support.messages import Message
from core.support.wording import quoted
from core.table import Column
from gui.plots.column import ColumnPlot
from gui.state.controller import Controller
from gui.state.view_state import Key
from gui.widgets.containers import StudyCard
from gui.widgets.controls import combo_box, label

CHOSEN_COLUMN = Key("chosen_column", 0)  # by its position in the file


def chosen_column(study: Study, position: int) -> Column:
    """The one at that position, or else the first feature."""
    columns = study.table.columns
    first = next(iter(study.selection.features if study.selection else ()), columns[0])
    return next((column for column in columns if column.position == position), first)


def type_name(column: Column) -> str:
    if column.incidental and column.values.count() * 2 >= len(column.values):
        return tr("ID")
    return tr("category") if column.given_type == "category" else tr(column.kind.value)


class ColumnCard(StudyCard):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Name"), controller.work)
        self._chosen = controller.view[CHOSEN_COLUMN]
        self._column: Column | None = None
        self._name, self._type = QLineEdit(), combo_box("column_type", tr("Type"))
        self._name.setObjectName("column_name")
        self._name.setAccessibleName(tr("The column's name"))
        self._type.addItem("", None)
        for kind, text in zip(
            COLUMN_TYPES, (tr("number"), tr("category"), tr("date"), tr("ID")), strict=True
        ):
            self._type.addItem(text, kind)
        self._plot = ColumnPlot(controller)
        self.header.setSpacing(8)
        self.header.insertWidget(1, self._name, 3)
        self.header.insertWidget(2, label(tr("Type"), "heading"))
        self.header.insertWidget(3, self._type, 3)
        self.body.addWidget(self._plot, 1)
        self._name.editingFinished.connect(self._rename)
        self._type.currentIndexChanged.connect(self._retype)
        self._chosen.changed.connect(self.show_study)
        controller.work.abandoned.connect(self.show_study)

    def show_study(self) -> None:
        self._column = column = chosen_column(self.study, self._chosen.value) if self.study else None
        self._plot.show_column(self.study, column)
        if column:
            self._name.setText(column.name)
            self._name.setCursorPosition(0)
            with QSignalBlocker(self._type):
                self._type.setItemText(
                    0, tr("Automatic") if column.given_type else tr("{} (automatic)", type_name(column))
                )
                self._type.setCurrentIndex(max(self._type.findData(column.given_type), 0))

    def _rename(self) -> None:
        study, column, project, name = self.study, self._column, self.work.project, self._name.text().strip()
        if study and column and project and self._name.isModified() and name != column.name:
            self._name.setModified(False)
            self._chosen.value = column.position
            if any(other.key == name for other in study.table.columns):
                self._name.setText(column.name)
                self.work.refuse(InputError(Message("Another column is already called {}.", quoted(name))))
            else:
                self.work.change_to(with_name(project, study.table, column, name or column.file_name))

    def _retype(self) -> None:
        study, column, project = self.study, self._column, self.work.project
        if study and column and project:
            self._chosen.value = column.position
            self.work.change_to(
                with_type(project, study.table, study.selection, column, self._type.currentData())
            )
