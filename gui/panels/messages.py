"""What the window says: the verdict, refusals, and the worker's progress."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar

from gui import theme
from gui.controller import Controller
from gui.widgets import Banner, label, tool_button

_TONES = {"converged": "good", "stopped": "caution", "hovering": "caution", "diverged": "bad"}


class VerdictBanner(Banner):
    def __init__(self, controller: Controller) -> None:
        super().__init__("verdict", controller.mend_run)
        self._controller = controller
        # Room for the longest usual verdict, so that the plots do not jump when it arrives.
        self.setMinimumHeight(3 * self.fontMetrics().lineSpacing() + 12)
        controller.playback.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        playback = self._controller.playback
        verdict = playback.frame.run.verdict if playback.frame else None
        if verdict and playback.ended:
            self.say(verdict.text, _TONES[verdict.status], verdict.fixes)
        elif not playback.frame:
            self.say("Nothing to run yet.", "neutral")
        elif playback.frame.run.plan.solver.method == "normal" and not self._controller.started:
            self.say(
                "The normal equation needs no iterations, so this is already the exact answer.", "neutral"
            )
        elif not self._controller.started:
            self.say("Ready. Press Run to fit, or Step to go one iteration at a time.", "neutral")
        else:
            self.say("Running…" if playback.playing else "Paused.", "neutral")


class RefusalBanner(Banner):
    def __init__(self, controller: Controller, import_options: QAction) -> None:
        super().__init__("refusal", controller.mend_refusal)
        self._controller = controller
        self._options = QPushButton("Import options…")
        self._options.clicked.connect(import_options.trigger)
        self._dismiss = tool_button("Dismiss", "", "Dismiss")
        self._dismiss.setIcon(theme.icon("close"))
        self._dismiss.clicked.connect(controller.dismiss_refusal)
        self.row.addWidget(self._options)
        self.row.addWidget(self._dismiss)
        controller.refusal_changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        refusal, study = self._controller.refusal, self._controller.study
        self.setVisible(refusal is not None)
        fixes = refusal.error.fixes if refusal else ()
        self.say(str(refusal.error) if refusal else "", "caution" if fixes else "bad", fixes)
        if refusal:
            self._options.setVisible(refusal.source is not None)
            self._dismiss.setVisible(not (study and refusal.error is study.refusal))


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__(sizeGripEnabled=False)
        self._controller = controller
        self._stage = label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setObjectName("progress")
        self._bar.setFixedWidth(160)
        self._cancel = tool_button("Cancel", "link")
        self._cancel.setObjectName("cancel")
        self._cancel.clicked.connect(controller.cancel)
        self.setContentsMargins(8, 0, 8, 0)
        self.setFixedHeight(self.fontMetrics().height() + 10)
        for widget in (self._bar, self._cancel, self._stage):
            self.addWidget(widget)
        # Polled, so that work which ends within a moment never flashes a progress bar.
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        controller.activity_changed.connect(self._watch)
        self._show_progress()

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
        self._stage.setText(f"{progress.stage or 'Getting ready'}…")
        self._bar.setMaximum(0 if fraction is None else 100)
        self._bar.setValue(round(100 * (fraction or 0)))
