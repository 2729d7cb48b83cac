"""Words that results hold. They are put into the user's language only when they are shown, by `str`."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.support.language import tr, translated, translated_for


class Wording:
    """Text that is not yet in any language."""

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


Text = str | Wording  # a str is the same in every language, as a number or a user's name is


@dataclass(frozen=True, init=False)
class Message(Wording):
    """A template from the catalogue, with the values for its {} fields."""

    template: str
    values: tuple[object, ...]

    def __init__(self, template: str, *values: object) -> None:
        vars(self).update(template=template, values=values)

    def __str__(self) -> str:
        return tr(self.template, *self.values)


@dataclass(frozen=True, init=False)
class Plural(Wording):
    """A message whose form depends on an amount."""

    forms: tuple[str, str]
    amount: int
    values: tuple[object, ...]

    def __init__(self, singular: str, plural: str, amount: int, *values: object) -> None:
        vars(self).update(forms=(singular, plural), amount=amount, values=values)

    def __str__(self) -> str:
        return translated_for(self.amount, *self.forms).format(*self.values)


@dataclass(frozen=True, init=False)
class Joined(Wording):
    """The parts that are not empty, with a separator that the catalogue may change.

    As a catalogue cannot hold an empty text, the separator may stand between {0} and {1}.
    """

    parts: tuple[Text, ...]
    separator: str

    def __init__(self, parts: Iterable[Text], separator: str = "") -> None:
        vars(self).update(parts=tuple(filter(None, parts)), separator=separator)

    def __str__(self) -> str:
        return translated(self.separator).format("", "").join(map(str, self.parts))

    def __bool__(self) -> bool:
        return bool(self.parts)


@dataclass(frozen=True)
class Name(Wording):
    """A name that the catalogue may have, such as a sample's. No notation changes it."""

    text: str

    def __str__(self) -> str:
        return translated(self.text)


def phrase(template: str) -> str:
    """Marks a template that is declared here, and made into a message elsewhere."""
    return template
