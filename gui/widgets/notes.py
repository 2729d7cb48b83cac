"""Notes, each with its fixes as links."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from core.errors import Fix, Remark
from core.support.messages import Text
from core.support.wording import one_line
from gui.widgets.containers import stack
from gui.widgets.controls import label, tool_button


class Notes(QWidget):
    def __init__(
        self, name: str, apply_fix: Callable[[Fix], None], role: str = "muted", is_wide: bool = False
    ) -> None:
        super().__init__()
        self.setObjectName(name)
        self._apply_fix, self._role, self._is_wide = apply_fix, role, is_wide
        self._shown: list[tuple[str, tuple[Fix, ...]]] = []
        self._layout, self._list = QVBoxLayout(self), QWidget()
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self._list)

    def text(self) -> str:
        return "\n\n".join(text for text, _ in self._shown)

    def show_notes(self, notes: Sequence[Text]) -> None:
        wanted = [(str(note), note.fixes if isinstance(note, Remark) else ()) for note in notes]
        if wanted == self._shown:
            return
        self._shown, old = wanted, self._list
        self._list = stack(*(self._note(*note) for note in wanted), spacing=3 if self._is_wide else 8)
        self._layout.replaceWidget(old, self._list)
        self._list.show()
        old.hide()
        old.deleteLater()  # one of its links may be what has just been clicked

    def _note(self, text: str, fixes: tuple[Fix, ...]) -> QWidget:
        links = [tool_button(one_line(fix.label, 44).replace("&", "&&"), "link") for fix in fixes]
        for link, fix in zip(links, fixes, strict=True):
            link.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            link.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
            link.clicked.connect(partial(self._take, fix))
        if not self._is_wide:
            return stack(label(text, self._role, wrap=True), *links, spacing=0)
        row = QHBoxLayout(note := QFrame())
        note.setProperty("role", "finding")
        row.setContentsMargins(8, 2, 8, 2)
        row.setSpacing(12)
        row.addWidget(label(text, self._role, wrap=True), 1)
        for link in links:
            row.addWidget(link)
        return note

    def _take(self, fix: Fix) -> None:
        self._apply_fix(fix)
