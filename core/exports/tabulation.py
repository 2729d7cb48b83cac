"""Results as rows of text, for the window and the command alike."""

import math
from collections.abc import Sequence

from core.descent.run import Run
from core.inference.statistics import CONFIDENCE, Statistics
from core.objective import Objective
from core.prediction import Prediction
from core.study import Study
from core.support.language import tr
from core.support.notation import notated
from core.support.wording import MISSING, number, one_line
from core.table import Kind

_NAMED_FEATURES = 3
_LEVEL = f"{CONFIDENCE:.0%}"


def theta_rows(run: Run) -> list[list[str]]:
    """A table, headings first, of θ at the end of the run beside the exact θ."""
    objective = run.plan.objective
    columns = run.theta(), objective.exact.theta, run.history.thetas[-1]
    rows = [[tr("Term"), notated("θ"), tr("Exact θ"), tr("Scaled θ")]] + [
        [name, *(number(column[j], 8) for column in columns)]
        for j, name in enumerate(objective.problem.design.names)
    ]
    return [row if objective.is_scaled else row[:-1] for row in rows]


def run_rows(names: Sequence[str], runs: Sequence[Run]) -> list[list[str]]:
    """A table, headings first, of how finished runs ended."""
    return [[tr("Run"), tr("Outcome"), tr("Iterations"), tr("Final cost"), tr("Minimum cost")]] + [
        [
            name,
            run.verdict.word,
            f"{run.history.last_iteration:,}",
            number(run.history.costs[-1], 8),
            number(run.plan.objective.minimum, 8),
        ]
        for name, run in zip(names, runs, strict=True)
        if run.verdict
    ]


def coefficient_headings() -> list[str]:
    return [
        tr("Term"),
        tr("Exact θ"),
        tr("Std. error"),
        "t",
        "p",
        tr("{} low", _LEVEL),
        tr("{} high", _LEVEL),
        "VIF",
    ]


def prediction_headings() -> list[str]:
    return [tr("This run"), tr("Exact"), tr("{} low", _LEVEL), tr("{} high", _LEVEL), tr("Range")]


def coefficient_row(objective: Objective, statistics: Statistics, j: int) -> list[str]:
    return [
        str(objective.problem.design.titles[j]),
        number(objective.exact.theta[j]),
        number(statistics.std_err[j], 4),
        number(statistics.t[j], 3),
        _probability(statistics.p_value[j]),
        number(statistics.low[j], 4),
        number(statistics.high[j], 4),
        number(statistics.inflation[j], 3),
    ]


def summary_rows(objective: Objective, statistics: Statistics) -> list[tuple[str, str]]:
    plain, adjusted = (
        ("R²", tr("Adjusted R²"))
        if statistics.centred
        else (tr("R² (uncentred)"), tr("Adjusted R² (uncentred)"))
    )
    rows = [
        (plain, share_text(statistics.r_squared)),
        (adjusted, share_text(statistics.adjusted_r_squared)),
        (tr("Residual SD"), number(statistics.residual_sd)),
        ("F", number(statistics.f, 4)),
        (tr("p of F"), _probability(statistics.f_p_value)),
        ("AIC", number(statistics.aic, 6)),
        ("BIC", number(statistics.bic, 6)),
    ]
    if objective.has_holdout:
        rows.append((tr("Hold-out cost"), number(float(objective.holdout_costs(objective.minimiser)))))
    return rows


def prediction_row(prediction: Prediction, row: int, own: float) -> list[str]:
    """The run's `own` prediction, and then the exact one with its interval."""
    value, margin = prediction.value[row], prediction.margin[row]
    place = place_names()[2 if math.isnan(value) else int(prediction.extrapolated[row])]
    return [number(own, 7), number(value, 7), number(value - margin), number(value + margin), place]


def place_names() -> list[str]:
    return [tr("inside"), tr("extrapolated"), tr("no usable input")]


def _probability(p: float) -> str:
    return "< 1e−300" if p < 1e-300 else number(p, 3)


def share_text(value: float) -> str:
    """A share such as R², with enough digits that only a perfect fit reads as 1."""
    if math.isnan(value):
        return MISSING
    return number(value, next((digits for digits in range(4, 16) if number(value, digits) != "1"), 4))


def row_text(study: Study, row: int) -> str:
    """A row of the table by its line and its first text, with its cells in the model's first columns."""
    assert study.selection
    table, selection = study.table, study.selection
    texts = (column.cell(row) for column in table.columns if column.kind is Kind.TEXT)
    line = tr("Line {:,}", table.lines[row]) if table.lines[row] else tr("An added point")
    cells = (
        f"{one_line(column.title, 24)} = {one_line(column.cell(row), 24)}"
        for column in (*selection.features[:_NAMED_FEATURES], selection.target)
    )
    return "\n".join([" · ".join(filter(None, [line, one_line(next(texts, ""), 36)])), *cells])
