"""Predictions, in the units of the target's own column wherever the fitted expression of it can be undone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.formula import Name
from core.inference.covariance import Covariance, covariance_of
from core.inference.statistics import estimable
from core.losses import sigmoid
from core.model.design import Rows
from core.model.problem import Problem
from core.objective import Objective
from core.support.arrays import Floats, Mask
from core.support.messages import Message, Text, phrase
from core.support.progress import Progress
from core.support.wording import quoted

_SAMPLE, _GROUPS = 5_000, 12  # of rows, from which a new one takes its weight


@dataclass(frozen=True, eq=False)
class Prediction:
    """What the exact θ predicts for some rows.

    NaN stands where a row lacks a feature, or an interval does not exist.
    """

    rows: Rows
    value: Floats
    low: Floats  # of the prediction interval, for a new y
    high: Floats
    mean_low: Floats  # of the confidence interval, for h(x)
    mean_high: Floats
    extrapolated: Mask
    notes: tuple[Text, ...] = ()

    @property
    def ends(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.low, self.high, self.mean_low, self.mean_high

    @property
    def margin(self) -> Floats:
        """Half the width of the prediction interval."""
        return (self.high - self.low) / 2


def predict(
    objective: Objective,
    inputs: Sequence[Floats],
    progress: Progress | None = None,
    covariance: Covariance | None = None,
    as_fitted: bool = False,
) -> Prediction:
    """The intervals are classical unless a covariance is given. `as_fitted` leaves a log as it is."""
    problem, rows, progress = objective.problem, Rows.without_target(inputs), progress or Progress()
    covariance = covariance or covariance_of(objective, "classical", progress)
    value, variance = np.empty(len(rows)), np.empty(len(rows))
    extrapolated = np.zeros(len(rows), np.bool_)
    with np.errstate(all="ignore"):
        for span, block in problem.design.blocks(rows):
            progress.report(Message("Predicting"), span.start / len(rows))
            columns = problem.shifted_columns(block)
            settled = estimable(objective, columns)
            value[span] = problem.scores(objective.exact.shifted_theta, columns)
            variance[span] = np.where(settled, covariance.variances(columns), np.nan)
            extrapolated[span] = ~settled
        for values, (low, high) in zip(inputs, problem.input_ranges, strict=True):
            value[np.isnan(values)] = np.nan
            extrapolated |= (values < low) | (values > high)
        noise = covariance.noise**2 * _relative_variance(objective, rows, value)
        margin, mean_margin = (covariance.multiplier * np.sqrt(one) for one in (variance + noise, variance))
        value = np.where(np.isfinite(value) & objective.has_minimum, value, np.nan)
        if problem.classes:  # a new y is 0 or 1, so only its probability has an interval
            low, high = sigmoid(value - mean_margin), sigmoid(value + mean_margin)
            nothing, notes = np.full(len(rows), np.nan), _notes(objective)
            return Prediction(
                rows, sigmoid(value), nothing, nothing, low, high, extrapolated & ~np.isnan(value), notes
            )
        of_a_row, of_the_mean = (_interval(problem, value, one, as_fitted) for one in (margin, mean_margin))
        ends = of_a_row + of_the_mean
    value = value if as_fitted else _in_own_units(problem, value)
    return Prediction(rows, value, *ends, extrapolated & ~np.isnan(value), _notes(objective))


def predict_with(objective: Objective, scaled_theta: Floats, rows: Rows) -> Floats:
    """The predictions of any θ in the units of descent, such as an unfinished run's. A gap gives NaN."""
    problem, values = objective.problem, np.empty(len(rows))
    with np.errstate(over="ignore", invalid="ignore"):
        shifted_theta = objective.to_shifted(scaled_theta)
        for span, block in problem.design.blocks(rows):
            values[span] = problem.predict(shifted_theta, problem.shifted_columns(block))
    for inputs in rows.inputs:
        values[np.isnan(inputs)] = np.nan
    return _in_own_units(problem, values)


def _relative_variance(objective: Objective, rows: Rows, values: Floats) -> Floats | float:
    """Of each new y, over that of a row of the mean weight."""
    problem = objective.problem
    if problem.design.weight:
        return problem.mean_weight / problem.design.weight.values(rows.inputs)
    known = problem.rows.sample(_SAMPLE) if problem.rows.weights is not None else problem.rows
    if known.weights is None:
        return 1.0
    fitted = problem.scores(objective.exact.shifted_theta, problem.shifted_columns(known))
    groups = np.array_split(np.argsort(fitted), min(len(known), _GROUPS))
    centres = [fitted[one].mean() for one in groups]
    return np.asarray(np.interp(values, centres, [(1 / known.weights[one]).mean() for one in groups]))


def _in_own_units(problem: Problem, values: Floats) -> Floats:
    own = problem.to_target(values) if problem.to_target else values
    return np.where(np.isfinite(values) & np.isfinite(own), own, np.nan)


def _interval(problem: Problem, value: Floats, margin: Floats, as_fitted: bool) -> tuple[Floats, Floats]:
    ends = np.array([value - margin, value + margin])
    if as_fitted or not problem.to_target or isinstance(problem.selection.response, Name):
        low, high = np.where(np.isfinite(ends), ends, np.nan)
        return low, high
    (low, high), middle = np.sort(_in_own_units(problem, ends), axis=0), _in_own_units(problem, value)
    holds = (low <= middle) & (middle <= high)  # an interval of 1/y that spans 0 has no ends
    return np.where(holds, low, np.nan), np.where(holds, high, np.nan)


def _notes(objective: Objective) -> tuple[Text, ...]:
    problem, selection, notes = objective.problem, objective.problem.selection, []
    if not objective.has_minimum:
        return (Message("The cost has no minimum, so there is no exact prediction. Ridge would give one."),)
    if problem.classes:
        return (
            Message(
                "h is the probability that {} is {}.",
                quoted(problem.target),
                quoted(problem.classes.positive),
            ),
        )
    if not problem.to_target:
        notes.append(Message("The predictions are of {} as it is fitted.", quoted(problem.target)))
    elif not isinstance(selection.response, Name):
        template = phrase("The predictions are taken back from {} to {}: each is a typical value, or median.")
        notes.append(Message(template, quoted(problem.target), quoted(selection.target.title)))
    if selection.weight and not problem.design.weight:
        notes.append(Message("A new row is taken to be as noisy as the rows with like predictions."))
    return tuple(notes)
