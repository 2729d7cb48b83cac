"""A private copy of unsaved work, which outlasts a crash or a logoff and is offered at the next launch."""

import threading
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from core.errors import InputError
from core.project.file import open_project, save_project
from core.support.messages import Message
from core.support.progress import Progress
from gui.files.document import Document
from gui.files.recovery_store import Origin, Slot, abandoned
from gui.state.controller import Controller
from gui.state.loading import Opening
from gui.tasks.jobs import LatestTask

_REST_MILLISECONDS = 700


class Recovery(QObject):
    offer_changed = Signal()

    def __init__(self, controller: Controller, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._controller, self._document = controller, document
        self._slot = Slot()
        self.offered: Slot | None = None
        self._writing = threading.Lock()  # so that a write under way cannot undo a later one, or a removal
        self._task = LatestTask(controller.worker, self)
        self._rest = QTimer(self, interval=_REST_MILLISECONDS, singleShot=True)
        self._rest.setObjectName("recovery_rest")
        self._rest.timeout.connect(self._keep_in_the_background)
        document.changed.connect(self._follow)
        controller.work.begun.connect(self._take_over)

    def look_for_lost_work(self) -> None:
        self.offered = next(abandoned(), None)
        self.offer_changed.emit()

    def restore(self) -> None:
        assert self.offered
        copy, data = self.offered.copy, self.offered.read_origin().data
        self._controller.work.begin(
            Opening(
                lambda progress: open_project(copy, progress, likely_data=data),
                copy,
                departs_from_file=True,
                is_recovered=True,
            )
        )

    def decline(self) -> None:
        assert self.offered
        self.offered.empty()
        self.look_for_lost_work()

    def keep_now(self) -> None:
        """Writes the recovery copy at once, for when the process is about to end."""
        self._task.cancel()
        if self._document.modified:
            with suppress(InputError, MemoryError):  # the last copy then stays
                self._write()(Progress())

    def discard(self) -> None:
        """Deletes the recovery copy, once the work has been saved or given up."""
        self._rest.stop()
        self._task.cancel()
        with self._writing:
            self._slot.empty()

    def _follow(self) -> None:
        if self._document.modified:
            self._rest.start()
        elif self._rest.isActive() or self._slot.folder.exists():
            self.discard()

    def _keep_in_the_background(self) -> None:
        # A failure is not reported: the work is still open, and Save gives the reason if it fails too.
        self._task.start(self._write(), lambda _: None, lambda _: None)

    def _write(self) -> Callable[[Progress], None]:
        project, study, slot = self._controller.project, self._controller.work.study, self._slot
        assert project and study
        origin = Origin(self._document.name, project.source.path, self._document.filing)

        def write(progress: Progress) -> None:
            with self._writing, suppress(OSError):
                progress.report(Message("Writing {}", slot.copy.name))
                slot.claim()
                save_project(project, slot.copy, progress, all_columns=True, table=study.table)
                slot.copy.chmod(0o600)
                slot.write_origin(origin)

        return write

    def _take_over(self, opening: Opening) -> None:
        if self.offered and opening.file == self.offered.copy:
            self.discard()
            self._slot = self.offered
            self._document.resume(self._slot.read_origin().filing)
            self.look_for_lost_work()
