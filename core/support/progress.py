"""Progress out of, and cancellation into, work that runs on another thread."""

from dataclasses import dataclass

from core.support.messages import Text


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
