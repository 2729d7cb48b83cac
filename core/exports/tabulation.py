"""Results as rows of text, for the window and the command alike."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.descent.run import Run
from core.inference.covariance import CONFIDENCE
from core.inference.statistics import Statistics
from core.objective import Objective
from core.prediction import Prediction
from core.prediction.inverse import Inverse
from core.project.terms import shown_formula
from core.settings import Solver
from core.study import Study
from core.support.language import tr
from core.support.notation import notated
from core.support.wording import MISSING, number, one_line
from core.table import Kind
from core.teaching.comparison import study_names
from core.teaching.models import nested_test
from core.validation import Validation

_NAMED_FEATURES = 3
_MOST_COMPARED = 20  # terms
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
            minimum_text(run.plan.objective, 8),
        ]
        for name, run in zip(names, runs, strict=True)
        if run.verdict
    ]


def coefficient_headings(objective: Objective) -> list[str]:
    ends = tr("{} low", _LEVEL), tr("{} high", _LEVEL)
    if objective.problem.classes:
        return [
            tr("Term"),
            tr("Exact θ"),
            tr("Std. error"),
            "z",
            "p",
            tr("Odds ratio"),
            tr("Ratio's error"),
            *ends,
        ]
    return [tr("Term"), tr("Exact θ"), tr("Std. error"), "t", "p", *ends, "VIF"]


def minimum_text(objective: Objective, digits: int) -> str:
    return number(objective.minimum, digits) if objective.has_minimum else tr("none")


def confusion_rows(study: Study) -> list[list[str]]:
    """A table, headings first, of each actual class by the more probable one, if there are classes."""
    classes, found = (
        study.problem and study.problem.classes,
        study.statistics and study.statistics.classification,
    )
    if not (classes and found and found.accuracy >= 0):
        return []
    names = [one_line(name, 16) for name in (classes.negative, classes.positive)]
    rows = [
        [tr("Actual {}", name), *(number(cell, 7) for cell in row)]
        for name, row in zip(names, found.confusion, strict=True)
    ]
    return [["", *(tr("Predicted {}", name) for name in names)], *rows]


def prediction_headings() -> list[str]:
    ends = [tr("{} low", _LEVEL), tr("{} high", _LEVEL), tr("Mean low"), tr("Mean high")]
    return [tr("This run"), tr("Exact"), *ends, tr("Range")]


def coefficient_row(objective: Objective, statistics: Statistics, j: int) -> list[str]:
    last = [number(statistics.low[j], 4), number(statistics.high[j], 4), number(statistics.inflation[j], 3)]
    if odds := statistics.classification:
        figures = odds.odds_ratio, odds.odds_ratio_std_err, odds.odds_ratio_low, odds.odds_ratio_high
        # A ratio for one dollar is 1.00006, whose first digits say nothing.
        digits = 4 + int(np.clip(np.nan_to_num(-np.log10(abs(odds.odds_ratio[j] - 1) + 1e-12)), 0, 10))
        last = [number(figure[j], 4 if figure is odds.odds_ratio_std_err else digits) for figure in figures]
    return [
        str(objective.problem.design.titles[j]),
        number(objective.exact.theta[j]),
        number(statistics.std_err[j], 4),
        number(statistics.t[j], 3),
        _probability(statistics.p_value[j]),
        *last,
    ]


def fit_line(study: Study) -> str:
    """What was fitted, to how many rows, and with which standard errors."""
    assert study.problem and study.statistics
    statistics, weight = study.statistics, study.problem.selection.weight
    parts = [
        tr(
            "Target: {}", one_line(study.problem.predicted if study.problem.classes else study.problem.target)
        ),
        f"n = {len(study.problem.rows):,}",
        tr("Degrees of freedom: {:,}", statistics.degrees_of_freedom),
        tr("Weights: {}", one_line(study.problem.selection.title_of(weight))) if weight else "",
        tr("Standard errors: {}", statistics.covariance.kind) if statistics.covariance.noise >= 0 else "",
    ]
    return "  ·  ".join(filter(None, parts))


def summary_rows(study: Study) -> list[tuple[str, str]]:
    objective, statistics = study.objective, study.statistics
    assert objective and statistics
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
    if found := statistics.classification:
        shares = (tr("Accuracy"), found.accuracy), (tr("Pseudo-R²"), found.pseudo_r_squared)
        rows = [
            *((name, share_text(share)) for name, share in shares),
            (tr("Deviance"), number(found.deviance)),
            *rows[-2:],
        ]
    elif objective.delta:
        rows = [("δ", number(objective.delta)), (tr("Minimum cost"), number(objective.minimum))]
    if statistics.chi_squared >= 0:
        rows.append(("χ²", number(statistics.chi_squared, 4)))
    return rows + [row for validation in study.validations for row in validation_rows(validation)]


def validation_rows(validation: Validation) -> list[tuple[str, str]]:
    if validation.accuracy >= 0:
        return [(tr("{} accuracy", validation.name), share_text(validation.accuracy))]
    return [
        (tr("{} RMSE", validation.name), number(validation.rmse, 4)),
        (tr("{} R²", validation.name), share_text(validation.r_squared)),
    ]


def joint_test_rows(statistics: Statistics) -> list[list[str]]:
    """A table, headings first, of the test that was asked for and of each category, if any."""
    tests = [*filter(None, [statistics.test]), *statistics.category_tests]
    is_wald = math.isinf(statistics.covariance.freedom)
    rows = [
        [
            str(test.name),
            f"{test.restrictions:,}",
            number(test.f * (test.restrictions if is_wald else 1), 4),
            _probability(test.p_value),
        ]
        for test in tests
    ]
    return [[tr("Are all these 0?"), tr("Terms"), "χ²" if is_wald else "F", "p"], *rows] if rows else []


def model_rows(studies: Sequence[Study]) -> list[list[str]]:
    """A table, headings first, of each different model. The others are tested against the last."""
    current, rows = studies[-1], []
    every = (term for study in studies if study.problem for term in study.problem.design.names)
    terms = list(dict.fromkeys(every))[:_MOST_COMPARED]
    different = {
        (study.problem, study.objective and study.objective.minimum_settings): study for study in studies
    }
    studies = [*(study for study in different.values() if study is not current), current]
    names = study_names(
        [replace(study, settings=replace(study.settings, solver=Solver())) for study in studies]
    )
    for name, study in zip(names, studies, strict=True):
        problem, statistics = study.problem, study.statistics
        assert problem and statistics
        test = None if study is current else nested_test(study, current)
        row = [
            tr("{} (current)", name) if study is current else name,
            shown_formula(study.settings.model, study.selection, problem),
            f"{len(problem.rows):,}",
            f"{problem.parameter_count:,}",
            share_text(statistics.r_squared),
            share_text(statistics.adjusted_r_squared),
            number(statistics.aic, 6),
            number(study.validations[0].rmse if study.validations else None, 4),
            number(test.f if test else None, 4),
            _probability(test.p_value) if test else MISSING,
        ]
        own = {term: j for j, term in enumerate(problem.design.names)}
        rows.append(row + [_estimate(study, own[term]) if term in own else "" for term in terms])
    headings = [
        tr("Model"),
        tr("Formula"),
        "n",
        tr("Terms"),
        "R²",
        tr("Adjusted R²"),
        "AIC",
        tr("Validation RMSE"),
        "F",
        "p",
    ]
    return [headings + terms, *rows] if len(rows) > 1 else []


def _estimate(study: Study, j: int) -> str:
    """θj, with its standard error in brackets."""
    assert study.objective and study.statistics
    value, error = number(study.objective.exact.theta[j], 4), study.statistics.std_err[j]
    return f"{value} ({number(error, 3)})" if error >= 0 else value


def inverse_text(objective: Objective, y: float, inverse: Inverse) -> str:
    problem = objective.problem
    text = tr(
        "{} = {} at {} = {}",
        one_line(problem.predicted),
        number(y),
        one_line(problem.design.features[0].label),
        number(inverse.x),
    )
    interval = (
        tr("{} interval: {} to {}", _LEVEL, number(inverse.low), number(inverse.high))
        if inverse.low <= inverse.high
        else ""
    )
    return "  ·  ".join(filter(None, [text, interval, tr("extrapolated") if inverse.extrapolated else ""]))


def prediction_row(prediction: Prediction, row: int, own: float) -> list[str]:
    """The run's `own` prediction, and then the exact one with its intervals."""
    value, ends = prediction.value[row], (number(one[row]) for one in prediction.ends)
    place = place_names()[2 if math.isnan(value) else int(prediction.extrapolated[row])]
    return [number(own, 7), number(value, 7), *ends, place]


def place_names() -> list[str]:
    return [tr("inside"), tr("extrapolated"), tr("no prediction")]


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
