"""Which columns are in the model, and which rows that leaves."""

from dataclasses import dataclass, replace

import numpy as np

from core.errors import InputError
from core.settings import Model
from core.support.arrays import Mask, frozen
from core.support.language import tr
from core.support.wording import count, lines_text, listing, quoted
from core.table import Column, Kind, Table

_COLUMNS_NOTED = 8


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
            tr(
                "Cannot use {}: it is all text, with no column of numbers. ({}.)",
                table.source.name,
                table.how_read,
            )
        )
    if len(table.columns) < 2 and not table.source.schema:  # a project may have been saved with no feature
        raise InputError(
            tr(
                "Cannot use {}: it has only one column, and a fit needs two. ({}.)",
                table.source.name,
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
            raise InputError(tr("No numeric column is left to be the target."))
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
        holds = (
            tr("text such as {}", quoted(target.values.drop_nulls()[0]))
            if target.values.count()
            else tr("nothing")
        )
        raise InputError(tr("The target must be numeric, but {} holds {}.", quoted(target.name), holds))
    if not features:
        raise InputError(tr("Choose at least one feature to predict {} from.", quoted(target.name)))
    if target in features:
        raise InputError(tr("{} cannot be both the target and a feature.", quoted(target.name)))
    if len(set(features)) < len(features):
        repeated = next(column for column in features if features.count(column) > 1)
        raise InputError(tr("{} is given as a feature more than once.", quoted(repeated.name)))
    for column in selection.columns:
        column.check_settled()


def complete_rows(table: Table, selection: Selection) -> tuple[Mask, list[str]]:
    """The rows that have a value in every column of the model, and a note on each column that lacks some."""
    complete = np.ones(table.rows, np.bool_)
    lacking = sorted(
        (column for column in selection.columns if column.values.null_count()),
        key=lambda column: column.values.count(),
    )
    notes: list[str] = []
    for column in lacking:
        missing = column.values.is_null().to_numpy()
        complete &= ~missing
        if len(notes) < _COLUMNS_NOTED:
            written = column.cells.filter(column.values.is_null()).drop_nulls().head(1000).cast(str)
            examples = listing(list(map(quoted, written.unique(maintain_order=True).head(3))))
            reads = tr(" (it reads {})", examples) if examples else ""
            notes.append(
                tr(
                    "Left out {} with no usable {}{}: {}.",
                    count(int(missing.sum()), "row"),
                    quoted(column.name),
                    reads,
                    lines_text(table.lines[missing]),
                )
            )
    if rest := lacking[_COLUMNS_NOTED:]:
        notes.append(tr("Rows also lack {}.", listing([quoted(column.name) for column in rest])))
    if not complete.any():
        worst = lacking[0]
        raise InputError(
            tr(
                "No row has a value in every column of the model. {} lacks {:,} of {:,}.",
                quoted(worst.name),
                worst.values.null_count(),
                table.rows,
            )
        )
    return frozen(complete), notes
