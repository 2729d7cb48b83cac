"""Writing a lesson: adding, replacing, moving and deleting its steps."""

from dataclasses import replace

from core.project import as_pins
from core.project.lesson import Lesson, Step
from core.settings import Settings
from core.teaching.lesson_text import as_own
from gui.state.controller import Controller
from gui.state.lessons import Lessons


class LessonWriter:
    def __init__(self, controller: Controller, lessons: Lessons) -> None:
        self._controller, self._work, self._lessons = controller, controller.work, lessons
        self._is_writing = False
        self._work.begun.connect(self._end)

    @property
    def lesson(self) -> Lesson | None:
        """The open lesson as the author's own, even if it is built in."""
        return self._work.lesson and as_own(self._work.lesson)

    def forget_authors_answers(self) -> None:
        """An author who has tried the questions would otherwise mail the answers to the class."""
        if self._is_writing and (lesson := self._work.lesson) and lesson.is_begun:
            step = lesson.step
            self._set(lesson.with_each(lambda step: replace(step, answer=None)))
            if step.answer and step.question and step.question.is_task:  # whose answer is the settings
                self._work.revise(replace(step.settings, reading=self._work.settings.reading))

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
        lesson = self.lesson
        if lesson and is_new:
            place = lesson.place + 1
            lesson = replace(lesson, steps=(*lesson.steps[:place], step, *lesson.steps[place:]), place=place)
        self._set(replace(lesson.with_step(step), title=title) if lesson else Lesson(title, (step,)))

    def swap(self, direction: int) -> None:
        if (lesson := self.lesson) and 0 <= (other := lesson.place + direction) < len(lesson.steps):
            self._set(replace(lesson.with_step(lesson.steps[other]), place=other).with_step(lesson.step))

    def delete_step(self) -> None:
        if lesson := self.lesson:
            steps = lesson.steps[: lesson.place] + lesson.steps[lesson.place + 1 :]
            if steps:
                self._is_writing = True
                self._lessons.go_to(max(lesson.place - 1, 0), replace(lesson, steps=steps, place=0))
            else:
                self._set(None)

    def _set(self, lesson: Lesson | None) -> None:
        self._work.begin_undo()
        self._is_writing = True
        self._work.set_lesson(lesson)

    def _end(self, _: object) -> None:
        self._is_writing = False
