"""The numbers that a learner's own code gave, with the precision that they were written to."""

import re
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.errors import InputError
from core.table import Column, Kind, Table
from core.wording import count, quoted

_NUMBER = re.compile(
    r"(?<![\w.])[-+]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,4})?|nan|inf)(?![\w.])", re.I
)
_INDEX = re.compile(r"\w[(\[][0-9]+[)\]]")  # as in theta[0] = 1.5
_COST_NAME = re.compile(r"(?i)^(j|j[_(].*|.*(cost|loss|error|mse).*)$")
_ARITHMETIC = 1e-8  # two right programs differ by no more than this share


@dataclass(frozen=True, eq=False)
class Attempt:
    values: Floats  # one θ to a row
    units: Floats  # of each value's last digit
    iterations: Ints | None = None  # of a history's rows, where it numbers them
    is_history: bool = False

    def agrees(self, thetas: Floats) -> Mask:
        """For each row, whether `thetas` rounds or is cut to it. Any overflow stands for any other."""
        with np.errstate(invalid="ignore", over="ignore"):
            slack = _ARITHMETIC * np.abs(thetas) + 1e-13 * np.abs(thetas).max(axis=1, keepdims=True)
            error = np.where(self.values < 0, -1, 1) * (thetas - self.values)
            near = (-self.units / 2 - slack <= error) & (error <= self.units * (1 - 1e-9) + slack)
        lost = ~np.isfinite(self.values).all(axis=1)
        agrees: Mask = np.where(
            lost, ~np.isfinite(thetas).all(axis=1), (near & np.isfinite(thetas)).all(axis=1)
        )
        return agrees


def typed_attempt(text: str) -> Attempt:
    """Takes what programs print, such as `array([-3.63, 1.166])` or `theta0 = -3.63`."""
    cells = _NUMBER.findall(_INDEX.sub(" ", text.replace("−", "-")))
    if not cells:
        raise InputError(f"There are no numbers to check in {quoted(text)}.")
    return Attempt(np.array([cells], np.float64), np.array([list(map(_last_digit, cells))]))


def history_attempt(table: Table, parameters: int) -> Attempt:
    """A row for each iteration. Besides θ it may have a column that counts, and one for the cost."""
    columns = [column for column in table.columns if column.kind is Kind.NUMBER]
    iterations = None
    if len(columns) >= parameters and _counts(columns[0]):
        iterations = columns.pop(0).values.to_numpy().astype(np.int64)
    columns = [column for column in columns if not _COST_NAME.match(column.name)]
    if len(columns) == parameters + 1:  # an unnamed cost comes first or last
        columns.pop(0 if _falls(columns[0]) >= _falls(columns[-1]) else -1)
    if not max(parameters - 1, 1) <= len(columns) <= parameters:
        raise InputError(
            f"{table.source.name} has {count(len(columns), 'column')} that could be θ, "
            f"but θ has {parameters:,}."
        )
    values = np.column_stack([column.values.to_numpy() for column in columns])
    units = [[_last_digit(repr(value)) for value in row] for row in values.tolist()]
    return Attempt(values, np.array(units), iterations, is_history=True)


def _last_digit(cell: str) -> float:
    exponent = Decimal(cell).as_tuple().exponent
    return 10.0 ** min(exponent, 300) if isinstance(exponent, int) else 0.0


def _counts(column: Column) -> bool:
    values = column.values.to_numpy()
    return (
        len(values) > 1 and values[0] >= 0 and bool((values % 1 == 0).all() and (np.diff(values) > 0).all())
    )


def _falls(column: Column) -> float:
    values = column.values.to_numpy()
    return float((np.diff(values) < 0).sum() * (values >= 0).all())
