"""Which of a table's columns a project is about, and what was chosen for them."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from core.errors import InputError
from core.model.selection import select
from core.project import Project
from core.schema import Schema
from core.table import Column, Table


def columns_in_use(project: Project, table: Table) -> list[Column]:
    """The columns of the model and of any edited points, in the table's order. Raises InputError."""
    edited = {key for edit in project.edits for key in edit.values or ()}
    modelled = select(table, project.settings.model).columns
    return [column for column in table.columns if column in modelled or column.key in edited]


def schema_of(project: Project, table: Table, columns: Collection[Column]) -> Schema:
    """The types of these columns, and what the choices that are left automatic come to."""
    model, types = (
        project.settings.model,
        {column.file_name: column.type for column in columns if not column.question},
    )
    schema = Schema(project.settings.reading, types)
    try:
        selection = select(table, model)
    except InputError:  # the project is refused in the same words when it is opened
        return schema
    return replace(
        schema,
        default_target=selection.target.key if model.target is None else None,
        default_features=tuple(column.key for column in selection.features)
        if model.features is None
        else None,
    )


def with_named_columns(project: Project, table: Table) -> Project:
    """The same model, with each column that it gives by position or loosely under its own name."""

    def key(name: str) -> str:
        with suppress(InputError):
            return table.column(name).key
        return name

    model = project.settings.model
    target, features = model.target and key(model.target), model.features and tuple(map(key, model.features))
    return project.changed(target=target, features=features)
