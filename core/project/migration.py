"""Projects in format version 1, which carried the whole file and left most choices automatic."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from core.errors import InputError
from core.formula.expansion import with_degree
from core.lines import Fate
from core.model.coding import written_terms
from core.model.rows import row_fates
from core.model.selection import select
from core.project import Project, as_pins
from core.project.choices import objects, part
from core.project.columns import columns_in_use, schema_of
from core.support.progress import Progress
from core.table import Column, Kind, Table


def from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    def with_usual_start(settings: dict[str, Any]) -> dict[str, Any]:
        return settings | {"start": None} if settings.get("start") == "zeros" else settings

    settings, pins = (
        with_usual_start(part(document, "settings", dict)),
        list(map(with_usual_start, objects(document, "pins"))),
    )
    return document | {
        "settings": settings,
        "pins": pins,
        "automatic": [],
        "data": part(document, "data", dict) | {"columns": []},
    }


def with_explicit_columns(project: Project, progress: Progress) -> Project:
    """The project with the choices that version 1 made without asking, so that it fits the same model."""
    from core.reading import read_table  # polars is slow to import

    with suppress(InputError):  # it is said again when the project is fitted, unless an option mends it
        table = read_table(project.source, project.settings.reading, progress, as_written=True)
        for _ in range(3):  # a column of numbers may turn out to have a code such as −999
            if (literal := _taken_literally(project, table)).settings != project.settings:
                project = literal
                table = read_table(project.source, project.settings.reading, progress, as_written=True)
        table = _with_old_defaults(project, table)
        project = _with_old_powers(project, table)
        schema = schema_of(project, table, columns_in_use(project, table))
        pins = (
            replace(pin, model=project.settings.model) for pin in project.pins
        )  # they had none of their own
        project = replace(project, pins=as_pins(pins, select(table, project.settings.model)))
        return replace(project, source=replace(project.source, schema=schema))
    return project


def _taken_literally(project: Project, table: Table) -> Project:
    """Version 1 took numbers for numbers, NA in text for a category, and doubtful lines for rows."""
    settings = project.settings
    for column in table.columns:
        answers = column.question.answers if column.question else ()
        if (
            column.kind is Kind.DATE
            and column.text.drop_nulls().head(1).str.contains(r"^[0-9]{4}\.?[0-9]+$").any()
        ):
            settings = settings.added(types=(f"{column.key}=number",))
        elif answers and answers[-1].adds:
            settings = settings.added(**answers[-1].changes)
        elif column.kind is Kind.TEXT and column.values.count() < column.cells.count():
            settings = settings.added(not_missing=table.gap_codes)
    settings = settings.added(include=tuple(doubt.span for doubt in table.ledger.doubts))
    return replace(project, settings=settings)


def _with_old_powers(project: Project, table: Table) -> Project:
    """Version 1 raised even a column of two values to the degree, which now takes a formula."""
    model = project.settings.model
    selection = select(table, model)
    old = with_degree(selection.terms, model.degree, False, lambda one: not selection.binder.is_category(one))
    if model.degree == 1 or old == written_terms(
        selection, row_fates(table, selection, model)[0] == Fate.USED, model
    ):
        return project
    return project.changed(**selection.with_terms(old), degree=1)


def _with_old_defaults(project: Project, table: Table) -> Table:
    """Version 1 passed over only unnamed row counters and margin notes."""
    from core.reading.naming import is_unnamed

    model = project.settings.model
    given = [table.column(name) for name in model.features or ()]

    def is_usual(column: Column) -> bool:
        is_numeric = column.kind is Kind.NUMBER and column.values.count() > 0
        return is_numeric and not (column.incidental and is_unnamed(column)) and column not in given

    usual = [column.key for column in table.columns if is_usual(column)]
    target = table.column(model.target).key if model.target else usual[-1] if usual else None
    features = tuple(key for key in usual if key != target) or None
    old = replace(schema_of(project, table, ()), default_target=target, default_features=features)
    return replace(table, source=replace(table.source, schema=old))
