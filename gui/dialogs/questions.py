"""The questions that stand between the user and a loss of work."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def ask(
    window: QWidget, title: str, text: str, detail: str, answers: Mapping[str, Callable[[], object]]
) -> None:
    """Shows a button for each answer, with the first as the default, and one to cancel."""
    box = QMessageBox(QMessageBox.Icon.Warning, title, text, QMessageBox.StandardButton.Cancel, window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(detail)
    roles = QMessageBox.ButtonRole.AcceptRole, QMessageBox.ButtonRole.DestructiveRole
    buttons = [box.addButton(answer, role) for answer, role in zip(answers, roles, strict=False)]
    box.setDefaultButton(buttons[0])
    buttons[0].setProperty("role", "primary")
    box.style().polish(buttons[0])

    def answered() -> None:
        for button, go_on in zip(buttons, answers.values(), strict=True):
            if button is box.clickedButton():
                go_on()
        box.deleteLater()

    box.finished.connect(answered)
    box.open()
