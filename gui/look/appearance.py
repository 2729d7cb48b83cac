"""The theme, language, notation and size of type. The first two follow the system until one is chosen."""

from dataclasses import replace

from PySide6.QtCore import QLibraryInfo, QLocale, QObject, Qt, QTranslator, Signal
from PySide6.QtGui import QFontDatabase, QFontInfo
from PySide6.QtWidgets import QApplication

from core.support.language import use_translations
from core.support.notation import Notation, use_notation
from gui.look import preferences, theme
from gui.look.style import apply_palette
from resources import LANGUAGES, translations

THEMES = {"light": theme.LIGHT, "dark": theme.DARK}
_PRESENTATION_SCALE = 1.3
_CHINESE_FONTS = "Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC"


class Appearance(QObject):
    changed = Signal()  # to take effect at the next `apply`

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.choices = {
            key: preferences.text(key) for key in ("theme", "language", "notation")
        }  # "" follows the system
        self.presenting = False
        self._qt_translator = QTranslator(self)  # for the standard dialogs and buttons
        QApplication.setStyle("Fusion")
        QApplication.setWindowIcon(theme.icon("thetascope"))
        QApplication.styleHints().colorSchemeChanged.connect(self.changed)

    @property
    def look(self) -> theme.Theme:
        is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        chosen = THEMES.get(self.choices["theme"], theme.DARK if is_dark else theme.LIGHT)
        return replace(chosen, scale=_PRESENTATION_SCALE) if self.presenting else chosen

    @property
    def language(self) -> str:
        chosen = self.choices["language"]
        return chosen if chosen in LANGUAGES else first_offered(QLocale.system().uiLanguages())

    @property
    def notation(self) -> Notation:
        return "weights" if self.choices["notation"] == "weights" else "theta"

    def choose(self, key: str, choice: str) -> None:
        self.choices[key] = choice
        preferences.remember(key, choice)
        self.changed.emit()

    def present(self, presenting: bool) -> None:
        self.presenting = presenting
        self.changed.emit()

    def apply(self) -> None:
        application, look, language = QApplication.instance(), self.look, self.language
        assert isinstance(application, QApplication)
        theme.use(look)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
        font.setPointSizeF(look.scale * font.pointSizeF())
        if language == "zh_CN":  # left to itself, the system may pick the Japanese forms of the characters
            font.setFamilies([QFontInfo(font).family(), *_CHINESE_FONTS])
        application.setFont(font)
        apply_palette(application, look)
        use_translations(translations(language))
        use_notation(self.notation)
        application.removeTranslator(self._qt_translator)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if self._qt_translator.load(f"qtbase_{language}", folder):
            application.installTranslator(self._qt_translator)


def first_offered(wanted: list[str]) -> str:
    """The first of the system's languages that is offered here, or else English."""
    for locale in map(QLocale, wanted):
        for code in LANGUAGES:
            if (locale.language(), locale.script()) == (QLocale(code).language(), QLocale(code).script()):
                return code
    return "en"
