"""The numbers that a learner's own code gave, with the precision that they were written to."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from core.errors import InputError
from core.support.arrays import Floats, Ints, Mask
from core.support.messages import Message
from core.support.wording import count, quoted
from core.table import Column, Kind, Table

_NUMBER = re.compile(
    r"(?<![\w.])[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,4})?|nan|inf)(?!\w|\.[0-9])",
    re.IGNORECASE,
)
_INDEX = re.compile(r"\w[(\[][0-9]+[)\]]|(?<=[^\W\d]) [0-9]+ *[=:]")  # as in theta[0] = 1.5, or theta 0 = 1.5
_BIAS = re.compile(r"\b(b|bias|intercept)_?\b", re.IGNORECASE)
_LETTER_A = re.compile(r"(?<!\w)a\s*[=:]")  # beside which b may be the slope, as in y = a + bx
_COST_NAME = re.compile(r"j|j[_(].*|((train|val)\w*[_ ])?(cost|loss|error|mse)", re.IGNORECASE)
_ZERO_DECIMALS = 6  # assumed of a history that is all zeros, and so shows none


@dataclass(frozen=True, eq=False)
class Attempt:
    values: Floats  # one θ to a row
    units: Floats  # of each value's last digit
    counts: Ints | None = None  # a history's own numbering of its rows; None for one final θ
    labelled: bool = False  # whether the learner said which value is the intercept
    intercept_last: bool = False  # whether the first value here is the one that the learner wrote last

    @property
    def is_telling(self) -> bool:
        """Whether a run is unlikely to fit by chance: one value has three digits, or two have two."""
        finite = np.isfinite(self.values).all(axis=1)
        sizes, units = np.abs(self.values[finite]), self.units[finite]
        return bool((sizes > 99.5 * units).any() or (sizes > 9.5 * units).sum() > 1)

    def with_intercept_last(self) -> "Attempt":
        """The same numbers, read as w and then b."""
        values, units = np.roll(self.values, 1, axis=1), np.roll(self.units, 1, axis=1)
        return replace(self, values=values, units=units, intercept_last=True)

    def agrees(self, thetas: Floats, arithmetic: float) -> Mask:
        """For each row, whether `thetas` rounds or is cut to it. Any overflow stands for any other.

        `arithmetic` is the share by which two right programs may differ.
        """
        if thetas.shape != self.values.shape:
            return np.zeros(len(self.values), np.bool_)
        with np.errstate(invalid="ignore", over="ignore"):
            slack = arithmetic * (np.abs(thetas) + 1e-5 * np.abs(thetas).max(axis=1, keepdims=True))
            error = np.where(self.values < 0, -1, 1) * (thetas - self.values)
            near = (-self.units / 2 - slack <= error) & (error <= self.units * (1 - 1e-9) + slack)
        overflowed, finite = ~np.isfinite(self.values).all(axis=1), np.isfinite(thetas).all(axis=1)
        agrees: Mask = np.where(overflowed, ~finite, finite & near.all(axis=1))
        return agrees


def typed_attempt(text: str) -> Attempt:
    """The attempt in what programs print, such as `array([-3.63, 1.166])` or `w = 1.166, b = -3.63`."""
    plain = _INDEX.sub(" ", text.replace("−", "-"))
    if bias := _BIAS.search(plain):
        after = _NUMBER.findall(plain[bias.end() :])
        cells = [*after[:1], *_NUMBER.findall(plain[: bias.start()]), *after[1:]]
    else:
        cells = _NUMBER.findall(plain)
    if not cells:
        raise InputError(Message("There are no numbers to check in {}.", quoted(text)))
    units = [10.0 ** min(_exponent(Decimal(cell)), 300) for cell in cells]
    labelled = bool(bias) and not _LETTER_A.search(plain)
    return Attempt(np.array([cells], np.float64), np.array([units]), labelled=labelled)


def history_attempt(table: Table, parameters: int) -> Attempt:
    """The attempt in a table that has a row for each iteration or epoch.

    Besides θ it may have a column that counts, and one for the cost.
    """
    numeric = [column for column in table.columns if column.kind is Kind.NUMBER]
    columns = [column for column in numeric if not _COST_NAME.fullmatch(column.name)]
    counts = np.arange(table.rows)
    if len(columns) > parameters and _counts(columns[0]):
        counts = columns.pop(0).values.to_numpy().astype(np.int64)
    if len(columns) == parameters + 1:  # an unnamed cost comes first or last
        columns.pop(0 if _falls(columns[0]) >= _falls(columns[-1]) else -1)
    if not max(parameters - 1, 1) <= len(columns) <= parameters:
        raise InputError(
            Message(
                "{} has {} that could be θ, but θ has {:,}.",
                table.source.label,
                count(len(columns), "column"),
                parameters,
            )
        )
    if _BIAS.fullmatch(columns[-1].name) and columns[0].name != "a":
        columns.insert(0, columns.pop())
    values = np.column_stack([column.values.to_numpy() for column in columns])
    return Attempt(values, _last_digits(values), counts, labelled=bool(_BIAS.fullmatch(columns[0].name)))


def _last_digits(values: Floats) -> Floats:
    """One format wrote them all, to so many decimals or so many digits. The longest values show which."""
    sample = values[np.isfinite(values) & (values != 0)]
    written = [Decimal(repr(value)).normalize() for value in sample[:: len(sample) // 2000 + 1].tolist()]
    if not written:
        return np.full_like(values, 10.0**-_ZERO_DECIMALS)
    finest = min(*map(_exponent, written), 0)
    digits = max(len(value.as_tuple().digits) for value in written)
    with np.errstate(divide="ignore"):
        units: Floats = 10.0 ** np.fmax(np.floor(np.log10(np.abs(values))) + 1 - digits, finest)
    return units


def _exponent(value: Decimal) -> int:
    exponent = value.as_tuple().exponent
    return exponent if isinstance(exponent, int) else 0


def _counts(column: Column) -> bool:
    values = column.values.to_numpy()
    return bool(((values % 1 == 0) & (values >= 0) & (values < 1e15)).all() and (np.diff(values) > 0).all())


def _falls(column: Column) -> float:
    values = column.values.to_numpy()
    return float((np.diff(values) < 0).sum() * (values >= 0).all())
