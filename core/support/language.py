"""Messages in the user's language. They are written in English, which is also their key in a catalogue."""

from collections.abc import Mapping

_catalogue: Mapping[str, str] = {}


def use_catalogue(catalogue: Mapping[str, str]) -> None:
    """For every message worded from now on. An empty catalogue is English."""
    global _catalogue
    _catalogue = catalogue


def tr(message: str, *values: object) -> str:
    """The translation, with the values put in its {} fields."""
    return translated(message).format(*values)


def translated(text: str) -> str:
    return _catalogue.get(text, text)


def phrase(message: str) -> str:
    """Marks a message that is declared here and passed to `tr` where it is shown."""
    return message
