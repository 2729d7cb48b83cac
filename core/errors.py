"""Refusals that a user can act on."""

from collections.abc import Mapping
from dataclasses import dataclass

OUT_OF_MEMORY = "There is not enough memory for this file and model."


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
