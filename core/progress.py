"""Progress out of, and cancellation into, work that runs on another thread."""


class Cancelled(Exception):
    """The work was cancelled at a progress report."""


class Progress:
    def __init__(self) -> None:
        self.stage = ""
        self.fraction: float | None = None
        self.cancelled = False

    def report(self, stage: str, fraction: float | None = None) -> None:
        if self.cancelled:
            raise Cancelled
        self.stage, self.fraction = stage, fraction

    def cancel(self) -> None:
        self.cancelled = True
