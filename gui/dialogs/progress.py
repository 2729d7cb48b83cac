"""Drawing that must happen on the GUI thread, done a step at a time behind a progress dialog."""

from collections.abc import Generator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout, QWidget

from core.support.language import tr
from gui.widgets.controls import label


class ProgressDialog(QDialog):
    """Runs an export's steps under a progress bar.

    Each step yields the share that is done. Modal, so that the runs stay as they are meanwhile.
    """

    def __init__(self, text: str, steps: Generator[float, None, None], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Export"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(320)
        self._steps, self.bar = steps, QProgressBar(textVisible=False)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (label(text), self.bar, buttons):
            layout.addWidget(widget)
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._step)
        self._timer.start()
        self.finished.connect(self._end)

    def _step(self) -> None:
        share = None
        try:
            share = next(self._steps, None)
        finally:
            if share is None:
                self.accept()
            else:
                self.bar.setValue(round(100 * share))

    def _end(self) -> None:
        self._timer.stop()
        self._steps.close()
