"""Views as one picture, with their titles and legends but none of their buttons."""

import html
import re
from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize
from PySide6.QtGui import QAbstractTextDocumentLayout, QColor, QImage, QPainter, QPalette, QTextDocument
from PySide6.QtSvg import QSvgGenerator

from core.support.language import tr
from core.support.wording import number
from gui.look import theme
from gui.plots.base.view import View
from gui.plots.run_key import run_key
from gui.state.frame import Frame

_MARGIN = 12
_COLUMNS = 2


class Figure:
    """Some views as one picture.

    Its size is fixed when it is made. `frame` may move on, for an animation.
    """

    def __init__(self, views: Sequence[View], frame: Frame | None) -> None:
        self._views, self.frame = views, frame if all(view.follows_cursor for view in views) else None
        self._cell = QSize(
            max(view.surface.width() for view in views), max(view.surface.height() for view in views)
        )
        self._title_height = views[0].fontMetrics().height() + 2
        self._legend_height = max(self._height(view.caption, self._cell.width()) for view in views)
        width = min(len(views), _COLUMNS) * (self._cell.width() + _MARGIN) + _MARGIN
        self._caption_top = self._top_of(len(views) + _COLUMNS - 1)
        caption_height = self._height(self._caption(), width - 2 * _MARGIN) + _MARGIN if self.frame else 0
        self.size = QSize(width, self._caption_top + caption_height)

    def image(self, scale: float | None = None) -> QImage:
        scale = scale or (3 if len(self._views) == 1 and self.size.width() < 700 else 2)
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        with QPainter(image) as painter:
            self._paint(painter)
        image.setDevicePixelRatio(1)
        return image

    def svg(self) -> bytes:
        # As SVG Tiny, without clipping: Qt misplaces its clip paths, and the items clip themselves.
        buffer, generator = QBuffer(), QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setResolution(self._views[0].logicalDpiY())
        generator.setSize(self.size)
        generator.setViewBox(QRect(0, 0, self.size.width(), self.size.height()))
        generator.setTitle(", ".join(view.title.text() for view in self._views))
        generator.setDescription("Thetascope")
        with QPainter(generator) as painter:
            self._paint(painter)
        # Qt writes its own names for fonts, such as Sans Serif, which no viewer knows.
        # That of a Mac begins with a dot, and needs its quotes.
        family = html.escape(self._views[0].fontInfo().family()).encode()
        return re.sub(
            rb'font-family="(?!serif)[^"]*"',
            lambda _: b"font-family=\"'%b', system-ui, sans-serif\"" % family,
            bytes(buffer.data().data()),
        )

    def _paint(self, painter: QPainter) -> None:
        look, width = theme.now(), self._cell.width()
        painter.fillRect(0, 0, self.size.width() + 1, self.size.height() + 1, QColor(look.surface))
        for index, view in enumerate(self._views):
            left, top = _MARGIN + index % _COLUMNS * (width + _MARGIN), self._top_of(index)
            self._write(painter, f"<b>{html.escape(view.title.text())}</b>", left, top, width, look.text)
            top += self._title_height
            painter.save()
            view.paint_surface(painter, QRectF(left, top, view.surface.width(), view.surface.height()))
            painter.restore()
            self._write(painter, view.caption, left, top + self._cell.height(), width, look.muted)
        self._write(
            painter, self._caption(), _MARGIN, self._caption_top, self.size.width() - 2 * _MARGIN, look.text
        )

    def _top_of(self, index: int) -> int:
        row_height = self._title_height + self._cell.height() + self._legend_height + _MARGIN
        return _MARGIN + index // _COLUMNS * row_height

    def _caption(self) -> str:
        """Where the cursor is, and which run has which colour."""
        if not (frame := self.frame):
            return ""
        position = html.escape(tr("Iteration {:,}, cost {}", frame.iteration, number(frame.cost)))
        return "<br>".join(filter(None, [position, run_key(frame)]))

    def _document(self, text: str, width: int) -> QTextDocument:
        document = QTextDocument(documentMargin=0, textWidth=width, defaultFont=self._views[0].legend.font())
        document.setHtml(text)
        return document

    def _height(self, text: str, width: int) -> int:
        return round(self._document(text, width).size().height())

    def _write(self, painter: QPainter, text: str, left: int, top: int, width: int, colour: str) -> None:
        document, context = self._document(text, width), QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, QColor(colour))
        painter.save()
        painter.translate(left, top)
        document.documentLayout().draw(painter, context)
        painter.restore()


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # the stubs ask for bytes, which are refused
    return bytes(buffer.data().data())
