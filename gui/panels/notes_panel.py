"""What is worth knowing about the table and the model, worst first."""

from core.support.language import tr
from gui.state.controller import Controller
from gui.widgets.containers import Section
from gui.widgets.notes import Notes


class NotesPanel(Section):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Notes"))
        self._controller = controller
        self._notes = Notes("notes", controller.work.apply)
        self.body.addWidget(self._notes)
        controller.work.study_changed.connect(self._show)
        controller.activity_changed.connect(self._show)

    def _show(self) -> None:
        study, frame = self._controller.work.study, self._controller.playback.frame
        notes = study.remarks(frame.run if frame else None) if study else []
        self._notes.show_notes(notes)
        self.setVisible(bool(notes))
