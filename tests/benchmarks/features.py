"""Every feature through the window, from small to large, and untidy files through the reader."""

import time
from unittest.mock import patch

import numpy as np
import polars as pl
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from core.project import SUFFIX
from core.reading import read_table
from core.source import Source
from gui.plots.arrangement import ARRANGEMENT
from gui.plots.base.density import Density
from tests.benchmarks.data import table_file
from tests.benchmarks.timing import heading, ms, pauses_until, row, shown_window

SHAPES = (300, 4), (700_000, 14), (5_000, 1_000)


def features(window, folder, path):
    controller = window.controller

    def named(name):
        return window.findChild(QObject, name)

    def trigger(name):
        return lambda: named(name).trigger()

    def pick(old, new):
        arrangement = controller.view[ARRANGEMENT]
        return lambda: arrangement.set(arrangement.value.replacing(f"{old}_plot", new))

    def pin_ten():
        alphas = controller.work.study.objective.fastest_alpha * np.linspace(0.1, 0.9, 10)
        controller.compare_with([controller.work.settings.changed(alpha=alpha) for alpha in alphas.tolist()])

    def check():
        named("page:check").trigger()
        named("my_numbers").setPlainText(str((controller.work.study.objective.exact.theta / 2).tolist()))
        named("check").click()

    yield "Open the table", lambda: window.services.files.open_path(path)
    yield "Run", controller.runs.finish
    yield "Import options", trigger("import_options")
    yield "Data", trigger("page:data")
    yield "Model", trigger("page:model")
    yield "Statistics", trigger("page:statistics")
    yield "Predict", trigger("page:predict")
    yield "Check my numbers", check
    named("page:descent").trigger()
    yield "α sweep", pick("cost", "sweep_plot")
    yield "3D", pick("landscape", "bowl_plot")
    yield "Residuals", pick("parameter", "residual_plot")
    yield "Explain", pick("residual", "explain")
    named("reset_layout").trigger()
    for name in ("PNG", "SVG", "GIF", "History", "Coefficients", "Residuals", "Script", "Report"):
        yield f"Export: {name}", trigger(f"export_{name.lower()}")
    yield "Ten pinned runs", pin_ten
    yield "Save", trigger("save")
    yield "Open that project", lambda: window.services.files.open_path(folder / f"out{SUFFIX}")
    yield "Race", controller.race


def through_the_window(folder, shape):
    def ask_to_save(_parent, _title, name, _kinds):
        return folder / f"out.{name.rpartition('.')[2]}", 0

    with (
        shown_window(folder) as window,
        patch("gui.exports.commands.ask_to_save", ask_to_save),
        patch("gui.files.document.ask_to_save", ask_to_save),
    ):
        controller, densities, begun = window.controller, window.findChildren(Density), []

        def done():
            dialog = QApplication.activeModalWidget()
            exporting = dialog and dialog.windowTitle() == "Export"
            return begun and not (
                controller.progress
                or controller.worker.busy
                or exporting
                or any(one.busy for one in densities)
            )

        for name, action in features(window, folder, table_file(folder, *shape)):
            begun.clear()
            QTimer.singleShot(
                0, lambda action=action: (action(), QTimer.singleShot(0, lambda: begun.append(True)))
            )
            pauses = pauses_until(done)
            yield name, f"{ms(pauses.sum())} ({pauses.max() * 1e3:.0f})"
            if dialog := QApplication.activeModalWidget():
                dialog.reject()


def untidy_files(folder):
    frame = pl.read_csv(table_file(folder, 1_000_000, 10))
    clean = frame.write_csv()
    gaps = frame.with_columns(pl.when(pl.int_range(pl.len()) % 997 != 900).then(pl.nth(3)))
    dated = frame.with_columns(day=pl.int_range(pl.len()).mod(9000).cast(pl.Date).dt.strftime("%d/%m/%Y"))
    yield "Clean", clean.encode()
    yield "NA among the numbers", gaps.write_csv(null_value="NA").encode()
    total = frame.sum().write_csv(include_header=False).partition(",")[2]
    yield "A title and a total", f"Sales\n\n{clean}Total,{total}".encode()
    yield "Semicolons and decimal commas", frame.write_csv(separator=";", decimal_comma=True).encode()
    yield "Every cell quoted", frame.write_csv(quote_style="always").encode()
    yield "UTF-16 with tabs", frame.write_csv(separator="\t").encode("utf-16")
    yield "A column of dates", dated.write_csv().encode()
    yield "Aligned with spaces", clean.replace(",", "   ").encode()


def report(folder):
    heading("Feature (longest pause, ms)", *(f"{rows:,} x {columns:,}" for rows, columns in SHAPES))
    for results in zip(*(list(through_the_window(folder, shape)) for shape in SHAPES), strict=True):
        row(results[0][0], *(figures for _, figures in results))
    print()
    heading("Reading 1,000,000 x 10", "Time")
    for name, content in untidy_files(folder):
        (folder / "untidy.csv").write_bytes(content)
        times = []
        for _ in range(3):
            start = time.perf_counter()
            assert read_table(Source.file(folder / "untidy.csv")).rows == 1_000_000
            times.append(time.perf_counter() - start)
        row(name, ms(min(times)))
