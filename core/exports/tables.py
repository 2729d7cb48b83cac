"""The history, the coefficients and predictions, as CSV for spreadsheets."""

from __future__ import annotations

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from core.descent.run import Run
from core.errors import InputError
from core.formula import Name
from core.model.classes import Classes
from core.model.design import Rows
from core.prediction import Prediction
from core.reading import read_table
from core.source import Source
from core.study import Study
from core.support.arrays import Floats, Ints, spans
from core.support.messages import Message
from core.support.notation import uses_weights
from core.support.progress import Progress
from core.table import Column, Kind, Table, as_strings
from core.table.editing import with_edits
from core.writing import Form, replacing

_BLOCK_CELLS = 500_000
_NUMERAL = r"^[+-]?[$€£¥]?[0-9.,]*([eE][+-]?[0-9]+)?%?$"  # no formula, whatever its sign
_FORMULA = r"^(\s*[=+@＝＋－＠\t\r-])"


@dataclass(frozen=True)
class Numerals:
    """A numeric column's cells as they were written. A bare number takes the export's decimal mark."""

    cells: pl.Series
    values: pl.Series

    @property
    def bare(self) -> pl.Series:
        return (self.cells.cast(pl.Float64, strict=False) == self.values).fill_null(False)

    def written(self, decimal_comma: bool) -> pl.Series:
        return (
            self.cells.str.replace(".", ",", literal=True).zip_with(self.bare, self.cells)
            if decimal_comma
            else self.cells
        )


@dataclass(frozen=True)
class Sheet:
    form: Form
    headings: Sequence[str]
    rows: int
    blocks: Iterable[Sequence[Any]]  # some of the rows at a time: an array or the like for each column


def write_csv(
    sheet: Sheet, path: Path, sources: Sequence[Source], progress: Progress, decimal_comma: bool = False
) -> None:
    """Writes the sheet as CSV.

    With decimal commas, semicolons separate the cells, as spreadsheets in those regions expect.
    """
    separator, header, written = ";" if decimal_comma else ",", io.StringIO(), 0
    names = pl.select(_as_text(pl.lit(pl.Series(sheet.headings)))).to_series()
    # A spreadsheet that splits at the other separator must not find a formula inside a name.
    awkward = names.str.contains("[,;\t]").any()
    writer = csv.writer(header, delimiter=separator, quoting=csv.QUOTE_ALL if awkward else csv.QUOTE_MINIMAL)
    writer.writerow(names)
    with replacing(path, sheet.form, sources) as file:
        file.write(codecs.BOM_UTF8 + header.getvalue().encode())  # without the mark, Excel does not see UTF-8
        for columns in sheet.blocks:
            progress.report(Message("Writing {}", path.name), written / sheet.rows)
            written_out = (
                one.written(decimal_comma) if isinstance(one, Numerals) else one for one in columns
            )
            frame = pl.DataFrame({str(j): column for j, column in enumerate(written_out)})
            numbers, text = pl.col(pl.Float64), io.BytesIO()
            frame = frame.with_columns(
                pl.when(numbers.is_finite()).then(numbers), _as_cell(pl.col(pl.String), separator)
            )
            frame.write_csv(
                text, include_header=False, separator=separator, decimal_comma=decimal_comma,
                line_terminator="\r\n", quote_style="never",
            )  # fmt: skip
            file.write(text.getbuffer())
            written += frame.height


def history_sheet(study: Study, run: Run) -> Sheet:
    """Each recorded iteration with its cost and its θ in the file's units."""
    history, objective = run.history, run.plan.objective
    headings = ["iteration", "cost", *objective.problem.design.names]

    def blocks() -> Iterator[list[Any]]:
        for span in _spans(history.count, len(headings)):
            thetas = objective.scaling.to_file(history.thetas[span])
            if span.stop >= history.count:
                thetas[-1] = run.theta()
            yield [history.iterations[span].astype(np.int64), history.costs[span], *thetas.T]

    return Sheet(Form.HISTORY, headings, history.count, blocks())


def coefficient_sheet(study: Study, run: Run) -> Sheet:
    objective, statistics = run.plan.objective, study.statistics
    assert statistics
    name = "w" if uses_weights() else "theta"
    columns = {
        "term": objective.problem.design.names,
        name: run.theta(),
        f"{name}_scaled": run.history.thetas[-1],
        f"{name}_exact": objective.exact.theta,
    } | {key: getattr(statistics, key) for key in ("std_err", "t", "p_value", "low", "high", "inflation")}
    if odds := statistics.classification:
        columns |= {"odds_ratio": odds.odds_ratio, "odds_ratio_std_err": odds.odds_ratio_std_err}
    return Sheet(
        Form.COEFFICIENTS, list(columns), objective.problem.parameter_count, [list(columns.values())]
    )


def residual_sheet(study: Study, run: Run) -> Sheet:
    """The fitted rows, then the held-out ones, with h(x) from the run's last θ and from the exact θ."""
    objective, problem, table = run.plan.objective, run.plan.objective.problem, study.table
    assert study.selection
    columns = _as_written(study)
    results = ["predicted", "residual", "predicted_exact", "residual_exact", "held_out"]
    computed = [] if isinstance(study.selection.response, Name) else [str(problem.target)]
    computed = [f"{problem.target} = {problem.classes.positive}"] if problem.classes else computed
    headings = ["line", *(column.name for column in columns), *computed, *results]

    def block(rows: Rows, held: bool) -> list[Any]:
        terms = problem.shifted_columns(rows)
        own = exact = problem.predict(objective.exact.shifted_theta, terms)
        exact = exact if objective.has_minimum else np.full_like(own, np.nan)
        if run.plan.solver.method != "normal":
            with np.errstate(over="ignore", invalid="ignore"):
                own = problem.predict(objective.to_shifted(run.history.thetas[-1]), terms)
        lines = pl.Series(table.lines[rows.index]).replace(0, None)
        cells = [_fitted_cells(column, rows.index) for column in columns]
        cells += [pl.Series(rows.y) for _ in computed]
        return [lines, *cells, own, rows.y - own, exact, rows.y - exact, np.full(len(rows), int(held))]

    blocks = (
        block(rows[span], held)
        for rows, held in ((problem.rows, False), (problem.held_rows, True))
        for span in _spans(len(rows), problem.parameter_count + len(headings))
    )
    return Sheet(Form.RESIDUALS, headings, len(problem.rows) + len(problem.held_rows), blocks)


def prediction_sheet(
    table: Table, prediction: Prediction, own: Floats, classes: Classes | None = None
) -> Sheet:
    """Another table's rows, with what the exact θ predicts for each, and then what the run's `own` θ does."""
    names = [column.name for column in table.columns]
    value = prediction.value
    extrapolated = pl.Series(prediction.extrapolated, dtype=pl.Int64).scatter(
        np.flatnonzero(np.isnan(value)), None
    )
    results: list[Any] = [value, prediction.low, prediction.high, extrapolated, own, *prediction.ends[2:]]
    results += [classes.likelier(own)] if classes else []
    blocks = (
        [
            table.lines[span],
            *(_cells(column, span) for column in table.columns),
            *(one[span] for one in results),
        ]
        for span in _spans(table.rows, len(names) + len(results))
    )
    return Sheet(
        Form.PREDICTIONS,
        [
            "line",
            *names,
            "predicted_exact",
            "low",
            "high",
            "extrapolated",
            "predicted",
            "mean_low",
            "mean_high",
            *(["predicted_class"] if classes else []),
        ],
        table.rows,
        blocks,
    )


SHEETS = {"history": history_sheet, "coefficients": coefficient_sheet, "residuals": residual_sheet}


def _as_written(study: Study) -> list[Column]:
    """The model's columns with the text of their numbers, unless a large file has gone since it was read."""
    assert study.selection
    table, progress = study.table, Progress()
    with suppress(InputError):
        written = read_table(table.source, study.settings.reading, progress, as_written=True)
        table = with_edits(written, table.edits, progress)
    return [table.column(column.key) for column in study.selection.all_columns]


def _cells(column: Column, rows: slice | Ints) -> pl.Series | Numerals:
    text = as_strings(column.cells[rows])
    return Numerals(text, column.values[rows]) if column.kind is Kind.NUMBER else text


def _fitted_cells(column: Column, rows: Ints) -> pl.Series | Numerals:
    """A number with a symbol or a thousands mark is given as the bare number that was fitted."""
    cells = _cells(column, rows)
    if not isinstance(cells, Numerals):
        return cells
    return Numerals(cells.cells.zip_with(cells.bare, as_strings(cells.values)), cells.values)


def _spans(rows: int, width: int) -> Iterator[slice]:
    return spans(rows, max(_BLOCK_CELLS // width, 1))


def as_spreadsheet_text(cells: pl.Expr) -> pl.Expr:
    """The cells with any formula made harmless. A signed numeral is none."""
    return pl.when(cells.str.contains(_NUMERAL)).then(cells).otherwise(_as_text(cells))


def _as_cell(cells: pl.Expr, separator: str) -> pl.Expr:
    """Numerals stand bare. Other text is quoted, so that a split at the wrong separator finds no formula."""
    is_bare = cells.str.contains(_NUMERAL) & ~cells.str.contains(separator, literal=True)
    quoted = pl.lit('"') + as_spreadsheet_text(cells).str.replace_all('"', '""', literal=True) + pl.lit('"')
    return pl.when(is_bare).then(cells).otherwise(quoted)


def _as_text(cells: pl.Expr) -> pl.Expr:
    """A spreadsheet would run a cell such as =1+1 as a formula."""
    return cells.str.replace(_FORMULA, "'${1}")
