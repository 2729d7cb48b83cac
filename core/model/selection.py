"""Which columns are in the model."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from core.errors import Fix, InputError
from core.model.defaults import Defaults, default_features, default_target
from core.settings import Model
from core.support.messages import Message
from core.support.wording import listing, quoted
from core.table import Column, Kind, Table


class OneColumn(InputError):
    """A table that needs another beside it."""


@dataclass(frozen=True, eq=False)
class Selection:
    target: Column
    features: tuple[Column, ...]
    defaults: Defaults | None = None  # if that is how the features were chosen

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.features, self.target)

    def changes(self, features: Iterable[Column]) -> dict[str, object]:
        """The settings that keep the target, and take these features."""
        return {"target": self.target.key, "features": tuple(column.key for column in features)}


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
        raise OneColumn(
            Message(
                "Cannot use {}: it has only one column, and a fit needs two. ({}.)",
                table.source.label,
                table.how_read,
            )
        )


def select(table: Table, model: Model) -> Selection:
    is_automatic = model.features is None
    model = _with_saved_defaults(table, model)
    given = tuple(map(table.column, model.features or ()))
    target = default_target(table, given) if model.target is None else table.column(model.target)
    if not is_automatic:
        return Selection(target, given)
    defaults = default_features(table, target)
    if model.features is not None and given != defaults.features:
        return Selection(target, given)
    return Selection(target, defaults.features, defaults)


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


def check_selection(table: Table, selection: Selection) -> None:
    target, features = selection.target, selection.features
    if target.kind is Kind.TEXT:
        name, texts = quoted(target.title), target.values.drop_nulls()
        raise InputError(
            Message("The target must be numeric, but {} holds text such as {}.", name, quoted(texts[0]))
            if len(texts)
            else Message("The target must be numeric, but {} holds nothing.", name)
        )
    if not features:
        raise InputError(
            Message("Choose at least one feature to predict {} from.", quoted(target.title)),
            *_feature_fixes(table, selection),
        )
    if target in features:
        raise InputError(Message("{} cannot be both the target and a feature.", quoted(target.title)))
    if len(set(features)) < len(features):
        repeated = next(column for column in features if features.count(column) > 1)
        raise InputError(Message("{} is given as a feature more than once.", quoted(repeated.title)))
    for column in selection.columns:
        column.check_settled()


def _feature_fixes(table: Table, selection: Selection) -> list[Fix]:
    usual = default_features(table, selection.target).features
    names = listing([quoted(column.title) for column in usual], 2)
    return [Fix(Message("Use {}", names), selection.changes(usual))] if usual else []
