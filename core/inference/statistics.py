"""How far to trust the exact fit. NaN marks a statistic that does not exist."""

import math
from dataclasses import dataclass

import numpy as np

from core.objective import Objective
from core.support.arrays import MACHINE_EPSILON, Floats, Mask
from core.support.messages import Message, Text

CONFIDENCE = 0.95
_ESTIMABLE = 1e-6
_SAVED_PRECISION = 1e-14  # spreadsheets keep 15 digits
_INVOLVED = 1e-6


@dataclass(frozen=True, eq=False)
class Statistics:
    std_err: Floats
    t: Floats
    p_value: Floats
    low: Floats  # of the confidence interval
    high: Floats
    inflation: Floats
    r_squared: float
    adjusted_r_squared: float
    residual_sd: float
    degrees_of_freedom: int
    f: float
    f_p_value: float
    aic: float
    bic: float
    centred: bool  # whether R² is about the mean, or about 0
    notes: tuple[Text, ...]


def summarise(objective: Objective) -> Statistics:
    from scipy import special  # slow to import

    problem, exact = objective.problem, objective.exact
    rows, intercept = len(problem.rows), problem.design.intercept
    in_constant = np.zeros(problem.parameter_count, np.bool_) if intercept else _implicit_constant(objective)
    centred = intercept or bool(in_constant.any())
    freedom, model_freedom = rows - exact.rank, exact.rank - centred
    # Of each term and of y. A term varies about its mean only if the others make a constant without it.
    about_mean = np.append(~in_constant[problem.slopes], True) & centred
    units = np.where(about_mean, problem.factor.deviation[1:], problem.standard_deviations)
    sd = residual_sd(objective)

    spreads = np.linalg.norm(exact.whitener, axis=1)
    inflation = np.full(problem.parameter_count, np.nan)
    if not objective.options.ridge:
        inflation[problem.slopes] = rows * (spreads[problem.slopes] * units[:-1]) ** 2
    unsettled = np.zeros(problem.parameter_count, np.bool_)
    unsettled[problem.slopes] = exact.dependence.involved
    if intercept:  # θ0 is h at x = 0
        origin = np.append(1, -problem.factor.shift[1:-1])
        spreads[0] = np.linalg.norm(origin @ exact.whitener)
        varying = np.append(True, problem.standard_deviations[:-1] > 0)
        unsettled[0] = not estimable(objective, np.where(varying, origin, 0)[:, None])[0]
    inflation[unsettled] = np.nan
    std_err = np.where(unsettled, np.nan, sd * spreads)
    t = exact.theta / np.where(std_err > 0, std_err, np.nan)
    margin = t_multiplier(objective) * std_err

    total = rows * float(units[-1]) ** 2
    r_squared = 1 - exact.squares / total if total and objective.quadratic else math.nan
    noisy = sd > 0  # false for NaN too
    f = max(total - exact.squares, 0) / model_freedom / sd**2 if noisy and model_freedom > 0 else math.nan
    deviance = rows * (math.log(2 * math.pi * exact.squares / rows) + 1) if noisy else math.nan
    return Statistics(
        std_err=std_err,
        t=t,
        p_value=2 * special.stdtr(max(freedom, 1), -np.abs(t)),
        low=exact.theta - margin,
        high=exact.theta + margin,
        inflation=inflation,
        r_squared=r_squared,
        adjusted_r_squared=math.nan if math.isnan(sd) else 1 - (1 - r_squared) * (rows - centred) / freedom,
        residual_sd=sd,
        degrees_of_freedom=freedom,
        f=f,
        f_p_value=float(special.fdtrc(max(model_freedom, 1), max(freedom, 1), f)),
        aic=deviance + 2 * exact.rank,
        bic=deviance + math.log(rows) * exact.rank,
        centred=centred,
        notes=_notes(objective, freedom, centred),
    )


def residual_sd(objective: Objective) -> float:
    freedom = len(objective.problem.rows) - objective.exact.rank
    return (
        math.sqrt(objective.exact.squares / freedom)
        if freedom > 0 and objective.quadratic and not objective.options.ridge
        else math.nan
    )


def t_multiplier(objective: Objective) -> float:
    """The number of standard errors on each side of a confidence interval."""
    from scipy import special

    freedom = len(objective.problem.rows) - objective.exact.rank
    return float(special.stdtrit(max(freedom, 1), (1 + CONFIDENCE) / 2))


def leverages(objective: Objective, shifted_columns: Floats) -> Floats:
    """The variance of h at each row, as a multiple of the noise's."""
    whitened = objective.exact.whitener.T @ shifted_columns
    variances: Floats = np.einsum("ij,ij->j", whitened, whitened)
    return variances


def estimable(objective: Objective, shifted_columns: Floats) -> Mask:
    """Whether h at each row is the same for every minimiser, where terms are dependent."""
    problem = objective.problem
    centre = (problem.factor.mean - problem.factor.shift)[1:-1] * problem.design.intercept
    units = np.where(problem.standard_deviations[:-1] > 0, problem.standard_deviations[:-1], 1.0)
    standardised = (shifted_columns[problem.slopes] - centre[:, None]) / units[:, None]
    along_valley = np.linalg.norm(objective.exact.dependence.null_space.T @ standardised, axis=0)
    same: Mask = along_valley <= _ESTIMABLE * (1 + np.linalg.norm(standardised, axis=0))
    return same


def _implicit_constant(objective: Objective) -> Mask:
    """Without an intercept, the terms that add up to a constant, as the levels of a category do."""
    factor = objective.problem.factor
    lengths = np.linalg.norm(factor.r[:, :-1], axis=0)
    columns = factor.r[:, :-1] / np.where(lengths > 0, lengths, 1)
    ones, terms = columns[:, 0], columns[:, 1:]
    rounding = max(MACHINE_EPSILON * max(factor.rows, len(lengths)), _SAVED_PRECISION)
    weights, _, rank, _ = np.linalg.lstsq(terms, ones, rcond=rounding)
    spanned = np.linalg.norm(terms @ weights - ones) <= rounding * (1 + np.linalg.norm(weights))
    # With so few rows any terms span a constant, and ridge keeps the fit from making use of that.
    by_chance = bool(objective.options.ridge) and rank == factor.rows
    involved: Mask = np.abs(weights) > _INVOLVED * np.abs(weights).max()
    return involved if spanned and not by_chance else np.zeros_like(involved)


def _notes(objective: Objective, freedom: int, centred: bool) -> tuple[Text, ...]:
    notes: list[Text] = []
    if objective.options.ridge:
        notes.append(
            Message(
                "Ridge biases the exact θ on purpose, so standard errors, p-values, intervals, F, AIC and "
                "BIC do not apply and are left out."
            )
        )
    elif freedom <= 0:
        notes.append(
            Message("No rows are left over to measure the noise, so the exact fit has no standard errors.")
        )
    if not centred:
        notes.append(
            Message(
                "Without an intercept, the exact fit's R² is uncentred: it measures variation about 0, not "
                "about the mean."
            )
        )
    elif not objective.problem.design.intercept:
        notes.append(
            Message(
                "The terms can make a constant, which stands in for the intercept, so the exact fit's R² "
                "measures variation about the mean."
            )
        )
    return tuple(notes)
