"""What a user does to the terms by clicks, or by typing the formula. Each gives changes to the settings."""

from collections.abc import Sequence
from dataclasses import replace

from core.formula import Call, Name, Node, Product, as_power, power
from core.formula.spelling import as_formula
from core.model.coding import baselines
from core.model.problem import Problem
from core.model.selection import Selection, select
from core.settings import Model
from core.table import Column, Table

Changes = dict[str, object]


def shown_formula(model: Model, selection: Selection | None, problem: Problem | None) -> str:
    """The whole model as one formula, with what the degree adds."""
    if not selection:
        return model.formula or ""
    terms = dict.fromkeys(term.written for term in problem.design.terms) if problem else selection.terms
    return as_formula(selection.response, list(terms), selection.intercept and not model.no_intercept)


def typing(table: Table, model: Model, text: str) -> Changes:
    """The typed formula says it all, so it takes the place of the degree too. Raises InputError."""
    selection = select(table, replace(model, formula=text, target=None, features=None))
    terms = replace(selection, intercept=True).with_terms(selection.terms)
    return terms | {"degree": 1, "products": False, "no_intercept": not selection.intercept}


def applying(selection: Selection, factors: Sequence[Node], function: str | None) -> Changes:
    """A function, or none, in place of any that these factors had, in every term that has them."""
    new = {factor: _under(function, factor) for factor in factors}

    def changed(factor: Node) -> Node:
        base, exponent = as_power(factor)
        if base not in new or factor in new:
            return new.get(factor, factor)
        return new[base] if function == "C" else power(new[base], exponent)

    return _with(selection, [tuple(dict.fromkeys(map(changed, term))) for term in selection.terms])


def applying_to_target(selection: Selection, function: str | None) -> Changes:
    return selection.with_terms(selection.terms, _under(function, Name(selection.target.key)))


def raising(selection: Selection, factors: Sequence[Node], exponent: int) -> Changes:
    """Adds each factor's powers up to that one, next to it."""
    terms: list[Product] = []
    for term in selection.terms:
        base = as_power(term[0])[0]
        terms.append(term)
        if len(term) == 1 and term[0] in factors:
            terms += [(power(base, n),) for n in range(2, exponent + 1)]
    return _with(selection, terms)


def multiplying(selection: Selection, terms: Sequence[Product]) -> Changes:
    return _with(selection, [*selection.terms, tuple(dict.fromkeys(one for term in terms for one in term))])


def adding(selection: Selection, columns: Sequence[Column]) -> Changes:
    return _with(selection, [*selection.terms, *((Name(column.key),) for column in columns)])


def removing(selection: Selection, terms: Sequence[Product]) -> Changes:
    return _with(selection, [term for term in selection.terms if term not in terms])


def with_baseline(selection: Selection, model: Model, column: Column, level: str) -> Changes:
    levels = baselines(selection, model) | {column: level}
    return {"baselines": tuple(f"{one.key}={label}" for one, label in levels.items())}


def _under(function: str | None, factor: Node) -> Node:
    inner = factor.argument if isinstance(factor, Call) else factor
    return Call(function, inner) if function else inner


def _with(selection: Selection, terms: Sequence[Product]) -> Changes:
    return selection.with_terms({frozenset(term): term for term in terms}.values())
