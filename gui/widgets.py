"""Small building blocks. Whatever shows a user's text shows it as plain text."""

import html
import re
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from core.errors import Fix
from gui import theme

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def reporting(method: Callable[_Arguments, _Result]) -> Callable[_Arguments, Any]:
    """For a method that Qt calls while painting. An exception that left it would crash PySide."""

    @wraps(method)
    def guarded(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result | None:
        try:
            return method(*arguments, **keywords)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return None

    return guarded


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    if wrap:
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        policy = widget.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)  # or one long word would widen the panel
        widget.setSizePolicy(policy)
    return widget


def tooltip(text: str) -> str:
    """Qt would otherwise guess whether the text is HTML."""
    return f"<p>{html.escape(text)}</p>"


def tool_button(text: str, role: str, tip: str = "", checkable: bool = False) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(tip)
    button.setCheckable(checkable)
    button.setProperty("role", role)
    return button


def icon_button(icon: str, meaning: str) -> QToolButton:
    button = tool_button("", "icon", meaning)
    button.setAccessibleName(meaning)
    button.setIcon(theme.icon(icon))
    button.setIconSize(QSize(15, 15) * theme.now().scale)
    return button


def without_mnemonic(text: str) -> str:
    """Chinese puts it after the words, as in 文件(&F)."""
    return re.sub(r"\(&\w\)|&", "", text)


class _ComboBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change the settings that pass under the pointer


class Slider(QSlider):
    """Jumps to a click, and leaves the wheel to the panel around it."""

    MARGIN = 8

    def __init__(self, name: str, accessible_name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setObjectName(name)
        self.setAccessibleName(accessible_name)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.sliderPressed.emit()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self.MARGIN) / (self.width() - 2 * self.MARGIN)
        if event.buttons():
            self.setValue(round(self.minimum() + share * (self.maximum() - self.minimum())))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def combo_box(name: str, accessible_name: str) -> QComboBox:
    """One that long entries do not widen."""
    box = _ComboBox(minimumContentsLength=4)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    box.setObjectName(name)
    box.setAccessibleName(accessible_name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return box


def stack(*widgets: QWidget, spacing: int = 6, stretch: int | None = None) -> QWidget:
    """One above the other. The widget at index `stretch` takes any spare height."""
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
        layout.setSpacing(6)
        for tile in tiles:
            layout.addWidget(tile, 1)


class Squeezable(QWidget):
    """In a scroll area, its contents shrink to their minimum before they scroll, even with wrapped labels."""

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


class Choice(QWidget):
    """A row of buttons of which one is down."""

    chosen = Signal(int)

    def __init__(self, name: str, *texts: str, role: str = "choice") -> None:
        super().__init__()
        self.setObjectName(name)
        self.picked = 0
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        self.group = QButtonGroup(self)
        for index, text in enumerate(texts):
            button = tool_button(text, role, checkable=True)
            button.setChecked(index == 0)
            self.group.addButton(button, index)
            layout.addWidget(button)
        self.group.idClicked.connect(self.pick)

    def pick(self, index: int) -> None:
        if button := self.group.button(index):
            button.setChecked(True)
            self.picked = index
            self.chosen.emit(index)


class Fold(QWidget):
    """Controls that stay out of sight until asked for."""

    def __init__(self, name: str, title: str, contents: QWidget) -> None:
        super().__init__()
        self.button = tool_button(title, "link", checkable=True)
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setObjectName(name)
        self.button.toggled.connect(self._show)
        self._contents = contents
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.button)
        layout.addWidget(contents)
        self._show(False)

    def _show(self, unfolded: bool) -> None:
        self.button.setIcon(theme.icon("down" if unfolded else "right"))
        self._contents.setVisible(unfolded)


class Banner(QFrame):
    """A message in a tone, with its fixes as buttons."""

    def __init__(self, name: str, apply_fix: Callable[[Fix], None]) -> None:
        super().__init__()
        self._apply_fix = apply_fix
        self._fixes: Sequence[Fix] = ()
        self.buttons: list[QPushButton] = []
        self.message = label(wrap=True)
        self.message.setObjectName(name)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(12, 4, 8, 4)
        self.row.addWidget(self.message, 1)

    def say(self, text: str, tone: str, fixes: Sequence[Fix] = ()) -> None:
        self.message.setText(text)
        if self.property("tone") != tone:
            self.setProperty("tone", tone)
            self.style().polish(self)
        if fixes == self._fixes:
            return
        self._fixes = fixes
        while len(self.buttons) < len(fixes):
            self._add_button(len(self.buttons))
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(fixes))
            button.setText(fixes[index].label if index < len(fixes) else "")

    def _add_button(self, index: int) -> None:
        button = QPushButton(self)
        button.setProperty("role", "" if index else "primary")
        button.clicked.connect(lambda: self._apply_fix(self._fixes[index]))
        self.row.insertWidget(1 + index, button)
        self.buttons.append(button)
