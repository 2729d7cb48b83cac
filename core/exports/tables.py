"""The history, the coefficients and predictions, as CSV for spreadsheets."""

from __future__ import annotations

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from core.arrays import spans
from core.design import Rows
from core.language import tr
from core.prediction import Prediction
from core.progress import Progress
from core.run import Run
from core.source import Source
from core.study import Study
from core.table import Column, Kind, Table
from core.writing import replacing

_BLOCK_CELLS = 500_000
_FORMULA = r"^(\s*[=+@＝＋－＠\t\r-])"


@dataclass(frozen=True)
class Sheet:
    headings: Sequence[str]
    rows: int
    blocks: Iterable[Sequence[Any]]  # some of the rows at a time, as an array or a series for each column


def write_csv(
    sheet: Sheet, path: Path, keep: Iterable[Source], progress: Progress, decimal_comma: bool = False
) -> None:
    """With decimal commas, semicolons separate the cells, as spreadsheets in those regions expect."""
    separator, header, written = ";" if decimal_comma else ",", io.StringIO(), 0
    names = pl.select(_as_text(pl.lit(pl.Series(sheet.headings)))).to_series()
    # A spreadsheet that splits at the other separator must not find a formula inside a name.
    awkward = names.str.contains("[,;\t]").any()
    csv.writer(header, delimiter=separator, quoting=csv.QUOTE_ALL if awkward else csv.QUOTE_MINIMAL).writerow(
        names
    )
    with replacing(path, keep) as file:
        file.write(codecs.BOM_UTF8 + header.getvalue().encode())  # without the mark, Excel does not see UTF-8
        for columns in sheet.blocks:
            progress.report(tr("Writing {}", path.name), written / sheet.rows)
            frame = pl.DataFrame({str(j): column for j, column in enumerate(columns)})
            numbers, text = pl.col(pl.Float64), io.BytesIO()
            frame = frame.with_columns(
                pl.when(numbers.is_finite()).then(numbers), _as_text(pl.col(pl.String))
            )
            frame.write_csv(
                text, include_header=False, separator=separator, decimal_comma=decimal_comma,
                line_terminator="\r\n", quote_style="non_numeric",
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

    return Sheet(headings, history.count, blocks())


def coefficient_sheet(study: Study, run: Run) -> Sheet:
    objective, statistics = run.plan.objective, study.statistics
    assert statistics
    columns = {
        "term": objective.problem.design.names,
        "theta": run.theta(),
        "theta_scaled": run.history.thetas[-1],
        "theta_exact": objective.exact.theta,
    } | {name: getattr(statistics, name) for name in ("std_err", "t", "p_value", "low", "high", "inflation")}
    return Sheet(list(columns), objective.problem.size, [list(columns.values())])


def residual_sheet(study: Study, run: Run) -> Sheet:
    """The fitted rows, then the held-out ones, with h(x) from the run's last θ and from the exact θ."""
    objective, problem, table = run.plan.objective, run.plan.objective.problem, study.table
    assert study.selection
    columns = study.selection.columns
    results = ["predicted", "residual", "predicted_exact", "residual_exact", "held_out"]
    headings = ["line", *(column.name for column in columns), *results]

    def block(rows: Rows, held: bool) -> list[Any]:
        terms = problem.shifted_columns(rows)
        own = exact = problem.predict(objective.exact.shifted, terms)
        if run.plan.solver.method != "normal":
            with np.errstate(over="ignore", invalid="ignore"):
                own = problem.predict(objective.shifted(run.history.thetas[-1]), terms)
        lines = pl.Series(table.lines[rows.index]).replace(0, None)
        cells = [_cells(column).gather(rows.index) for column in columns]
        return [lines, *cells, own, rows.y - own, exact, rows.y - exact, np.full(len(rows), int(held))]

    blocks = (
        block(rows[span], held)
        for rows, held in ((problem.rows, False), (problem.held_rows, True))
        for span in _spans(len(rows), problem.size + len(headings))
    )
    return Sheet(headings, len(problem.rows) + len(problem.held_rows), blocks)


def prediction_sheet(table: Table, prediction: Prediction) -> Sheet:
    """Another table's rows, with what the exact θ predicts for each."""
    names = [column.name for column in table.columns]
    value, margin = prediction.value, prediction.margin
    columns: list[Any] = [table.lines, *map(_cells, table.columns), value, value - margin, value + margin]
    columns.append(prediction.extrapolated.astype(np.int64))
    blocks = ([column[span] for column in columns] for span in _spans(table.rows, len(columns)))
    return Sheet(["line", *names, "predicted_exact", "low", "high", "extrapolated"], table.rows, blocks)


SHEETS = {"history": history_sheet, "coefficients": coefficient_sheet, "residuals": residual_sheet}


def _cells(column: Column) -> pl.Series:
    """Numbers are tidied. Dates and text stay as the file has them."""
    return column.values if column.kind is Kind.NUMBER else column.cells


def _spans(rows: int, width: int) -> Iterator[slice]:
    return spans(rows, max(_BLOCK_CELLS // width, 1))


def _as_text(cells: pl.Expr) -> pl.Expr:
    """A spreadsheet would run a cell such as =1+1 as a formula."""
    return cells.str.replace(_FORMULA, "'${1}")
