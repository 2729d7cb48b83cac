"""What is worth knowing about the table and the model, worst first."""

from PySide6.QtGui import QAction

from core.support.language import tr
from core.support.wording import count, sentences
from gui.state.controller import Controller
from gui.state.examination import EXAMINATION, ask_for_examination
from gui.state.view_state import HIDDEN
from gui.widgets.containers import Section
from gui.widgets.controls import tool_button, tooltip
from gui.widgets.notes import Notes


class NotesPanel(Section):
    def __init__(self, controller: Controller, show_statistics: QAction) -> None:
        super().__init__(tr("Notes"))
        self._controller = controller
        self._notes = Notes("notes", controller.work.apply)
        self._examination = controller.view.answer(EXAMINATION)
        self._warnings = tool_button("", "link")
        self._warnings.setObjectName("warnings")
        self._warnings.clicked.connect(show_statistics.trigger)
        self.header.addWidget(self._warnings)
        self.body.addWidget(self._notes)
        self.link = tool_button("", "link")  # for the top of a side column that is too long for the screen
        self.link.setObjectName("notes_link")
        self.link.setParent(self)
        self._examination.changed.connect(self._show)
        controller.work.ready.connect(self._examine)
        controller.work.study_changed.connect(self._show)
        controller.activity_changed.connect(self._show)
        controller.view[HIDDEN].changed.connect(self._show)

    def _examine(self) -> None:
        ask_for_examination(self._examination, self._controller.work.study)
        self._show()

    def _show(self) -> None:
        study, frame = self._controller.work.study, self._controller.playback.frame
        notes = study.remarks(frame.run if frame else None) if study else []
        self._notes.show_notes(notes)
        findings = self._examination.result.findings if self._examination.result else ()
        self._warnings.setText(tr("{} about this fit", count(len(findings), "warning")))
        self._warnings.setToolTip(tooltip(str(sentences(findings))))
        self._warnings.setVisible(bool(findings))
        self.link.setText(str(count(len(notes), "note")))
        self.link.setToolTip(tooltip(str(sentences(notes))))
        self.link.setVisible(bool(notes) and "notes" not in self._controller.view[HIDDEN].value)
        self.setVisible(bool(notes or findings))
