"""What the window says: the verdict, refusals, and the offer of recovered work."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton

from core.descent.verdict import Verdict
from core.model.selection import OneColumn
from core.project.data import DataNotFound
from core.support.language import tr
from core.support.wording import one_line, sentences
from core.validation import overfitting
from gui.files.document import Document
from gui.files.recovery import Recovery
from gui.look import theme
from gui.state.controller import Controller
from gui.state.view_state import HIDDEN
from gui.widgets.banner import Banner
from gui.widgets.controls import icon_button

_TONES = {
    "converged": "good",
    "stopped": "caution",
    "hovering": "caution",
    "diverged": "bad",
    "local-minimum": "caution",
}


class VerdictBanner(Banner):
    def __init__(self, controller: Controller) -> None:
        super().__init__("verdict", controller.apply_fix)
        self._controller = controller
        # Room for the longest usual verdict, so that the plots do not jump when it arrives.
        lines = 2 if theme.now().scale > 1 else 3
        self.setMinimumHeight(lines * self.fontMetrics().lineSpacing() + 6)
        controller.playback.changed.connect(self._show)
        controller.view[HIDDEN].changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        playback = self._controller.playback
        verdict = playback.frame.run.verdict if playback.frame else None
        chosen = playback.frame.chosen if playback.frame else None
        if chosen and chosen.track.number > 0 and chosen.run.verdict and playback.ended:
            own = chosen.run.verdict  # without its fixes, which would change the current run
            self.say(tr("{}: {}", chosen.track.name, own.text), _tone(own))
        elif verdict and playback.ended and "alpha-ranges" in self._controller.view[HIDDEN].value:
            self.say(str(verdict.headline), _tone(verdict))
        elif (
            verdict
            and playback.ended
            and chosen
            and (caution := overfitting(chosen.run.plan.objective))
            and verdict.status == "converged"
        ):
            self.say(str(sentences([verdict.headline, caution])), "caution")
        elif verdict and playback.ended:
            basins = playback.frame.basins if playback.frame else None
            said = (
                sentences([basins.summary, tr("The current run:"), verdict.text]) if basins else verdict.text
            )
            self.say(str(said), _tone(verdict), verdict.fixes)
        elif not playback.frame:
            self.say(tr("Nothing to run yet."), "neutral")
        elif playback.frame.run.plan.solver.method == "normal" and not self._controller.runs.started:
            self.say(
                tr("The normal equation needs no iterations, so this is already the exact answer."), "neutral"
            )
        elif not self._controller.runs.started:
            self.say(tr("Press Run, or the space bar, to fit. Step goes one iteration at a time."), "neutral")
        else:
            self.say(tr("Running…") if playback.playing else tr("Paused."), "neutral")


def _tone(verdict: Verdict) -> str:
    return "good" if verdict.is_close else _TONES[verdict.status]


class RefusalBanner(Banner):
    def __init__(
        self, controller: Controller, import_options: QAction, add_columns: QAction, document: Document
    ) -> None:
        super().__init__("refusal", controller.work.apply_refusal_fix)
        self._controller = controller
        self._options = QPushButton(tr("Import options…"))
        self._options.clicked.connect(import_options.trigger)
        self._add = QPushButton(tr("Add columns…"))
        self._add.setProperty("role", "primary")
        self._add.clicked.connect(add_columns.trigger)
        self._find, self._accept = QPushButton(tr("Find the data…")), QPushButton(tr("Use it as it is now"))
        self._find.setProperty("role", "primary")
        self._find.clicked.connect(document.find_data)
        self._accept.clicked.connect(document.accept_changed_data)
        self._dismiss = icon_button("close", tr("Dismiss"))
        self._dismiss.clicked.connect(controller.work.dismiss_refusal)
        for button in (self._add, self._options, self._find, self._accept, self._dismiss):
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
            self._add.setVisible(isinstance(refusal.error, OneColumn) and refusal.source is not None)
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
