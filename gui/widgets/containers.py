"""Widgets that hold and arrange others."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from core.study import Study
from core.support.wording import one_line
from gui.look import theme
from gui.state.open_work import OpenWork
from gui.state.view_state import Observable
from gui.widgets.controls import (
    label,
    toggle,
    tooltip,
)


def stack(*widgets: QWidget, spacing: int = 6, stretch: int | None = None) -> QWidget:
    """A column of the widgets. The one at index `stretch` takes any spare height."""
    container = QWidget()
    layout = QVBoxLayout(container)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for index, widget in enumerate(widgets):
        layout.addWidget(widget, int(index == stretch))
    return container


class Tiles(QWidget):
    """Equal shares of a row or a column. Whichever are hidden leave their room to the others."""

    def __init__(self, *tiles: QWidget, across: bool) -> None:
        super().__init__()
        self.tiles = tiles
        layout = QHBoxLayout(self) if across else QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        for tile in tiles:
            layout.addWidget(tile, 1)
        self._layout = layout

    def share(self, *parts: int) -> None:
        """Gives each tile so many parts of the room. One with none gets only what it asks for."""
        for index, part in enumerate(parts):
            self._layout.setStretch(index, part)


class Squeezable(QWidget):
    """A holder for a scroll area, whose contents shrink before they scroll, even with wrapped labels."""

    def __init__(self, contents: QWidget) -> None:
        super().__init__()
        self._contents = contents
        contents.setParent(self)

    def minimumSizeHint(self) -> QSize:
        return self._contents.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._contents.resize(event.size())


def scrolling(contents: QWidget) -> QScrollArea:
    contents.setObjectName("contents")
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(contents)
    return area


class Card(QFrame):
    """A panel with a heading, beside which `header` takes small controls."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(10, 7, 10, 8)
        self.body.setSpacing(5)
        self.header = QHBoxLayout()
        self.header.setSpacing(3)
        self.title = label(title, "heading")
        self.header.addWidget(self.title)
        self.header.addStretch()
        self.body.addLayout(self.header)


class Section(Card):
    """A part of the side column."""

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.body.setContentsMargins(12, 6, 10, 7)
        self.body.setSpacing(3)


class Fold(QWidget):
    """Controls that stay out of sight until asked for."""

    def __init__(self, name: str, title: str, contents: QWidget, unfolded: Observable[bool]) -> None:
        super().__init__()
        self.button = toggle(name, title, "link", unfolded)
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.toggled.connect(self._show)
        self._contents, self._summary = contents, label(role="muted")
        self._summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        row = QHBoxLayout()
        row.addWidget(self.button)
        row.addWidget(self._summary, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(row)
        layout.addWidget(contents)
        self._show(unfolded.value)

    def summarise(self, text: str) -> None:
        """Says beside the button what is set among the controls."""
        self._summary.setText(one_line(text, 36))
        self._summary.setToolTip(tooltip(text) if text else "")

    def _show(self, unfolded: bool) -> None:
        self.button.setIcon(theme.icon("down" if unfolded else "right"))
        self._contents.setVisible(unfolded)


class LiveCard(Card):
    """A card that shows each study while it is in sight, and lets go of it otherwise."""

    def __init__(self, title: str, work: OpenWork) -> None:
        super().__init__(title)
        self.work = work
        self.study: Study | None = None
        work.study_changed.connect(self._follow)

    def show_study(self) -> None:
        raise NotImplementedError

    def shows_alike(self, old: Study, new: Study) -> bool:
        return False

    def is_in_sight(self) -> bool:
        return self.isVisible()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def _follow(self) -> None:
        old, new = self.study, self.work.study
        if old is new or (old and new and self.shows_alike(old, new)):
            return
        self.study = new if self.is_in_sight() else None
        if self.study is not old:
            self.show_study()


class StudyCard(LiveCard):
    """One that shows only the rows, the columns and the terms."""

    def shows_alike(self, old: Study, new: Study) -> bool:
        return old.problem is not None and old.problem is new.problem
