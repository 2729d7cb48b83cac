"""Messages as JSON values, so that what was said of a file can be read in another user's language."""

import re
from numbers import Integral
from typing import Any

from core.project.choices import Damaged
from core.support.messages import Joined, Message, Plural, Text
from core.support.wording import quoted

# Other fields could reach into attributes, or pad a value to any width.
_SAFE_TEMPLATE = re.compile(r"(?:[^{}]|\{(?::,)?\})*")
_SEPARATORS = ("{0} {1}", ", ", "")
_DEEPEST = 20


def text_as_json(text: object) -> object:
    """The text as a JSON value: a list of a message's template and values, or an object of joined parts.

    Any other wording, and a template that `text_from_json` would refuse, is worded now.
    """
    match text:
        case Message() if _SAFE_TEMPLATE.fullmatch(text.template):
            return [text.template, *map(text_as_json, text.values)]
        case Plural() if all(map(_SAFE_TEMPLATE.fullmatch, text.forms)):
            return [text.forms[text.amount != 1], *map(text_as_json, text.values)]
        case Joined() if text.separator in _SEPARATORS:
            return {"separator": text.separator, "parts": list(map(text_as_json, text.parts))}
    return int(text) if isinstance(text, Integral) else str(text)


def text_from_json(stored: object, key: str) -> Text:
    try:
        text: Text = _value(stored, 0)
        str(text)
    except (ValueError, IndexError):
        raise Damaged(quoted(key)) from None
    return text


def _value(stored: object, depth: int) -> Any:
    if depth > _DEEPEST:
        raise ValueError
    match stored:
        case str():
            return stored.encode().decode()
        case int() if depth:
            return stored
        case [str(template), *values] if _SAFE_TEMPLATE.fullmatch(template):
            return Message(_value(template, depth), *(_value(value, depth + 1) for value in values))
        case {"separator": str(separator), "parts": [*parts]} if separator in _SEPARATORS:
            return Joined((_value(part, depth + 1) for part in parts), separator)
    raise ValueError
