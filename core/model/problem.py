"""A table and a model, reduced to what fitting needs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.errors import InputError
from core.lines import Fate, Fates
from core.model.design import Design, Rows, make_design
from core.model.remarks import disguised_targets, unused_columns
from core.model.rows import check_rows, row_fates, row_notes
from core.model.selection import Selection, check_selection
from core.model.triangular import TriangularFactor, factorise, triangle, typical_values
from core.settings import Model
from core.support.arrays import Floats, frozen
from core.support.memory import require
from core.support.messages import Message, Text
from core.support.notes import folded
from core.support.progress import Progress
from core.support.wording import count
from core.table import Kind, Table

_HOLDOUT_STREAM = 2


@dataclass(frozen=True, eq=False)
class Problem:
    """The terms and the rows to fit, with their triangular factor.

    Shifted coordinates φ describe the model as h − shift(y) = φ · ([1, terms] − shift).
    """

    design: Design
    target: Text  # as an axis shows it
    fates: Fates  # of each row of the table
    rows: Rows
    factor: TriangularFactor
    held_rows: Rows
    held_factor: TriangularFactor | None
    warnings: tuple[Text, ...]  # rows left out, and numbers that could be read another way
    notes: tuple[Text, ...]

    @property
    def parameter_count(self) -> int:
        return len(self.design.titles)

    @property
    def slopes(self) -> slice:
        """The part of θ that is not the intercept."""
        return slice(int(self.design.intercept), None)

    @cached_property
    def r(self) -> Floats:
        """The model's triangle, for which ‖r [φ; −1]‖² is the sum of squared errors."""
        return self.model_triangle(self.factor)

    @cached_property
    def standard_deviations(self) -> Floats:
        """The standardised unit of each term, then of y: the deviation about the mean, or else about 0."""
        if self.design.intercept:
            return self.factor.deviation[1:]
        units: Floats = np.linalg.norm(self.r, axis=0) / np.sqrt(len(self.rows))
        return units

    @cached_property
    def input_ranges(self) -> list[tuple[float, float]]:
        """Each feature's range in the fitted rows, whatever terms are made of it."""
        return [(float(values.min()), float(values.max())) for values in self.rows.inputs]

    def model_triangle(self, factor: TriangularFactor) -> Floats:
        return factor.r if self.design.intercept else triangle(factor.r[:, 1:])

    def shifted_columns(self, rows: Rows) -> Floats:
        """What φ multiplies: one row for each parameter."""
        return self.design.in_model(self.design.columns(rows) - self.factor.shift[:, None])

    def predict(self, shifted_theta: Floats, shifted_columns: Floats) -> Floats:
        predictions: Floats = shifted_theta @ shifted_columns + self.factor.shift[-1]
        return predictions


def build_problem(table: Table, selection: Selection, model: Model, seed: int, progress: Progress) -> Problem:
    check_selection(table, selection)
    is_copied = (
        model.holdout
        or model.exclude
        or any(column.values.null_count() or column.kind is Kind.TEXT for column in selection.columns)
    )
    require(8 * table.rows * (2 * len(selection.columns) if is_copied else 2))
    fates = row_fates(table, selection, model)
    check_rows(table, selection, model, fates)
    complete = fates == Fate.USED
    design, notes = make_design(selection.features, complete, model)
    inputs: list[Floats] = []
    for feature, column in zip(design.features, selection.features, strict=True):
        progress.report(Message("Gathering the columns"), len(inputs) / len(design.features))
        inputs.append(feature.encode(column))
    rows = Rows(tuple(inputs), frozen(selection.target.values.to_numpy()), frozen(np.arange(table.rows)))
    rows, held_rows = _split(rows if complete.all() else rows[complete], table, model.holdout, seed)

    shift = typical_values(design, rows)
    factor = factorise(design, rows, shift, selection.target.title, progress)
    held_factor = (
        factorise(design, held_rows, shift, selection.target.title, progress) if model.holdout else None
    )
    warnings = (
        *disguised_targets(selection),
        *row_notes(table, selection, fates),
        *folded((column.title, column.note) for column in selection.columns if column.note),
    )
    notes += unused_columns(table, selection)
    fates[held_rows.index] = Fate.HELD_OUT
    if held_factor:
        notes.append(
            Message(
                "Held out {} at random; the fit and the scaling use the rest.", count(len(held_rows), "row")
            )
        )
    return Problem(
        design,
        selection.target.label,
        frozen(fates),
        rows,
        factor,
        held_rows,
        held_factor,
        warnings,
        tuple(notes),
    )


def _split(rows: Rows, table: Table, share: float, seed: int) -> tuple[Rows, Rows]:
    if not share:
        return rows, rows[:0]
    # Each row of the file draws its own lot, so that editing a point does not deal the others again.
    origins = rows.index if table.origins is None else table.origins[rows.index]
    lots = np.append(np.random.default_rng([seed, _HOLDOUT_STREAM]).random(origins.max() + 1), np.inf)[
        origins
    ]
    held_count = max(round(share * np.count_nonzero(origins >= 0)), 1)
    if held_count >= len(rows):
        raise InputError(
            Message("Holding out {:.0%} of {} leaves none to fit.", share, count(len(rows), "row"))
        )
    held = np.zeros(len(rows), np.bool_)
    held[np.argpartition(lots, held_count)[:held_count]] = True
    return rows[~held], rows[held]
