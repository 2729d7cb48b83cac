"""Expressions checked against a table, and computed from it. A name can mean a column and nothing else."""

import difflib
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from core.errors import Fix
from core.formula import (
    COMPARISONS,
    Call,
    Chain,
    FormulaError,
    Leaf,
    Level,
    Name,
    Node,
    Number,
    Quoted,
    as_power,
    leaves,
    power,
    walk,
)
from core.formula.arithmetic import FUNCTIONS, PREFIXES, evaluate
from core.formula.parsing import as_name
from core.model.features import category_key
from core.settings.options import as_text
from core.support import limits
from core.support.arrays import Floats
from core.support.messages import Message, Text
from core.support.wording import listing, loosely, quoted, sentences
from core.table import Column, Kind, Table


class Binder:
    """Gives each name its column's key, and refuses what has no meaning. Its methods raise FormulaError."""

    def __init__(self, table: Table, exact_labels: bool) -> None:
        self.table, self._exact_labels = table, exact_labels

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {column.key: column for column in self.table.columns}

    def factor(self, node: Node) -> Node:
        """A column of any kind, a column as a category, or arithmetic."""
        match node:
            case Call("I", Name() | Quoted() as name):
                return self.factor(name)
            case Name() | Quoted():
                return Name(self._column(node).key, span=node.span)
            case Call("C", Name() | Quoted() as name):
                bound = self.factor(name)
                return bound if self.is_category(bound) else Call("C", bound, span=node.span)
        return self.expression(node)

    def expression(self, node: Node) -> Node:
        if sum(1 for _ in walk(node)) > limits.FORMULA_OPERATIONS:
            message = Message("This has more parts than the limit of {}.", limits.FORMULA_OPERATIONS)
            raise FormulaError(message, node.span)
        bound = self._number(node)
        if not leaves(bound):
            raise FormulaError(Message("This names no column, so it is the same in every row."), node.span)
        if as_power(bound)[1] > limits.DEGREE:
            raise FormulaError(Message("This power is past the limit of {}.", limits.DEGREE), node.span)
        return bound

    def is_category(self, factor: Node) -> bool:
        if isinstance(factor, Name):
            return self.columns[factor.text].kind is Kind.TEXT
        return isinstance(factor, Call) and factor.function == "C"

    def values(self, node: Node) -> Floats:
        """A bound expression in each row of the table."""
        return evaluate(node, self._leaf_values)

    def _leaf_values(self, leaf: Leaf) -> Floats:
        if isinstance(leaf, Name):
            return self.columns[leaf.text].values.to_numpy()
        column = self.columns[leaf.column]
        matches = column.values.is_in(self._spellings(column, leaf.label))
        return np.asarray(matches.cast(float).to_numpy(), np.float64)

    def _number(self, node: Node) -> Node:
        match node:
            case Number():
                return node
            case Name("pi") if not self.table.named("pi"):
                return Number(math.pi)
            case Name() | Quoted():
                return Name(self._numeric_column(node).key, span=node.span)
            case Level():
                return node
            case Call("I", argument):
                return self._number(argument)
            case Call(function, argument) if function in FUNCTIONS or function in PREFIXES:
                bound = self._number(argument)
                if function == "negate" and isinstance(bound, Number):
                    return Number(0.0 - bound.value)
                return replace(node, argument=bound)
            case Call("C"):
                raise FormulaError(
                    Message("C() takes one column, and stands outside any arithmetic."), node.span
                )
            case Call(function):
                message = Message("There is no function {}. There are {}.", quoted(function), _FUNCTION_NAMES)
                raise FormulaError(message, node.span)
            case Chain((operator, *more), operands) if operator in COMPARISONS:
                pairs = zip((operator, *more), operands, operands[1:], strict=False)
                parts = tuple(self._comparison(*pair) for pair in pairs)  # 0 < x < 5 is two comparisons
                return Chain(("and",) * len(more), parts) if more else parts[0]
            case Chain(("^",), (base, Number(exponent))):
                return power(self._number(base), exponent)
            case Chain(operators, operands) if operators[0] != ":":
                return replace(node, operands=tuple(map(self._number, operands)))
        raise FormulaError(Message("In arithmetic, a product is a * b, and each column is named."), node.span)

    def _comparison(self, operator: str, left: Node, right: Node) -> Node:
        for name, other in (left, right), (right, left):
            column = self._named(name.text) if isinstance(name, Name) else None
            if column and column.kind is Kind.TEXT and operator in ("==", "!="):
                level = self._level(column, other)
                return level if operator == "==" else Call("not", level)
            if column and column.kind is Kind.DATE and not leaves(other):
                left, right = (name, _day(other)) if name is left else (_day(other), name)
                break
        return Chain((operator,), (self._number(left), self._number(right)))

    def _level(self, column: Column, node: Node) -> Level:
        """A shell may have taken the quotation marks off, so a bare word serves too."""
        if not isinstance(node, Quoted | Name | Number):
            raise _not_numeric(column, node)
        label = as_text(node.value) if isinstance(node, Number) else node.text
        if not self._spellings(column, label):
            nearest = nearest_to(label, column.values.drop_nulls().unique(maintain_order=True).head(5_000))
            message = Message("{} is never {}.", quoted(column.title), quoted(label))
            correction = '"{}"'.format(nearest.replace('"', '""')) if nearest else ""
            raise FormulaError(sentences([message, did_you_mean(nearest)]), node.span, correction=correction)
        return Level(column.key, label)

    def _spellings(self, column: Column, label: str) -> list[str]:
        key, spellings = category_key(label, self._exact_labels), column.values.drop_nulls().unique()
        return [one for one in spellings if category_key(one, self._exact_labels) == key]

    def _named(self, name: str) -> Column | None:
        return self.columns.get(name) or self.table.named(name)

    def _column(self, node: Name | Quoted) -> Column:
        if column := self._named(node.text):
            return column
        nearest = nearest_to(node.text, self.columns)
        names = listing([quoted(column.title) for column in self.table.columns], 12)
        hint = did_you_mean(nearest) or Message("Its columns are {}.", names)
        message = self.table.lacking(node.text)
        raise FormulaError(sentences([message, hint]), node.span, correction=nearest and as_name(nearest))

    def _numeric_column(self, node: Name | Quoted) -> Column:
        column = self._column(node)
        if column.kind is Kind.TEXT:
            column.check_settled()
            raise _not_numeric(column, node)
        return column


_FUNCTION_NAMES = listing(["C", "I", *FUNCTIONS], most=20)


@contextmanager
def pointing_into(setting: str, text: str, table: Table) -> Iterator[None]:
    """Gives a mistake its text, and a fix where it has a likely correction."""
    try:
        yield
    except FormulaError as error:
        error.text, (start, stop) = text, error.span
        # A name such as "price ($)" has been taken apart, and needs only its backticks.
        for key in sorted((column.key for column in table.columns), key=len, reverse=True):
            found = text.find(key, max(start - len(key), 0), start + len(key))
            if (
                found >= 0
                and as_name(key) != key
                and not key.isdecimal()
                and "`" not in text[found - 1 : found]
            ):
                error.message = Message("Write {} between backticks: {}", quoted(key), as_name(key))
                error.args, error.correction = (error.message,), as_name(key)
                error.span = start, stop = found, found + len(key)
                break
        if error.correction:
            mended = text[:start] + error.correction + text[stop:]
            error.fixes = (Fix(Message("Use {}", error.correction), {setting: mended}),)
        raise


def nearest_to(word: str, candidates: Iterable[str]) -> str:
    """The candidate that is most like the word, or nothing if none is."""
    by_spelling = {loosely(candidate)[:100]: candidate for candidate in candidates}
    word = loosely(word)[:100]
    close = difflib.get_close_matches(word, by_spelling, 1) or [one for one in by_spelling if word in one]
    return by_spelling[close[0]] if close else ""


def did_you_mean(nearest: str) -> Text:
    return Message("Did you mean {}?", quoted(nearest)) if nearest else ""


def _not_numeric(column: Column, node: Node) -> FormulaError:
    message = Message(
        '{} is text, which can only be compared with == or != to a "label".', quoted(column.title)
    )
    return FormulaError(message, node.span)


def _day(node: Node) -> Number:
    """A date in the units of its column. Unquoted, 2024-01-31 would be a subtraction."""
    with suppress(ValueError):
        text = (
            as_text(node.value) if isinstance(node, Number) else node.text if isinstance(node, Quoted) else ""
        )
        if text[:4].isdecimal() and text[4:5] in ("", "-") and "Z" not in text and "+" not in text:
            return Number(float(np.datetime64(text, "s").astype(np.int64)) / 86_400)
    raise FormulaError(Message('Write a date in quotation marks, as in "2024-01-31".'), node.span)
