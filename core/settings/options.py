"""How a setting is declared: its flag, its label, and the text that it accepts."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from core.support.limits import LARGEST_VALUE
from core.support.messages import Message, Text, phrase

_AUTO = {"auto": phrase("auto")}


@dataclass(frozen=True)
class Option:
    """A setting's flag, label and values.

    `parse` and `choices` turn text into a value. An option with neither is a switch.
    """

    flag: str
    label: str
    help: str
    parse: Callable[[str], object] | None = None
    choices: Mapping[str, str] | None = None
    suggestions: Mapping[str, str] | None = None  # offered beside free text
    metavar: str | None = None
    automatic: str = ""  # what leaving it unset means
    repeated: bool = False
    methods: tuple[str, ...] = ("batch", "sgd", "newton", "normal")

    def shown(self, value: object) -> Text:
        """A value as the user reads it."""
        names = self.choices or self.suggestions or (_AUTO if self.parse is strength else {})
        return Message(names[value]) if isinstance(value, str) and value in names else as_text(value)

    def value_of(self, text: str) -> object:
        """The value that the text stands for. Raises ValueError with what it must be."""
        words = _AUTO if self.parse is strength else self.suggestions or {}
        text = next((value for value in words if str(self.shown(value)) == text), text)
        if self.parse:
            return self.parse(text)
        if text not in (self.choices or ()):
            raise ValueError(Message("one of {}", ", ".join(self.choices or ())))
        return text


def setting(default: object, flag: str, label: str, help: str, **details: Any) -> Any:
    return field(default=default, metadata={"option": Option(flag, label, help, **details)})


def as_text(value: object) -> str:
    """The text that parses back to `value`."""
    if isinstance(value, tuple):
        return ", ".join(map(as_text, value))
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def _float(text: str) -> float:
    try:
        return float(text.replace("−", "-").removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return math.nan


def real(expected: str, accepts: Callable[[float], bool], *bounds: int) -> Callable[[str], float]:
    def parse(text: str) -> float:
        value = _float(text)
        if not (math.isfinite(value) and accepts(value)):
            raise ValueError(Message(expected, *bounds))
        return value

    return parse


def whole(lowest: int, highest: int) -> Callable[[str], int]:
    expected = phrase("a whole number from {:,} to {:,}")
    parse = real(expected, lambda value: value.is_integer() and lowest <= value <= highest, lowest, highest)
    return lambda text: int(parse(re.sub(r",(?=\d{3}(,|$))", "", text.strip())))


def strength(text: str) -> float | str:
    """A penalty's λ."""
    parse = real(phrase("from 0 to 1e100, or auto"), lambda value: 0 <= value <= LARGEST_VALUE)
    return text if text == "auto" else parse(text)


def start_point(text: str) -> str | tuple[float, ...]:
    if text in ("zeros", "random"):
        return text
    values = tuple(map(_float, re.split(r"\s*[,;]\s*|\s+", text.strip("[]() "))))
    if not all(map(math.isfinite, values)):
        raise ValueError(Message("zeros, random, or numbers such as -1,2"))
    return values


def pair(form: str, values: tuple[str, ...] = ()) -> Callable[[str], str]:
    """Accepts NAME=VALUE, with any value unless some are given."""

    def parse(text: str) -> str:
        name, _, value = text.rpartition("=")
        if not (name and value.strip() and value in (values or (value,))):
            raise ValueError(Message("of the form {}", form))
        return text

    return parse


def encoding_name(text: str) -> str:
    try:
        "a".encode(text)
    except (LookupError, ValueError):
        raise ValueError(Message("a text encoding, such as utf-8, cp1252 or gbk")) from None
    return text


SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}


def named_character(names: Mapping[str, str]) -> Callable[[str], str]:
    """Accepts a character or its name, and gives the name."""

    def parse(text: str) -> str:
        for name, character in names.items():
            if text in (name, character, repr(character)[1:-1]):
                return name
        raise ValueError(Message("one of {}", ", ".join(names)))

    return parse
