"""How the user has set the widgets that are not settings, to carry over to new widgets."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QToolButton, QWidget

from gui.panels.predict_page import PredictPage
from gui.plots.plane_choice import PlaneChoice
from gui.widgets import Choice

_ACCESS: list[tuple[type[QWidget], Callable[[Any], Any], Callable[[Any, Any], None]]] = [
    (PredictPage, PredictPage.entries, PredictPage.take_over),
    (PlaneChoice, PlaneChoice.choices, PlaneChoice.take_over),
    (Choice, lambda choice: choice.picked, Choice.pick),
    (QToolButton, QToolButton.isChecked, QToolButton.setChecked),
    (QTabWidget, QTabWidget.currentIndex, QTabWidget.setCurrentIndex),
    (QPlainTextEdit, QPlainTextEdit.toPlainText, QPlainTextEdit.setPlainText),
]


def capture(root: QWidget) -> dict[str, Any]:
    """By object name."""
    return {
        widget.objectName(): read(widget)
        for kind, read, _ in _ACCESS
        for widget in root.findChildren(kind)
        if widget.objectName()
    }


def restore(root: QWidget, state: dict[str, Any]) -> None:
    for kind, _, write in _ACCESS:
        for widget in root.findChildren(kind):
            if widget.objectName() in state:
                write(widget, state[widget.objectName()])
