"""What the window offers before any file is open."""

import io
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPushButton, QToolButton, QWidget

from core.support.language import tr
from gui.look import theme
from gui.widgets.containers import Card
from gui.widgets.controls import label, tool_button
from resources import Sample, samples

_THUMBNAIL = QSize(190, 110)
_CENTRE = Qt.AlignmentFlag.AlignHCenter


class Welcome(Card):
    def __init__(
        self, open_file: QAction, open_sample: Callable[[Sample], None], lessons: Sequence[QAction]
    ) -> None:
        super().__init__("")
        logo = label()
        logo.setPixmap(theme.icon("thetascope").pixmap(64, 64))
        button = QPushButton(tr("Open a file…"))
        button.setProperty("role", "primary")
        button.setMinimumSize(180, 38)
        button.setAutoDefault(True)
        button.clicked.connect(open_file.trigger)
        self.first_control = button
        self.body.addStretch(2)
        for widget, gap in (
            (logo, 0),
            (label("Thetascope", "title"), 0),
            (label(tr("Fit a line to your data, and watch gradient descent find it."), "muted"), 22),
            (button, 4),
            (label(tr("or drop a CSV or Excel file here, or paste cells from a spreadsheet"), "muted"), 30),
            (label(tr("Or try a synthetic sample"), "heading"), 6),
        ):
            self.body.addWidget(widget, 0, _CENTRE)
            self.body.addSpacing(gap)
        row = QHBoxLayout()
        row.addStretch()
        for sample in samples():
            row.addWidget(_sample_button(sample, open_sample))
        row.addStretch()
        self.body.addLayout(row)
        self.body.addSpacing(18)
        self.body.addWidget(
            label(tr("Or take the course, from the first lesson or any other"), "heading"), 0, _CENTRE
        )
        links = QWidget()
        grid = QGridLayout(links)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(18)
        for index, action in enumerate(lessons):
            link = tool_button("", "link")
            link.setDefaultAction(action)
            grid.addWidget(link, *divmod(index, 5), _CENTRE)
        self.body.addWidget(links, 0, _CENTRE)
        self.body.addStretch(3)


def _sample_button(sample: Sample, open_sample: Callable[[Sample], None]) -> QToolButton:
    button = QToolButton()
    button.setObjectName(sample.file)
    button.setProperty("role", "sample")
    button.setText(tr(sample.title))
    button.setToolTip(tr(sample.summary))
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    button.setIcon(QIcon(_thumbnail(sample)))
    button.setIconSize(_THUMBNAIL * 0.72)
    button.clicked.connect(lambda: open_sample(sample))
    return button


def _thumbnail(sample: Sample) -> QPixmap:
    points = np.loadtxt(io.StringIO(sample.data[1].decode()), delimiter=",", skiprows=1)[:, [0, -1]]
    shares = 0.06 + 0.88 * (points - points.min(axis=0)) / np.ptp(points, axis=0)
    pixmap = QPixmap(_THUMBNAIL * 2)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.translucent(theme.DATA, 0.6))
        for x, y in shares:
            painter.drawEllipse(QPointF(x * pixmap.width(), (1 - y) * pixmap.height()), 6, 6)
    return pixmap
