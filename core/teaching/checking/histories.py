"""Reads an attempt from a table with a row for each iteration or epoch."""

import re
from decimal import Decimal

import numpy as np

from core.errors import InputError
from core.support.arrays import Floats, Ints
from core.support.messages import Message, Text
from core.support.wording import count
from core.table import Kind, Table
from core.teaching.checking.attempt import Attempt, Quantity, Readings

BIAS = r"(?:final_)?(?:b|bias|intercept)(?:_|_final)?"
_BIAS = re.compile(BIAS, re.IGNORECASE)
_COST_NAME = re.compile(r"j|j[_(].*|((train|val)\w*[_ ])?(cost|loss|error|mse)\w*", re.IGNORECASE)
_ZERO_DECIMALS = 6  # assumed of a history that is all zeros, and so shows none


def history_attempts(table: Table, parameters: int) -> list[Readings]:
    """It holds θ, the cost or both, and perhaps a count."""
    numeric = [column for column in table.columns if column.kind is Kind.NUMBER]
    values = np.array([column.values.to_numpy() for column in numeric], np.float64).T
    return [from_columns([column.name for column in numeric], values, None, parameters, table.source.label)]


def from_columns(
    names: list[str], values: Floats, units: Floats | None, parameters: int, source: Text
) -> Readings:
    columns, counts = list(range(len(names))), np.arange(len(values))
    costs = [j for j in columns if _COST_NAME.fullmatch(names[j])]
    if len(columns) > 1 and _are_counts(values[:, 0]):
        counts = values[:, columns.pop(0)].astype(np.int64)
    columns = [j for j in columns if j not in costs]
    if len(columns) == parameters + 1:  # an unnamed cost comes first or last
        columns.pop(0 if _falls(values[:, columns[0]]) >= _falls(values[:, columns[-1]]) else -1)
    if columns and _BIAS.fullmatch(names[columns[-1]]) and names[columns[0]] != "a":
        columns.insert(0, columns.pop())

    def attempt(quantity: Quantity, which: list[int], counts: Ints = counts) -> Attempt:
        own, labelled = values[:, which], bool(_BIAS.fullmatch(names[which[0]]))
        return Attempt(
            quantity, own, _last_digits(own) if units is None else units[:, which], counts, None, labelled
        )

    readings = [attempt("theta", columns)] if max(parameters - 1, 1) <= len(columns) <= parameters else []
    if len(columns) == 1 or (costs and not columns):
        readings.insert(0 if parameters > 1 else 1, attempt("cost", columns or costs[:1]))
    if not readings:
        template = Message(
            "{} has {} that could be θ, but θ has {:,}.", source, count(len(columns), "column"), parameters
        )
        raise InputError(template)
    return readings


def _last_digits(values: Floats) -> Floats:
    """One format wrote them all, to so many decimals or so many digits. The longest values show which."""
    sample = values[np.isfinite(values) & (values != 0)]
    written = [Decimal(repr(value)).normalize() for value in sample[:: len(sample) // 2000 + 1].tolist()]
    if not written:
        return np.full_like(values, 10.0**-_ZERO_DECIMALS)
    finest = min(*map(exponent_of, written), 0)
    digits = max(len(value.as_tuple().digits) for value in written)
    with np.errstate(divide="ignore"):
        units: Floats = 10.0 ** np.fmax(np.floor(np.log10(np.abs(values))) + 1 - digits, finest)
    return units


def exponent_of(value: Decimal) -> int:
    exponent = value.as_tuple().exponent
    return exponent if isinstance(exponent, int) else 0


def _are_counts(values: Floats) -> bool:
    return bool(((values % 1 == 0) & (values >= 0) & (values < 1e15)).all() and (np.diff(values) > 0).all())


def _falls(values: Floats) -> float:
    return float((np.diff(values) < 0).sum() * (values >= 0).all())
