"""Which rows a model can use, and why it leaves the others out."""

import numpy as np

from core.errors import Fix, InputError, Remark
from core.lines import Doubt, Fate, Fates, bounds, within
from core.model.defaults import without_sparse
from core.model.selection import Selection
from core.settings import Model
from core.settings.options import as_text
from core.support.messages import Message, Text
from core.support.notes import MOST_ALIKE
from core.support.wording import count, lines_text, listing, quoted
from core.table import Column, Table


def row_fates(table: Table, selection: Selection | None, model: Model) -> Fates:
    """Each row as used, lacking a value or excluded."""
    fates = np.zeros(table.rows, np.uint8)
    for column in selection.columns if selection else ():
        if column.values.null_count():
            fates[column.values.is_null().to_numpy()] = Fate.LACKING_A_VALUE
    if model.exclude:
        fates[within(table.lines, model.exclude)] = Fate.EXCLUDED
    return fates


def check_rows(table: Table, selection: Selection, model: Model, fates: Fates) -> None:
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
    if (fates == Fate.EXCLUDED).all():
        raise InputError(Message("Every row is excluded."), Fix(Message("Take them back"), {"exclude": ()}))
    if fates.all():
        worst = _lacking(selection)[0]
        raise InputError(
            Message(
                "No row has a value in every column of the model. {} lacks {:,} of {:,}.",
                quoted(worst.title),
                worst.values.null_count(),
                table.rows,
            ),
            *_sparse_fixes(selection),
        )


def row_notes(table: Table, selection: Selection, fates: Fates) -> list[Text]:
    notes: list[Text] = []
    lacking, is_lacking = _lacking(selection), fates == Fate.LACKING_A_VALUE
    if 2 * is_lacking.sum() > table.rows and (fixes := _sparse_fixes(selection)):
        left = Message(
            "Gaps leave only {:,} of {} to fit.", int((fates == Fate.USED).sum()), count(table.rows, "row")
        )
        notes.append(Remark(left, fixes))
    if len(lacking) > MOST_ALIKE and is_lacking.any():
        rows, names = count(int(is_lacking.sum()), "row"), listing([quoted(one.title) for one in lacking])
        lines = lines_text(table.lines[is_lacking])
        notes.append(Message("Left out {} with a gap in any of {}: {}.", rows, names, lines))
    elif is_lacking.any():
        notes += [_left_out(table, column) for column in lacking]
    if (excluded := table.lines[fates == Fate.EXCLUDED]).size:
        note = Message("Excluded {}: {}.", count(len(excluded), "row"), lines_text(excluded))
        notes.append(Remark(note, (Fix(Message("Take them back"), {"exclude": ()}),)))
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


def _lacking(selection: Selection) -> list[Column]:
    """The model's columns that have gaps, the worst first."""
    lacking = (column for column in selection.columns if column.values.null_count())
    return sorted(lacking, key=lambda column: column.values.count())


def _sparse_fixes(selection: Selection) -> tuple[Fix, ...]:
    kept, sparse = without_sparse(selection.features, selection.target)
    names = listing([quoted(column.title) for column in sparse], 2)
    return (Fix(Message("Leave out {}", names), selection.changes(kept)),) if kept and sparse else ()


def _left_out(table: Table, column: Column) -> Text:
    missing = column.values.is_null()
    written = column.cells.filter(missing).drop_nulls().head(1000)
    examples = listing([quoted(as_text(cell)) for cell in written.unique(maintain_order=True).head(3)])
    rows, name = count(column.values.null_count(), "row"), quoted(column.title)
    lines = lines_text(table.lines[missing.to_numpy()])
    if examples:
        return Message("Left out {} with no usable {} (it reads {}): {}.", rows, name, examples, lines)
    return Message("Left out {} with no usable {}: {}.", rows, name, lines)
