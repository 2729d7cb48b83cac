"""A project's settings, pins and edits as JSON values. Whatever is read is checked like typed input."""

from collections.abc import Sequence
from typing import Any, TypeVar

from core.project import Project
from core.project.values import checked_value
from core.schema import Schema
from core.settings import GROUP_OF, OPTIONS, Settings
from core.support import limits
from core.support.wording import quoted
from core.table import Edit

_Value = TypeVar("_Value")
_GROUPS, _PINNED_GROUPS = tuple(vars(Settings())), ("model", "cost", "solver")


class Damaged(Exception):
    """A part of a project is missing or wrong. The message is its name."""


def part(holder: dict[str, Any], key: str, kind: type[_Value]) -> _Value:
    value = holder.get(key)
    if type(value) is not kind:
        raise Damaged(quoted(key))
    return value


def objects(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return [part({key: item}, key, dict) for item in part(holder, key, list)]


def texts(holder: dict[str, Any], key: str) -> tuple[str, ...]:
    return tuple(part({key: item}, key, str) for item in part(holder, key, list))


def choices_as_json(project: Project, schema: Schema) -> dict[str, Any]:
    """The settings, pins and edits as JSON values.

    The columns are written out even where they were left automatic, which is noted beside them.
    """
    defaults = {"target": schema.default_target, "features": schema.default_features}
    automatic = {name: value for name, value in defaults.items() if value is not None}
    return {
        "settings": settings_as_json(project.settings, _GROUPS) | automatic,
        "automatic": list(automatic),
        "pins": pins_as_json(project.pins),
        "by_passes": project.by_passes,
        "has_run": project.has_run,
        "edits": edits_as_json(project.edits),
    }


def choices_from_json(
    document: dict[str, Any],
) -> tuple[Settings, Schema, tuple[Settings, ...], tuple[Edit, ...]]:
    automatic = texts(document, "automatic")
    if not set(automatic) <= {"target", "features"}:
        raise Damaged(quoted("automatic"))
    settings = settings_from_json(part(document, "settings", dict), _GROUPS)
    schema = Schema(
        settings.reading,
        default_target=settings.model.target if "target" in automatic else None,
        default_features=settings.model.features if "features" in automatic else None,
    )
    return (
        settings.changed(**dict.fromkeys(automatic)),
        schema,
        pins_from_json(document),
        edits_from_json(document),
    )


def pins_as_json(pins: Sequence[Settings]) -> list[dict[str, Any]]:
    return [settings_as_json(pin, _PINNED_GROUPS) for pin in pins]


def pins_from_json(holder: dict[str, Any]) -> tuple[Settings, ...]:
    if len(pins := objects(holder, "pins")) > limits.PINS:
        raise Damaged(quoted("pins"))
    return tuple(settings_from_json(pin, _PINNED_GROUPS) for pin in pins)


def edits_as_json(edits: Sequence[Edit]) -> list[dict[str, Any]]:
    return [{"row": edit.row, "values": edit.values} for edit in edits]


def edits_from_json(holder: dict[str, Any]) -> tuple[Edit, ...]:
    return tuple(map(_edit, objects(holder, "edits")))


def settings_as_json(settings: Settings, groups: Sequence[str]) -> dict[str, Any]:
    """Defaults are written too, so that a later change of default leaves the project as it was."""
    return {name: settings.get(name) for name in OPTIONS if GROUP_OF[name] in groups}


def settings_from_json(stored: dict[str, Any], groups: Sequence[str]) -> Settings:
    changes = {}
    for name, value in stored.items():
        try:
            if GROUP_OF.get(name) not in groups:
                raise ValueError
            changes[name] = _setting(name, tuple(value) if isinstance(value, list) else value)
        except ValueError:
            raise Damaged(quoted(name)) from None
    return Settings().changed(**changes)


def _setting(name: str, value: object) -> object:
    """Stricter than typed input: a number written as text is damage."""
    checked = checked_value(name, value)
    if checked != value:
        raise ValueError
    return checked


def _edit(stored: dict[str, Any]) -> Edit:
    row = part(stored, "row", int)
    if stored.get("values", ...) is None:
        return Edit(row, None)
    values = part(stored, "values", dict)
    if not all(type(value) in (int, float) and abs(value) < 1e308 for value in values.values()):
        raise Damaged(quoted("values"))
    return Edit(row, {key: float(value) for key, value in values.items()})
