"""Which columns are in the model, and which rows that leaves."""

from dataclasses import dataclass, replace

import numpy as np

from core.errors import InputError
from core.settings import Model
from core.support.arrays import Mask, frozen
from core.support.messages import Message, Text
from core.support.notes import MOST_ALIKE
from core.support.wording import count, lines_text, listing, quoted
from core.table import Column, Kind, Table


@dataclass(frozen=True, eq=False)
class Selection:
    target: Column
    features: tuple[Column, ...]

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.features, self.target)


def check_fittable(table: Table) -> None:
    """Refuses a table from which no choice of columns gives a fit."""
    if not any(column.kind is Kind.NUMBER and column.values.count() for column in table.columns):
        raise InputError(
            Message(
                "Cannot use {}: it is all text, with no column of numbers. ({}.)",
                table.source.label,
                table.how_read,
            )
        )
    if len(table.columns) < 2 and not table.source.schema:  # a project may have been saved with no feature
        raise InputError(
            Message(
                "Cannot use {}: it has only one column, and a fit needs two. ({}.)",
                table.source.label,
                table.how_read,
            )
        )


def select(table: Table, model: Model) -> Selection:
    model = _with_saved_defaults(table, model)
    features = None if model.features is None else tuple(map(table.column, model.features))
    numeric = [column for column in table.columns if column.kind is Kind.NUMBER and column.values.count()]
    usual = [column for column in numeric if not column.incidental]
    if model.target is not None:
        target = table.column(model.target)
    else:
        free = [column for column in usual or numeric if column not in (features or ())]
        if not free:
            raise InputError(Message("No numeric column is left to be the target."))
        target = free[-1]
    if features is None:
        # A table such as `date, value` has no other numeric column, but one obvious feature.
        stand_ins = [column for column in table.columns if column.kind in (Kind.DATE, Kind.TIME)] + numeric
        features = tuple(column for column in usual if column is not target) or tuple(
            [column for column in stand_ins if column is not target][:1]
        )
    return Selection(target, features)


def _with_saved_defaults(table: Table, model: Model) -> Model:
    """In a project, "automatic" means what it meant when that was saved, for as long as that makes sense."""
    if not (schema := table.source.schema):
        return model
    target, features = schema.default_target, schema.default_features
    given = [table.column(name) for name in model.features or ()]
    if model.target is None and target and table.named(target) not in (None, *given):
        model = replace(model, target=target)
    if model.features is None and model.target is not None and features is not None:
        unusable = None, table.column(model.target)
        if not any(table.named(name) in unusable for name in features):
            model = replace(model, features=features)
    return model


def check_selection(selection: Selection) -> None:
    target, features = selection.target, selection.features
    if target.kind is Kind.TEXT:
        name, texts = quoted(target.title), target.values.drop_nulls()
        raise InputError(
            Message("The target must be numeric, but {} holds text such as {}.", name, quoted(texts[0]))
            if len(texts)
            else Message("The target must be numeric, but {} holds nothing.", name)
        )
    if not features:
        raise InputError(Message("Choose at least one feature to predict {} from.", quoted(target.title)))
    if target in features:
        raise InputError(Message("{} cannot be both the target and a feature.", quoted(target.title)))
    if len(set(features)) < len(features):
        repeated = next(column for column in features if features.count(column) > 1)
        raise InputError(Message("{} is given as a feature more than once.", quoted(repeated.title)))
    for column in selection.columns:
        column.check_settled()


def complete_rows(table: Table, selection: Selection) -> tuple[Mask, list[Text]]:
    """The rows that have a value in every column of the model, and notes on those that do not."""
    complete = np.ones(table.rows, np.bool_)
    lacking = sorted(
        (column for column in selection.columns if column.values.null_count()),
        key=lambda column: column.values.count(),
    )
    for column in lacking:
        complete &= column.values.is_not_null().to_numpy()
    if not complete.any():
        worst = lacking[0]
        raise InputError(
            Message(
                "No row has a value in every column of the model. {} lacks {:,} of {:,}.",
                quoted(worst.title),
                worst.values.null_count(),
                table.rows,
            )
        )
    if len(lacking) <= MOST_ALIKE:
        return frozen(complete), [_left_out(table, column) for column in lacking]
    rows, names = count(int((~complete).sum()), "row"), listing([quoted(column.title) for column in lacking])
    note = Message(
        "Left out {} with a gap in any of {}: {}.", rows, names, lines_text(table.lines[~complete])
    )
    return frozen(complete), [note]


def _left_out(table: Table, column: Column) -> Text:
    missing = column.values.is_null()
    written = column.cells.filter(missing).drop_nulls().head(1000).cast(str)
    examples = listing(list(map(quoted, written.unique(maintain_order=True).head(3))))
    rows, name = count(column.values.null_count(), "row"), quoted(column.title)
    lines = lines_text(table.lines[missing.to_numpy()])
    if examples:
        return Message("Left out {} with no usable {} (it reads {}): {}.", rows, name, examples, lines)
    return Message("Left out {} with no usable {}: {}.", rows, name, lines)
