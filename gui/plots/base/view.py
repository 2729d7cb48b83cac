"""What every view shares: a title, a legend, controls that show under the pointer, and a picture of it."""

import html
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QEnterEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMenu,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from core.support.language import tr
from gui.look import theme
from gui.widgets.containers import Card
from gui.widgets.controls import icon_button, tooltip

SOLID, DASHED, DOTTED, DOT, CROSS = "━", "╍", "┉", "●", "✚"
Entry = tuple[str, str, str]  # a symbol, its colour and its meaning


class View(Card):
    maximise_asked = Signal()
    picture_asked = Signal(str)  # png, svg or clipboard
    follows_cursor = True
    caption = ""  # the legend, for a picture
    surface: QWidget

    def __init__(self, name: str, title: str) -> None:
        super().__init__(title)
        self.setObjectName(name)
        self.body.setContentsMargins(4, 2, 2, 0)
        self.body.setSpacing(0)
        self._legend_parts: object = None
        self.legend = QLabel(self, textFormat=Qt.TextFormat.RichText)
        self.legend.setProperty("role", "muted")
        font = self.legend.font()
        font.setPointSizeF(0.9 * font.pointSizeF())
        self.legend.setFont(font)
        self.legend.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.header.insertWidget(1, self.legend, 1)
        self.header.setSpacing(8)

        self.controls = QFrame(self)
        self.controls.setProperty("role", "controls")
        self._row = QHBoxLayout(self.controls)
        self._row.setContentsMargins(3, 2, 3, 2)
        self._row.setSpacing(2)
        self._row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetFixedSize)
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
        self._row.addWidget(pictures)
        self._row.addWidget(self._maximise)
        self.controls.hide()
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self.reveal_controls)

    def add_control(self, control: QWidget) -> None:
        self._row.insertWidget(self._row.count() - 2, control)

    def reveal_controls(self) -> None:
        """Shows the controls while the view is pointed at or has the focus, and otherwise hides them."""
        focus = QApplication.focusWidget()
        wanted = self.underMouse() or bool(focus and self.isAncestorOf(focus))
        self.controls.setVisible(wanted or any(menu.isVisible() for menu in self._menus()))
        self.place_controls()

    def place_controls(self) -> None:
        """Puts them at the top right: beside the legend if there is room, and otherwise under it."""
        if self.controls.isHidden():
            return
        self._row.activate()
        left = self.width() - self.controls.width() - 4
        is_clear = self.legend.isHidden() or self.legend.x() + self.legend.sizeHint().width() < left
        self.controls.move(max(left, 0), 1 if is_clear else self.surface.y())
        self.controls.raise_()

    def enterEvent(self, event: QEnterEvent) -> None:
        self.reveal_controls()

    def leaveEvent(self, event: QEvent) -> None:
        self.reveal_controls()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.place_controls()

    def tab_stops(self) -> list[QWidget]:
        """The plot, and then its controls from left to right."""
        parts = (item.widget() for index in range(self._row.count()) if (item := self._row.itemAt(index)))
        stops = [self.surface]
        for part in filter(None, parts):
            stops.extend(part.findChildren(QToolButton) or (part,))
        return stops

    def show_maximised(self, maximised: bool) -> None:
        self._maximise.setIcon(theme.icon("restore" if maximised else "maximise"))

    def set_legend(self, entries: Iterable[Entry], remark: str = "", hint: str = "") -> None:
        """Sets the legend's entries and remark. A hint is about the mouse, so a picture goes without it."""
        entries = list(entries)
        if (entries, remark, hint) == self._legend_parts:
            return
        self._legend_parts = entries, remark, hint
        self.caption = legend_html(entries, remark)
        self.legend.setText(legend_html(entries, remark or hint))
        self.legend.setToolTip(
            tooltip("; ".join(filter(None, [*(text for *_, text in entries), remark, hint])))
        )
        self.place_controls()

    def paint_surface(self, painter: QPainter, target: QRectF) -> None:
        raise NotImplementedError

    def _menus(self) -> list[QMenu]:
        buttons = self.controls.findChildren(QToolButton) if QApplication.activePopupWidget() else []
        return [menu for button in buttons if (menu := button.menu())]

    def _ask_for_picture(self, form: str) -> None:
        self.picture_asked.emit(form)


def legend_html(entries: Iterable[Entry], remark: str = "") -> str:
    parts = [
        f'<b style="color:{colour}">{mark}</b>&nbsp;{html.escape(text)}' for mark, colour, text in entries
    ]
    return " &nbsp;".join([*parts, f"&nbsp;<i>{html.escape(remark)}</i>"])
