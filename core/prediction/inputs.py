"""The values to predict from: typed ones, or those of another table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.errors import Fix, InputError, Remark
from core.inference.covariance import Covariance
from core.model.design import Design
from core.model.features import Feature
from core.objective import Objective
from core.prediction import Prediction, predict
from core.schema import ColumnType
from core.settings import Reading
from core.settings.options import as_text
from core.source import Source
from core.support.arrays import Floats, Mask
from core.support.messages import Message, Text, phrase
from core.support.notes import folded
from core.support.progress import Progress
from core.support.wording import count, listing, number, quoted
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


def asked_features(design: Design) -> list[Feature]:
    """One for each column. Where it is both a number and a category, the category."""
    asked: dict[str, Feature] = {}
    for feature in design.features:
        if feature.key not in asked or feature.levels:
            asked[feature.key] = feature
    return list(asked.values())


def example_inputs(objective: Objective) -> list[str]:
    """The first fitted row, as it could be typed."""
    problem, texts = objective.problem, []
    inputs = dict(zip(problem.design.features, problem.rows.inputs, strict=True))
    for feature in asked_features(problem.design):
        value = float(inputs[feature][0])
        if feature.levels:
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

    asked, features = asked_features(objective.problem.design), objective.problem.design.features
    if len(texts) != len(asked):
        names = listing([quoted(feature.title) for feature in asked])
        raise InputError(Message("A prediction needs {}: {}.", count(len(asked), "value"), names))
    by_key = {feature.key: text for feature, text in zip(asked, texts, strict=True)}
    inputs: list[Floats] = []
    for feature in features:
        progress.report(Message("Reading the numbers"), len(inputs) / len(features))
        text = by_key[feature.key]
        if not text.strip() and feature.filling is not None:
            inputs.append(np.array([feature.filling], float))
            continue
        column = _like(feature, typed_column(feature.name, text, _conventions(options, [feature])), options)
        if column.question and not feature.levels:
            raise InputError(
                Message("{} can be read in two ways. Write the year first, as in 2024-01-31.", quoted(text))
                if column.kind is Kind.DATE
                else Message(
                    "{} can be read in two ways. Write it with no thousands mark, and any decimals after a "
                    "point.",
                    quoted(text),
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
    objective: Objective,
    source: Source,
    options: Reading,
    progress: Progress,
    covariance: Covariance | None = None,
) -> tuple[Table, Prediction]:
    """Another file's table, and the prediction for its rows.

    Features are found by name. The layout is worked out afresh, but the conventions are the fit's.
    """
    from core.reading import read_table

    table = read_table(
        source, _conventions(options, objective.problem.design.features), progress, as_written=True
    )
    inputs, unseen, notes = [], np.zeros(table.rows, np.bool_), list[tuple[Text, Text]]()
    for feature in objective.problem.design.features:
        column = table.named(feature.name) or table.named(feature.file_name)
        if column is None:
            raise InputError(
                Message("{} has no column {}, which the model needs.", source.label, quoted(feature.title))
            )
        column = _like(feature, column, options)
        if column.kind is not feature.kind and not feature.levels and column.values.count():
            raise InputError(Message(_WRONG_COLUMN[feature.kind], quoted(feature.title), source.label))
        values, unknown = _completed(feature, column, notes)
        inputs.append(values)
        unseen |= unknown
    prediction = predict(objective, inputs, progress, covariance)
    lacking = _why_unpredicted(objective.problem.design, prediction) if objective.has_minimum else ()
    extrapolated = prediction.extrapolated | (unseen & ~np.isnan(prediction.value))
    return table, replace(
        prediction, extrapolated=extrapolated, notes=(*lacking, *folded(notes), *prediction.notes)
    )


def _completed(feature: Feature, column: Column, notes: list[tuple[Text, Text]]) -> tuple[Floats, Mask]:
    """The values with stand-ins for gaps and for unseen categories, and the rows that had the latter."""
    values, name = _encode(feature, column), quoted(feature.title)
    gaps = feature.gaps(column, values)
    unseen = np.isnan(values) & ~gaps
    if unseen.any():
        labels = column.cells.filter(unseen).unique(maintain_order=True)
        note = Message(
            "In {}, {} has a category that the fit never saw ({}). It counts as the commonest, {}.",
            count(int(unseen.sum()), "row"),
            name,
            listing([quoted(as_text(cell)) for cell in labels[:3]], total=len(labels)),
            quoted(feature.levels[feature.commonest]),
        )
        notes.append((feature.title, note))
        values = np.where(unseen, feature.commonest, values)
    if gaps.any() and feature.filling is not None:
        filling = quoted(feature.levels[int(feature.filling)]) if feature.levels else number(feature.filling)
        note = Message(
            "{} has {}, filled with {} as in the fit.", name, count(int(gaps.sum()), "gap"), filling
        )
        notes.append((feature.title, note))
        values = np.where(gaps, feature.filling, values)
    return values, unseen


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


def _why_unpredicted(design: Design, prediction: Prediction) -> Iterator[Text]:
    unexplained = np.isnan(prediction.value)
    if not unexplained.any():
        return
    yield Message("{:,} of {} got no prediction.", int(unexplained.sum()), count(len(unexplained), "row"))
    gaps = {}
    for feature, values in zip(design.features, prediction.rows.inputs, strict=True):
        if (lacking := np.isnan(values)).any():
            gaps[feature.title] = int(lacking.sum())
            unexplained &= ~lacking
    if gaps:
        worst_first = sorted(gaps.items(), key=lambda gap: -gap[1])
        named = [Message("{} ({})", quoted(name), count(rows, "row")) for name, rows in worst_first]
        note = Message("There are gaps in {}.", listing(named, _MOST_COLUMNS))
        yield Remark(note, (Fix(Message("Fill the gaps"), {"gaps": "fill"}),))
    if (undefined := unexplained & ~design.is_defined(prediction.rows)).any():
        yield Message("In {}, a log, a root or a ratio does not exist.", count(int(undefined.sum()), "row"))
    if overflowing := int((unexplained & ~undefined).sum()):
        yield Message("In {}, the values are so large that h overflows.", count(overflowing, "row"))


def _expected(feature: Feature, text: str) -> Text:
    if feature.levels:
        levels = listing(list(map(quoted, feature.levels)))
        return Message("{} must be one of {}, not {}.", quoted(feature.title), levels, quoted(text))
    return Message(_WRONG_VALUE[feature.kind], quoted(feature.title), quoted(text))


def _encode(feature: Feature, column: Column) -> Floats:
    if not feature.levels and not column.values.count():  # a column of gaps has no type
        return np.full(len(column.values), np.nan)
    if feature.kind is not Kind.TEXT:
        column.check_settled()
    return feature.encode(column)


def typed_target(objective: Objective, text: str, options: Reading) -> float:
    """A value of the target, read as its cells are. Raises InputError."""
    from core.reading.columns import typed_column  # polars is slow to import

    target = objective.problem.selection.target
    column = typed_column(target.name, text, _conventions(options, []))
    kind = target.kind if objective.problem.to_target else Kind.NUMBER
    if column.kind is not kind or column.question or not column.values.count():
        raise InputError(Message(_WRONG_VALUE[kind], quoted(objective.problem.predicted), quoted(text)))
    return float(column.values[0])
