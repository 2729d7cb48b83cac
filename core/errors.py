"""Refusals that a user can act on."""

import errno
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from core.support.messages import Message, Text, Wording


@dataclass(frozen=True)
class Fix:
    """A change of settings, offered as one click."""

    text: Text
    changes: Mapping[str, object]
    adds: bool = False  # each change is a tuple of entries to add to a repeated setting

    @property
    def label(self) -> str:
        return str(self.text)


@dataclass(frozen=True, eq=False)
class Remark(Wording):
    """A note that comes with fixes."""

    text: Text
    fixes: tuple[Fix, ...]

    def __str__(self) -> str:
        return str(self.text)


class InputError(Exception):
    """Input that cannot be used. The message names the cause, and each fix settles it."""

    def __init__(self, message: Text, *fixes: Fix) -> None:
        super().__init__(message)
        self.message, self.fixes = message, fixes


def out_of_memory() -> InputError:
    return InputError(Message("There is not enough memory for this file and model."))


def system_reason(error: OSError) -> Text:
    """Why the system refused. The usual reasons are worded here, as Python gives them in English only."""
    usual = {
        errno.ENOENT: Message("No such file or directory"),
        errno.EACCES: Message("Permission denied"),
        errno.ENOSPC: Message("No space left on device"),
        errno.EISDIR: Message("Is a directory"),
    }
    if sys.platform == "win32":  # where an open file is locked
        usual[errno.EACCES] = Message(
            "Permission denied. If it is open in Excel or another program, close it there"
        )
    return usual.get(error.errno or 0) or error.strerror or str(error)


@dataclass(frozen=True)
class LowerCase(Wording):
    """A text in lower case, for a reason that goes on a sentence."""

    text: Text

    def __str__(self) -> str:
        return str(self.text).lower()
