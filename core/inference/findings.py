"""What is wrong with a fit, in plain words and with the cure. Sound data gets nothing."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from core.errors import Fix, InputError, Remark
from core.formula import Call, Name, as_power, columns_in, power
from core.inference.curvature import find_curve
from core.inference.influence import Influence, measure_influence
from core.inference.statistics import Statistics
from core.model.problem import Problem
from core.objective import Objective
from core.objective.building import build_objective
from core.objective.rough_fit import rough_fit
from core.settings import Settings
from core.support.messages import Message
from core.support.progress import Progress
from core.support.wording import listing, number, quoted

_UNEVEN_P, _UNEVENNESS = 0.005, 0.2
_OUTLYING_P = 0.01
_OUTLYING_SCALE, _MOST_ROUGHLY_FITTED = 4, 12  # times the robust deviation; parameters
_INFLATED = 10
_UNLIKELY_CHI_SQUARED = 0.01
_TRIAL_ROWS = 10_000
_MOST_CROSSED = 8  # features whose products are offered


@dataclass(frozen=True, eq=False)
class Examination:
    influence: Influence
    findings: tuple[Remark, ...]


def examine(
    objective: Objective, statistics: Statistics, settings: Settings, progress: Progress
) -> Examination:
    """Takes a pass over the rows, so it is made only when it is to be shown."""
    influence = measure_influence(objective, progress)
    if not statistics.residual_sd > 0:
        return Examination(influence, ())
    shape = [*_deciding_row(objective, statistics, influence), *_curved_pattern(objective, settings)]
    findings = (
        *(shape or _outliers(objective, statistics)),
        *_uneven_spread(objective, statistics, influence),
        *_small_error_bars(statistics),
        *_collinear_terms(objective.problem),
    )
    return Examination(
        influence, tuple(Remark(one.text, tuple(map(settings.completed, one.fixes))) for one in findings)
    )


def _deciding_row(objective: Objective, statistics: Statistics, influence: Influence) -> Iterator[Remark]:
    from scipy import special  # slow to import

    problem, freedom = objective.problem, statistics.degrees_of_freedom
    lines = problem.selection.binder.table.lines

    def leaving_out(row: int) -> tuple[Fix, ...]:
        fix = Fix(Message("Leave out line {:,}", lines[row]), {"exclude": (str(lines[row]),)}, adds=True)
        return (fix,) if lines[row] else ()

    if freedom < 3:
        return
    if len(influence.pivots) == 1 and len(problem.design.features) == 1 == len(problem.design.terms):
        line = problem.selection.binder.table.line_text(int(influence.pivots[0]))
        yield Remark(Message("One row decides the answer: the slope rests on line {} alone.", line), ())
    if not len(influence.rows):
        return
    row, cooks, inside = (
        int(influence.rows[0]),
        float(influence.cooks_distance[0]),
        float(influence.studentised[0]),
    )
    outside = abs(inside) * math.sqrt((freedom - 1) / max(freedom - inside**2, 1e-12))  # judged by the others
    is_outlying = 2 * special.stdtr(freedom - 1, -outside) * len(problem.rows) < _OUTLYING_P
    # Among a few rows, one often passes 1 by chance.
    if cooks > (1 if is_outlying else max(1, 60 / freedom)):
        message = Message(
            "One row decides much of the answer: line {} (Cook's distance {}). Check that it belongs.",
            problem.selection.binder.table.line_text(row),
            number(cooks, 2),
        )
        huber = Fix(Message("Use Huber's loss"), {"loss": "huber"})
        can_resist = is_outlying and influence.leverage[0] < 0.5 and statistics.covariance.is_classical
        yield Remark(message, (*leaving_out(row), *([huber] if can_resist else [])))


def _outliers(objective: Objective, statistics: Statistics) -> Iterator[Remark]:
    """Several together hide each other from Cook's distance."""
    problem = objective.problem
    is_plain = problem.rows.weights is None and statistics.covariance.is_classical
    if not (
        is_plain and problem.parameter_count <= _MOST_ROUGHLY_FITTED and statistics.degrees_of_freedom >= 20
    ):
        return
    rough = rough_fit(problem, objective.exact)
    if 1e-3 * rough.y_scale < rough.scale < statistics.residual_sd / _OUTLYING_SCALE:
        message = Message(
            "Some rows lie far from the line that the others follow, and pull the fit away from it."
        )
        yield Remark(message, (Fix(Message("Use Huber's loss"), {"loss": "huber"}),))


def _curved_pattern(objective: Objective, settings: Settings) -> Iterator[Remark]:
    if not (curve := find_curve(objective)):
        return
    selection, share = objective.problem.selection, f"{curve.share:.0%}"
    if not curve.factor:
        message = Message(
            "The residuals curve with the prediction: a bend would explain {} of what is left.", share
        )
        crossing = Fix(
            Message("Add squares and products"), {"degree": max(settings.model.degree, 2), "products": True}
        )
        can_cross = len(selection.features) <= _MOST_CROSSED and not settings.model.products
        logging = _log_of_target(
            objective, lambda logged: not (left := find_curve(logged)) or left.share < curve.share / 2
        )
        yield Remark(message, (*([crossing] if can_cross else []), *logging))
        return
    powers = [power(curve.factor, exponent) for exponent in curve.exponents]
    label = Message("Add {}", listing([selection.title_of(one) for one in powers]))
    changes = selection.with_terms([*selection.terms, *((one,) for one in powers)])
    if selection.terms == ((curve.factor,),):
        changes = {"degree": curve.exponents[-1]}
    name = quoted(selection.title_of(curve.factor))
    message = Message("The residuals curve with {}: a bend would explain {} of what is left.", name, share)
    yield Remark(message, (Fix(label, changes),))


def _uneven_spread(objective: Objective, statistics: Statistics, influence: Influence) -> Iterator[Remark]:
    def is_far_more_even(logged: Objective) -> bool:
        left = measure_influence(logged, Progress())
        allowed = max(influence.unevenness / 2, _UNEVENNESS)
        return left.breusch_pagan_p >= _UNEVEN_P or left.unevenness < allowed

    p = influence.breusch_pagan_p
    if statistics.covariance.is_classical and p < _UNEVEN_P and influence.unevenness > _UNEVENNESS:
        message = Message(
            "The spread of the residuals is uneven (Breusch-Pagan p {}), so the standard errors and p-values "
            "cannot be trusted.",
            "< 0.0001" if p < 1e-4 else f"= {number(p, 2)}",
        )
        yield Remark(
            message,
            (
                Fix(Message("Use robust errors"), {"errors": "hc3"}),
                *_log_of_target(objective, is_far_more_even),
            ),
        )


def _small_error_bars(statistics: Statistics) -> Iterator[Remark]:
    from scipy import special

    freedom, chi_squared = statistics.degrees_of_freedom, statistics.chi_squared
    if (
        math.isinf(statistics.covariance.freedom)
        and special.chdtrc(freedom, chi_squared) < _UNLIKELY_CHI_SQUARED
    ):
        message = Message(
            "The rows scatter more than their error bars allow (χ² is {}, where about {:,} is expected), so "
            "the standard errors are too small.",
            number(chi_squared, 3),
            freedom,
        )
        yield Remark(message, (Fix(Message("Use robust errors"), {"errors": "hc3"}),))


def _collinear_terms(problem: Problem) -> Iterator[Remark]:
    """A feature's powers and products always resemble it, so only its first term counts."""
    first: dict[frozenset[str], int] = {}
    for j, term in enumerate(problem.design.terms):
        if len(term.written) == 1 and not term.has_category and as_power(term.written[0])[1] == 1:
            first.setdefault(frozenset(columns_in(*term.written)), j)
    indices = [j for j in first.values() if not problem.factor.constant[j + 1]]
    if len(indices) < 2:
        return
    centred = problem.factor.r[1:, 1:][:, indices]
    centred = centred / np.linalg.norm(centred, axis=0)
    inverse = np.linalg.inv(centred.T @ centred + 1e-12 * np.eye(len(indices)))
    inflation = np.diag(inverse)
    if inflation.max() <= _INFLATED:
        return
    worst = int(np.flatnonzero(inflation >= 0.999 * inflation.max())[-1])
    ties = abs(inverse[worst]) * (np.arange(len(indices)) != worst)
    partners = [k for k in np.argsort(-ties)[:3] if ties[k] > 0.25 * ties.max()]
    terms, selection = problem.design.terms, problem.selection
    dropped = columns_in(*terms[indices[worst]].written)
    message = Message(
        "{} moves almost in step with {} (VIF {}), so their separate effects are poorly known. Predictions "
        "are not harmed.",
        quoted(terms[indices[worst]].name),
        listing([quoted(terms[indices[k]].name) for k in partners]),
        number(inflation[worst], 3) if inflation[worst] < 1e9 else "∞",
    )
    kept = [column for column in selection.features if column.key not in dropped]
    leave_out = Fix(Message("Leave out {}", quoted(terms[indices[worst]].name)), selection.changes(kept))
    yield Remark(message, (*([leave_out] if kept else []), Fix(Message("Use ridge"), {"ridge": "auto"})))


def _log_of_target(objective: Objective, cures: Callable[[Objective], bool]) -> list[Fix]:
    """The fix, if the fit that it leads to passes that test on a sample of the rows."""
    problem = objective.problem
    selection, low, high = problem.selection, problem.factor.low[-1], problem.factor.high[-1]
    if not (isinstance(selection.response, Name) and 0 < 2 * low < high) or selection.sigma:
        return []
    rows, logged = problem.rows.sample(_TRIAL_ROWS), Call("log", selection.response)
    with suppress(InputError):
        trial = problem.on(problem.design, replace(rows, y=np.log(rows.y)), Progress())
        if cures(build_objective(trial, objective.options, Progress())):
            label = Message("Fit {}", selection.title_of(logged))
            return [Fix(label, selection.with_terms(selection.terms, logged))]
    return []
