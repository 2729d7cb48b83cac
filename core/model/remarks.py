"""What a user should know about the columns that are in the model, and about those that are not."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.errors import Fix, Remark
from core.model.defaults import Defaults, default_features, is_category, sample_of
from core.model.selection import Selection
from core.settings import Model
from core.support.arrays import Floats
from core.support.messages import Message, Text
from core.support.wording import listing, quoted
from core.table import Column, Kind, Table

_FEWEST_ROWS = 15
_ALIKE = 0.9999  # a correlation that only rounding keeps from 1
_MOST_FEATURES = 200


def unused_columns(table: Table, selection: Selection, model: Model) -> Iterator[Remark]:
    """Of the columns that the default choice passed over."""

    def remark(message: Message, columns: Sequence[Column], fix: Text) -> Remark:
        features = [column for column in table.columns if column in (*selection.features, *columns)]
        is_gappy = columns is not defaults.sparse and any(
            2 * one.values.count() < table.rows for one in columns
        )
        filling = {"gaps": "fill"} if is_gappy and model.gaps != "fill" else {}  # or few rows would be left
        return Remark(message, (Fix(fix, selection.changes(features) | filling),))

    defaults = selection.defaults or Defaults(selection.features)
    if sparse := defaults.sparse:
        message = Message("Not used, as the gaps would cost most of the rows: {}.", _names(sparse))
        yield remark(message, sparse, Message("Use anyway"))
    if identifiers := [column for column in defaults.identifiers if column.values.count() * 2 >= table.rows]:
        message = Message("Not used, as an ID or a row counter: {}.", _names(identifiers))
        yield remark(message, identifiers, Message("Use anyway"))
    in_use = set(selection.all_columns)
    texts = [column for column in table.columns if column not in in_use and is_category(column)]
    if texts and not selection.from_formula and (selection.defaults or _is_nearly_default(table, selection)):
        message = Message("Text is not used unless you choose it: {}.", _names(texts))
        yield remark(message, texts, Message("Use the text columns"))


def _is_nearly_default(table: Table, selection: Selection) -> bool:
    """As it is once another target has been chosen in the window."""
    usual, features = set(default_features(table, selection.target).features), set(selection.features)
    return features <= usual and len(usual - features) <= 1


def disguised_targets(selection: Selection) -> Iterator[Remark]:
    """Of features that are the target over again: its log, say, or the same in other units."""
    target = selection.target
    is_law = selection.from_formula and len(selection.features) == 1  # such as y ~ log(x), fitted on purpose
    if target.kind is Kind.TEXT or is_law:
        return
    features = [one for one in selection.features if one.kind is Kind.NUMBER and one is not target]
    features = features[:_MOST_FEATURES]
    sample = sample_of([target, *features])
    for column, x in zip(features, sample.T[1:], strict=True):
        known = np.isfinite(x + sample[:, 0])
        if known.sum() >= _FEWEST_ROWS and _is_disguise(
            x[known], sample[known, 0], len(selection.features) > 1
        ):
            message = Message(
                "{} is the target, {}, in another form, so the fit is too good to be true.",
                quoted(column.title),
                quoted(target.title),
            )
            others = [one for one in selection.features if one is not column]
            fix = Fix(Message("Leave out {}", quoted(column.title)), selection.changes(others))
            yield Remark(message, (fix,) if others else ())


def _is_disguise(x: Floats, y: Floats, has_others: bool) -> bool:
    """A lone feature on a straight line is just a good calibration."""
    with np.errstate(all="ignore"):
        likeness = _likeness(x, y)
        if not 0.3 < likeness <= 0.995:
            return has_others and likeness > 1 - 1e-9
        forms = np.log, np.log1p, np.sqrt, np.reciprocal
        return any(_likeness(form(x), y) > _ALIKE or _likeness(x, form(y)) > _ALIKE for form in forms)


def _likeness(x: Floats, y: Floats) -> float:
    """The size of their correlation, or NaN."""
    x, y = x - x.mean(), y - y.mean()
    return float(abs(x @ y) / np.sqrt(x @ x) / np.sqrt(y @ y))


def _names(columns: Sequence[Column]) -> Text:
    return listing([quoted(column.title) for column in columns], 4)


def percentages(selection: Selection) -> list[Text]:
    """A spreadsheet holds such a cell as a hundredth of what it shows, so the units are worth saying."""
    numeric = (one for one in selection.columns if one.kind is Kind.NUMBER and not one.cells.dtype.is_float())
    percent = [one for one in numeric if one.cells.head(100).str.contains("%", literal=True).any()]
    return [Message("In {}, 12% counts as 12, and not as 0.12.", _names(percent))] if percent else []
