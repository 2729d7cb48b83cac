"""How far to trust the exact fit. NaN marks a statistic that does not exist."""

import math
from dataclasses import dataclass
from itertools import starmap

import numpy as np

from core.errors import Fix, InputError, Remark
from core.inference.classification import Classification, classify
from core.inference.covariance import Covariance, covariance_of, residual_sd
from core.inference.joint import JointTest, categories, joint_test, tested_indices, tested_name
from core.objective import Objective
from core.settings import Inference
from core.support.arrays import MACHINE_EPSILON, Floats, Mask
from core.support.messages import Message, Text
from core.support.progress import Progress
from core.support.wording import count, listing, quoted, sentences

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
    chi_squared: float  # with known error bars
    classification: Classification | None
    covariance: Covariance
    root: Floats  # of the covariance of θ in the file's units
    test: JointTest | None  # the one that was asked for
    category_tests: tuple[JointTest, ...]
    notes: tuple[Text, ...]

    @property
    def figures(self) -> dict[str, object]:
        """The numbers, by name."""
        others = "classification", "covariance", "root", "test", "category_tests", "notes"
        own = {name: value for name, value in vars(self).items() if name not in others}
        return own | vars(self.classification) if self.classification else own


def summarise(objective: Objective, options: Inference, progress: Progress) -> Statistics:
    """Raises InputError."""
    problem, exact = objective.problem, objective.exact
    rows, intercept = len(problem.rows), problem.design.intercept
    in_constant = np.zeros(problem.parameter_count, np.bool_) if intercept else _implicit_constant(objective)
    centred = intercept or bool(in_constant.any())
    freedom, model_freedom = rows - exact.rank, exact.rank - centred
    # Of each term and of y. A term varies about its mean only if the others make a constant without it.
    about_mean = np.append(~in_constant[problem.slopes], True) & centred
    units = np.where(about_mean, problem.factor.deviation[1:], problem.standard_deviations)

    sd, covariance = residual_sd(objective), covariance_of(objective, options.errors, progress)
    root, unsettled = _in_file_units(objective, covariance)
    inflation = np.full(problem.parameter_count, np.nan)
    if objective.is_ordinary:
        inflation[problem.slopes] = (
            rows * (np.linalg.norm(exact.whitener[problem.slopes], axis=1) * units[:-1]) ** 2
        )
    inflation[unsettled] = np.nan
    std_err = np.linalg.norm(root, axis=1)
    t = exact.theta / np.where(std_err > 0, std_err, np.nan)

    def test(name: Text, indices: list[int]) -> JointTest:
        return joint_test(name, exact.theta[indices], root[indices], covariance)

    total = rows * float(units[-1]) ** 2
    r_squared = 1 - exact.squares / total if total and objective.loss.is_quadratic else math.nan
    r_squared = 0.0 if abs(r_squared) < 8 * MACHINE_EPSILON else r_squared  # as when every slope is 0
    f, chi_squared = math.nan, math.nan
    if not problem.classes and (covariance.is_classical or math.isinf(covariance.freedom)):
        if covariance.noise > 0 and model_freedom > 0:  # false for NaN too
            f = max(total - exact.squares, 0) / model_freedom / covariance.noise**2
    elif intercept or not centred:
        f = test("", list(range(problem.parameter_count))[problem.slopes]).f
    if problem.selection.sigma and objective.loss.is_quadratic:
        chi_squared = exact.squares * problem.mean_weight

    asked, notes = None, _notes(objective, freedom, centred)
    try:
        if indices := tested_indices(problem, options.tests):
            asked = test(tested_name(problem, indices), indices)
    except InputError as error:  # the term may just have been taken out, which should not stop the fit
        notes += (Remark(error.message, error.fixes),)
    classification = classify(objective, std_err, covariance.multiplier) if problem.classes else None
    deviance = _deviance(objective, sd, chi_squared)
    if classification:
        deviance, sd, f = math.nan if objective.is_penalised else classification.deviance, math.nan, math.nan
    return Statistics(
        std_err=std_err,
        t=t,
        p_value=covariance.p_of_t(t),
        low=exact.theta - covariance.multiplier * std_err,
        high=exact.theta + covariance.multiplier * std_err,
        inflation=inflation,
        r_squared=r_squared,
        adjusted_r_squared=math.nan if math.isnan(sd) else 1 - (1 - r_squared) * (rows - centred) / freedom,
        residual_sd=sd * math.sqrt(problem.mean_weight),
        degrees_of_freedom=freedom,
        f=f,
        f_p_value=covariance.p_of_f(f, model_freedom),
        aic=deviance + 2 * exact.rank,
        bic=deviance + math.log(rows) * exact.rank,
        centred=centred,
        chi_squared=chi_squared,
        classification=classification,
        covariance=covariance,
        root=root,
        test=asked,
        category_tests=tuple(starmap(test, categories(problem).items())) if covariance.noise > 0 else (),
        notes=notes,
    )


def _in_file_units(objective: Objective, covariance: Covariance) -> tuple[Floats, Mask]:
    """The covariance's root for θ itself, and the θj that the data does not settle, whose rows are NaN."""
    problem, root = objective.problem, covariance.root.copy()
    unsettled = np.zeros(problem.parameter_count, np.bool_)
    unsettled[problem.slopes] = objective.exact.dependence.involved
    if problem.design.intercept:  # θ0 is h at x = 0
        origin = np.append(1, -problem.factor.shift[1:-1])
        root[0] = origin @ covariance.root
        varying = np.append(True, problem.standard_deviations[:-1] > 0)
        unsettled[0] = not estimable(objective, np.where(varying, origin, 0)[:, None])[0]
    root[unsettled] = np.nan
    return root, unsettled


def _deviance(objective: Objective, sd: float, chi_squared: float) -> float:
    """−2 times the log of the likelihood, for normal errors."""
    problem, rows = objective.problem, len(objective.problem.rows)
    of_weights = 0.0 if problem.rows.weights is None else float(np.log(problem.rows.weights).sum())
    if chi_squared >= 0 and objective.is_ordinary:
        return chi_squared + rows * math.log(2 * math.pi / problem.mean_weight) - of_weights
    return (
        rows * (math.log(2 * math.pi * objective.exact.squares / rows) + 1) - of_weights
        if sd > 0 and objective.is_ordinary
        else math.nan
    )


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
    if not objective.has_minimum:
        message = Message(
            "The terms separate the classes, wholly or in part, so a steeper sigmoid always fits better and "
            "the cost has no minimum."
        )
        return (Remark(message, (Fix(Message("Add ridge (λ = 1)"), {"ridge": 1.0}),)),)
    if objective.loss.tuning:
        return (Message("R², standard errors and intervals hold for squared errors, and are left out."),)
    if objective.lasso:
        problem = objective.problem
        zeros = [
            quoted(problem.design.terms[j].name)
            for j in np.flatnonzero(objective.exact.theta[problem.slopes] == 0)
        ]
        slopes = count(len(problem.design.terms), "slope")
        said = [
            Message("Lasso sets {:,} of {} to 0: {}.", len(zeros), slopes, listing(zeros, 10))
            if zeros
            else Message("Lasso sets no slope to 0."),
            Message("It biases the exact θ on purpose, so standard errors and intervals are left out."),
        ]
        notes.append(sentences(said))
    elif objective.ridge:
        notes.append(
            Message(
                "Ridge biases the exact θ on purpose, so standard errors, p-values, intervals, F, AIC and "
                "BIC do not apply and are left out."
            )
        )
    elif freedom <= 0 and not objective.problem.selection.sigma:
        notes.append(
            Message("No rows are left over to measure the noise, so the exact fit has no standard errors.")
        )
    if objective.problem.classes:
        return tuple(notes)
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
