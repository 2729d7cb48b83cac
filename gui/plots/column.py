"""Any column against the target."""

import numpy as np

from core.exports.tabulation import row_text
from core.lines import Fate
from core.model.features import sorted_labels
from core.study import Study
from core.support.arrays import Floats, Ints
from core.support.language import tr
from core.support.wording import one_line
from core.table import Column, Kind
from gui.look import theme
from gui.plots.base.chart import Chart, Commands, padded
from gui.plots.base.row_commands import row_commands
from gui.plots.base.view import DOT
from gui.state.controller import Controller

_MOST_POINTS, _MOST_CATEGORIES = 3_000, 30


class ColumnPlot(Chart):
    follows_cursor = False

    def __init__(self, controller: Controller) -> None:
        super().__init__("column_plot", tr("Against the target"), controller.view)
        self._work = controller.work
        self.points, self._others = self.add_points(theme.DATA), self.add_points(theme.RUN, 8, 0.9, "x")
        self._study: Study | None = None
        self._rows, self._places = np.zeros(0, np.int64), np.zeros((0, 2))

    def show_column(self, study: Study | None, column: Column | None) -> None:
        target = study.numeric_target if study else None
        self._study = study if column and target else None
        self.canvas.contents.setVisible(self._study is not None)
        if not (self._study and study and column and target):
            self.set_legend([])
            return
        rows = _some_rows(study.table.rows, column, target)
        x, self.x_axis.categories = _across(column, rows)
        places = np.column_stack([x, target.values.gather(rows).to_numpy()])
        known = (abs(places) < 1e150).all(axis=1)
        self._rows, self._places = rows[known], places[known]
        excluded = study.row_fates[self._rows] == Fate.EXCLUDED
        self.points.setData(pos=self._places[~excluded])
        self._others.setData(pos=self._places[excluded])
        is_date = column.kind is Kind.DATE
        self.name_axes(column.title if is_date else column.label, target.label, is_date)
        self.show_subject(column)
        if known.any():
            self.set_home(padded(self._places[:, 0]), padded(self._places[:, 1]))
        entries = [(DOT, theme.DATA, tr("data"))]
        if excluded.any():
            entries.append(("✕", theme.RUN, tr("excluded")))
        sample = (
            tr("{:,} random rows of {:,}", len(rows), study.table.rows)
            if len(rows) < study.table.rows
            else ""
        )
        self.set_legend(entries, sample, tr("right-click a point to leave it out"))

    def describe(self, point: Floats) -> str:
        near = self.nearest(self._places, point)
        return row_text(self._study, int(self._rows[near])) if self._study and near is not None else ""

    def commands_at(self, point: Floats) -> Commands:
        near = self.nearest(self._places, point)
        return row_commands(self._work, int(self._rows[near])) if self._study and near is not None else {}


def _some_rows(total: int, *columns: Column) -> Ints:
    """A sample of many rows, with the extremes of these columns."""
    if total <= _MOST_POINTS:
        return np.arange(total)
    ends = [
        end
        for column in columns
        for end in (column.values.arg_min(), column.values.arg_max())
        if end is not None
    ]
    return np.union1d(
        np.random.default_rng(0).choice(total, _MOST_POINTS, replace=False), np.array(ends, np.int64)
    )


def _across(column: Column, rows: Ints) -> tuple[Floats, list[str]]:
    """Each row's place, and for text the names of the commonest categories, whose points are spread out."""
    values = column.values.gather(rows)
    if column.kind is not Kind.TEXT:
        return values.to_numpy(), []
    counts = (
        values.drop_nulls().rename("name").value_counts().sort(["count", "name"], descending=[True, False])
    )
    names = sorted_labels(counts["name"].head(_MOST_CATEGORIES))
    places = {name: float(index) for index, name in enumerate(names)}
    spread = np.random.default_rng(0).uniform(-0.25, 0.25, len(rows))
    return np.array([places.get(value, np.nan) for value in values]) + spread, [
        one_line(name, 14) for name in names
    ]
