"""The target and the features that are chosen when the user names none."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from core.errors import InputError
from core.support import limits
from core.support.algebra import triangle
from core.support.arrays import Floats
from core.support.messages import Message
from core.table import Column, Kind, Table

_SAMPLE = 2_000
_MOST_COMPANIONS = 50
_FEWEST_ROWS = 8  # in which 1, 2, 3 and so on is taken for a row counter
_CLEAR_T = 4
_YEARS = range(1800, 2200)


@dataclass(frozen=True)
class Defaults:
    features: tuple[Column, ...]
    identifiers: tuple[Column, ...] = ()  # the numeric columns that were passed over as such
    sparse: tuple[Column, ...] = ()  # and those that would have cost most of the rows


def default_target(table: Table, features: Collection[Column]) -> Column:
    """The last numeric column that is free, and is neither an ID nor mostly gaps if there is a choice."""
    free = [column for column in _numeric(table) if column not in features]
    if not free:
        raise InputError(Message("No numeric column is left to be the target."))
    usual = [column for column in free if not column.incidental] or free
    fullest = max(column.values.count() for column in usual)
    usual = [column for column in usual if 2 * column.values.count() >= fullest]
    return usual[-2] if len(usual) > 2 and _may_name_rows(usual[-1]) else usual[-1]


def default_features(table: Table, target: Column, keeps_sparse: bool = False) -> Defaults:
    others = [column for column in _numeric(table) if column is not target]
    usual = [column for column in others if not column.incidental]
    suspects = [column for column in usual if _may_name_rows(column)]
    measured = [column for column in usual if column not in suspects]
    idle = [column for column in suspects if measured and not _explains(column, measured, target)]
    useful = [column for column in usual if column not in idle]
    kept, sparse = (useful, []) if keeps_sparse else without_sparse(useful, target)
    # A table such as `date, value` has no other numeric column, but one obvious feature.
    dates = [one for one in table.columns if one.kind in (Kind.DATE, Kind.TIME) and one is not target]
    features = tuple(kept or (dates + others)[:1])
    accounted_for = {*features, *sparse}
    passed_over = (column for column in others if column not in accounted_for)
    return Defaults(features, tuple(passed_over), tuple(sparse))


def is_category(column: Column) -> bool:
    """Whether the column is text whose values recur, unlike names and free text."""
    if column.kind is not Kind.TEXT or column.incidental:
        return False
    sample = column.values.gather_every(len(column.values) // _SAMPLE + 1).drop_nulls()
    return 0 < sample.n_unique() <= min(2 * len(sample) / 3, limits.LEVELS) and (
        sample.n_unique() > 1 or column.values.null_count() > 0
    )


def sample_of(columns: Sequence[Column]) -> Floats:
    """Evenly spaced rows of these numeric columns, with NaN in the gaps."""
    step = len(columns[0].values) // _SAMPLE + 1
    return np.column_stack([column.values.to_numpy()[::step] for column in columns])


def _numeric(table: Table) -> list[Column]:
    return [column for column in table.columns if column.kind is Kind.NUMBER and column.values.count()]


def _may_name_rows(column: Column) -> bool:
    """Whether the values count the rows, or are distinct whole numbers of the same great length."""
    values, first = column.values, column.values[0]
    if column.given_type or len(values) < _FEWEST_ROWS or values.null_count() or first % 1:
        return False
    if values[1] == first + 1:
        return int(first) not in _YEARS and (values.diff() == 1).all()
    least = 10.0 ** (len(str(int(first))) - 1)
    sample = values.head(_SAMPLE)
    is_long = first >= 1e6 and (sample.is_between(least, 10 * least - 1) & (sample % 1 == 0)).all()
    return is_long and (sample % 10 != 0).any() and sample.is_unique().all()


def _explains(column: Column, companions: Sequence[Column], target: Column) -> bool:
    """Whether the column clearly adds to the fit, as time does. A rank does so only by giving y away."""
    if target.kind is Kind.TEXT:
        return False
    rows = sample_of([*companions[:_MOST_COMPANIONS], column, target])
    rows = rows[np.isfinite(rows).all(axis=1)]
    freedom, steps = len(rows) - rows.shape[1], np.diff(rows[:, -1])
    if freedom < 3:
        return True
    if len(rows) > 20 and ((steps >= 0).all() or (steps <= 0).all()) and (np.diff(rows[:, -2]) > 0).all():
        return False
    rows -= rows.mean(axis=0)
    r = triangle(rows / np.maximum(abs(rows).max(axis=0), limits.SMALLEST_SPREAD))
    return bool(abs(r[-2, -1]) * np.sqrt(freedom) > _CLEAR_T * abs(r[-1, -1]))


def without_sparse(columns: Sequence[Column], target: Column) -> tuple[list[Column], list[Column]]:
    """From the fullest on, the columns that together keep half of the rows that the fullest does."""
    lacking = sorted(
        (one for one in columns if one.values.null_count()), key=lambda one: one.values.null_count()
    )
    complete, sparse = target.values.is_not_null(), []
    most = complete.sum() if len(lacking) < len(columns) else 0
    for column in lacking:
        left = complete & column.values.is_not_null()
        if 2 * left.sum() < most:
            sparse.append(column)
        else:
            complete, most = left, most or left.sum()
    return [one for one in columns if one not in sparse], [one for one in columns if one in sparse]
