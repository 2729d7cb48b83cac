"""An axis with few, short and distinct tick labels."""

import math

import pyqtgraph as pg

from core.wording import number
from gui import theme


class Axis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, pen=theme.BORDER, textPen=theme.MUTED, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, maxTextLevel=0, hideOverlappingLabels=False)
        self.setTickDensity(0.8 if side == "bottom" else 1.3)
        self.logarithmic = self.whole = False

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        ((spacing, values), *_) = super().tickValues(low, high, size) or [(1.0, [])]
        if self.whole or (self.logarithmic and abs(high - low) > 2):
            values = [value for value in values if value % 1 == 0]
        if self.orientation == "bottom" and len(values) > 2:
            widest = 9 * max(map(len, self.tickStrings(values, 1, spacing))) + 8  # pixels
            values = values[:: math.ceil(widest * len(values) / max(size, 1))]
        return [(spacing, values)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logarithmic:
            values = [10 ** min(value, 308) for value in values]
        else:
            values = [0 if abs(value) < spacing / 1000 else value for value in values]
        for digits in range(3, 16):
            texts = [_tick_text(value, digits) for value in values]
            if len(set(texts)) == len(texts):
                break
        return texts


def _tick_text(value: float, digits: int) -> str:
    if abs(value) < 1e6:
        return number(value, digits + 1)
    mantissa, exponent = f"{value:.{digits}e}".split("e")
    return f"{number(float(mantissa), digits + 1)}e{int(exponent)}"
