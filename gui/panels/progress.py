"""What the worker is doing, with a way to cancel it, and what it has just done."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QSizePolicy, QWidget

from core.support.language import tr
from core.support.wording import one_line
from gui.state.controller import Controller
from gui.widgets.controls import label, tool_button


class ProgressStrip(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._stage = label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setObjectName("progress")
        self._bar.setFixedWidth(120)
        self._cancel = tool_button(tr("Cancel"), "link")
        self._cancel.setObjectName("cancel")
        self._cancel.clicked.connect(controller.cancel)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 0, 4, 0)
        row.addStretch()
        for widget in (self._stage, self._bar, self._cancel):
            row.addWidget(widget)
        # Polled, so that work which ends within a moment never flashes a progress bar.
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        self.success = label(role="muted")
        self.success.setObjectName("success")
        row.insertWidget(1, self.success)
        self._fading = QTimer(self, interval=8_000, singleShot=True)
        self._fading.timeout.connect(self.success.clear)
        controller.jobs.succeeded.connect(self._show_success)
        controller.jobs.failed.connect(self.success.clear)
        controller.activity_changed.connect(self._watch)
        self._show_progress()

    def _show_success(self, text: str) -> None:
        self.success.setText(one_line(text, 80))
        self._fading.start()

    def _watch(self) -> None:
        if not self._controller.progress:
            self._show_progress()
        elif not self._timer.isActive():
            self._timer.start()

    def _show_progress(self) -> None:
        progress = self._controller.progress
        for widget in (self._bar, self._cancel, self._stage):
            widget.setVisible(progress is not None)
        if not progress:
            self._timer.stop()
            return
        fraction = progress.fraction
        self._stage.setText(f"{progress.stage or tr('Getting ready')}…")
        self._bar.setMaximum(0 if fraction is None else 100)
        self._bar.setValue(round(100 * (fraction or 0)))
