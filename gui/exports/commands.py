"""The export commands: each asks where to write, waits for the run, and has the worker write it."""

from collections.abc import Callable, Generator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, QObject
from PySide6.QtWidgets import QApplication, QWidget

from core.exports.equation import as_latex, as_plain_text
from core.exports.page import as_page
from core.influence import Influence, measure_influence
from core.language import tr
from core.prediction import Prediction
from core.progress import Progress
from core.run import Run
from core.source import Source
from core.study import Study
from core.table import Table
from core.writing import write_file
from gui.appearance import Appearance
from gui.controller import Controller
from gui.dialogs import ask_to_save
from gui.document import Document
from gui.exports.animation import record
from gui.exports.figure import Figure, png_bytes
from gui.exports.report_plots import draw_for_report
from gui.exports.stepper import Stepper
from gui.plots.view import View

if TYPE_CHECKING:
    from core.exports.tables import Sheet


class Exports(QObject):
    def __init__(
        self, controller: Controller, document: Document, appearance: Appearance, window: QWidget
    ) -> None:
        super().__init__(window)
        self._controller, self._document, self._appearance, self._window = (
            controller,
            document,
            appearance,
            window,
        )

    def picture(self, views: Sequence[View], form: str) -> None:
        """The views as they are now. `form` is png, svg or clipboard."""
        figure = Figure(views, self._controller.playback.frame)
        if form == "clipboard":
            QApplication.clipboard().setImage(figure.image())
            self._controller.jobs.succeeded.emit(tr("Copied the picture."))
            return
        # Drawn before the dialog opens, as the run plays on behind it.
        content = partial(png_bytes, figure.image()) if form == "png" else partial(bytes, figure.svg())
        subject = views[0].objectName().removesuffix("_plot") if len(views) == 1 else "plots"
        if path := self._ask(f"{subject}.{form}", tr("{} image", form.upper())):
            self._write(path, lambda keep, _: write_file(path, content(), keep))

    def animation(self, views: Callable[[], Sequence[View]]) -> None:
        from core.exports.gif import write_gif

        def steps(path: Path) -> Generator[float, None, None]:
            frames = yield from record(self._controller.playback, views())
            self._write(path, partial(write_gif, frames, path))

        if path := self._ask("run.gif", tr("Animated GIF")):
            self._controller.finish(
                lambda: Stepper(tr("Recording the run…"), steps(path), self._window).open()
            )

    def table(self, subject: str) -> None:
        """One of history, coefficients and residuals."""
        from core.exports.tables import SHEETS  # polars is slow to import

        if write := self._ask_for_csv(subject):
            self._with_the_run(lambda study, run: write(SHEETS[subject](study, run)))

    def predictions(self, table: Table, prediction: Prediction) -> None:
        from core.exports.tables import prediction_sheet

        if write := self._ask_for_csv("predictions", table.source):
            write(prediction_sheet(table, prediction))

    def equation(self, latex: bool) -> None:
        def copy(_: Study, run: Run) -> None:
            QApplication.clipboard().setText(as_latex(run) if latex else as_plain_text(run))
            self._controller.jobs.succeeded.emit(tr("Copied the equation."))

        self._with_the_run(copy)

    def script(self) -> None:
        from core.exports.script import write_script

        if path := self._ask("fit.py", tr("Python script")):
            self._with_the_run(lambda _, run: self._write(path, partial(write_script, run, path)))

    def report(self) -> None:
        if path := self._ask("report.html", tr("Web page")):
            self._with_the_run(partial(self._draw_report, path))

    def _draw_report(self, path: Path, study: Study, run: Run) -> None:
        controller, frame, language = (
            self._controller,
            self._controller.playback.frame,
            self._appearance.language,
        )
        assert frame
        pinned = list(
            zip(controller.comparison.pins, (place.run for place in frame.places[:-1]), strict=False)
        )

        def steps(influence: Influence) -> Generator[float, None, None]:
            plots = yield from draw_for_report(frame, influence, controller.worker)
            page = partial(as_page, study, run, pinned, plots, language)
            self._write(path, lambda keep, _: write_file(path, page().encode(errors="replace"), keep))

        controller.jobs.start(
            partial(measure_influence, frame.objective),
            "",
            lambda influence: Stepper(tr("Drawing the plots"), steps(influence), self._window).open(),
        )

    def _with_the_run(self, then: Callable[[Study, Run], None]) -> None:
        def finished() -> None:
            study, frame = self._controller.study, self._controller.playback.frame
            assert study and frame
            then(study, frame.run)

        self._controller.finish(finished)

    def _ask(self, ending: str, kind: str) -> Path | None:
        answer = ask_to_save(self._window, tr("Export"), f"{self._document.stem}-{ending}", [kind])
        return answer[0] if answer else None

    def _ask_for_csv(self, subject: str, *also_read: Source) -> Callable[["Sheet"], None] | None:
        """The form that this region's spreadsheets expect is offered first."""
        from core.exports.tables import write_csv

        kinds = {False: tr("CSV with commas: 1.5,2.5"), True: tr("CSV with semicolons: 1,5;2,5")}
        commas = sorted(kinds, reverse=QLocale.system().decimalPoint() == ",")
        name = f"{self._document.stem}-{subject}.csv"
        if not (answer := ask_to_save(self._window, tr("Export"), name, [kinds[comma] for comma in commas])):
            return None
        path, comma = answer[0], commas[answer[1]]
        return lambda sheet: self._write(
            path, lambda keep, progress: write_csv(sheet, path, [*keep, *also_read], progress, comma)
        )

    def _write(self, path: Path, work: Callable[[Sequence[Source], Progress], None]) -> None:
        self._controller.jobs.start(partial(work, self._document.sources), tr("Exported {}.", path.name))
