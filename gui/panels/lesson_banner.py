"""A lesson: its sample, settings and pinned runs, under a few sentences."""

from PySide6.QtCore import Signal

from core.errors import Fix
from core.settings import Settings
from core.table import Source
from gui import theme
from gui.controller import Controller
from gui.widgets import Banner, tool_button
from resources import Lesson


class LessonBanner(Banner):
    begun = Signal(object)  # the titles of the views to bring forward

    def __init__(self, controller: Controller) -> None:
        super().__init__("lesson", controller.mend_run)
        self._controller = controller
        self._wanted: tuple[Lesson, Source] | None = None
        close = tool_button("Close the lesson", "", "Close the lesson")
        close.setIcon(theme.icon("close"))
        close.clicked.connect(self.hide)
        self.row.addWidget(close)
        controller.opened.connect(self._begin)
        self.hide()

    def open_lesson(self, lesson: Lesson) -> None:
        source = Source(*lesson.data)
        self._wanted = lesson, source
        self._controller.open_with(source, Settings().changed(**lesson.settings))

    def _begin(self, source: Source) -> None:
        wanted, self._wanted = self._wanted, None
        self.setVisible(wanted is not None and wanted[1] is source)
        if not (wanted and wanted[1] is source):
            return
        lesson, controller = wanted[0], self._controller
        self.say(
            f"{lesson.title}. {lesson.text}",
            "info",
            [Fix(label, changes) for label, changes in lesson.tries.items()],
        )
        self.begun.emit(lesson.views)
        controller.playback.count_passes("Passes" in lesson.views)
        controller.compare_with([controller.settings.changed(**changes) for changes in lesson.pins])
