"""A lesson's few sentences, with the changes that it invites."""

import html

from PySide6.QtCore import Qt

from core.errors import Fix
from core.support.language import tr
from gui.state.controller import Controller
from gui.widgets.banner import Banner
from gui.widgets.controls import icon_button
from resources import Lesson


class LessonBanner(Banner):
    def __init__(self, controller: Controller) -> None:
        super().__init__("lesson", controller.apply_fix)
        self.message.setTextFormat(Qt.TextFormat.RichText)
        self.close_button = icon_button("close", tr("Close the lesson"))
        self.row.addWidget(self.close_button)

    def show_lesson(self, lesson: Lesson | None) -> None:
        self.setVisible(lesson is not None)
        if lesson:
            tries = [Fix(tr(label), changes) for label, changes in lesson.tries.items()]
            title, text = (
                html.escape(tr(part), quote=False).replace(" = ", "\u00a0=\u00a0")
                for part in (lesson.title, lesson.text)
            )
            self.say(tr("{}. {}", f"<b>{title}</b>", text), "info", tries)
