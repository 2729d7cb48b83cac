"""Which rows a model can use, and why it leaves the others out."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.errors import Fix, InputError, Remark
from core.formula import Name, as_power
from core.lines import Doubt, Fate, Fates, as_spans, bounds, within
from core.model.defaults import without_sparse
from core.model.selection import Selection
from core.settings import Model
from core.settings.options import as_text
from core.support import limits
from core.support.arrays import Floats, Mask
from core.support.messages import Message, Text, phrase
from core.support.notes import MOST_ALIKE
from core.support.wording import count, lines_text, listing, quoted, sentences
from core.table import Column, Table


class Omission(NamedTuple):
    """Rows that an expression leaves out, and a template for their count, the expression and their lines."""

    rows: Mask
    fate: Fate
    template: str
    subject: Text
    fix: Fix | None = None


def row_fates(table: Table, selection: Selection | None, model: Model) -> tuple[Fates, list[Text]]:
    """Each row as used, lacking a value or excluded, with notes on those that an expression leaves out."""
    fates, notes = np.zeros(table.rows, np.uint8), list[Text]()
    if model.exclude:
        fates[within(table.lines, model.exclude)] = Fate.EXCLUDED

    def leave_out(omission: Omission) -> None:
        rows = omission.rows & (fates == Fate.USED)
        if amount := int(np.count_nonzero(rows)):
            fates[rows] = omission.fate
            note = Message(
                omission.template, count(amount, "row"), omission.subject, lines_text(table.lines[rows])
            )
            notes.append(Remark(note, (omission.fix,)) if omission.fix else note)

    if selection:
        for omission in _filtered(selection):
            leave_out(omission)
        for column in _lacking(selection, model):
            fates[column.values.is_null().to_numpy() & (fates == Fate.USED)] = Fate.LACKING_A_VALUE
        for omission in _undefined(selection):
            leave_out(omission)
    return fates, notes


def _filtered(selection: Selection) -> Iterator[Omission]:
    if condition := selection.condition:
        holds, text = selection.binder.values(condition), selection.title_of(condition)
        fix = Fix(Message("Drop the filter"), {"where": None})
        yield Omission(holds == 0, Fate.EXCLUDED, phrase("The filter {1} leaves out {0}: {2}."), text, fix)
        template = phrase("Left out {0} with a gap where the filter {1} needs a value: {2}.")
        yield Omission(np.isnan(holds), Fate.LACKING_A_VALUE, template, text)


def _undefined(selection: Selection) -> Iterator[Omission]:
    """A gap that is to be filled is no reason."""
    binder, weight = selection.binder, selection.weight
    factors = (factor for term in selection.terms for factor in term)
    for node in dict.fromkeys(
        [selection.response, *factors, *([weight] if weight and not selection.sigma else [])]
    ):
        if isinstance(as_power(node)[0], Name) or binder.is_category(node):
            continue
        undefined = ~np.isfinite(binder.values(node))
        for column in selection.columns_of(node):
            undefined &= column.values.is_not_null().to_numpy()
        template = phrase("Left out {0} in which {1} does not exist: {2}.")
        yield Omission(undefined, Fate.LACKING_A_VALUE, template, selection.title_of(node))
    if weight and not selection.sigma:
        template = phrase("Left out {0} in which the weight {1} is 0: {2}.")
        yield Omission(binder.values(weight) == 0, Fate.EXCLUDED, template, selection.title_of(weight))


def row_weights(table: Table, selection: Selection, used: Mask) -> Floats | None:
    """The weight of each row of the table. Raises InputError for one that is used and cannot be."""
    if not selection.weight:
        return None
    weights = selection.binder.values(selection.weight)
    wrong = ~((weights >= limits.SMALLEST_SPREAD) & (weights <= limits.LARGEST_VALUE))
    if selection.sigma:
        wrong |= selection.sigma.values.to_numpy() <= 0
    if (lines := table.lines[wrong & used]).size:
        cause = (
            Message(
                "An error bar must be above 0, but {} is not, in {}.",
                quoted(selection.sigma.title),
                lines_text(lines),
            )
            if selection.sigma
            else Message(
                "A weight cannot be negative, or outside 1e-100 to 1e100, but {} is, in {}.",
                quoted(selection.title_of(selection.weight)),
                lines_text(lines),
            )
        )
        raise InputError(cause, Fix(Message("Leave out"), {"exclude": as_spans(lines[lines > 0])}, adds=True))
    return weights


def check_rows(table: Table, selection: Selection, model: Model, fates: Fates, notes: list[Text]) -> None:
    """Refuses a model with no row, and asks about any doubtful line that it would use."""
    lines = len(table.ledger.fates)
    if beyond := [span for span in model.exclude if bounds(span)[0] > lines]:
        label = table.source.label
        others = tuple(span for span in model.exclude if span not in beyond)
        raise InputError(
            Message("Line {} cannot be excluded, as {} has only {}.", beyond[0], label, count(lines, "line")),
            Fix(Message("Do not exclude it"), {"exclude": others}),
        )
    if doubts := [doubt for doubt in table.ledger.doubts if _matters(doubt, table, model, fates)]:
        raise _question([doubt for doubt in doubts if doubt.reason == doubts[0].reason])
    if fates.all() and notes:
        fixes = (fix for note in notes if isinstance(note, Remark) for fix in note.fixes)
        raise InputError(sentences([Message("No row is left to fit."), *notes]), *fixes)
    if (fates == Fate.EXCLUDED).all():
        raise InputError(Message("Every row is excluded."), Fix(Message("Take them back"), {"exclude": ()}))
    if fates.all():
        worst = _lacking(selection, model)[0]
        raise InputError(
            Message(
                "No row has a value in every column of the model. {} lacks {:,} of {:,}.",
                quoted(worst.title),
                worst.values.null_count(),
                table.rows,
            ),
            *_sparse_fixes(selection, model),
        )


def row_notes(table: Table, selection: Selection, model: Model, fates: Fates) -> list[Text]:
    notes: list[Text] = []
    gaps = {
        column: column.values.is_null().to_numpy() & (fates == Fate.LACKING_A_VALUE)
        for column in _lacking(selection, model)
    }
    lacking = [column for column, rows in gaps.items() if rows.any()]
    is_lacking = np.any([gaps[column] for column in lacking], axis=0)
    if 2 * is_lacking.sum() > table.rows and (fixes := _sparse_fixes(selection, model)):
        left = Message(
            "Gaps leave only {:,} of {} to fit.", int((fates == Fate.USED).sum()), count(table.rows, "row")
        )
        notes.append(Remark(left, fixes))
    if len(lacking) > MOST_ALIKE:
        rows, names = count(int(is_lacking.sum()), "row"), listing([quoted(one.title) for one in lacking])
        lines = lines_text(table.lines[is_lacking])
        notes.append(Message("Left out {} with a gap in any of {}: {}.", rows, names, lines))
    else:
        notes += [_left_out(table, column, gaps[column]) for column in lacking]
    if model.exclude and (excluded := table.lines[within(table.lines, model.exclude)]).size:
        note = Message("Excluded {}: {}.", count(len(excluded), "row"), lines_text(excluded))
        label = Message("Take it back") if len(excluded) == 1 else Message("Take them back")
        notes.append(Remark(note, (Fix(label, {"exclude": ()}),)))
    return notes


def _matters(doubt: Doubt, table: Table, model: Model, fates: Fates) -> bool:
    if table.ledger.fates[doubt.first - 1] != Fate.USED:  # it has been set aside for now
        return not within(np.array([doubt.first]), model.exclude)[0]
    return bool((fates[table.lines == doubt.first] == Fate.USED).any())


def _question(doubts: list[Doubt]) -> InputError:
    spans = tuple(doubt.span for doubt in doubts)
    others = np.array([doubt.first for doubt in doubts[1:]])
    message = doubts[0].message
    return InputError(
        Message("{} So may {}.", message, lines_text(others)) if others.size else message,
        Fix(Message("Leave out"), {"exclude": spans}, adds=True),
        Fix(Message("Use as data"), {"include": spans}, adds=True),
    )


def _lacking(selection: Selection, model: Model) -> list[Column]:
    """The columns whose gaps cost rows, the worst first."""
    needed = selection.columns_of(selection.response) if model.gaps == "fill" else selection.columns
    lacking = (one for one in dict.fromkeys(needed + selection.weighing_columns) if one.values.null_count())
    return sorted(lacking, key=lambda column: column.values.count())


def _sparse_fixes(selection: Selection, model: Model) -> tuple[Fix, ...]:
    kept, sparse = without_sparse(selection.features, selection.target)
    names = listing([quoted(column.title) for column in sparse], 2)
    if not (kept and sparse) or model.gaps == "fill":
        return ()
    return Fix(Message("Leave out {}", names), selection.changes(kept)), Fix(
        Message("Fill the gaps"), {"gaps": "fill"}
    )


def _left_out(table: Table, column: Column, missing: Mask) -> Text:
    written = column.cells.filter(missing).drop_nulls().head(1000)
    examples = listing([quoted(as_text(cell)) for cell in written.unique(maintain_order=True).head(3)])
    rows, name = count(int(missing.sum()), "row"), quoted(column.title)
    lines = lines_text(table.lines[missing])
    if examples:
        return Message("Left out {} with no usable {} (it reads {}): {}.", rows, name, examples, lines)
    return Message("Left out {} with no usable {}: {}.", rows, name, lines)
