"""How the whole process's Python is set so that a window and a worker can share it."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0003  # Windows rounds down to milliseconds
_LIBRARY_OBJECTS = 20_000
_YOUNG_OBJECTS = 5_000


def share_interpreter(application: QObject) -> None:
    """Sets thread switching and garbage collection. Call it once, on the GUI thread, before any window."""
    # Qt lets go of the GIL at each call, and waits this long for a worker to give it back.
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.disable()
    _GarbageCollector(application).start()


class _GarbageCollector(QTimer):
    """A collection on the worker could destroy a Qt object there, so the GUI thread does them all."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=500)
        self._modules = len(sys.modules)
        self.timeout.connect(self._collect)

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        imported, self._modules = len(sys.modules) - self._modules, len(sys.modules)
        if young > _LIBRARY_OBJECTS and imported:  # they last, and going through them would stall the window
            gc.freeze()
        elif young > _YOUNG_OBJECTS:
            gc.collect(2 if old >= 50 else 1 if middle >= 10 else 0)
