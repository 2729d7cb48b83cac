"""Progress out of, and cancellation into, work that runs on another thread."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

from core.support.messages import Text

_Result = TypeVar("_Result")


class Cancelled(Exception):
    """The work was cancelled at a progress report."""


@dataclass
class Progress:
    stage: Text = ""
    fraction: float | None = None
    cancelled: bool = False

    def report(self, stage: Text, fraction: float | None = None) -> None:
        if self.cancelled:
            raise Cancelled
        self.stage, self.fraction = stage, fraction

    def cancel(self) -> None:
        self.cancelled = True


def to_the_end(steps: Generator[None, None, _Result]) -> _Result:
    """Takes all the steps of some work at once."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: _Result = end.value
        return result
