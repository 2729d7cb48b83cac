"""The views on display, recorded frame by frame through the run."""

from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage

from gui.exports.figure import Figure
from gui.plots.base.view import View
from gui.state.playback import Playback

if TYPE_CHECKING:
    from PIL.Image import Image

_FRAMES = 60
_WIDTH = 1100  # pixels


def record(playback: Playback, views: Sequence[View]) -> Generator[float, None, list["Image"]]:
    """The frames of an animation. It moves the window's own cursor, and leaves it at the end."""
    from core.exports.gif import indexed  # Pillow is needed for nothing else

    figure = Figure(views, playback.frame)
    frames: list[Image] = []
    try:
        for index in range(_FRAMES):
            playback.seek(index / (_FRAMES - 1))
            if frames and playback.frame == figure.frame:  # a short run has fewer steps than frames
                frames.append(frames[-1])
                continue
            figure.frame = playback.frame
            image = figure.image(min(_WIDTH / figure.size.width(), 2)).convertToFormat(
                QImage.Format.Format_RGB888
            )
            frames.append(
                indexed((image.width(), image.height()), bytes(image.constBits()), image.bytesPerLine())
            )
            yield index / _FRAMES
    finally:
        playback.seek(1)
    return frames
