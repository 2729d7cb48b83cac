"""The list of shortcuts."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QGridLayout, QWidget

from core.support.language import tr
from gui.widgets.containers import Card
from gui.widgets.controls import label


class KeysDialog(QDialog):
    def __init__(self, actions: Iterable[QAction], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Keyboard shortcuts"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        commands = [
            (action.shortcut().toString(QKeySequence.SequenceFormat.NativeText), action.iconText())
            for action in actions
            if action.text() and action.shortcuts()
        ]
        in_a_plot = [
            ("← ↑ → ↓", tr("Move the pointer, or turn the 3D view")),
            ("Enter", tr("Click: set the start, take an α, add a point")),
            (_with_arrows("Shift+Up"), tr("Drag θ or a point")),
            ("Delete", tr("Remove a point")),
            ("+  −", tr("Zoom")),
            (_with_arrows("Ctrl+Up"), tr("Pan")),
            ("0", tr("Reset view")),
            ("Esc", tr("Restore the plots, or leave the presentation")),
        ]
        half, layout = (len(commands) + 1) // 2, QGridLayout(self)
        columns = (
            (tr("Commands"), commands[:half]),
            (" ", commands[half:]),
            (tr("In a plot, reached with Tab"), in_a_plot),
        )
        for column, (title, entries) in enumerate(columns):
            card, rows = Card(title), QFormLayout()
            for keys, meaning in entries:
                rows.addRow(label(keys, "muted"), label(meaning))
            card.body.addLayout(rows)
            card.body.addStretch()
            layout.addWidget(card, 0, column)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout.addWidget(buttons, 1, 0, 1, len(columns))


def _with_arrows(keys: str) -> str:
    """The modifier as this system writes it, such as ⌘."""
    native = QKeySequence.SequenceFormat.NativeText
    return QKeySequence(keys).toString(native).removesuffix(QKeySequence("Up").toString(native)) + "← ↑ → ↓"
