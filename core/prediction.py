"""Predictions in the file's units, for typed values or for another table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.errors import InputError
from core.inference.statistics import estimable, leverages, residual_sd, t_multiplier
from core.model.design import Rows
from core.model.features import Feature
from core.objective import Objective
from core.schema import ColumnType
from core.settings import Reading
from core.settings.options import as_text
from core.source import Source
from core.support.arrays import Floats, Mask
from core.support.messages import Message, Text, phrase
from core.support.progress import Progress
from core.support.wording import count, listing, quoted
from core.table import Column, Kind, Table

_MOST_COLUMNS = 12  # named in the notes
_WRONG_VALUE = {
    Kind.NUMBER: phrase("{} must be a number, not {}."),
    Kind.DATE: phrase("{} must be a date, not {}."),
    Kind.TIME: phrase("{} must be a time, not {}."),
}
_WRONG_COLUMN = {
    Kind.NUMBER: phrase("{} in {} does not hold a number in each row."),
    Kind.DATE: phrase("{} in {} does not hold a date in each row."),
    Kind.TIME: phrase("{} in {} does not hold a time in each row."),
}


@dataclass(frozen=True, eq=False)
class Prediction:
    """What the exact θ predicts for some rows.

    NaN stands where a row lacks a feature, or an interval does not exist.
    """

    rows: Rows
    value: Floats
    mean_margin: Floats  # half the width of the confidence interval for h(x)
    margin: Floats  # half the width of the prediction interval for a new y
    extrapolated: Mask
    notes: tuple[Text, ...] = ()  # how many of a file's rows got no prediction, and why


def predict(objective: Objective, inputs: Sequence[Floats], progress: Progress | None = None) -> Prediction:
    problem, rows = objective.problem, Rows.without_target(inputs)
    value, leverage = np.empty(len(rows)), np.empty(len(rows))
    extrapolated = np.zeros(len(rows), np.bool_)
    with np.errstate(over="ignore", invalid="ignore"):
        for span, block in problem.design.blocks(rows):
            (progress or Progress()).report(Message("Predicting"), span.start / len(rows))
            columns = problem.shifted_columns(block)
            settled = estimable(objective, columns)
            value[span] = problem.predict(objective.exact.shifted_theta, columns)
            leverage[span] = np.where(settled, leverages(objective, columns), np.nan)
            extrapolated[span] = ~settled
        for values, (low, high) in zip(inputs, problem.input_ranges, strict=True):
            value[np.isnan(values)] = np.nan
            extrapolated |= (values < low) | (values > high)
        known = np.isfinite(value)
        value[~known] = np.nan
        leverage[~(known & np.isfinite(leverage))] = np.nan
        unit = t_multiplier(objective) * residual_sd(objective)
        return Prediction(
            rows, value, unit * np.sqrt(leverage), unit * np.sqrt(1 + leverage), extrapolated & known
        )


def predict_with(objective: Objective, scaled_theta: Floats, rows: Rows) -> Floats:
    """h at the rows for any θ in the units of descent, such as an unfinished run's. A gap gives NaN."""
    problem, values = objective.problem, np.empty(len(rows))
    with np.errstate(over="ignore", invalid="ignore"):
        shifted_theta = objective.to_shifted(scaled_theta)
        for span, block in problem.design.blocks(rows):
            values[span] = problem.predict(shifted_theta, problem.shifted_columns(block))
    for inputs in rows.inputs:
        values[np.isnan(inputs)] = np.nan
    return values


def example_inputs(objective: Objective) -> list[str]:
    """The first fitted row, as it could be typed."""
    problem, texts = objective.problem, []
    for feature, values in zip(problem.design.features, problem.rows.inputs, strict=True):
        value = float(values[0])
        if feature.kind is Kind.TEXT:
            texts.append(feature.levels[int(value)])
        elif feature.kind is Kind.DATE:
            texts.append(str(np.datetime64(round(value * 86_400), "s")).removesuffix("T00:00:00"))
        elif feature.kind is Kind.TIME:
            texts.append("{}:{:02}".format(*divmod(max(round(value * 60), 0), 60)))
        else:
            texts.append(as_text(value))
    return texts


def typed_inputs(
    objective: Objective, texts: Sequence[str], options: Reading, progress: Progress
) -> list[Floats]:
    from core.reading.columns import typed_column  # polars is slow to import

    features = objective.problem.design.features
    if len(texts) != len(features):
        names = listing([quoted(feature.title) for feature in features])
        raise InputError(Message("A prediction needs {}: {}.", count(len(features), "value"), names))
    inputs: list[Floats] = []
    for feature, text in zip(features, texts, strict=True):
        progress.report(Message("Reading the numbers"), len(inputs) / len(texts))
        column = _like(feature, typed_column(feature.name, text, _conventions(options, [feature])), options)
        if column.question and not feature.levels:
            raise InputError(
                Message("{} can be read in two ways. Write it as 2024-01-31.", quoted(text))
                if column.kind is Kind.DATE
                else Message(
                    "{} can be read in two ways. Write it as 1234.5, without a thousands mark.", quoted(text)
                )
            )
        values = (
            _encode(feature, column) if column.kind is feature.kind or feature.levels else np.array([np.nan])
        )
        if np.isnan(values[0]):
            raise InputError(_expected(feature, text))
        inputs.append(values)
    return inputs


def predict_file(
    objective: Objective, source: Source, options: Reading, progress: Progress
) -> tuple[Table, Prediction]:
    """Another file's table, and the prediction for its rows.

    Features are found by name. The layout is worked out afresh, but the conventions are the fit's.
    """
    from core.reading import read_table

    table = read_table(
        source, _conventions(options, objective.problem.design.features), progress, as_written=True
    )
    columns, inputs = [], []
    for feature in objective.problem.design.features:
        column = table.named(feature.name) or table.named(feature.file_name)
        if column is None:
            raise InputError(
                Message("{} has no column {}, which the model needs.", source.label, quoted(feature.title))
            )
        column = _like(feature, column, options)
        if column.kind is not feature.kind and not feature.levels:
            raise InputError(Message(_WRONG_COLUMN[feature.kind], quoted(feature.title), source.label))
        columns.append(column)
        inputs.append(_encode(feature, column))
    prediction = predict(objective, inputs, progress)
    notes = _why_unpredicted(objective.problem.design.features, columns, prediction)
    return table, replace(prediction, notes=tuple(notes))


def _conventions(options: Reading, features: Sequence[Feature]) -> Reading:
    """The options that say how cells are written, and not where they are."""
    century = options.century or next((feature.century for feature in features if feature.century), None)
    formats = {name: getattr(options, name) for name in ("decimal", "missing", "not_missing", "dates")}
    return Reading(**formats, century=century)


def _like(feature: Feature, column: Column, options: Reading) -> Column:
    """The column read as the fit's was, where a few cells alone would be read otherwise."""
    from core.reading.columns import as_type

    if feature.kind is Kind.TEXT or (
        column.kind is feature.kind and not (column.question and feature.is_given)
    ):
        return column
    in_digits = {feature.kind, column.kind} == {Kind.NUMBER, Kind.DATE} and len(column.cell(0)) > 5
    if not (feature.is_given or in_digits):
        return column
    wanted = ColumnType(feature.kind.value, column.convention if column.kind is feature.kind else None)
    retyped = as_type(column, wanted, _conventions(options, [feature]))
    return retyped if retyped.values.count() else column


def _why_unpredicted(
    features: Sequence[Feature], columns: Sequence[Column], prediction: Prediction
) -> Iterator[Text]:
    unexplained = np.isnan(prediction.value)
    if not unexplained.any():
        return
    yield Message("{:,} of {} got no prediction.", int(unexplained.sum()), count(len(unexplained), "row"))
    gaps, unseen = {}, {}
    for feature, column, values in zip(features, columns, prediction.rows.inputs, strict=True):
        lacking = np.isnan(values)
        empty = lacking & column.values.is_null().to_numpy()
        if empty.any():
            gaps[feature.title] = int(empty.sum())
        if (lacking & ~empty).any():
            unseen[feature.title] = column.cells.filter(lacking & ~empty)
        unexplained &= ~lacking
    if gaps:
        worst_first = sorted(gaps.items(), key=lambda gap: -gap[1])
        named = [Message("{} ({})", quoted(name), count(rows, "row")) for name, rows in worst_first]
        yield Message("There are gaps in {}.", listing(named, _MOST_COLUMNS))
    for name, cells in list(unseen.items())[:_MOST_COLUMNS]:
        categories = cells.unique(maintain_order=True)
        yield Message(
            "In {}, {} has a category that the fit never saw: {}.",
            count(len(cells), "row"),
            quoted(name),
            listing([quoted(as_text(cell)) for cell in categories[:3]], total=len(categories)),
        )
    if others := list(unseen)[_MOST_COLUMNS:]:
        yield Message("Categories that the fit never saw are also in {}.", listing(list(map(quoted, others))))
    if unexplained.any():
        yield Message(
            "In {}, the values are so large that h overflows.", count(int(unexplained.sum()), "row")
        )


def _expected(feature: Feature, text: str) -> Text:
    if feature.levels:
        levels = listing(list(map(quoted, feature.levels)))
        return Message("{} must be one of {}, not {}.", quoted(feature.title), levels, quoted(text))
    return Message(_WRONG_VALUE[feature.kind], quoted(feature.title), quoted(text))


def _encode(feature: Feature, column: Column) -> Floats:
    if feature.kind is not Kind.TEXT:
        column.check_settled()
    return feature.encode(column)
