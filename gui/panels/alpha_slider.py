"""A logarithmic slider for α, drawn over the slow, good and diverging ranges of this data."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen

from core.descent.plan import Plan
from core.descent.schedule import AlphaGuide
from core.support.language import tr
from core.support.wording import number
from gui.look import theme
from gui.state.controller import Controller
from gui.state.view_state import HIDDEN
from gui.widgets.controls import Slider

_NOTCHES = 200
_TRACK_Y = 8


class AlphaSlider(Slider):
    def __init__(self, name: str, controller: Controller) -> None:
        super().__init__(name, tr("Learning rate α, on a logarithmic scale"))
        self.setRange(0, _NOTCHES)
        self.setSingleStep(2)
        self.setFixedHeight(_TRACK_Y + self.fontMetrics().height() + 7)
        work = self._work = controller.work
        self._hidden = controller.view[HIDDEN]
        self._hidden.changed.connect(self._show)
        self._guide: AlphaGuide | None = None
        self._decades = (-5.0, 1.0)
        self.valueChanged.connect(self._drag)
        self.sliderPressed.connect(work.end_gesture)
        work.settings_changed.connect(self._show)
        work.study_changed.connect(self._show)

    @property
    def alpha(self) -> float | None:
        """The one in effect, chosen or automatic."""
        study = self._work.study
        return self._work.settings.solver.alpha or (study.plan.alpha if study and study.plan else None)

    def _show(self) -> None:
        plan, alpha = self._work.study.plan if self._work.study else None, self.alpha
        guide = plan.schedule.guide if plan else None
        self.setToolTip(_guidance(plan) if plan and "alpha-ranges" not in self._hidden.value else "")
        self._guide = guide
        if guide:
            self._decades = (
                math.log10(guide.slow_below) - 1.7,
                math.log10(guide.best if math.isinf(guide.limit) else guide.limit) + 1.3,
            )
        self.setEnabled(guide is not None)
        if alpha and alpha != self._alpha():
            self.blockSignals(True)
            self.setValue(round(_NOTCHES * self._share(alpha)))
            self.blockSignals(False)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        guide = self._guide
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not guide:
                self._paint_range(painter, 0, 1, "", theme.now().border)
                return
            if "alpha-ranges" in self._hidden.value:
                self._paint_range(painter, 0, 1, "", theme.now().muted)
            else:
                self._paint_ranges(painter, guide)
                best = self._x(self._share(guide.best))
                painter.setPen(QPen(QColor(theme.now().strong["good"]), 2))
                painter.drawLine(QPointF(best, _TRACK_Y - 6), QPointF(best, _TRACK_Y + 6))
            painter.setPen(QPen(QColor(theme.now().accent), 3 if self.hasFocus() else 2))
            painter.setBrush(QColor(theme.now().surface))
            painter.drawEllipse(QPointF(self._x(self.value() / _NOTCHES), _TRACK_Y), 6, 6)

    def _paint_ranges(self, painter: QPainter, guide: AlphaGuide) -> None:
        if math.isinf(guide.limit):
            self._paint_range(painter, 0, 1, tr("this rule has no exact ranges"), theme.now().muted)
            return
        slow, limit = self._share(guide.slow_below), self._share(guide.limit)
        self._paint_range(painter, 0, slow, tr("slow"), theme.now().muted)
        self._paint_range(painter, slow, limit, "", theme.now().strong["good"])
        past = (
            (tr("risky past {}", number(guide.limit, 2)), theme.now().strong["caution"])
            if guide.is_bound
            else (tr("diverges past {}", number(guide.limit, 3)), theme.now().strong["bad"])
        )
        self._paint_range(painter, limit, 1, *past)

    def _paint_range(self, painter: QPainter, start: float, end: float, text: str, colour: str) -> None:
        left, width = self._x(start), self._x(end) - self._x(start)
        painter.fillRect(QRectF(left, _TRACK_Y - 3, width - 1, 6), theme.translucent(colour, 0.45))
        painter.setPen(QColor(colour))
        below = QRectF(left - self.MARGIN, _TRACK_Y + 7, width + 2 * self.MARGIN, self.fontMetrics().height())
        needed = self.fontMetrics().horizontalAdvance(text)
        below.setLeft(min(below.left(), below.right() - needed))
        painter.drawText(below, Qt.AlignmentFlag.AlignHCenter, text)

    def _x(self, share: float) -> float:
        return self.MARGIN + share * (self.width() - 2 * self.MARGIN)

    def _share(self, alpha: float) -> float:
        low, high = self._decades
        return min(max((math.log10(alpha) - low) / (high - low), 0), 1)

    def _alpha(self) -> float:
        low, high = self._decades
        return float(f"{10 ** (low + (high - low) * self.value() / _NOTCHES):.2g}")

    def _drag(self) -> None:
        self._work.drag(whole_run=True, alpha=self._alpha())


def _guidance(plan: Plan) -> str:
    guide = plan.schedule.guide
    best, limit = number(guide.best, 4), number(guide.limit, 4)
    if plan.rule.adaptive:
        return tr("Suggested {}", best)
    if guide.is_bound:
        return tr("Suggested {} · safe bound {}", best, limit)
    return (
        tr("Fastest {} · limit {}", best, limit)
        if plan.solver.rule == "plain"
        else tr("Suggested {} · limit {}", best, limit)
    )
