"""Which columns are in the model, and which terms are made of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from core.errors import Fix, InputError
from core.formula import Call, Dot, Name, Node, Product, columns_in, power, walk
from core.formula.expansion import Expansion
from core.formula.parsing import parse_expression, parse_formula
from core.formula.spelling import as_formula, as_typed
from core.model.binding import Binder, pointing_into
from core.model.defaults import Defaults, default_features, default_target
from core.settings import Model
from core.support.messages import Message, Text, phrase
from core.support.wording import listing, quoted, sentences
from core.table import Column, Kind, Table


class OneColumn(InputError):
    """A table that needs another beside it."""


@dataclass(frozen=True, eq=False)
class Selection:
    """A model's settings with their names bound to a table. The terms are those before any degree."""

    binder: Binder
    response: Node  # the target, or an expression of it
    terms: tuple[Product, ...]
    intercept: bool = True  # as far as the formula says
    from_formula: bool = False
    defaults: Defaults | None = None  # if that is how the features were chosen
    condition: Node | None = None
    weight: Node | None = None
    sigma: Column | None = None
    cluster: Column | None = None

    @property
    def target(self) -> Column:
        return self.columns_of(self.response)[0]

    @cached_property
    def features(self) -> tuple[Column, ...]:
        return self.columns_of(*(factor for term in self.terms for factor in term))

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return tuple(dict.fromkeys((*self.features, *self.columns_of(self.response))))

    @cached_property
    def weighing_columns(self) -> tuple[Column, ...]:
        """Those that weigh or group the rows."""
        return (*(self.columns_of(self.weight) if self.weight else ()), *filter(None, [self.cluster]))

    @cached_property
    def all_columns(self) -> tuple[Column, ...]:
        filtering = self.columns_of(self.condition) if self.condition else ()
        return tuple(dict.fromkeys((*self.columns, *self.weighing_columns, *filtering)))

    @property
    def formula(self) -> str:
        return as_formula(self.response, self.terms, self.intercept)

    def columns_of(self, *nodes: Node) -> tuple[Column, ...]:
        return tuple(self.binder.columns[key] for key in columns_in(*nodes))

    def title_of(self, node: Node) -> Text:
        """An expression as people read it."""
        return self.binder.columns[node.text].title if isinstance(node, Name) else as_typed(node)

    def changes(self, features: Iterable[Column]) -> dict[str, object]:
        """The settings that keep the target, and take these features. One that stays keeps its terms."""
        keys = [column.key for column in features]
        kept = [term for term in self.terms if set(keys).issuperset(columns_in(*term))]
        present = {key for term in kept for key in columns_in(*term)}
        terms = kept + [(Name(key),) for key in keys if key not in present]
        place = {key: index for index, key in enumerate(keys)}
        return self.with_terms(sorted(terms, key=lambda term: place[columns_in(*term)[0]]))

    def with_terms(self, terms: Iterable[Product], response: Node | None = None) -> dict[str, object]:
        """The settings for these terms: plain columns where those can say it, or else a formula."""
        terms, response = sorted(terms, key=len), response or self.response
        names = [term[0].text for term in terms if len(term) == 1 and isinstance(term[0], Name)]
        if not (isinstance(response, Name) and len(names) == len(terms) and self.intercept):
            formula: dict[str, object] = {"formula": as_formula(response, terms, self.intercept)}
            return formula
        plain: dict[str, object] = {"target": response.text, "features": tuple(names)}
        return plain | {"formula": None} if self.from_formula else plain


def check_fittable(table: Table, classifying: bool) -> None:
    """Refuses a table from which no choice of columns gives a fit."""
    if (
        not any(column.kind is Kind.NUMBER and column.values.count() for column in table.columns)
        and not classifying
    ):
        raise InputError(
            Message(
                "Cannot use {}: it is all text, with no column of numbers. ({}.)",
                table.source.label,
                table.how_read,
            )
        )
    if len(table.columns) < 2 and not table.source.schema:  # a project may have been saved with no feature
        template = phrase("Cannot use {}: it has only one column, and a fit needs two. ({}.)")
        others = (
            Message("To add its other part, choose the same file again.") if len(table.sheets) > 1 else ""
        )
        raise OneColumn(sentences([Message(template, table.source.label, table.how_read), others]))


def select(table: Table, model: Model) -> Selection:
    """Raises InputError."""
    binder = Binder(table, model.exact_labels)
    if model.weights and model.sigma:
        raise InputError(
            Message("Error bars set the weights, so the two cannot both be given."),
            Fix(Message("Use the error bars"), {"weights": None}),
            Fix(Message("Use the weights"), {"sigma": None}),
        )
    sigma, cluster = (table.column(name) if name else None for name in (model.sigma, model.cluster))
    weight = _expression(binder, "weights", model.weights)
    aside = [sigma, binder.columns[weight.text] if isinstance(weight, Name) else None]
    if model.formula:
        selection = _from_formula(binder, model, sigma)
    else:
        selection = _from_columns(binder, model, list(filter(None, [*aside, cluster])))
    if sigma:
        weight = power(binder.expression(Name(sigma.key)), -2)
    condition = _expression(binder, "where", model.where)
    return replace(selection, condition=condition, weight=weight, sigma=sigma, cluster=cluster)


def check_expression(table: Table, model: Model, setting: str, text: str) -> None:
    """Raises InputError unless the text can serve as that setting: a filter, weights or error bars."""
    if setting == "sigma":
        text = table.column(text).key
    _expression(Binder(table, model.exact_labels), setting, text)


def terms_of(binder: Binder, text: str) -> tuple[Product, ...]:
    """The terms that a piece of a formula stands for. Raises FormulaError."""
    return Expansion(binder.factor, (), binder.is_category).terms(_parsed(binder.table, text))


def _parsed(table: Table, text: str) -> Node:
    """A column's name alone needs no backticks."""
    return Name(text, span=(0, len(text))) if table.named(text) else parse_expression(text)


def _expression(binder: Binder, setting: str, text: str | None) -> Node | None:
    if not text:
        return None
    with pointing_into(setting, text, binder.table):
        return binder.expression(_parsed(binder.table, text))


def _from_formula(binder: Binder, model: Model, sigma: Column | None) -> Selection:
    assert model.formula
    if model.target is not None or model.features is not None:
        raise InputError(
            Message("A formula names the target and the features, so they cannot be given beside it."),
            Fix(Message("Use the formula"), {"target": None, "features": None}),
        )
    with pointing_into("formula", model.formula, binder.table):
        left, right = parse_formula(model.formula)
        response = binder.factor(left.argument if isinstance(left, Call) and left.function == "C" else left)
        taken = columns_in(response)
        free = [one for one in binder.table.columns if one.key not in taken and one is not sigma]
        others = [Name(one.key) for one in free if one.values.count() and not one.incidental]
        expansion = Expansion(binder.factor, others, binder.is_category)
        terms = expansion.terms(right)
    selection = Selection(binder, response, terms, expansion.intercept, from_formula=True)
    if any(isinstance(node, Dot) for node in walk(right)):
        passed_over = [one for one in free if one.incidental and one not in selection.features]
        return replace(selection, defaults=Defaults(selection.features, tuple(passed_over)))
    return selection


def _from_columns(binder: Binder, model: Model, aside: Sequence[Column]) -> Selection:
    """No default picks a column that is `aside` for another use."""
    table, is_automatic, defaults = binder.table, model.features is None, None
    model = _with_saved_defaults(table, model)
    features = tuple(map(table.column, model.features or ()))
    free = replace(table, columns=tuple(one for one in table.columns if one not in aside)) if aside else table
    target = default_target(free, features) if model.target is None else table.column(model.target)
    if is_automatic:
        defaults = default_features(free, target, keeps_sparse=model.gaps == "fill")
        if model.features is None or features == defaults.features:
            features = defaults.features
        else:
            defaults = None
    return Selection(binder, Name(target.key), tuple((Name(one.key),) for one in features), defaults=defaults)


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
    if not features:
        raise InputError(
            Message("Choose at least one feature to predict {} from.", quoted(target.title)),
            *_feature_fixes(table, selection),
        )
    if target in features and len(columns_in(selection.response)) == 1:
        raise InputError(Message("{} cannot be both the target and a feature.", quoted(target.title)))
    if len(set(selection.terms)) < len(selection.terms):
        (repeated,) = selection.columns_of(*Counter(selection.terms).most_common(1)[0][0])
        raise InputError(Message("{} is given as a feature more than once.", quoted(repeated.title)))
    for column in selection.all_columns:
        column.check_settled()


def _feature_fixes(table: Table, selection: Selection) -> list[Fix]:
    usual = default_features(table, selection.target).features
    names = listing([quoted(column.title) for column in usual], 2)
    return [Fix(Message("Use {}", names), selection.changes(usual))] if usual else []
