"""A setting's value from a program or a file, checked as the command checks typed text."""

from collections.abc import Iterable

import numpy as np

from core.settings import OPTIONS, Settings
from core.settings.options import as_text
from core.support.messages import Message


def checked_value(name: str, value: object) -> object:
    """The value as the settings hold it. Raises ValueError with what it must be."""
    option, default = OPTIONS[name], Settings().get(name)
    value = _plain(value)
    if value is None and default is None:
        return None
    if isinstance(default, bool):
        if value not in (True, False):
            raise ValueError(Message("True or False"))
        return bool(value)
    if option.repeated:
        if not isinstance(value, tuple):
            raise ValueError(Message("a list"))
        return tuple(option.value_of(as_text(item)) for item in value)
    return option.value_of(as_text(value))


def _plain(value: object) -> object:
    """NumPy's numbers as Python's, and any sequence as a tuple."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return (
        tuple(map(_plain, value))
        if isinstance(value, Iterable) and not isinstance(value, str | dict)
        else value
    )
