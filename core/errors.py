"""Refusals that a user can act on."""

import errno
from collections.abc import Mapping
from dataclasses import dataclass

from core.support.language import tr


@dataclass(frozen=True)
class Fix:
    """A change of settings, offered as one click."""

    label: str
    changes: Mapping[str, object]


class InputError(Exception):
    """Input that cannot be used. The message names the cause, and each fix settles it."""

    def __init__(self, message: str, *fixes: Fix) -> None:
        super().__init__(message)
        self.fixes = fixes


def out_of_memory() -> InputError:
    return InputError(tr("There is not enough memory for this file and model."))


def system_reason(error: OSError) -> str:
    """The usual ones are worded here, as Python gives them in English only."""
    usual = {
        errno.ENOENT: tr("No such file or directory"),
        errno.EACCES: tr("Permission denied"),
        errno.ENOSPC: tr("No space left on device"),
        errno.EISDIR: tr("Is a directory"),
    }
    return usual.get(error.errno or 0) or error.strerror or str(error)
