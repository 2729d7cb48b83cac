"""Projects in format version 1, which carried the whole file and left its choice of columns automatic."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from core.errors import InputError
from core.project import Project
from core.project.choices import part
from core.project.columns import columns_in_use, schema_of
from core.support.progress import Progress


def from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    return document | {"automatic": [], "data": part(document, "data", dict) | {"columns": []}}


def with_explicit_columns(project: Project, progress: Progress) -> Project:
    """The project with its automatic choice of columns fixed in its schema.

    The choice is the one that version 1 made, for which an ID was a number like any other.
    """
    from core.reading import read_table  # polars is slow to import
    from core.table.identifiers import is_identifier

    with suppress(InputError):  # it is said again when the project is fitted, unless an option mends it
        table = read_table(project.source, project.settings.reading, progress)
        columns = (
            replace(column, incidental=False) if is_identifier(column.key, column.values) else column
            for column in table.columns
        )
        table = replace(table, columns=tuple(columns))
        schema = schema_of(project, table, columns_in_use(project, table))
        return replace(project, source=replace(project.source, schema=schema))
    return project
