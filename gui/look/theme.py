"""Colours. Those of the data are the same in both themes, and the shades around them differ."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtGui import QColor, QIcon

from resources import icon_path

# These are Okabe and Ito's, which colour-blind readers can tell apart.
DATA = "#0072b2"
RUN = "#d55e00"
EXACT = "#009e73"
HELD_OUT = "#cc79a7"
_SAFE = DATA, RUN, EXACT, HELD_OUT, "#e69f00", "#56b4e9"
# Past six, curves are also told apart by hovering over them.
SERIES = *_SAFE, "#785ef0", "#b0306a", "#999933", "#44c4b0", "#c79bff", "#80868f"
PINS = tuple(colour for colour in SERIES if colour not in (RUN, EXACT))
MARK = "#f0e442"


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    header: str
    hover: str
    border: str
    handle: str
    text: str
    muted: str
    disabled: str
    accent: str
    pressed: str
    bowl: str
    contour: str
    strong: Mapping[str, str]  # by tone: good, caution or bad
    tint: Mapping[str, str]
    scale: float = 1.0  # of type, lines and marks


LIGHT = Theme(
    window="#eef1f5", surface="#ffffff", header="#f6f8fb", hover="#e6eefa", border="#d5dbe4",
    handle="#c3cbd6", text="#1c2633", muted="#5d6b7d", disabled="#a5afbc", accent="#0b63c4",
    pressed="#084f9e", bowl="#d3e3f4", contour="#8fb2d6",
    strong={"good": "#00785a", "caution": "#a86400", "bad": "#b3261e"},
    tint={"good": "#e5f5ef", "caution": "#fdf3df", "bad": "#fdeceb"},
)  # fmt: skip
DARK = Theme(
    window="#0e1218", surface="#171c24", header="#1f2630", hover="#22344d", border="#303a48",
    handle="#465264", text="#e4e9f0", muted="#9daaba", disabled="#5c6877", accent="#6cb0ff",
    pressed="#9acaff", bowl="#1f3550", contour="#3f6288",
    strong={"good": "#4fd1a5", "caution": "#f0b24a", "bad": "#ff8a80"},
    tint={"good": "#132e27", "caution": "#332913", "bad": "#3a1c1c"},
)  # fmt: skip

_now = LIGHT


def now() -> Theme:
    return _now


def use(theme: Theme) -> None:
    """For widgets that are made from now on."""
    global _now
    _now = theme


@contextmanager
def using(theme: Theme) -> Iterator[None]:
    before = now()
    use(theme)
    try:
        yield
    finally:
        use(before)


def icon(name: str) -> QIcon:
    return QIcon(icon_path(name))


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result
