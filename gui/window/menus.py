"""The menus."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from core.support.language import tr
from core.support.notation import Notation
from gui.dialogs.keys import KeysDialog
from gui.look import preferences
from gui.state.controller import NOTATION
from gui.window.actions import Actions
from gui.window.services import Services
from resources import LANGUAGES


class Menus(QMenuBar):
    def __init__(self, services: Services, a: Actions) -> None:
        super().__init__()
        self._services = services
        self._recent = self._menu(tr("Open &recent"), [])
        self._recent.setObjectName("recent")
        pictures = a.export_png, a.export_svg, a.export_gif
        export = self._menu(
            tr("&Export"), [*pictures, None, *a.export_tables, None, a.export_script, a.export_report]
        )
        opening = (
            a.open,
            self._recent,
            self._menu(tr("Open a sy&nthetic sample"), a.samples),
            a.reload,
            a.import_options,
            a.add_columns,
        )
        themes = self._choices(tr("&Theme"), "theme", {"light": tr("&Light"), "dark": tr("&Dark")})
        languages = self._choices(tr("&Language"), "language", LANGUAGES)
        speeds = self._menu(tr("Spee&d"), a.speeds)
        keys, about = (
            QAction(tr("&Keyboard shortcuts"), self, shortcut=QKeySequence("F1")),
            QAction(tr("&About Thetascope"), self),
        )
        keys.setObjectName("keys")
        keys.triggered.connect(lambda: KeysDialog(a.findChildren(QAction), self.window()).open())
        about.triggered.connect(self._about)
        lessons = a.lessons
        taking = (
            self._menu(tr("The &course"), lessons.course),
            lessons.next,
            lessons.back,
            lessons.again,
            lessons.leave,
        )
        for menu in (
            self._menu(tr("&File"), [*opening, None, a.save, a.save_as, export, None, a.quit]),
            self._menu(tr("&Edit"), [a.undo, a.redo, None, a.copy_plots, *a.copy_equations, a.paste]),
            self._menu(
                tr("&Run"),
                [
                    a.run,
                    a.pause,
                    a.play_or_pause,
                    a.step,
                    a.step_back,
                    a.reset,
                    None,
                    a.to_start,
                    a.to_end,
                    speeds,
                    None,
                    a.cancel,
                ],
            ),
            self._menu(tr("&Compare"), [a.pin, a.race, a.ring, a.unpin_all]),
            self._menu(
                tr("&View"),
                [
                    *a.pages.values(),
                    None,
                    *a.plot_counts,
                    a.maximise,
                    a.present,
                    None,
                    themes,
                    languages,
                    self._notations(),
                    a.reset_layout,
                ],
            ),
            self._menu(tr("&Lessons"), [*taking, None, *lessons.writing]),
            self._menu(tr("&Help"), [keys, about]),
        ):
            self.addMenu(menu)
        services.files.recent_changed.connect(self._list_recent, Qt.ConnectionType.QueuedConnection)
        self._list_recent()

    def _menu(self, title: str, entries: Iterable[QAction | QMenu | None]) -> QMenu:
        """None is a separator."""
        menu = QMenu(title, self)
        for entry in entries:
            if isinstance(entry, QMenu):
                menu.addMenu(entry)
            elif entry:
                menu.addAction(entry)
            else:
                menu.addSeparator()
        return menu

    def _choices(self, title: str, key: str, names: dict[str, str]) -> QMenu:
        appearance, group = self._services.appearance, QActionGroup(self)
        chosen = appearance.choices[key] if appearance.choices[key] in names else ""
        for choice, name in ({"": tr("Follow the &system")} | names).items():
            action = QAction(name, group, checkable=True, checked=choice == chosen)
            action.setObjectName(f"{key}:{choice}")
            action.triggered.connect(lambda _=False, choice=choice: appearance.choose(key, choice))
        return self._menu(title, group.actions())

    def _notations(self) -> QMenu:
        chosen, group = self._services.controller.view[NOTATION], QActionGroup(self)
        for notation, text in zip(get_args(Notation), ("h, θ", "f, w, b"), strict=True):
            action = QAction(text, group, checkable=True, checked=notation == chosen.value)
            action.setObjectName(f"notation:{notation}")
            action.triggered.connect(lambda _=False, notation=notation: chosen.set(notation))
        return self._menu(tr("&Notation"), group.actions())

    def _list_recent(self) -> None:
        files, paths = self._services.files, preferences.texts("recent")
        self._recent.clear()
        for path in paths:
            self._recent.addAction(path.replace("&", "&&"), partial(files.open_path, Path(path)))
        self._recent.addSeparator()
        self._recent.addAction(tr("&Forget these and the last folder"), files.forget_recent)
        self._recent.setEnabled(bool(paths or preferences.text("folder")))

    def _about(self) -> None:
        from importlib.metadata import version  # slow to import

        summary = tr("Fit a line to your data, and watch gradient descent find it.")
        credit = tr("The Chinese text is model-translated.")
        QMessageBox.about(
            self.window(),
            tr("About Thetascope"),
            f"Thetascope {version('thetascope')}\n\n{summary}\n\n{credit}",
        )
