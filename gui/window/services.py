"""What outlives the widgets, which are made afresh for another theme or language."""

from PySide6.QtWidgets import QWidget

from core.settings import Settings
from gui.exports.commands import Exports
from gui.files.document import Document
from gui.files.opener import Opener
from gui.files.recovery import Recovery
from gui.look.appearance import Appearance
from gui.state.controller import NOTATION, Controller
from gui.state.lesson_writer import LessonWriter
from gui.state.lessons import Lessons
from gui.state.undo import Undo


class Services:
    def __init__(self, settings: Settings, window: QWidget) -> None:
        self.appearance = Appearance(window)
        self.controller = Controller(settings, window)
        notation = self.controller.view[NOTATION]
        notation.set(self.appearance.notation)
        notation.changed.connect(lambda: self.appearance.choose("notation", notation.value))
        self.undo = Undo(self.controller, window)
        self.lessons = Lessons(self.controller, window)
        self.lesson_writer = LessonWriter(self.controller, self.lessons)
        self.document = Document(self.controller, self.lesson_writer, window)
        self.recovery = Recovery(self.controller, self.document, window)
        self.files = Opener(self.controller, self.document, window)
        self.controller.work.begun.connect(self.lessons.begin)  # after the document has noted what was opened
        self.exports = Exports(self.controller, self.document, self.appearance, window)
