"""Which columns travel in a project."""

from collections.abc import Callable, Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from core.support.language import tr
from core.support.wording import clauses, one_line
from core.table import Column, Table
from gui.widgets.controls import label

_KEY = Qt.ItemDataRole.UserRole
_EXAMPLES = 3
_Check = Qt.CheckState


class ColumnsDialog(QDialog):
    """Asks which columns a project carries.

    `then` gets the file's names for the ticked columns that the model does not use.
    """

    def __init__(
        self,
        table: Table,
        in_use: Collection[Column],
        ticked: Collection[str],
        then: Callable[[frozenset[str]], None],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("What travels in the project"))
        self._list = QTreeWidget()
        self._list.setRootIsDecorated(False)
        self._list.setUniformRowHeights(True)
        self._list.setObjectName("carried_columns")
        self._list.setAccessibleName(tr("The columns to save"))
        self._list.setHeaderLabels([tr("Column"), tr("First values"), ""])
        self._optional: list[QTreeWidgetItem] = []
        for column in sorted(table.columns, key=lambda column: column not in in_use):
            self._add(column, column in in_use, column.file_name in ticked)
        header = self._list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)

        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.button(QDialogButtonBox.StandardButton.Save).setProperty("role", "primary")
        everything = buttons.addButton(tr("All / none"), QDialogButtonBox.ButtonRole.ResetRole)
        everything.clicked.connect(self._tick_all_or_none)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: then(self._ticked()))
        self.finished.connect(self.deleteLater)
        others = (
            tr(
                "The others stay in {}. With that file beside the project, you still have them all.",
                table.source.name,
            )
            if table.source.is_still_on_disk
            else tr("There may be no other copy of these columns, so any that you leave out may be lost.")
        )
        layout = QVBoxLayout(self)
        for widget in (
            label(tr("Anyone who gets the project can read the ticked columns."), "heading", wrap=True),
            label(others, "muted", wrap=True),
            self._list,
            label(
                tr("To leave out a column that is in use, cancel and untick it under Features."),
                "muted",
                wrap=True,
            ),
            buttons,
        ):
            layout.addWidget(widget)
        self.resize(560, 400)

    def _add(self, column: Column, is_in_use: bool, is_ticked: bool) -> None:
        examples = clauses(one_line(column.cell(row), 24) for row in range(min(len(column.cells), _EXAMPLES)))
        item = QTreeWidgetItem(
            self._list, [one_line(column.name, 30), str(examples), tr("in use") if is_in_use else ""]
        )
        item.setData(0, _KEY, column.file_name)
        item.setCheckState(0, _Check.Checked if is_in_use or is_ticked else _Check.Unchecked)
        if is_in_use:
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        else:
            self._optional.append(item)

    def _ticked(self) -> frozenset[str]:
        return frozenset(
            item.data(0, _KEY) for item in self._optional if item.checkState(0) == _Check.Checked
        )

    def _tick_all_or_none(self) -> None:
        state = _Check.Unchecked if len(self._ticked()) == len(self._optional) else _Check.Checked
        for item in self._optional:
            item.setCheckState(0, state)
