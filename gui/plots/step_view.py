"""The step at the cursor, typeset with its own numbers."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from core.support.language import tr
from core.support.notation import uses_weights
from core.teaching.explanation import Symbols, explain
from gui.look import theme
from gui.plots.base.view import View
from gui.state.controller import NOTATION, Controller
from gui.state.frame import Frame
from gui.state.view_state import ViewState
from gui.widgets.controls import Choice

_STYLE = """
    p {{ margin-top: 2px; margin-bottom: 2px; }}
    .formula {{ font-family: serif; font-size: large; }}
    .remark {{ color: {muted}; }}
    .matrix {{ background-color: {window}; }}
"""


class StepView(View):
    def __init__(self, controller: Controller, state: ViewState) -> None:
        super().__init__("explain", tr("Explain"))
        self._controller = controller
        self._notation = state[NOTATION]
        self.body.setContentsMargins(4, 2, 6, 2)
        self._shown: Frame | None = None
        self.surface = self._text = QTextBrowser(openLinks=False)
        self._text.setObjectName("explanation")
        self._text.setAccessibleName(tr("This step, explained"))
        self._text.setFrameShape(QFrame.Shape.NoFrame)
        self._text.document().setDefaultStyleSheet(
            _STYLE.format(muted=theme.now().muted, window=theme.now().window)
        )
        self._text.document().setDocumentMargin(6)
        notation = Choice("notation", "θ", "w, b")
        notation.show_picked(int(uses_weights()))
        notation.chosen.connect(self._choose_notation)
        self.add_control(notation)
        self.body.addWidget(self._text, 1)

    def present(self, frame: Frame | None) -> None:
        study = self._controller.work.study
        if not (frame and study and frame.objective is study.objective and self.isVisible()):
            self._shown = None
            self._text.clear()
        elif frame != self._shown:
            self._shown, scrolled = frame, self._text.verticalScrollBar().value()
            self._text.setHtml(
                explain(frame.run, frame.index, Symbols(uses_weights()), study.table.lines)
                if frame.can_recall_rows
                else tr("Pause to see this step's rows.")
            )
            self._text.verticalScrollBar().setValue(scrolled)

    def paint_surface(self, painter: QPainter, target: QRectF) -> None:
        document = self._text.document()
        shrink = min(target.height() / max(document.size().height(), 1), 1)
        painter.translate(target.topLeft())
        painter.scale(shrink, shrink)
        document.drawContents(painter)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.present(self._controller.playback.frame)

    def _choose_notation(self, weights: int) -> None:
        self._notation.set("weights" if weights else "theta")
