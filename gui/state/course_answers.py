"""The answers given to the built-in lessons on this computer."""

import json
from contextlib import suppress
from dataclasses import replace

from core.project.lesson import Answer, Lesson
from gui.look import preferences


def remember_answers(lesson: Lesson) -> None:
    if lesson.is_begun or stored_answers(lesson.key):
        answers = [step.answer and [step.answer.given, step.answer.how] for step in lesson.steps]
        preferences.remember(f"answers/{lesson.key}", json.dumps(answers))


def stored_answers(key: str) -> str:
    return preferences.text(f"answers/{key}")


def with_answers(lesson: Lesson, stored: str) -> Lesson:
    with suppress(ValueError, TypeError, IndexError):  # as remembered by another release
        answers = [one and Answer(float(one[0]), str(one[1])) for one in json.loads(stored)]
        steps = tuple(replace(step, answer=one) for step, one in zip(lesson.steps, answers, strict=True))
        return replace(lesson, steps=steps)
    return lesson
