"""Messages as JSON values, so that what was said of a file can be read in another user's language."""

import re
from typing import Any

from core.project.choices import Damaged
from core.support.messages import Joined, Message, Plural, Text
from core.support.wording import quoted

# Other fields could reach into attributes, or pad a value to any width.
_SAFE_TEMPLATE = re.compile(r"(?:[^{}]|\{(?::,)?\})*")
_DEEPEST = 20


def text_as_json(text: object) -> object:
    """A message is a list of its template and its values. Joined parts are an object."""
    match text:
        case Message():
            return [text.template, *map(text_as_json, text.values)]
        case Plural():
            return [text.forms[text.amount != 1], *map(text_as_json, text.values)]
        case Joined():
            return {"separator": text.separator, "parts": list(map(text_as_json, text.parts))}
    return text if isinstance(text, str) else int(str(text))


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
        case {"separator": "{0} {1}" | ", " | "" as separator, "parts": [*parts]}:
            return Joined((_value(part, depth + 1) for part in parts), separator)
    raise ValueError
