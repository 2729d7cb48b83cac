"""Taking a lesson: moving between its steps, and answering them."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from core.project import Project, at_step
from core.project.file import open_project
from core.project.lesson import Answer, Lesson
from core.support.messages import Text
from core.teaching.tasks import judge_task
from gui.state.controller import Controller
from gui.state.course_answers import remember_answers, stored_answers, with_answers
from gui.state.loading import Opening
from gui.state.open_work import WorkState
from gui.state.view_state import HIDDEN
from resources import course, lesson_path


class Lessons(QObject):
    changed = Signal()
    arrived = Signal()  # at a step, whose plots are then put on display
    left = Signal()

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller, self._work = controller, controller.work
        self.shortfall: Text = ""  # why the task is not yet done
        self._was_in_one = False
        self._is_in_the_course = False  # and not in a saved copy, whose answers may be anyone's
        self._work.lesson_changed.connect(self._follow)
        controller.playback.changed.connect(self._judge)

    @property
    def lesson(self) -> Lesson | None:
        return self._work.lesson

    def open(self, key: str, at_end: bool = False) -> None:
        """A built-in lesson, with the answers that were given to it before."""
        stored = stored_answers(key)

        def read(_: object) -> Project:
            project = open_project(lesson_path(key))
            assert project.lesson
            lesson = with_answers(project.lesson, stored)
            return at_step(replace(project, lesson=lesson), len(lesson.steps) - 1 if at_end else 0)

        self._work.begin(Opening(read))

    def neighbour(self, direction: int) -> int | str | None:
        """The next step's place or, past the end of a built-in lesson, the key of the next in the course."""
        if not (lesson := self.lesson):
            return None
        if 0 <= lesson.place + direction < len(lesson.steps):
            return lesson.place + direction
        keys = list(course())
        place = keys.index(lesson.key) + direction if lesson.key in keys else -1
        return keys[place] if 0 <= place < len(keys) else None

    def move(self, direction: int) -> None:
        if isinstance(target := self.neighbour(direction), str):
            self.open(target, at_end=direction < 0)
        elif target is not None:
            self.go_to(target)

    def go_to(self, place: int, lesson: Lesson | None = None) -> None:
        if (project := self._controller.project) and not self._work.loading:
            self._work.begin_undo()
            self._work.restore(at_step(replace(project, lesson=lesson or self.lesson), place))
            self._arrive()

    def answer(self, given: float) -> None:
        """Takes a prediction, and then shows the runs."""
        if lesson := self.lesson:
            self.go_to(lesson.place, lesson.with_step(replace(lesson.step, answer=Answer(given))))

    def start_again(self) -> None:
        if lesson := self.lesson:
            self.go_to(0, lesson.with_each(lambda step: replace(step, answer=None)))

    def leave(self) -> None:
        """Keeps a built-in lesson's table and runs, without its steps."""
        self._work.begin_undo()
        self._work.set_lesson(None)

    def begin(self, opening: Opening) -> None:
        """A file that no one has answered opens at its first step, wherever its author left off."""
        lesson, project = self.lesson, self._controller.project
        self._is_in_the_course = opening.file is None
        if lesson and project and not (lesson.key or lesson.is_begun or opening.is_recovered):
            self._work.change_to(at_step(project, 0))  # Undo goes back to what was saved
            self._work.set_lesson(replace(lesson, place=0))
        if lesson:
            self._arrive()

    def _arrive(self) -> None:
        assert self.lesson
        step, runs = self.lesson.step, self._controller.runs
        self.shortfall = ""
        self.arrived.emit()
        self.changed.emit()
        if step.plays and not step.awaits_prediction:
            runs.run()

    def _follow(self) -> None:
        lesson, was_in_one = self.lesson, self._was_in_one
        self._was_in_one = lesson is not None
        self._controller.view[HIDDEN].set(lesson.step.now_hidden if lesson else frozenset())
        if lesson and lesson.key in course() and self._is_in_the_course and not self._work.loading:
            remember_answers(lesson)
        if was_in_one and not lesson:
            self.left.emit()
        self.changed.emit()

    def _judge(self) -> None:
        lesson, study, playback = self.lesson, self._work.study, self._controller.playback
        if not (lesson and study and playback.frame and self._work.state is WorkState.READY):
            return
        step, run = lesson.step, playback.frame.run
        if step.question and step.question.is_task and not step.answer and run.plan is study.plan:
            outcome = judge_task(step, study, run, playback.ended)
            if isinstance(outcome, Answer):
                self._work.set_lesson(lesson.with_step(replace(step, answer=outcome)))
            elif str(outcome) != str(self.shortfall):
                self.shortfall = outcome
                self.changed.emit()
