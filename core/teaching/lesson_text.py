"""A lesson's words as they are shown. They stay text, but for mathematics between dollar signs."""

import re
import unicodedata
from dataclasses import replace
from html import escape, unescape

from core.project.lesson import Lesson, Step
from core.settings import OPTIONS
from core.support.language import tr, translated
from core.support.notation import notated
from core.support.wording import count, number, subscript

_MATHEMATICS = re.compile(r"\$(?=\S)([^$\n]*[^$\s])\$(?!\d)")  # so that $5 and $10 are prices
_COMMAND = re.compile(r"\\([a-zA-Z]+|[,;])")
_FRACTION = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")
_DRESSED = re.compile(r"\\(hat|bar|vec|tilde|math[a-z]+|text[a-z]*|boldsymbol|operatorname) *\{([^{}]*)\}")
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "vec": "\u20d7", "tilde": "\u0303"}
_SCRIPT = re.compile(r"([_^])(?:\{([^{}]*)\}|(\w))")
_SIGNS = {
    "sum": "Σ", "nabla": "∇", "partial": "∂", "cdot": "·", "times": "×", "le": "≤", "leq": "≤", "ge": "≥",
    "geq": "≥", "ne": "≠", "approx": "≈", "pm": "±", "to": "→", "leftarrow": "←", "infty": "∞", "sqrt": "√",
    "top": "T", "log": "log", "ln": "ln", "exp": "exp", "left": "", "right": "", ",": "\u2009", ";": " ",
}  # fmt: skip


def worded(lesson: Lesson, text: str) -> str:
    """Only a built-in lesson follows the language and the notation."""
    return notated(translated(text)) if lesson.key else text


def as_own(lesson: Lesson) -> Lesson:
    """A built-in lesson in the words of the moment, for a teacher to change."""

    def reworded(step: Step) -> Step:
        question = step.question and replace(
            step.question,
            prompt=worded(lesson, step.question.prompt),
            choices=tuple(worded(lesson, choice) for choice in step.question.choices),
            explanation=worded(lesson, step.question.explanation),
        )
        return replace(
            step, title=worded(lesson, step.title), text=worded(lesson, step.text), question=question
        )

    return replace(lesson.with_each(reworded), title=worded(lesson, lesson.title), key="")


def as_plain(text: str) -> str:
    """For a button, which cannot raise or lower its letters."""
    return unescape(
        re.sub(
            "<[^>]*>",
            "",
            re.sub(r"<sub>(\d)</sub>", lambda one: subscript(int(one[1])), as_html(text)).replace(
                "<sup>", "^"
            ),
        )
    )


def as_html(text: str) -> str:
    """Nothing in the text can become a tag, other than the sub- and superscripts made here."""
    parts = _MATHEMATICS.split(text)
    parts = [_typeset(part) if k % 2 else escape(part, quote=False) for k, part in enumerate(parts)]
    return "".join(parts).replace("\n", "<br>").replace(" = ", "\u00a0=\u00a0")


def answer_text(lesson: Lesson, step: Step) -> str:
    """What the learner gave, or achieved."""
    question, answer = step.question, step.answer
    if not (question and answer):
        return ""
    if question.kind == "choice":
        return worded(lesson, question.choices[int(answer.given)])
    if not question.is_task:
        return number(answer.given, 6)
    achieved = (
        count(int(answer.given), "step")
        if question.kind == "converge"
        else tr("Cost {}", number(answer.given, 4))
    )
    return (
        tr("{}, with {} = {}.", achieved, tr(OPTIONS[question.setting].label), answer.how)
        if answer.how and question.setting
        else str(achieved)
    )


def score_text(lesson: Lesson) -> str:
    asked = [step for step in lesson.steps if step.question]
    return tr("{:,} of {:,} right.", sum(step.is_right for step in asked), len(asked)) if asked else ""


def outcome_text(lesson: Lesson, step: Step) -> str:
    question = step.question
    if not (question and step.answer):
        return ""
    if step.is_right:
        return tr("Done.") if question.is_task else tr("Right.")
    right = (
        worded(lesson, question.choices[int(question.value)]) if question.choices else number(question.value)
    )
    return tr("Not quite. The answer: {}.", right)


def _typeset(formula: str) -> str:
    def script(found: re.Match[str]) -> str:
        tag = "sub" if found[1] == "_" else "sup"
        return f"<{tag}>{found[2] or found[3] or ''}</{tag}>"

    def fraction(found: re.Match[str]) -> str:
        over, under = (f"({side})" if re.search("[-+]", side) else side for side in found.groups())
        return f"({over}/{under})"

    text = _COMMAND.sub(_symbol, escape(formula, quote=False)).replace("-", "−")
    text = _DRESSED.sub(lambda found: found[2] + _ACCENTS.get(found[1], ""), text)
    text = _FRACTION.sub(fraction, _SCRIPT.sub(script, text))
    return (
        text if "\\" in text else text.replace("{", "").replace("}", "")
    )  # an unknown command stays as typed


def _symbol(command: re.Match[str]) -> str:
    name = command[1]
    if name in _SIGNS:
        return _SIGNS[name]
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
    except KeyError:
        return command[0]
