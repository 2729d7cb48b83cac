"""A target with two values, as logistic regression needs."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from core.errors import Fix, InputError, Remark
from core.formula import Level, Name
from core.model.features import category_key, make_feature
from core.model.selection import Selection
from core.settings.options import as_text
from core.support.arrays import Floats, Mask
from core.support.messages import Message
from core.support.wording import quoted
from core.table import Column, Kind, Table

if TYPE_CHECKING:
    import polars as pl

_FIRST_LOOK = 1_000  # rows
_MOST_SPELLINGS = 20


@dataclass(frozen=True)
class Classes:
    """The two values in sorted order. h is the probability of the second."""

    negative: str
    positive: str

    def likelier(self, probabilities: Floats) -> "pl.Series":
        """The more probable class for each, or null."""
        import polars as pl  # slow to import

        return pl.Series([self.negative, self.positive]).gather(
            (pl.Series(probabilities).fill_nan(None) > 0.5).cast(pl.UInt8)
        )


def may_have_two_values(column: Column) -> bool:
    """From a quick look at its first rows."""
    values = column.values.head(_FIRST_LOOK)
    return column.kind in (Kind.NUMBER, Kind.TEXT) and _distinct(values) in (
        2,
        1 if len(values) == _FIRST_LOOK else 2,
    )


def has_two_values(column: Column) -> bool:
    return may_have_two_values(column) and _distinct(column.values) == 2


def _distinct(values: "pl.Series") -> int:
    values = values.drop_nulls().unique()
    if values.dtype.is_float() or len(values) > _MOST_SPELLINGS:
        return len(values)
    return len({category_key(label, False) for label in values})


def likely_class_column(table: Table) -> Column | None:
    return next((one for one in reversed(table.columns) if not one.incidental and has_two_values(one)), None)


def class_offer(selection: Selection) -> list[Remark]:
    """Where the file ends with a text column of two values, that is likely what is to be predicted."""
    last = selection.binder.table.columns[-1]
    if last.kind is not Kind.TEXT or last in selection.all_columns or not has_two_values(last):
        return []
    changes = {"target": last.key, "features": None, "formula": None, "loss": "logistic", "method": "batch"}
    fix = Fix(Message("Predict {}", quoted(last.title)), changes)
    return [
        Remark(
            Message("The last column, {}, has two values, and could be the target.", quoted(last.title)),
            (fix,),
        )
    ]


def as_classes(selection: Selection, used: Mask, exact_labels: bool) -> tuple[Classes, Floats]:
    """The classes among the rows that are used, and each row's y as 0 or 1. Raises InputError."""
    response, binder = selection.response, selection.binder
    if isinstance(response, Name) and selection.target.kind is Kind.TEXT:
        labels = make_feature(selection.target, used, exact_labels, True)[0].levels
        if len(labels) == 2:
            return Classes(*labels), binder.values(Level(response.text, labels[1]))
        found = len(labels)
    else:
        y = binder.values(response)
        own = y if used.all() else y[used]
        low, high = float(own.min()), float(own.max())
        if low < high and np.count_nonzero(own == low) + np.count_nonzero(own == high) == len(own):
            return Classes(as_text(low), as_text(high)), y if (low, high) == (0, 1) else 1.0 * (y == high)
        found = len(np.unique(own))
    other, is_text = likely_class_column(binder.table), selection.target.kind is Kind.TEXT
    fixes = [] if is_text else [Fix(Message("Use squared error"), {"loss": "squares"})]
    if other and other is not selection.target:
        kept = (term for term in selection.terms if other not in selection.columns_of(*term))
        fixes.append(
            Fix(Message("Predict {}", quoted(other.title)), selection.with_terms(kept, Name(other.key)))
        )
    message = Message(
        "Logistic regression needs a target with two values, but {} has {:,} in the rows used.",
        quoted(selection.title_of(response)),
        found,
    )
    raise InputError(message, *fixes)
