"""The commands for taking a lesson and for writing one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from core.project.lesson import Step
from core.settings import Settings
from core.support import limits
from core.support.language import tr
from gui.dialogs.step import StepDialog
from gui.widgets.fields import commit_typing
from gui.window.scene import with_scene
from gui.window.services import Services
from resources import course


class LessonActions(QObject):
    def __init__(
        self, services: Services, make: Callable[..., QAction], window: QWidget, parent: QObject
    ) -> None:
        super().__init__(parent)
        lessons = self._lessons = services.lessons
        writer = self._writer = services.lesson_writer
        self._controller, self._window = services.controller, window
        self.course = [
            make(f"lesson:{key}", tr(title), partial(lessons.open, key)) for key, title in course().items()
        ]
        self.next = make("next_step", tr("&Next step"), partial(lessons.move, 1), "Ctrl+PgDown")
        self.back = make("previous_step", tr("&Previous step"), partial(lessons.move, -1), "Ctrl+PgUp")
        self.again = make("start_again", tr("&Forget the answers"), lessons.start_again)
        self.leave = make("leave_lesson", tr("&Leave the lesson"), lessons.leave)
        self.add = make("add_step", tr("&Add this as a step…"), partial(self._write, True), "Ctrl+T")
        self.edit = make("edit_step", tr("&Edit the step…"), partial(self._write, False))
        self.earlier = make("step_earlier", tr("Move the step ea&rlier"), partial(writer.swap, -1))
        self.later = make("step_later", tr("Move the step la&ter"), partial(writer.swap, 1))
        self.delete = make("delete_step", tr("&Delete the step"), writer.delete_step)
        self.writing = [self.add, self.edit, self.earlier, self.later, self.delete]
        for signal in (lessons.changed, self._controller.activity_changed):
            signal.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        lessons, lesson = self._lessons, self._lessons.lesson
        for action, enabled in (
            (self.next, lessons.neighbour(1) is not None),
            (self.back, lessons.neighbour(-1) is not None),
            (self.again, lesson and lesson.is_begun),
            (self.leave, lesson and lesson.key),
            (
                self.add,
                self._controller.can_run and not (lesson and len(lesson.steps) >= limits.LESSON_STEPS),
            ),
            (self.edit, lesson and self._controller.can_run),
            (self.earlier, lesson and lesson.place),
            (self.later, lesson and lesson.place + 1 < len(lesson.steps)),
            (self.delete, lesson),
        ):
            action.setEnabled(bool(enabled))

    def _write(self, is_new: bool) -> None:
        writer = self._writer

        def written(title: str, step: Step, takes_the_view: bool) -> None:
            step = with_scene(writer.as_things_are(step), self._controller) if takes_the_view else step
            writer.write(title, step, is_new)

        if commit_typing(self._window):
            lesson = writer.lesson
            step = lesson.step if lesson and not is_new else Step("", "", Settings())
            StepDialog(lesson.title if lesson else "", step, is_new, written, self._window).open()
