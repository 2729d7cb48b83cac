"""A theme as Qt's palette and style sheet."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from gui.look.theme import Theme
from resources import icon_path


def apply_palette(application: QApplication, look: Theme) -> None:
    palette = QPalette(QColor(look.surface), QColor(look.window))
    role = QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), look.text),
        ((role.Base, role.HighlightedText, role.ToolTipBase), look.surface),
        ((role.AlternateBase,), look.header),
        ((role.Highlight, role.Accent, role.Link), look.accent),
        ((role.PlaceholderText,), look.muted),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(look.disabled))
    application.setPalette(palette)


def style_sheet(look: Theme) -> str:
    arrow, tick = (icon_path(name).replace("\\", "/") for name in ("down", "tick"))
    box = round(12 * look.scale)
    tones = {"neutral": (look.handle, look.header), "info": (look.accent, look.hover)}
    tones |= {tone: (strong, look.tint[tone]) for tone, strong in look.strong.items()}
    banners = "".join(
        f'Banner[tone="{tone}"] {{ background: {tint}; border-left: 4px solid {strong}; }}'
        for tone, (strong, tint) in tones.items()
    )
    return f"""
    QMenuBar, QToolBar {{ background: {look.surface}; border: none; }}
    QToolBar {{ border-bottom: 1px solid {look.border}; padding: 0 6px; spacing: 4px; }}
    QToolBar::separator {{ background: {look.border}; width: 1px; margin: 5px 6px; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QLineEdit:disabled, QComboBox:disabled {{ background: {look.window}; }}
    QSplitter::handle, PlotGrid, QStackedWidget#page_stack {{ background: {look.border}; }}
    QScrollArea, QScrollArea > QWidget > QWidget#contents {{ border: none; background: transparent; }}
    Card, RunKey, QScrollArea#side {{ background: {look.surface}; }}
    Section {{ border-bottom: 1px solid {look.border}; }}
    Transport {{ background: {look.surface}; border-top: 1px solid {look.border}; }}
    Banner {{ border: none; }}
    QFrame[role="controls"] {{
        background: {look.surface}; border: 1px solid {look.border}; border-radius: 5px;
    }}
    {banners}
    QFrame[role="finding"] {{ background: {look.tint["caution"]}; border-radius: 4px; }}
    QLabel[role="heading"] {{ font-weight: 600; }}
    QLabel[role="muted"] {{ color: {look.muted}; }}
    QLabel[role="error"] {{ color: {look.strong["bad"]}; }}
    QLabel[role="title"] {{ font-size: {22 * look.scale:.0f}pt; font-weight: 600; }}
    QLabel[role="figure"] {{ font-size: {12 * look.scale:.0f}pt; font-weight: 600; }}
    QToolButton {{ border: none; border-radius: 4px; padding: 3px 6px; }}
    QToolButton:hover, QToolButton[role="choice"]:checked {{ background: {look.hover}; }}
    QToolButton[role="choice"] {{ color: {look.muted}; padding: 1px 1px; }}
    QToolButton[role="choice"]:checked, QToolButton[role="link"] {{ color: {look.accent}; }}
    QToolButton[role="choice"]:disabled, QToolButton[role="link"]:disabled {{ color: {look.disabled}; }}
    QToolButton[role="link"] {{ padding: 1px 0; }}
    QToolButton[role="title"] {{ font-weight: 600; padding: 1px 0 1px 2px; }}
    QToolButton[opens="true"] {{ padding-right: 12px; }}
    QToolButton[role="icon"] {{ padding: 1px 0; }}
    QToolButton:focus, QToolButton[role="choice"]:focus:checked, QCheckBox:focus {{
        background: {look.handle};
    }}
    QFileDialog QToolButton {{ background: {look.handle}; }}
    QMenu {{ background: {look.surface}; border: 1px solid {look.border}; }}
    QMenu::item:selected, QMenuBar::item:selected {{ background: {look.hover}; color: {look.text}; }}
    QMenu::separator {{ background: {look.border}; height: 1px; margin: 3px 0; }}
    QToolTip {{ background: {look.surface}; color: {look.text}; border: 1px solid {look.border}; }}
    QCheckBox::indicator, QAbstractItemView::indicator {{
        border: 1px solid {look.disabled}; border-radius: 2px; width: {box}px; height: {box}px;
    }}
    QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{ image: url("{tick}"); }}
    QListView::item, QTreeView::item {{ padding: 1px 0; }}
    QToolButton::menu-indicator {{ image: none; }}
    QToolButton[opens="true"]::menu-indicator {{
        image: url("{arrow}"); width: 15px; height: 15px; subcontrol-position: right center;
    }}
    QLabel[role="readout"] {{
        background: {look.surface}; border: 1px solid {look.border}; padding: 2px 4px;
    }}
    QPlainTextEdit {{ border: 1px solid {look.border}; border-radius: 4px; }}
    QToolButton[role="overlay"] {{
        background: {look.surface}; border: 1px solid {look.border}; color: {look.accent};
    }}
    QToolButton[role="sample"] {{
        border: 1px solid {look.border}; border-radius: 6px; margin: 0 4px; padding: 8px;
    }}
    QPushButton {{
        background: {look.surface}; border: 1px solid {look.border}; border-radius: 4px; padding: 5px 12px;
    }}
    QPushButton:hover, QPushButton:focus {{ border-color: {look.accent}; }}
    QAbstractButton[role="primary"] {{
        background: {look.accent}; border-color: {look.accent}; color: {look.surface};
    }}
    QAbstractButton[role="primary"]:hover, QAbstractButton[role="primary"]:focus {{
        background: {look.pressed};
    }}
    QAbstractButton[role="primary"]:disabled {{ background: {look.border}; border-color: {look.border}; }}
    QLineEdit, QComboBox {{
        background: {look.surface}; border: 1px solid {look.border}; border-radius: 4px; padding: 2px 5px;
    }}
    QLineEdit:focus, QComboBox:focus {{ border-color: {look.accent}; }}
    QComboBox {{ combobox-popup: 0; }}
    QComboBox QLineEdit {{ border: none; padding: 0; }}
    QComboBox::drop-down {{ border: none; width: 18px; }}
    QComboBox::down-arrow {{ image: url("{arrow}"); width: 16px; height: 16px; }}
    QTableView, QListView, QTreeView {{
        border: 1px solid {look.border};
        selection-background-color: {look.hover}; selection-color: {look.text};
    }}
    QTableView:focus, QListView:focus, QPlainTextEdit:focus {{ border-color: {look.accent}; }}
    QTableView[role="flat"] {{ border-color: {look.surface}; }}
    QTableView[role="flat"] QHeaderView::section {{ padding: 2px 3px; }}
    QHeaderView {{ background: {look.surface}; }}
    QHeaderView::section, QTableCornerButton::section {{
        background: {look.header}; color: {look.muted}; border: none; padding: 2px 4px;
    }}
    QTabBar {{ outline: none; }}
    QTabBar::tab:selected:focus {{ background: {look.hover}; }}
    QTabBar::tab {{
        color: {look.muted}; padding: 4px 14px; border-bottom: 2px solid transparent;
    }}
    QTabBar::tab:selected {{ color: {look.accent}; border-bottom-color: {look.accent}; }}
    QTabBar::tab:disabled {{ color: {look.disabled}; }}
    QSlider::groove {{ background: {look.border}; height: 4px; border-radius: 2px; }}
    QSlider::sub-page {{ background: {look.accent}; border-radius: 2px; }}
    QSlider::handle {{
        background: {look.surface}; border: 2px solid {look.accent}; border-radius: 7px;
        width: 10px; margin: -5px 0;
    }}
    QSlider::handle:focus {{ background: {look.accent}; }}
    QSlider::handle:disabled {{ border-color: {look.disabled}; }}
    QScrollBar {{ background: transparent; }}
    QScrollBar:vertical {{ width: 10px; }}
    QScrollBar:horizontal {{ height: 10px; }}
    QScrollBar::handle {{
        background: {look.handle}; border-radius: 3px; margin: 2px; min-width: 20px; min-height: 20px;
    }}
    QScrollBar::handle:horizontal {{ min-height: 0; }}
    QScrollBar::handle:vertical {{ min-width: 0; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QProgressBar {{ background: {look.border}; border: none; border-radius: 3px; max-height: 6px; }}
    QProgressBar::chunk {{ background: {look.accent}; border-radius: 3px; }}
    """
