"""Round values for an axis, and their labels."""

import math

import numpy as np

from core.support.wording import number

_WITHIN_A_DECADE = (1, 2, 5), (1, 3)


def round_ticks(low: float, high: float, most: float, least_step: float = 0) -> list[float]:
    """Evenly spaced round values within the range: about `most`, but two where that is possible."""
    wanted = (high - low) / most
    if not 1e-305 < wanted < 1e305:
        return []
    decade = 10.0 ** math.floor(math.log10(wanted))
    steps = [max(step * decade, least_step) for step in (0.5, 1, 2, 5, 10) if step * decade >= 0.4 * wanted]
    choices = [
        [step * k for k in range(math.ceil(low / step), math.floor(high / step) + 1)] for step in steps
    ]
    enough = [values for values in choices if len(values) >= 2] or choices[:1]
    return next((values for values in enough if len(values) <= most + 1), enough[-1])


def log_ticks(low: float, high: float, most: float) -> list[float]:
    """The logarithms of round values, for a range of logarithms."""
    if high - low < 1:
        ends = (10 ** min(max(end, -300), 300) for end in (low, high))
        return list(map(math.log10, round_ticks(next(ends), next(ends), most)))
    decades = range(math.floor(low), math.ceil(high)) if high - low < most else ()
    for multiples in _WITHIN_A_DECADE:
        ticks = [decade + math.log10(multiple) for decade in decades for multiple in multiples]
        ticks = [tick for tick in ticks if low <= tick <= high]
        if len(ticks) >= 2 and (len(ticks) <= most + 1 or (high - low < 2 and multiples == (1, 3))):
            return ticks
    return round_ticks(low, high, most, least_step=1)


def tick_texts(values: list[float]) -> list[str]:
    """Labels with the fewest digits that tell them apart."""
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


def date_ticks(low: float, high: float, most: float) -> list[tuple[float, str]]:
    """Round years, months or days with their labels, for a range of days since 1970."""
    if not (max(-low, high) < 1e6 and high - low > 2):
        return []
    unit, length = next(one for one in (("Y", 365.25), ("M", 30.44), ("D", 1)) if high - low > 2 * one[1])
    wanted = (high - low) / length / most
    step = next((one for one in (1, 2, 3, 6, 12) if one >= wanted), 12) if unit == "M" else 0
    origin = 1970 if unit == "Y" else 0
    counts = round_ticks(low / length + origin, high / length + origin, most, 1)
    if step:
        counts = [
            step * k for k in range(math.floor(low / length / step), math.ceil(high / length / step) + 1)
        ]
    moments = np.array([round(count) - origin for count in counts], np.int64).astype(f"datetime64[{unit}]")
    days = moments.astype("datetime64[D]").astype(np.int64).tolist()
    return [(day, str(moment)) for day, moment in zip(days, moments, strict=True) if low <= day <= high]
