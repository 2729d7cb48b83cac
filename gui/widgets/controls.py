"""Labels, buttons and other small controls. Whatever shows a user's text shows it as plain text."""

import html
import re

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QMenu,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

from gui.look import theme
from gui.state.view_state import Observable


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
    """Plain text as a tooltip's HTML. Qt would otherwise guess whether the text is HTML."""
    return f"<p>{html.escape(text)}</p>"


def tool_button(text: str, role: str, tip: str = "", checkable: bool = False) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(tip)
    button.setCheckable(checkable)
    button.setProperty("role", role)
    return button


def toggle(name: str, text: str, role: str, is_on: Observable[bool], tip: str = "") -> QToolButton:
    """A button that stays down, and is one with a piece of the view's state."""
    button = _Toggle(is_on)
    button.setObjectName(name)
    button.setText(text)
    button.setToolTip(tip)
    button.setProperty("role", role)
    return button


class _Toggle(QToolButton):
    def __init__(self, is_on: Observable[bool]) -> None:
        super().__init__()
        self._is_on = is_on
        self.setCheckable(True)
        self._show()
        self.toggled.connect(is_on.set)
        is_on.changed.connect(self._show)

    def _show(self) -> None:
        self.setChecked(self._is_on.value)


def menu_button(text: str, role: str, menu: QMenu, tip: str = "") -> QToolButton:
    """A button that opens a menu, with an arrow that says so."""
    button = tool_button(text, role, tip)
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setProperty("opens", True)
    return button


def icon_button(icon: str, meaning: str) -> QToolButton:
    button = tool_button("", "icon", meaning)
    button.setAccessibleName(meaning)
    button.setIcon(theme.icon(icon))
    button.setIconSize(QSize(15, 15) * theme.now().scale)
    return button


def without_mnemonic(text: str) -> str:
    """The text without its mnemonic, which Chinese puts after the words, as in 文件(&F)."""
    return re.sub(r"\(&\w\)|&", "", text)


_Key = Qt.Key
_JUMPS = _Key.Key_PageUp, _Key.Key_PageDown, _Key.Key_Home, _Key.Key_End


class _ComboBox(QComboBox):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """No key for getting about changes the choice. Up and Down open the list."""
        if event.key() in (_Key.Key_Up, _Key.Key_Down):
            self.showPopup()
        elif event.key() in (
            *_JUMPS[:2],
            *([] if self.isEditable() else [*_JUMPS, _Key.Key_Left, _Key.Key_Right]),
        ):
            event.ignore()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change the settings that pass under the pointer


class Slider(QSlider):
    """A slider that jumps to a click, and leaves the wheel to the panel around it."""

    MARGIN = 8

    def __init__(self, name: str, accessible_name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setObjectName(name)
        self.setAccessibleName(accessible_name)
        self.setFocusPolicy(
            Qt.FocusPolicy.TabFocus
        )  # so that after a drag, a clicker's arrows do not move it

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _JUMPS:
            event.ignore()
        else:
            super().keyPressEvent(event)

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
    """A combo box that long entries do not widen."""
    box = _ComboBox(minimumContentsLength=4)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    box.setObjectName(name)
    box.setAccessibleName(accessible_name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return box


class Choice(QWidget):
    """A row of buttons of which one is down."""

    chosen = Signal(int)

    def __init__(self, name: str, *texts: str, role: str = "choice") -> None:
        super().__init__()
        self.setObjectName(name)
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
        self.show_picked(index)
        self.chosen.emit(index)

    def show_picked(self, index: int) -> None:
        self.group.button(index).setChecked(True)
