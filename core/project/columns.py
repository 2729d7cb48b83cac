"""Which of a table's columns a project is about, and what was chosen for them."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from core.errors import InputError
from core.formula.parsing import renamed
from core.model.coding import baselines
from core.model.selection import select
from core.project import Project
from core.schema import Schema
from core.settings import Model, Settings
from core.table import Column, Table


def columns_in_use(project: Project, table: Table) -> list[Column]:
    """The columns of the models and of any edited points, in the table's order. Raises InputError."""
    steps = project.lesson.steps if project.lesson else ()
    edits = [*project.edits, *(edit for step in steps for edit in step.edits)]
    edited = {key for edit in edits for key in edit.values or ()}
    modelled = set(select(table, project.settings.model).all_columns)
    runs = [*project.pins, *(one for step in steps for one in (step.settings, *step.pins))]
    for model in {run.model for run in runs} - {Model()}:
        with suppress(InputError):  # it is refused in the same words when it is run
            modelled.update(select(table, model).all_columns)
    return [column for column in table.columns if column in modelled or column.key in edited]


def schema_of(project: Project, table: Table, columns: Collection[Column]) -> Schema:
    """The types of these columns, and what the choices that are left automatic come to."""
    model, types = (
        project.settings.model,
        {column.file_name: column.type for column in columns if not column.question},
    )
    schema = Schema(project.settings.reading, types)
    if model.formula:
        return schema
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
    """The same models, with each column under its own name, and no mention of an unused one."""

    def named(pin: Settings) -> Settings:
        return pin if pin.model == Model() else _named(pin, table, is_pin=True)

    lesson = project.lesson and project.lesson.with_each(
        lambda step: replace(step, settings=named(step.settings), pins=tuple(map(named, step.pins)))
    )
    settings = _named(project.settings, table, is_pin=False)
    return replace(project, settings=settings, pins=tuple(map(named, project.pins)), lesson=lesson)


def renaming(settings: Settings, table: Table, column: Column, name: str) -> Settings:
    """The settings of `with_named_columns`, wherever they name that column."""
    model = settings.model

    def new(key: str) -> str:
        return name if table.named(key) is column else key

    def in_text(text: str | None) -> str | None:
        return text and (new(text) if table.named(text) else renamed(text, new))

    def before_level(choice: str) -> str:
        return name + choice[len(column.key) :] if choice.startswith(f"{column.key}=") else choice

    return settings.changed(
        target=model.target and new(model.target),
        features=model.features and tuple(map(new, model.features)),
        baselines=tuple(map(before_level, model.baselines)),
        tests=tuple(
            in_text(text) if before_level(text) == text else before_level(text)
            for text in settings.inference.tests
        ),
        **{one: in_text(settings.get(one)) for one in ("formula", "where", "weights", "sigma", "cluster")},
    )


def _named(settings: Settings, table: Table, is_pin: bool) -> Settings:
    def key(name: str) -> str:
        with suppress(InputError):
            return table.column(name).key
        return name

    model = settings.model
    changes: dict[str, object] = {
        one: key(name) for one in ("target", "sigma", "cluster") if (name := settings.get(one))
    }
    changes["features"] = model.features and tuple(map(key, model.features))
    with suppress(InputError):
        selection = select(table, model)
        levels = baselines(selection, model).items()
        changes["baselines"] = tuple(
            f"{one.key}={level}" for one, level in levels if one in selection.features
        )
        if model.formula:  # a dot would mean other columns once only these are carried
            changes["formula"] = selection.formula
        elif is_pin:
            changes |= selection.with_terms(selection.terms)
    return settings.changed(**changes)
