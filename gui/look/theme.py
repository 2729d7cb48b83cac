"""Colours. Each means one thing in every plot."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtGui import QColor, QIcon

from resources import icon_path

# The same in both themes. The second and third are Okabe and Ito's.
DATA = "#6b87a8"
RUN = "#d55e00"
EXACT = "#009e73"
# Of a category's rows, which are named beside them too.
LEVELS = (
    "#0072b2",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#8c6d31",
    "#7b68ee",
    "#9aa5b1",
    "#b5bd3c",
    "#c44e52",
    "#17becf",
)
MARK = "#f0e442"  # the rows of the step that is being explained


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
    # Found by a search for colours that stay apart, from each other and from those above, with any kind of
    # colour blindness. The plots also number the pinned runs.
    pins: tuple[str, ...]
    strong: Mapping[str, str]  # by tone: good, caution or bad
    tint: Mapping[str, str]
    scale: float = 1.0  # of type, lines and marks


LIGHT = Theme(
    window="#eef1f5", surface="#ffffff", header="#f6f8fb", hover="#e6eefa", border="#d5dbe4",
    handle="#c3cbd6", text="#1c2633", muted="#5d6b7d", disabled="#a5afbc", accent="#0b63c4",
    pressed="#084f9e", bowl="#dbe6f3", contour="#a3b8d1",
    pins=("#784bd2", "#962d69", "#2d0087", "#b478e1", "#694b0f",
          "#3c4b96", "#f00f4b", "#5a002d", "#2d2d00", "#4b0f5a"),
    strong={"good": "#00785a", "caution": "#a86400", "bad": "#b3261e"},
    tint={"good": "#e5f5ef", "caution": "#fdf3df", "bad": "#fdeceb", "aside": "#f1f3f7"},
)  # fmt: skip
DARK = Theme(
    window="#0e1218", surface="#171c24", header="#1f2630", hover="#22344d", border="#303a48",
    handle="#465264", text="#e4e9f0", muted="#9daaba", disabled="#5c6877", accent="#6cb0ff",
    pressed="#9acaff", bowl="#1f3550", contour="#48688c",
    pins=("#c369f0", "#5affff", "#f0f069", "#c3a5f0", "#a5ff96",
          "#ff1e5a", "#d2b400", "#87c3b4", "#ff965a", "#d2f0c3"),
    strong={"good": "#4fd1a5", "caution": "#f0b24a", "bad": "#ff8a80"},
    tint={"good": "#132e27", "caution": "#332913", "bad": "#3a1c1c", "aside": "#1f2630"},
)  # fmt: skip

_now = LIGHT


def now() -> Theme:
    return _now


def use(theme: Theme) -> None:
    """Sets the theme of the widgets that are made from now on."""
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
