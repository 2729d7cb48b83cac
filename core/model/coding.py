"""From the terms as they are written to the design's columns: powers, and a column for each category."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np

from core.errors import Fix, InputError
from core.formula import Call, Leaf, Level, Name, Node, Product, as_power, column_of, leaves
from core.formula.expansion import with_degree
from core.model.binding import did_you_mean, nearest_to
from core.model.design import Design
from core.model.features import Feature, category_key, make_feature
from core.model.selection import Selection
from core.model.terms import Computed, Factor, Indicator, Power, Term
from core.settings import Model
from core.support import limits
from core.support.arrays import Mask
from core.support.messages import Message, Text
from core.support.notes import folded
from core.support.wording import listing, quoted, sentences
from core.table import Column, Kind

_Coding = dict[Node, bool]  # for each category in a block of columns, whether it has all its levels


def make_design(selection: Selection, used: Mask, model: Model) -> tuple[Design, list[Text]]:
    """The design, and notes on it. Raises InputError."""
    coder, intercept = _Coder(selection, used, model), selection.intercept and not model.no_intercept
    written = written_terms(selection, used, model)
    codings = _codings(written, selection, intercept)
    blocks = [
        (term, [coder.columns(factor, coding[factor]) if factor in coding else [coder.factor(factor)]
                for factor in term if factor in coding or not selection.binder.is_category(factor)])
        for term in written for coding in codings[term]
    ]  # fmt: skip
    _check_size(sum(math.prod(map(len, choices)) for _, choices in blocks), int(np.count_nonzero(used)))
    terms = tuple(Term(factors, term) for term, choices in blocks for factors in product(*choices))
    design = Design(tuple(coder.features), terms, intercept, coder.known(selection.weight))
    return design, folded(coder.notes + list(coder.baseline_notes.items()))


def written_terms(selection: Selection, used: Mask, model: Model) -> list[Product]:
    """The terms with those that the degree adds. A factor with only two values gets no powers."""
    binder, intercept = selection.binder, selection.intercept and not model.no_intercept

    def has_powers(factor: Node) -> bool:
        if binder.is_category(factor):
            return False
        values = binder.values(factor)[used]
        values = values[~np.isnan(values)]
        ends = [values.min(initial=math.inf), values.max(initial=-math.inf)]
        return not ((values == ends[0]) | (values == ends[1])).all() or not (intercept or 0 in ends)

    return with_degree(selection.terms, model.degree, model.products, has_powers)


def baselines(selection: Selection, model: Model) -> dict[Column, str]:
    """The levels that were asked for. Names and levels may both hold an equals sign."""
    table, found = selection.binder.table, {}
    for choice in model.baselines:
        splits = [(choice[:at], choice[at + 1 :]) for at, mark in enumerate(choice) if mark == "="]
        name, level = next((split for split in splits if table.named(split[0])), splits[0])
        found[table.column(name)] = level
    return found


class _Coder:
    """Makes each column a feature when a factor first needs it, once as a number and once as a category."""

    def __init__(self, selection: Selection, used: Mask, model: Model) -> None:
        self._binder, self._used, self._model = selection.binder, used, model
        self._baselines, self._indices = baselines(selection, model), dict[tuple[str, bool], int]()
        self.features: list[Feature] = []
        self.notes: list[tuple[Text, Text]] = []
        self.baseline_notes: dict[Text, Text] = {}
        for factor in (factor for term in selection.terms for factor in term):  # in the order of first use
            for leaf in leaves(factor):
                self._index(column_of(leaf), isinstance(leaf, Level) or self._binder.is_category(factor))

    def factor(self, node: Node) -> Factor:
        base, exponent = as_power(node)
        if isinstance(base, Name):
            j = self._index(base.text, False)
            return Power(j, self.features[j].title, exponent)
        if isinstance(node, Level):
            j = self._index(node.column, True)
            return Indicator(j, self.features[j].title, self._level(self.features[j], node.label), node.label)
        return Computed(node, tuple((leaf, self.factor(leaf)) for leaf in dict.fromkeys(leaves(node))))

    def known(self, node: Node | None) -> Factor | None:
        """The expression as a factor, if it needs no further feature."""
        needed: list[Leaf] = leaves(node) if node else []
        is_known = all((column_of(leaf), isinstance(leaf, Level)) in self._indices for leaf in needed)
        return self.factor(node) if node and is_known else None

    def columns(self, category: Node, has_all: bool) -> list[Factor]:
        name = category.argument if isinstance(category, Call) else category
        assert isinstance(name, Name)
        j = self._index(name.text, True)
        feature, skipped = self.features[j], -1
        if not has_all and len(feature.levels) > 1:
            skipped = self._baseline(feature)
            names = quoted(feature.title), quoted(feature.levels[skipped])
            self.baseline_notes[feature.title] = Message(
                "The terms of {} are relative to the baseline {}.", *names
            )
        return [
            Indicator(j, feature.title, k, label) for k, label in enumerate(feature.levels) if k != skipped
        ]

    def _baseline(self, feature: Feature) -> int:
        label = self._baselines.get(self._binder.columns[feature.key])
        if label is None or (level := self._level(feature, label)) >= 0:
            return 0 if label is None else level
        hint = did_you_mean(nearest_to(label, feature.levels)) or Message(
            "It has {}.", listing(list(map(quoted, feature.levels)))
        )
        cause = Message("No row that is used has {} in {}.", quoted(label), quoted(feature.title))
        others = tuple(choice for choice in self._model.baselines if not choice.endswith(f"={label}"))
        raise InputError(
            sentences([cause, hint]), Fix(Message("Use the first as baseline"), {"baselines": others})
        )

    def _level(self, feature: Feature, label: str) -> int:
        """The level's index, or −1, which no row has."""
        keys = [category_key(one, feature.exact_labels) for one in (label, *feature.levels)]
        return keys[1:].index(keys[0]) if keys[0] in keys[1:] else -1

    def _index(self, key: str, is_category: bool) -> int:
        if (key, is_category) not in self._indices:
            column = self._binder.columns[key]
            is_exact = self._model.exact_labels and column.kind is Kind.TEXT
            feature, notes = make_feature(column, self._used, is_exact, is_category)
            self._indices[key, is_category] = len(self.features)
            self.features.append(feature)
            self.notes += [(column.title, note) for note in notes]
        return self._indices[key, is_category]


def _codings(terms: Sequence[Product], selection: Selection, intercept: bool) -> dict[Product, list[_Coding]]:
    """The blocks of columns that each term adds to those before it, so that none is redundant.

    A product of categories spans the contrasts of each subset of them. Those that an earlier term with the
    same numeric factors has supplied are left out. This is how R and statsmodels code them.
    """
    supplied: set[frozenset[Node]] = {frozenset()} if intercept else set()
    codings = {}
    for term in sorted(terms, key=len):
        categories = [factor for factor in term if selection.binder.is_category(factor)]
        if len(categories) > limits.CROSSED_CATEGORIES:
            raise InputError(Message("A term can cross at most {} categories.", limits.CROSSED_CATEGORIES))
        numeric, blocks = frozenset(term).difference(categories), list[_Coding]()
        for subset in _subsets(categories):
            if numeric.union(subset) not in supplied:
                supplied.add(numeric.union(subset))
                blocks.append(dict.fromkeys(subset, False))
        while _merge_two(blocks):
            pass
        codings[term] = blocks
    return codings


def _subsets(items: Sequence[Node]) -> Iterator[tuple[Node, ...]]:
    return (subset for size in range(len(items) + 1) for subset in combinations(items, size))


def _merge_two(blocks: list[_Coding]) -> bool:
    """A block, and the same times a category's contrasts, together are that block times all its levels."""
    for (index, short), (_, long) in combinations(enumerate(blocks), 2):
        if len(long) == len(short) + 1 and short.items() <= long.items():
            (extra,) = long.keys() - short.keys()
            if not long[extra]:
                long[extra] = True
                del blocks[index]
                return True
    return False


def _check_size(terms: int, rows: int) -> None:
    if terms > limits.TERMS:
        raise InputError(
            Message("The model has {:,} terms, which is past the limit of {:,}.", terms, limits.TERMS)
        )
    if terms * rows > limits.CELLS:
        raise InputError(
            Message(
                "{:,} terms for each of {:,} rows is past the limit of {:,} cells.", terms, rows, limits.CELLS
            )
        )
