"""Taking a lesson and writing one: moving between its steps, answering, and adding steps."""

import json
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from core.project import Project, as_pins, at_step
from core.project.file import open_project
from core.project.lesson import Answer, Lesson, Step
from core.settings import Settings
from core.support.messages import Text
from core.teaching.lesson_text import as_own
from core.teaching.tasks import judge_task
from gui.look import preferences
from gui.state.controller import Controller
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
        self._was_in_one = self._is_writing = False
        self._work.lesson_changed.connect(self._follow)
        controller.playback.changed.connect(self._judge)

    @property
    def lesson(self) -> Lesson | None:
        return self._work.lesson

    @property
    def has_authors_answers(self) -> bool:
        """Whether its author has tried the questions, whose answers would then go out to the class."""
        return self._is_writing and bool(self.lesson and self.lesson.is_begun)

    def open(self, key: str, at_end: bool = False) -> None:
        """A built-in lesson, with the answers that were given to it before."""
        stored = preferences.text(f"answers/{key}")

        def read(_: object) -> Project:
            project = open_project(lesson_path(key))
            assert project.lesson
            lesson = _with_answers(project.lesson, stored)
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

    def as_things_are(self, step: Step) -> Step:
        """The step with the settings, the pinned runs and the points that are open."""
        project, study = self._controller.project, self._work.study
        assert project and study
        (named,) = as_pins([project.settings], study.selection)
        columns = {name: named.get(name) for name in ("target", "features", "formula")}
        settings = replace(project.settings.changed(**columns), reading=Settings().reading)
        is_withheld = self.lesson and self.lesson.step.awaits_prediction and not project.pins
        return replace(
            step, settings=settings, pins=step.pins if is_withheld else project.pins, edits=project.edits
        )

    def write(self, title: str, step: Step, is_new: bool) -> None:
        """Adds a step after the present one, or replaces that."""
        lesson = self._own()
        if lesson and is_new:
            place = lesson.place + 1
            lesson = replace(lesson, steps=(*lesson.steps[:place], step, *lesson.steps[place:]), place=place)
        self._set(replace(lesson.with_step(step), title=title) if lesson else Lesson(title, (step,)))

    def swap(self, direction: int) -> None:
        if (lesson := self._own()) and 0 <= (other := lesson.place + direction) < len(lesson.steps):
            self._set(replace(lesson.with_step(lesson.steps[other]), place=other).with_step(lesson.step))

    def delete_step(self) -> None:
        if lesson := self._own():
            steps = lesson.steps[: lesson.place] + lesson.steps[lesson.place + 1 :]
            if steps:
                self.go_to(max(lesson.place - 1, 0), replace(lesson, steps=steps, place=0))
            else:
                self._set(None)

    def leave(self) -> None:
        """Keeps a built-in lesson's table and runs, without its steps."""
        self._set(None)

    def _own(self) -> Lesson | None:
        return self.lesson and as_own(self.lesson)

    def _set(self, lesson: Lesson | None) -> None:
        self._work.begin_undo()
        self._is_writing = True
        self._work.set_lesson(lesson)

    def begin(self) -> None:
        """A file that no one has answered opens at its first step, wherever its author left off."""
        lesson, project, self._is_writing = self.lesson, self._controller.project, False
        if lesson and project and not (lesson.key or lesson.is_begun):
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
        if lesson and lesson.key in course():
            answers = [step.answer and [step.answer.given, step.answer.how] for step in lesson.steps]
            if lesson.is_begun or preferences.text(f"answers/{lesson.key}"):
                preferences.remember(f"answers/{lesson.key}", json.dumps(answers))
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


def _with_answers(lesson: Lesson, stored: str) -> Lesson:
    with suppress(ValueError, TypeError, IndexError):  # as remembered by another release
        answers = [one and Answer(float(one[0]), str(one[1])) for one in json.loads(stored)]
        steps = tuple(replace(step, answer=one) for step, one in zip(lesson.steps, answers, strict=True))
        return replace(lesson, steps=steps)
    return lesson
