"""Results as rows of text, for the window and the command alike."""

import math

from core.objective import Objective, costs
from core.prediction import Prediction
from core.statistics import CONFIDENCE, Statistics
from core.wording import MISSING, number

_LEVEL = f"{CONFIDENCE:.0%}"
COEFFICIENT_HEADINGS = ["Term", "Exact θ", "Std. error", "t", "p", f"{_LEVEL} low", f"{_LEVEL} high", "VIF"]
PREDICTION_HEADINGS = ["Prediction", f"{_LEVEL} low", f"{_LEVEL} high", "Range"]


def coefficient_row(objective: Objective, statistics: Statistics, j: int) -> list[str]:
    return [
        objective.problem.design.names[j],
        number(objective.exact.theta[j]),
        number(statistics.std_err[j], 4),
        number(statistics.t[j], 3),
        _probability(statistics.p_value[j]),
        number(statistics.low[j], 4),
        number(statistics.high[j], 4),
        number(statistics.inflation[j], 3),
    ]


def summary_rows(objective: Objective, statistics: Statistics) -> list[tuple[str, str]]:
    kind = "" if statistics.centred else " (uncentred)"
    rows = [
        (f"R²{kind}", share_text(statistics.r_squared)),
        (f"Adjusted R²{kind}", share_text(statistics.adjusted_r_squared)),
        ("Residual SD", number(statistics.residual_sd)),
        ("F", number(statistics.f, 4)),
        ("p of F", _probability(statistics.f_p_value)),
        ("AIC", number(statistics.aic, 6)),
        ("BIC", number(statistics.bic, 6)),
    ]
    if objective.held_system is not None:
        rows.append(("Hold-out cost", number(float(costs(objective.held_system, objective.minimiser)))))
    return rows


def prediction_row(prediction: Prediction, row: int) -> list[str]:
    value, margin = prediction.value[row], prediction.margin[row]
    place = (
        "no usable input"
        if math.isnan(value)
        else "extrapolated"
        if prediction.extrapolated[row]
        else "inside"
    )
    return [number(value, 7), number(value - margin), number(value + margin), place]


def _probability(p: float) -> str:
    return "< 1e−300" if p < 1e-300 else number(p, 3)


def share_text(value: float) -> str:
    """Enough digits that only a perfect fit reads as 1."""
    if math.isnan(value):
        return MISSING
    return number(value, next((digits for digits in range(4, 16) if number(value, digits) != "1"), 4))
