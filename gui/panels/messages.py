"""What the window says: the verdict, refusals, and the worker's progress."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar

from core.project.data import DataNotFound
from core.support.language import tr
from core.support.wording import one_line
from gui.files.document import Document
from gui.files.recovery import Recovery
from gui.state.controller import Controller
from gui.widgets.banner import Banner
from gui.widgets.controls import icon_button, label, tool_button

_TONES = {"converged": "good", "stopped": "caution", "hovering": "caution", "diverged": "bad"}


class VerdictBanner(Banner):
    def __init__(self, controller: Controller) -> None:
        super().__init__("verdict", controller.apply_fix)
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
            self.say(tr("Nothing to run yet."), "neutral")
        elif playback.frame.run.plan.solver.method == "normal" and not self._controller.runs.started:
            self.say(
                tr("The normal equation needs no iterations, so this is already the exact answer."), "neutral"
            )
        elif not self._controller.runs.started:
            self.say(tr("Ready. Press Run to fit, or Step to go one iteration at a time."), "neutral")
        else:
            self.say(tr("Running…") if playback.playing else tr("Paused."), "neutral")


class RefusalBanner(Banner):
    def __init__(self, controller: Controller, import_options: QAction, document: Document) -> None:
        super().__init__("refusal", controller.work.apply_refusal_fix)
        self._controller = controller
        self._options = QPushButton(tr("Import options…"))
        self._options.clicked.connect(import_options.trigger)
        self._find, self._accept = QPushButton(tr("Find the data…")), QPushButton(tr("Use it as it is now"))
        self._find.setProperty("role", "primary")
        self._find.clicked.connect(document.find_data)
        self._accept.clicked.connect(document.accept_changed_data)
        self._dismiss = icon_button("close", tr("Dismiss"))
        self._dismiss.clicked.connect(controller.work.dismiss_refusal)
        for button in (self._options, self._find, self._accept, self._dismiss):
            self.row.addWidget(button)
        controller.work.refusal_changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        refusal, study = self._controller.work.refusal, self._controller.work.study
        self.setVisible(refusal is not None)
        fixes = refusal.error.fixes if refusal else ()
        self.say(str(refusal.error) if refusal else "", "caution" if fixes else "bad", fixes)
        if refusal:
            lost = refusal.error if isinstance(refusal.error, DataNotFound) else None
            self._find.setVisible(lost is not None)
            self._accept.setVisible(bool(lost and lost.changed))
            self._options.setVisible(refusal.source is not None)
            self._dismiss.setVisible(not (study and refusal.error is study.refusal))


class RecoveryBanner(Banner):
    def __init__(self, recovery: Recovery) -> None:
        super().__init__("recovery", lambda _: None)
        self._recovery = recovery
        restore, discard = QPushButton(tr("Restore it")), QPushButton(tr("Discard it"))
        restore.setProperty("role", "primary")
        for button, command in ((restore, recovery.restore), (discard, recovery.decline)):
            button.clicked.connect(command)
            self.row.addWidget(button)
        recovery.offer_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        slot = self._recovery.offered
        if slot:
            name = one_line(slot.read_origin().name)
            self.say(tr("Thetascope ended before your work on {} was saved, and kept a copy.", name), "info")
        if self.parent() or not slot:  # or it would be shown as a window of its own
            self.setVisible(slot is not None)


class StatusBar(QStatusBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__(sizeGripEnabled=False)
        self._controller = controller
        self._stage = label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setObjectName("progress")
        self._bar.setFixedWidth(160)
        self._cancel = tool_button(tr("Cancel"), "link")
        self._cancel.setObjectName("cancel")
        self._cancel.clicked.connect(controller.cancel)
        self.setContentsMargins(8, 0, 8, 0)
        self.setFixedHeight(self.fontMetrics().height() + 10)
        for widget in (self._bar, self._cancel, self._stage):
            self.addWidget(widget)
        # Polled, so that work which ends within a moment never flashes a progress bar.
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        self.success = label(role="muted")
        self.success.setObjectName("success")
        self.addPermanentWidget(self.success)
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
