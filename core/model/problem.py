"""A table and a model, reduced to what fitting needs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.errors import Fix, InputError, Remark
from core.formula import Name
from core.formula.arithmetic import Unary, inverse
from core.lines import Fate, Fates
from core.losses import sigmoid
from core.model.classes import Classes, as_classes, class_offer, has_two_values
from core.model.coding import make_design
from core.model.design import Design, Rows
from core.model.gaps import Gaps, filled, filling_notes, with_fillings
from core.model.remarks import disguised_targets, percentages, unused_columns
from core.model.rows import check_rows, row_fates, row_notes, row_weights
from core.model.selection import Selection, check_selection
from core.model.terms import Typeset
from core.model.triangular import TriangularFactor, factorise, typical_values
from core.settings import Model
from core.support.algebra import triangle
from core.support.arrays import Floats, Ints, Mask, frozen
from core.support.memory import require
from core.support.messages import Joined, Message, Text
from core.support.notes import folded
from core.support.progress import Progress
from core.support.wording import count, lines_text, quoted, sentences
from core.table import Kind, Table

_HOLDOUT_STREAM = 2
_LOGISTIC = Fix(Message("Use logistic regression"), {"loss": "logistic"})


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
    selection: Selection
    gaps: Gaps  # that have been filled
    mean_weight: float  # as they were given
    classes: Classes | None  # of a logistic regression

    @property
    def parameter_count(self) -> int:
        return len(self.design.titles)

    @cached_property
    def to_target(self) -> Unary | None:
        """What takes h back to the target column's own units, where an expression of it is fitted."""
        undo = None if self.classes else inverse(self.selection.response)
        if not undo or isinstance(self.selection.response, Name):
            return undo
        rows = self.rows.sample(1_000)  # a square cannot be undone where the column has negative values
        own = self.selection.target.values.gather(rows.index).to_numpy()
        return None if (np.sign(undo(rows.y)) * np.sign(own) < 0).any() else undo

    @property
    def predicted(self) -> Text:
        """The name of what predictions are of."""
        if self.classes:
            return Joined(["P(", self.target, f" = {self.classes.positive})"])
        return self.selection.target.label if self.to_target else self.target

    @cached_property
    def clusters(self) -> Ints:
        """Each fitted row's cluster, numbered from 0."""
        assert self.selection.cluster
        values = self.selection.cluster.values.gather(self.rows.index)
        return values.rank("dense").to_numpy().astype(np.int64) - 1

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

    def has_target_of(self, other: "Problem") -> bool:
        """Whether y is the same in both, as it is for a line and a sigmoid through 0s and 1s."""
        codings = {one.classes or Classes("0", "1") for one in (self, other)}
        return self.selection.response == other.selection.response and len(codings) == 1

    def has_terms_of(self, other: "Problem") -> bool:
        """Whether θ means the same in both, whatever their rows."""
        mine, theirs = (
            (one.selection.response, one.classes, one.design.intercept, one.design.terms)
            for one in (self, other)
        )
        return self is other or mine == theirs

    def left_side(self, typeset: Typeset) -> str:
        """What goes before an equation for h, where that is not the target's own column."""
        if self.classes:
            return f"{typeset(self.predicted)} = "
        return "" if isinstance(self.selection.response, Name) else f"{typeset(self.target)} = "

    def model_triangle(self, factor: TriangularFactor) -> Floats:
        return factor.r if self.design.intercept else triangle(factor.r[:, 1:])

    def shifted_columns(self, rows: Rows) -> Floats:
        """What φ multiplies: one row for each parameter."""
        return self.design.in_model(self.design.columns(rows) - self.factor.shift[:, None])

    def weighted_blocks(self, part: slice = slice(0, None)) -> Iterator[tuple[slice, Floats]]:
        """The shifted [1, terms, y] times √w, for a few rows at a time. Each is overwritten by the next."""
        rows = self.rows[part]
        for span, columns in self.design.column_blocks(rows, self.factor.shift):
            yield slice(part.start + span.start, part.start + span.stop), rows.weigh(columns, span)

    def on(self, design: Design, rows: Rows, progress: Progress) -> "Problem":
        """The problem of fitting some of these rows, perhaps with other terms of the same features."""
        rows = rows.normalised()
        factor = factorise(
            design, rows, typical_values(design, rows, not self.classes), self.target, progress
        )
        return replace(self, design=design, rows=rows, factor=factor, held_rows=rows[:0], held_factor=None)

    def predict(self, shifted_theta: Floats, shifted_columns: Floats) -> Floats:
        """h at each row: θᵀx or, for classes, its sigmoid."""
        scores = self.scores(shifted_theta, shifted_columns)
        return sigmoid(scores) if self.classes else scores

    def scores(self, shifted_theta: Floats, shifted_columns: Floats) -> Floats:
        scores: Floats = shifted_theta @ shifted_columns + self.factor.shift[-1]
        return scores


def build_problem(
    table: Table, selection: Selection, model: Model, seed: int, classifying: bool, progress: Progress
) -> Problem:
    if not classifying:
        _check_numeric_target(selection)
    offers = class_offer(selection) if model.target is None and not (model.formula or classifying) else []
    try:
        check_selection(table, selection)
    except InputError as refusal:
        refusal.fixes += offers[0].fixes if offers and not selection.features else ()
        raise
    is_copied = (
        model.holdout
        or model.exclude
        or selection.from_formula
        or selection.condition
        or any(column.values.null_count() or column.kind is Kind.TEXT for column in selection.all_columns)
    )
    require(8 * table.rows * (2 * len(selection.all_columns) if is_copied else 2))
    fates, omissions = row_fates(table, selection, model)
    check_rows(table, selection, model, fates, omissions)
    used = fates == Fate.USED
    design, notes = make_design(selection, used, model)
    classes, y = (
        as_classes(selection, used, model.exact_labels)
        if classifying
        else (None, selection.binder.values(selection.response))
    )
    rows, gaps = _gathered(table, selection, design, y, used, progress)
    rows, held_rows = _split(rows if used.all() else rows[used], table, model.holdout, seed)
    warnings = [*disguised_targets(selection), *omissions, *row_notes(table, selection, model, fates)]
    if model.gaps == "fill":
        design = with_fillings(design, rows, gaps)
        rows, held_rows = filled(design, rows, gaps), filled(design, held_rows, gaps)
        notes += filling_notes(design, gaps, used)
        warnings += _drop_unfilled(table, fates, rows, held_rows)
    warnings += folded((column.title, column.note) for column in selection.all_columns if column.note)
    notes += [*offers, *unused_columns(table, selection, model), *percentages(selection)]
    fates[held_rows.index] = Fate.HELD_OUT
    if len(held_rows):
        held = count(len(held_rows), "row")
        notes.append(Message("Held out {} at random; the fit and the scaling use the rest.", held))

    mean_weight = 1.0 if rows.weights is None else float(rows.weights.mean())
    rows, held_rows, title = rows.normalised(), held_rows.normalised(), selection.title_of(selection.response)
    shift = typical_values(design, rows, shifts_y=not classes)
    is_plain = isinstance(selection.response, Name) and not selection.sigma
    if classes:
        notes.insert(
            0, Message("h is the probability that {} is {}.", quoted(title), quoted(classes.positive))
        )
    elif is_plain and len(rows) > 2 and has_two_values(selection.target):
        offer = Message("{} has only two values, which a line can overshoot.", quoted(title))
        notes.insert(0, Remark(offer, (_LOGISTIC,)))
    return Problem(
        design=design,
        target=selection.target.label if isinstance(selection.response, Name) else title,
        fates=frozen(fates),
        rows=rows,
        factor=factorise(design, rows, shift, title, progress),
        held_rows=held_rows,
        held_factor=factorise(design, held_rows, shift, title, progress) if len(held_rows) else None,
        warnings=tuple(warnings),
        notes=tuple(notes),
        selection=selection,
        gaps=gaps,
        mean_weight=mean_weight,
        classes=classes,
    )


def _check_numeric_target(selection: Selection) -> None:
    target = selection.target
    if target.kind is Kind.TEXT and isinstance(selection.response, Name):
        name, texts = quoted(target.title), target.values.drop_nulls()
        raise InputError(
            Message("The target must be numeric, but {} holds text such as {}.", name, quoted(texts[0]))
            if len(texts)
            else Message("The target must be numeric, but {} holds nothing.", name),
            *([_LOGISTIC] if has_two_values(target) else []),
        )


def _gathered(
    table: Table, selection: Selection, design: Design, y: Floats, used: Mask, progress: Progress
) -> tuple[Rows, Gaps]:
    """Every row of the table, and the gaps in those that are used."""
    inputs, gaps = list[Floats](), {}
    for j, feature in enumerate(design.features):
        progress.report(Message("Gathering the columns"), j / len(design.features))
        column = selection.binder.columns[feature.key]
        inputs.append(feature.encode(column))
        if column.values.null_count() and ((lacking := column.values.is_null().to_numpy()) & used).any():
            gaps[j] = lacking
    weights = row_weights(table, selection, used)
    return Rows(tuple(inputs), frozen(y), frozen(np.arange(table.rows)), weights), gaps


def _drop_unfilled(table: Table, fates: Fates, rows: Rows, held_rows: Rows) -> list[Text]:
    """Settles the fate of any rows that filling has lost, and gives a note on them."""
    lost = fates == Fate.USED
    lost[rows.index] = lost[held_rows.index] = False
    if not lost.any():
        return []
    fates[lost] = Fate.LACKING_A_VALUE
    amount, lines = count(int(lost.sum()), "row"), lines_text(table.lines[lost])
    note = Message("Left out {} in which a term does not exist once the gaps are filled: {}.", amount, lines)
    if not len(rows):
        raise InputError(sentences([Message("No row is left to fit."), note]))
    return [note]


def _split(rows: Rows, table: Table, share: float, seed: int) -> tuple[Rows, Rows]:
    if not share:
        return rows, rows[:0]
    # Each row of the file draws its own lot, so that editing a point does not deal the others again.
    origins = rows.index if table.origins is None else table.origins[rows.index]
    drawn = np.random.default_rng([seed, _HOLDOUT_STREAM]).random(origins.max() + 1)
    lots = np.append(drawn, np.inf)[origins]
    held_count = max(round(share * np.count_nonzero(origins >= 0)), 1)
    if held_count >= len(rows):
        raise InputError(
            Message("Holding out {:.0%} of {} leaves none to fit.", share, count(len(rows), "row"))
        )
    held = np.zeros(len(rows), np.bool_)
    held[np.argpartition(lots, held_count)[:held_count]] = True
    return rows[~held], rows[held]
