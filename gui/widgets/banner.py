"""A message with its fixes."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QPushButton

from core.errors import Fix
from gui.widgets.controls import label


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
        self.row.setContentsMargins(12, 2, 8, 2)
        self._choices = QHBoxLayout()
        self._choices.addStretch()
        self._flow = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        self._flow.setSpacing(4)
        self._flow.addWidget(self.message, 1)
        self._flow.addLayout(self._choices)
        self.row.addLayout(self._flow, 1)

    def say(self, text: str, tone: str, fixes: Sequence[Fix] = ()) -> None:
        self.message.setText(text)
        if self.property("tone") != tone:
            self.setProperty("tone", tone)
            self.style().polish(self)
        if fixes == self._fixes:
            return
        self._fixes = fixes
        wanted = sum(self.fontMetrics().horizontalAdvance(f"{fix.label}MMM") for fix in fixes)
        is_crowded = len(fixes) > 1 and wanted > self.window().width() / 4
        self._flow.setDirection(
            QBoxLayout.Direction.TopToBottom if is_crowded else QBoxLayout.Direction.LeftToRight
        )
        while len(self.buttons) < len(fixes):
            self._add_button(len(self.buttons))
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(fixes))
            button.setText(fixes[index].label if index < len(fixes) else "")

    def _add_button(self, index: int) -> None:
        button = QPushButton(self)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that after a click, Space still plays
        button.setProperty("role", "" if index else "primary")
        button.clicked.connect(lambda: self._apply_fix(self._fixes[index]))
        self._choices.insertWidget(index, button)
        self.buttons.append(button)
