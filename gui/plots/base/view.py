"""What every view shares: it can be maximised, and drawn into a picture."""

import html
from collections.abc import Iterable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QLabel, QMenu, QSizePolicy, QToolButton, QWidget

from core.support.language import tr
from gui.look import theme
from gui.state.view_state import Key
from gui.widgets.containers import Card
from gui.widgets.controls import icon_button, tooltip

SOLID, DASHED, DOT, CROSS = "━", "╍", "●", "✚"
Entry = tuple[str, str, str]  # a symbol, its colour and its meaning. With no symbol, the meaning is coloured.
IN_FRONT = Key("in_front", frozenset[str]())  # the names of the views that were brought forward


class View(Card):
    maximise_asked = Signal()
    picture_asked = Signal(str)  # png, svg or clipboard
    follows_cursor = True
    caption = ""  # the legend, for a picture
    surface: QWidget

    def __init__(self, name: str, title: str) -> None:
        super().__init__(title)
        self.setObjectName(name)
        self._legend_parts: object = None
        self.legend = QLabel(self, textFormat=Qt.TextFormat.RichText)
        self.legend.setProperty("role", "muted")
        font = self.legend.font()
        font.setPointSizeF(0.9 * font.pointSizeF())
        self.legend.setFont(font)
        self.legend.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        pictures = icon_button("export", tr("Copy or save this plot"))
        menu = QMenu(pictures)
        for text, form in (
            (tr("&Copy"), "clipboard"),
            (tr("Save as &PNG…"), "png"),
            (tr("Save as &SVG…"), "svg"),
        ):
            menu.addAction(text).triggered.connect(partial(self._ask_for_picture, form))
        pictures.setMenu(menu)
        pictures.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._maximise = icon_button("maximise", tr("Maximise or restore this plot"))
        self._maximise.clicked.connect(self.maximise_asked)
        self.header.addWidget(pictures)
        self.header.addWidget(self._maximise)

    def add_control(self, control: QWidget) -> None:
        self.header.insertWidget(self.header.count() - 2, control)

    def showEvent(self, event: QShowEvent) -> None:
        """Tab goes along the header and then into the plot, whatever the order they were made in."""
        super().showEvent(event)
        buttons = [one for one in self.findChildren(QToolButton) if not self.surface.isAncestorOf(one)]
        buttons.sort(
            key=lambda button: self.header.indexOf(
                button if button.parent() is self else button.parentWidget() or button
            )
        )
        for first, second in pairwise([self.surface, *buttons, self.surface]):
            self.setTabOrder(first, second)

    def show_maximised(self, maximised: bool) -> None:
        self._maximise.setIcon(theme.icon("restore" if maximised else "maximise"))

    def set_legend(self, entries: Iterable[Entry], remark: str = "", hint: str = "") -> None:
        """A hint is about the mouse, so a picture goes without it."""
        entries = list(entries)
        if (entries, remark, hint) == self._legend_parts:
            return
        self._legend_parts = entries, remark, hint
        self.caption = legend_html(entries, remark)
        self.legend.setText(legend_html(entries, remark or hint))
        self.legend.setToolTip(
            tooltip("; ".join(filter(None, [*(text for *_, text in entries), remark, hint])))
        )

    def paint_surface(self, painter: QPainter, target: QRectF) -> None:
        raise NotImplementedError

    def _ask_for_picture(self, form: str) -> None:
        self.picture_asked.emit(form)


def legend_html(entries: Iterable[Entry], remark: str = "") -> str:
    parts = [
        f'<b style="color:{colour}">{mark or html.escape(text)}</b>&nbsp;{html.escape(text) if mark else ""}'
        for mark, colour, text in entries
    ]
    return " &nbsp;".join([*parts, f"&nbsp;<i>{html.escape(remark)}</i>"])
