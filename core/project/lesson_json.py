"""A lesson as JSON values. Whatever is read is checked, as it may come from anyone."""

import math
from dataclasses import asdict
from typing import Any, get_args

from core.project.choices import (
    Damaged,
    edits_as_json,
    edits_from_json,
    objects,
    part,
    pins_as_json,
    pins_from_json,
    settings_as_json,
    settings_from_json,
    texts,
)
from core.project.lesson import Answer, Hidden, Lesson, Question, QuestionKind, Step
from core.settings import OPTIONS
from core.support import limits
from core.support.wording import quoted

_GROUPS = "model", "cost", "solver", "inference"


def lesson_as_json(lesson: Lesson) -> dict[str, Any]:
    steps = [
        vars(step)
        | {
            "settings": settings_as_json(step.settings, _GROUPS),
            "pins": pins_as_json(step.pins),
            "edits": edits_as_json(step.edits),
            "question": step.question and asdict(step.question),
            "answer": step.answer and asdict(step.answer),
        }
        for step in lesson.steps
    ]
    return vars(lesson) | {"steps": steps}


def lesson_from_json(document: dict[str, Any]) -> Lesson | None:
    if document.get("lesson") is None:
        return None
    stored = {"key": "", "place": 0} | part(document, "lesson", dict)
    steps, place = objects(stored, "steps"), part(stored, "place", int)
    _require(0 <= place < len(steps) <= limits.LESSON_STEPS, "steps")
    return Lesson(_text(stored, "title"), tuple(map(_step, steps)), _text(stored, "key"), place)


def _step(given: dict[str, Any]) -> Step:
    stored = (
        {"page": "descent", "plays": True}
        | {key: [] for key in ("pins", "edits", "plots", "options", "hidden")}
        | given
    )
    question = _question(part(stored, "question", dict)) if stored.get("question") is not None else None
    answer, hidden = None, texts(stored, "hidden")
    if question and stored.get("answer") is not None:
        own = {"how": ""} | part(stored, "answer", dict)
        answer = Answer(_number(own, "given"), _text(own, "how"))
        _require(question.kind != "choice" or answer.given in range(len(question.choices)), "answer")
    return Step(
        _text(stored, "title"),
        _text(stored, "text"),
        settings_from_json(part(stored, "settings", dict), _GROUPS),
        pins_from_json(stored),
        edits_from_json(stored),
        _text(stored, "page"),
        texts(stored, "plots"),
        texts(stored, "options"),
        tuple(one for one in get_args(Hidden) if one in hidden),
        part(stored, "plays", bool),
        question,
        answer,
    )


def _question(given: dict[str, Any]) -> Question:
    stored = {"choices": [], "tolerance": 0, "setting": "", "explanation": ""} | given
    kind = next((one for one in get_args(QuestionKind) if one == stored.get("kind")), None)
    choices, value, setting = texts(stored, "choices"), _number(stored, "value"), _text(stored, "setting")
    if not kind:
        raise Damaged(quoted("kind"))
    _require(len(choices) <= limits.CHOICES and (kind != "choice" or value in range(len(choices))), "choices")
    _require(not setting or setting in OPTIONS, "setting")
    choices = tuple(_text({"choices": choice}, "choices") for choice in choices)
    tolerance, explanation = _number(stored, "tolerance"), _text(stored, "explanation")
    return Question(kind, _text(stored, "prompt"), value, choices, tolerance, setting, explanation)


def _text(holder: dict[str, Any], key: str) -> str:
    _require(len(text := part(holder, key, str)) <= limits.LESSON_TEXT, key)
    return text.encode(errors="replace").decode()


def _number(holder: dict[str, Any], key: str) -> float:
    value = holder.get(key)
    if not (isinstance(value, int | float) and abs(value) < 1e308 and math.isfinite(value)):
        raise Damaged(quoted(key))
    return float(value)


def _require(holds: bool, key: str) -> None:
    if not holds:
        raise Damaged(quoted(key))
