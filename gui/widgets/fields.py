"""Editors for settings, made from their declarations."""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QLineEdit, QWidget

from core.errors import InputError
from core.formula import FormulaError
from core.settings import OPTIONS, Settings
from core.settings.options import Option, strength
from core.support.language import tr
from core.support.wording import quoted
from gui.widgets.controls import combo_box, label, tool_button, tooltip

# Edited on the Model page.
TERM_SETTINGS = "degree", "products", "no_intercept", "exact_labels"
ROW_SETTINGS = "gaps", "where", "weights", "sigma"
CHOOSING_SETTINGS = "ridge", "lasso", "holdout", "folds"
MODEL_SETTINGS = (*TERM_SETTINGS, *ROW_SETTINGS, *CHOOSING_SETTINGS)
_WINDOW_KEYS = Qt.Key.Key_Z, Qt.Key.Key_Y, Qt.Key.Key_D, Qt.Key.Key_E, Qt.Key.Key_Home, Qt.Key.Key_End
_WIDEST_LABEL = OPTIONS["alpha"].label  # so that the editors of all forms line up


class TextField(QLineEdit):
    """A setting's text editor. Typing takes effect on Enter, on leaving it, or when a run starts."""

    def __init__(self, name: str, form: "Form") -> None:
        self._name, self._form, self._shown = name, form, ""
        super().__init__(placeholderText=tr(OPTIONS[name].automatic), maxLength=1_000_000)
        self.setAcceptDrops(False)  # Qt would take a dropped file as a move
        self.editingFinished.connect(self.commit)

    def event(self, event: QEvent) -> bool:
        """Leaves keys such as Ctrl+Z to the window while nothing is typed."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            for_window = (
                event.key() in _WINDOW_KEYS and event.modifiers() & Qt.KeyboardModifier.ControlModifier
            )
            plays = event.key() == Qt.Key.Key_Space and OPTIONS[self._name].parse is not str
            if (for_window or plays) and self.text().strip() == self._shown:
                return False
        return super().event(event)

    def show_value(self, value: object) -> None:
        text = (
            "; ".join(value)
            if OPTIONS[self._name].repeated and isinstance(value, tuple)
            else str(OPTIONS[self._name].shown(value))
        )
        if text != self._shown:
            self._shown = text
            self.setText(text)
            self.setCursorPosition(0)
            self._form.complain(self._name, "")

    def discard_typing(self) -> None:
        self.setText(self._shown)
        self._form.complain(self._name, "")

    def commit(self) -> bool:
        """Applies the text, and says whether it is usable."""
        option, text = OPTIONS[self._name], self.text().strip()
        try:
            if not text:
                value = Settings().get(self._name)
            elif option.repeated:
                value = tuple(map(option.value_of, filter(None, re.split(r"\s*;\s*|,\s+", text))))
            else:
                value = option.value_of(text)
        except ValueError as error:
            self._form.complain(
                self._name, tr("{} must be {}, not {}.", tr(option.label), error, quoted(text))
            )
            return False
        if text != self._shown:
            try:
                self._form.check(self._name, value)
            except InputError as error:
                self._point_at(error)
                return False
        self._form.complain(self._name, "")
        if text != self._shown:
            self._shown = text
            self._form.edited.emit(self._name, value)
        return True

    def _point_at(self, error: InputError) -> None:
        self._form.complain(self._name, str(error))
        if isinstance(error, FormulaError) and error.text:
            # Qt counts in UTF-16.
            lead = self.text().find(error.text)
            start, stop = (
                len(self.text()[: lead + at].encode("utf-16-le", "replace")) // 2 for at in error.span
            )
            self.setSelection(start, stop - start)


class Form(QWidget):
    """A labelled editor for each named setting. Each editor's object name is its setting's name."""

    edited = Signal(str, object)

    def __init__(self, *names: str) -> None:
        super().__init__()
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setVerticalSpacing(3)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.editors: dict[str, QWidget] = {}
        self._show_value: dict[str, Callable[[object], None]] = {}
        self._complaints: dict[str, str] = {}
        self.check: Callable[[str, object], object] = lambda name, value: None  # may raise InputError
        for name in names:
            option = OPTIONS[name]
            editor = self.editors[name] = self._editor(name, option)
            editor.setObjectName(name)
            editor.setAccessibleName(tr(option.label))
            editor.setToolTip(tooltip(tr(option.help)))
            self.add_row(tr(option.label), editor)
        self.complaint = label(role="error", wrap=True)
        self.complaint.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.complaint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.rows.addRow(self.complaint)
        self.rows.setRowVisible(self.complaint, False)

    def add_row(self, text: str, editor: QWidget, position: int = -1) -> None:
        caption = label(text, "muted")
        caption.setMinimumWidth(self.fontMetrics().horizontalAdvance(tr(_WIDEST_LABEL)) + 2)
        self.rows.insertRow(position, caption, editor)

    def show_settings(self, settings: Settings, idle: Collection[str] = ()) -> None:
        """Shows the values, and hides the settings that do not apply or are `idle`."""
        for name, editor in self.editors.items():
            self._show_value[name](settings.get(name))
            if editor.isHidden() == (applies := settings.applies(name) and name not in idle):
                self.rows.setRowVisible(editor, applies)
                field = editor.lineEdit() if isinstance(editor, QComboBox) else editor
                if isinstance(field, TextField):
                    field.discard_typing()

    def suggest(self, name: str, texts: Iterable[str]) -> None:
        box = self.editors[name]
        assert isinstance(box, QComboBox)
        typed = box.currentText()
        box.clear()
        box.addItems(list(texts))
        box.setEditText(typed)

    def complain(self, name: str, text: str) -> None:
        self._complaints[name] = text
        self.complaint.setText(" ".join(filter(None, self._complaints.values())))
        self.rows.setRowVisible(self.complaint, bool(self.complaint.text()))

    def _editor(self, name: str, option: Option) -> QWidget:
        if option.choices:
            return self._choice_box(name, option)
        if not option.parse:
            switch = QCheckBox()
            switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            switch.toggled.connect(lambda on: self.edited.emit(name, on))
            self._show_value[name] = lambda value: _quietly(switch, lambda: switch.setChecked(bool(value)))
            return switch
        field = TextField(name, self)
        self._show_value[name] = field.show_value
        if option.parse is strength:
            automatic = tool_button(tr("Choose"), "link", tr("By cross-validation"))
            automatic.setObjectName(f"{name}_auto")
            automatic.setCursor(Qt.CursorShape.ArrowCursor)
            automatic.clicked.connect(lambda: self.edited.emit(name, "auto"))
            inside = QHBoxLayout(field)
            inside.setContentsMargins(0, 0, 4, 0)
            inside.addWidget(automatic, 0, Qt.AlignmentFlag.AlignRight)
        if option.suggestions is None:
            return field
        box = combo_box(name, tr(option.label))
        box.addItems(list(map(tr, option.suggestions.values())))
        box.setLineEdit(field)
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        box.activated.connect(lambda: field.commit())
        return box

    def _choice_box(self, name: str, option: Option) -> QComboBox:
        box = combo_box(name, tr(option.label))
        if option.automatic:
            box.addItem(tr("Automatic"), None)
            box.setItemData(0, tr(option.automatic), Qt.ItemDataRole.ToolTipRole)
        for value, text in (option.choices or {}).items():
            box.addItem(tr(text), value)

        def show_value(value: object) -> None:
            if value is not None and box.findData(value) < 0:  # given on the command line
                box.addItem(str(value), value)
            box.setCurrentIndex(0 if value is None else box.findData(value))

        box.currentIndexChanged.connect(lambda: self.edited.emit(name, box.currentData()))
        self._show_value[name] = lambda value: _quietly(box, lambda: show_value(value))
        return box


def commit_typing(window: QWidget) -> bool:
    """Applies what is typed in every field, and says whether all of it is usable.

    Toolbar buttons and shortcuts take no focus, so a field may hold text that has not taken effect.
    """
    unusable = [field for field in window.findChildren(TextField) if field.isVisible() and not field.commit()]
    if unusable:
        unusable[0].setFocus()
        if not unusable[0].hasSelectedText():  # which points at the mistake
            unusable[0].selectAll()
    return not unusable


def _quietly(widget: QWidget, change: Callable[[], None]) -> None:
    widget.blockSignals(True)
    change()
    widget.blockSignals(False)


def typed_number(text: str) -> float | None:
    """None unless it is one finite number. A decimal comma will do."""
    with suppress(ValueError):
        value = float(text.replace("−", "-").replace(",", "" if "." in text else "."))
        return value if abs(value) < 1e300 else None
    return None
