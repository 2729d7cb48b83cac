"""Colours and the style sheet."""

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from resources import icon_path

WINDOW = "#eef1f5"
SURFACE = "#ffffff"
HOVER = "#e6eefa"
BORDER = "#d5dbe4"
TEXT = "#1c2633"
MUTED = "#5d6b7d"
DISABLED = "#a5afbc"
ACCENT = "#0b63c4"

# Okabe and Ito's colours, which colour-blind readers can tell apart.
DATA = "#0072b2"
RUN = "#d55e00"
EXACT = "#009e73"
HELD_OUT = "#cc79a7"
BOWL = "#d3e3f4"
CONTOUR = "#8fb2d6"
SERIES = (
    DATA,
    RUN,
    EXACT,
    HELD_OUT,
    "#e69f00",
    "#56b4e9",
    "#332288",
    "#882255",
    "#999933",
    "#44aa99",
    "#aa4499",
    "#555555",
)
PINS = tuple(colour for colour in SERIES if colour not in (RUN, EXACT))
MARK = "#f0e442"

# A strong colour and its tint.
TONES = {
    "neutral": (MUTED, SURFACE),
    "info": (ACCENT, HOVER),
    "good": ("#00785a", "#e5f5ef"),
    "caution": ("#a86400", "#fdf3df"),
    "bad": ("#b3261e", "#fdeceb"),
}


def icon(name: str) -> QIcon:
    return QIcon(icon_path(name))


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def apply(application: QApplication) -> None:
    application.setStyle("Fusion")
    palette = QPalette(QColor(SURFACE), QColor(WINDOW))
    role = QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText), TEXT),
        ((role.Base, role.HighlightedText), SURFACE),
        ((role.Highlight, role.Accent, role.Link), ACCENT),
        ((role.PlaceholderText,), MUTED),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(DISABLED))
    application.setPalette(palette)
    application.setWindowIcon(icon("thetascope"))
    application.setStyleSheet(_style_sheet())


def _style_sheet() -> str:
    arrow = icon_path("down").replace("\\", "/")
    banners = "".join(
        f'Banner[tone="{tone}"] {{ background: {tint}; border-left: 4px solid {strong}; }}'
        for tone, (strong, tint) in TONES.items()
    )
    return f"""
    QMenuBar, QToolBar {{ background: {SURFACE}; border: none; }}
    QToolBar {{ border-bottom: 1px solid {BORDER}; padding: 2px 6px; spacing: 4px; }}
    QToolBar::separator {{ background: {BORDER}; width: 1px; margin: 5px 6px; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QLineEdit:disabled, QComboBox:disabled {{ background: {WINDOW}; }}
    QStatusBar::item {{ border: none; }}
    QSplitter::handle {{ background: transparent; }}
    QScrollArea, QScrollArea > QWidget > QWidget#contents {{ border: none; background: transparent; }}
    Card {{ background: {SURFACE}; border: 1px solid {BORDER}; border-radius: 6px; }}
    Banner {{ border: 1px solid {BORDER}; border-radius: 4px; }}
    {banners}
    QLabel[role="heading"] {{ font-weight: 600; }}
    QLabel[role="muted"] {{ color: {MUTED}; }}
    QLabel[role="error"] {{ color: {TONES["bad"][0]}; }}
    QLabel[role="title"] {{ font-size: 22pt; font-weight: 600; }}
    QLabel[role="figure"] {{ font-size: 12pt; font-weight: 600; }}
    QToolButton {{ border: none; border-radius: 4px; padding: 3px 6px; }}
    QToolButton:hover, QToolButton:focus, QToolButton[role="choice"]:checked {{ background: {HOVER}; }}
    QToolButton[role="choice"] {{ color: {MUTED}; padding: 1px 2px; }}
    QToolButton[role="choice"]:checked, QToolButton[role="link"] {{ color: {ACCENT}; }}
    QToolButton[role="choice"]:disabled, QToolButton[role="link"]:disabled {{ color: {DISABLED}; }}
    QToolButton[role="link"] {{ padding: 1px 0; }}
    QToolButton[role="tab"] {{ color: {MUTED}; padding: 1px 0; }}
    QToolButton[role="tab"]:checked {{ color: {TEXT}; border-radius: 0; border-bottom: 2px solid {ACCENT}; }}
    QToolButton::menu-indicator {{ image: none; }}
    QLabel[role="readout"] {{ background: {SURFACE}; border: 1px solid {BORDER}; padding: 2px 4px; }}
    QPlainTextEdit {{ border: 1px solid {BORDER}; border-radius: 4px; }}
    QToolButton[role="overlay"] {{ background: {SURFACE}; border: 1px solid {BORDER}; color: {ACCENT}; }}
    QToolButton[role="sample"] {{
        border: 1px solid {BORDER}; border-radius: 6px; margin: 0 4px; padding: 8px;
    }}
    QPushButton {{
        background: {SURFACE}; border: 1px solid {BORDER}; border-radius: 4px; padding: 5px 12px;
    }}
    QPushButton:hover, QPushButton:focus {{ border-color: {ACCENT}; }}
    QAbstractButton[role="primary"] {{ background: {ACCENT}; border-color: {ACCENT}; color: {SURFACE}; }}
    QAbstractButton[role="primary"]:hover, QAbstractButton[role="primary"]:focus {{ background: #084f9e; }}
    QAbstractButton[role="primary"]:disabled {{ background: {BORDER}; border-color: {BORDER}; }}
    QLineEdit, QComboBox {{
        background: {SURFACE}; border: 1px solid {BORDER}; border-radius: 4px; padding: 2px 5px;
    }}
    QLineEdit:focus, QComboBox:focus {{ border-color: {ACCENT}; }}
    QComboBox {{ combobox-popup: 0; }}
    QComboBox QLineEdit {{ border: none; padding: 0; }}
    QComboBox::drop-down {{ border: none; width: 18px; }}
    QComboBox::down-arrow {{ image: url("{arrow}"); width: 16px; height: 16px; }}
    QTableView, QListView {{
        border: 1px solid {BORDER}; selection-background-color: {HOVER}; selection-color: {TEXT};
    }}
    QHeaderView {{ background: {SURFACE}; }}
    QHeaderView::section, QTableCornerButton::section {{
        background: #f6f8fb; color: {MUTED}; border: none; padding: 2px 4px;
    }}
    QTabWidget::pane {{ border: none; }}
    QTabBar::tab {{
        color: {MUTED}; padding: 3px 12px; margin-bottom: 5px; border-bottom: 2px solid transparent;
    }}
    QTabBar::tab:selected {{ color: {ACCENT}; border-bottom-color: {ACCENT}; }}
    QTabBar::tab:disabled {{ color: {DISABLED}; }}
    QScrollBar {{ background: transparent; }}
    QScrollBar:vertical {{ width: 10px; }}
    QScrollBar:horizontal {{ height: 10px; }}
    QScrollBar::handle {{
        background: #c3cbd6; border-radius: 3px; margin: 2px; min-width: 20px; min-height: 20px;
    }}
    QScrollBar::handle:horizontal {{ min-height: 0; }}
    QScrollBar::handle:vertical {{ min-width: 0; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QProgressBar {{ background: {BORDER}; border: none; border-radius: 3px; max-height: 6px; }}
    QProgressBar::chunk {{ background: {ACCENT}; border-radius: 3px; }}
    """
