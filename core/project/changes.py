"""What a user does to the table: lines left out or taken back, and columns renamed or given a type."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from core.errors import InputError
from core.formula import Name, columns_in
from core.lines import Fate, as_spans, within
from core.losses import LOSSES
from core.model.classes import has_two_values
from core.model.selection import Selection, select
from core.project import Project
from core.project.columns import renaming, with_named_columns
from core.settings import Settings
from core.support.arrays import Ints
from core.table import Column, Edit, Kind, Table, find_column

_Changes = dict[str, object]
_NAMES_RESET: _Changes = dict.fromkeys(
    ("target", "features", "formula", "where", "weights", "sigma", "cluster")
)
_NAMES_RESET |= dict.fromkeys(("renames", "types", "baselines", "tests"), ())


def leaving_out(settings: Settings, table: Table, lines: Ints) -> _Changes:
    """The changes that leave these lines out. One that was included goes back to its own fate."""
    included = within(lines, settings.reading.include)
    rows = lines[~included & (table.ledger.fates[lines - 1] == Fate.USED)]
    return {
        "exclude": as_spans(np.append(_lines_in(settings.model.exclude, table), rows)),
        **({"include": _without(settings.reading.include, lines, table)} if included.any() else {}),
    }


def taking_back(settings: Settings, table: Table, lines: Ints) -> _Changes:
    """The changes that make rows of these lines."""
    fates = table.ledger.fates[lines - 1]
    doubted = within(lines, [doubt.span for doubt in table.ledger.doubts])
    aside = lines[doubted | ~np.isin(fates, (Fate.USED, Fate.BLANK))]
    changes: _Changes = {"exclude": _without(settings.model.exclude, lines, table)}
    if aside.size:
        changes["include"] = as_spans(np.append(_lines_in(settings.reading.include, table), aside))
    return changes | _NAMES_RESET if (fates == Fate.HEADER).any() else changes


def taking_as_header(settings: Settings, table: Table, line: int) -> _Changes:
    include = _without(settings.reading.include, np.arange(1, line + 1), table)
    return {"header_row": line, "include": include} | _NAMES_RESET


def predicting(settings: Settings, table: Table, target: str) -> _Changes:
    """The changes that take another target. The old one, often its twin, does not become a feature."""
    column, loss = table.column(target), settings.cost.loss
    if column.kind is Kind.TEXT or (LOSSES[loss].classifies and not has_two_values(column)):
        loss = "logistic" if column.kind is Kind.TEXT else "squares"
    cost = with_loss(settings, loss) | {"delta": None}
    try:
        selection = select(table, settings.model)
    except InputError:
        return cost | {"target": target, "features": None}
    return cost | selection.with_terms(
        (term for term in selection.terms if target not in columns_in(*term)), Name(target)
    )


def with_loss(settings: Settings, loss: str) -> _Changes:
    """The changes that take another loss. Newton's method stands in for the normal equation."""
    if loss == settings.cost.loss:
        return {}
    is_replaced = settings.solver.method == "normal" and not LOSSES[loss].is_quadratic
    return {"loss": loss, "delta": None, "start": settings.solver.portable_start} | (
        {"method": "newton"} if is_replaced else {}
    )


def using(settings: Settings, table: Table, columns: Sequence[Column], on: bool) -> _Changes:
    """The changes that make these columns features, or not. Raises InputError.

    Features that are in the file's order stay so.
    """
    selection = select(table, settings.model)
    kept = [column for column in selection.features if on or column not in columns]
    added = [column for column in columns if on and column not in selection.columns]
    position = attrgetter("position")
    return selection.changes(
        sorted(kept + added, key=position) if kept == sorted(kept, key=position) else kept + added
    )


def with_name(project: Project, table: Table, column: Column, name: str) -> Project:
    """The same model, edits and types, with the column under another name."""
    project = with_named_columns(project, table)
    reading, schema = project.settings.reading, project.source.schema

    def new(key: str) -> str:
        return name if key == column.key else key

    renames = (f"{one.file_name}={new(one.key)}" for one in table.columns if new(one.key) != one.file_name)
    settings = renaming(project.settings, table, column, name).changed(
        renames=tuple(renames),
        types=tuple(f"{new(key)}={kind}" for key, kind in _types(reading.types, table).items()),
    )
    schema = schema and replace(
        schema,
        default_target=schema.default_target and new(schema.default_target),
        default_features=schema.default_features and tuple(map(new, schema.default_features)),
    )

    def edits(old: tuple[Edit, ...]) -> tuple[Edit, ...]:
        return tuple(
            Edit(one.row, one.values and {new(key): x for key, x in one.values.items()}) for one in old
        )

    def runs(*old: Settings) -> tuple[Settings, ...]:
        return tuple(renaming(one, table, column, name) for one in old)

    lesson = project.lesson and project.lesson.with_each(
        lambda step: replace(
            step, settings=runs(step.settings)[0], pins=runs(*step.pins), edits=edits(step.edits)
        )
    )
    source = replace(project.source, schema=schema)
    return Project(source, settings, runs(*project.pins), edits(project.edits), project.by_passes, lesson)


def with_type(
    project: Project, table: Table, selection: Selection | None, column: Column, kind: str | None
) -> Project:
    """The column as one of COLUMN_TYPES, or as its cells suggest. A feature stays one, unless it is an ID."""
    types = _types(project.settings.reading.types, table) | {column.key: kind}
    settings = project.settings.changed(types=tuple(f"{key}={one}" for key, one in types.items() if one))
    if selection and column in selection.features:
        # A log or a power would mean nothing for the new type.
        terms = [
            term
            for term in selection.terms
            if column.key not in columns_in(*term) or (kind != "id" and Name(column.key) in term)
        ]
        if kind != "id" and not any(Name(column.key) in term for term in terms):
            terms.append((Name(column.key),))
        settings = settings.changed(**selection.with_terms(terms), start=settings.solver.portable_start)
    elif selection and column is selection.target and kind in ("id", "category"):
        settings = settings.changed(
            target=None, features=None, formula=None, start=settings.solver.portable_start
        )
    if schema := project.source.schema:  # or the type that it was saved with would hold
        schema = replace(
            schema, types={key: one for key, one in schema.types.items() if key != column.file_name}
        )
    return replace(project, source=replace(project.source, schema=schema), settings=settings)


def _types(choices: tuple[str, ...], table: Table) -> dict[str, str]:
    pairs = (choice.rpartition("=") for choice in choices)
    return {column.key: kind for name, _, kind in pairs if (column := find_column(table.columns, name))}


def _lines_in(spans: tuple[str, ...], table: Table) -> Ints:
    lines = np.arange(1, len(table.ledger.fates) + 1 if spans else 0)
    inside: Ints = lines[within(lines, spans)]
    return inside


def _without(spans: tuple[str, ...], lines: Ints, table: Table) -> tuple[str, ...]:
    return as_spans(np.setdiff1d(_lines_in(spans, table), lines))
