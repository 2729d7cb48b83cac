"""What the user sees of a fault in the program. The work stays open."""

import platform
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from core.errors import out_of_memory
from core.support.language import tr
from gui.widgets.controls import label


class ErrorReporter(QObject):
    """Shows uncaught exceptions to the user. `report` stands in for sys.excepthook."""

    _caught = Signal(str, str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[str] = set()
        # Queued, because the fault may be in the middle of a paint, or on another thread.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        message = (
            str(out_of_memory()) if isinstance(error, MemoryError) else tr("Something unexpected went wrong.")
        )
        self._caught.emit(message, "".join(traceback.format_exception(kind, error, trace)))

    def _show(self, message: str, details: str) -> None:
        if details in self._seen:  # a fault in painting comes again with every frame
            return
        self._seen.add(details)
        dialog = self._window.findChild(_ErrorDialog) or _ErrorDialog(message, self._window)
        dialog.details.appendPlainText(details)
        dialog.open()


class _ErrorDialog(QDialog):
    def __init__(self, message: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Unexpected error"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        from importlib.metadata import version  # slow to import

        versions = version("thetascope"), platform.python_version(), qVersion(), platform.platform()
        self.details = QPlainTextEdit(
            "Thetascope {}, Python {}, Qt {}, {}\n".format(*versions), readOnly=True
        )
        self.details.setObjectName("error_details")
        self.details.setAccessibleName(tr("Details of the error"))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        copy = buttons.addButton(tr("Copy the details"), QDialogButtonBox.ButtonRole.ActionRole)
        copy.clicked.connect(self._copy)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        advice = label(
            tr("Your work is still open, and can be saved. The details help to find the cause."), wrap=True
        )
        for widget in (label(message, "heading", wrap=True), advice, self.details, buttons):
            layout.addWidget(widget)
        self.resize(680, 400)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
