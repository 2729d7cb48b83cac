"""Asking for a file, starting in the folder that was used last."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from core.project import SUFFIX
from core.source import SUFFIXES
from core.support.language import tr
from gui.look import preferences

_TABLES = " ".join(f"*{suffix}" for suffix in SUFFIXES)


def ask_to_open(parent: QWidget, title: str, projects: bool = False) -> Path | None:
    usual = tr("Tables and projects ({} *{})", _TABLES, SUFFIX) if projects else tr("Tables ({})", _TABLES)
    dialog = _dialog(parent, title, [usual, tr("All files (*)")])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _answer(dialog)


def ask_to_save(parent: QWidget, title: str, name: str, kinds: Sequence[str]) -> tuple[Path, int] | None:
    """Asks for a path, and gives it with the index of the kind chosen.

    All kinds have the suffix of `name`, which may also say in which folder to start.
    """
    filters = [f"{kind} (*{Path(name).suffix})" for kind in kinds]
    dialog = _dialog(parent, title, filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    if Path(name).is_absolute():
        dialog.setDirectory(str(Path(name).parent))
    dialog.selectFile(Path(name).name)
    path, kind = _answer(dialog), dialog.selectedNameFilter()
    if path and path.suffix.lower() != Path(name).suffix:  # such as `week 1.2`
        path = path.with_name(path.name + Path(name).suffix)
        if path.exists():  # so that the dialog asks before it is replaced
            return ask_to_save(parent, title, str(path), kinds)
    return (path, filters.index(kind) if kind in filters else 0) if path else None


def _dialog(parent: QWidget, title: str, filters: Sequence[str]) -> QFileDialog:
    dialog = QFileDialog(parent, title, preferences.text("folder"))
    dialog.setNameFilters(filters)
    # Qt's own translations lack these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of type:"))
    return dialog


def _answer(dialog: QFileDialog) -> Path | None:
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    preferences.remember("folder", str(path.parent))
    return path
