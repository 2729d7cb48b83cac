"""Frames as an animated GIF."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image

from core.source import Source
from core.support.messages import Message
from core.support.progress import Progress
from core.writing import Form, replacing

FRAME_MILLISECONDS = 80
_LAST_MILLISECONDS = 2_000


def indexed(size: tuple[int, int], rgb: bytes, row_bytes: int) -> Image.Image:
    """A frame in 256 colours, and so a third of the size while it waits for the others."""
    image = Image.frombytes("RGB", size, rgb, "raw", "RGB", row_bytes)
    return image.quantize(255, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def write_gif(
    frames: Sequence[Image.Image], path: Path, sources: Sequence[Source], progress: Progress
) -> None:
    def later_frames() -> Iterator[Image.Image]:
        for index, frame in enumerate(frames[1:]):
            progress.report(Message("Writing {}", path.name), index / len(frames))
            yield frame

    durations = [FRAME_MILLISECONDS] * (len(frames) - 1) + [_LAST_MILLISECONDS]
    with replacing(path, Form.GIF, sources) as file:
        frames[0].save(file, "GIF", save_all=True, append_images=later_frames(), duration=durations, loop=0)
        progress.report(Message("Writing {}", path.name), 1)
