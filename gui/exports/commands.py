"""The export commands: each asks where to write, and has the worker finish the run and write it."""

from collections.abc import Callable, Generator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QLocale, QObject
from PySide6.QtWidgets import QApplication, QWidget

from core.descent.run import Run
from core.exports.equation import as_latex, as_plain_text
from core.exports.page import as_page
from core.inference.influence import Influence, measure_influence
from core.prediction import Prediction
from core.source import Source
from core.study import Study
from core.support.arrays import Floats
from core.support.language import tr
from core.support.progress import Progress
from core.table import Table
from core.writing import Form, write_file
from gui.dialogs.file_choice import ask_to_save
from gui.dialogs.progress import ProgressDialog
from gui.exports.animation import record
from gui.exports.figure import Figure, png_bytes
from gui.exports.report_plots import draw_for_report
from gui.files.document import Document
from gui.look.appearance import Appearance
from gui.plots.base.view import View
from gui.state.controller import Controller
from gui.state.frame import Frame
from gui.state.loading import finished

_Result = TypeVar("_Result")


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
        """Saves or copies a picture of the views as they are now. `form` is png, svg or clipboard."""
        figure = Figure(views, self._controller.playback.frame)
        if form == "clipboard":
            QApplication.clipboard().setImage(figure.image())
            self._controller.jobs.succeeded.emit(tr("Copied the picture."))
            return
        # Drawn before the dialog opens, as the run plays on behind it.
        content = partial(png_bytes, figure.image()) if form == "png" else partial(bytes, figure.svg())
        subject = views[0].objectName().removesuffix("_plot") if len(views) == 1 else "plots"
        if path := self._ask(f"{subject}.{form}", tr("{} image", form.upper())):
            self._write(path, lambda keep, _: write_file(path, content(), Form[form.upper()], keep))

    def animation(self, views: Callable[[], Sequence[View]]) -> None:
        from core.exports.gif import write_gif

        def steps(path: Path) -> Generator[float, None, None]:
            if (yield from self._shown_to_the_end()):
                frames = yield from record(self._controller.playback, views())
                self._write(path, partial(write_gif, frames, path))

        if path := self._ask("run.gif", tr("Animated GIF")):
            ProgressDialog(tr("Recording the run…"), steps(path), self._window).open()

    def table(self, subject: str) -> None:
        """Saves a CSV file of the history, the coefficients or the residuals."""
        from core.exports.tables import SHEETS, write_csv  # polars is slow to import

        if answer := self._ask_for_csv(subject):
            (path, comma), keep = answer, self._document.sources
            self._of_the_run(
                lambda study, run, progress: write_csv(
                    SHEETS[subject](study, run), path, keep, progress, comma
                ),
                _exported(path),
            )

    def predictions(self, table: Table, prediction: Prediction, own: Callable[[], Floats]) -> None:
        from core.exports.tables import prediction_sheet, write_csv

        if answer := self._ask_for_csv("predictions"):
            path, comma = answer
            study = self._controller.work.study
            classes = study.problem.classes if study and study.problem else None
            self._write(
                path,
                lambda keep, progress: write_csv(
                    prediction_sheet(table, prediction, own(), classes),
                    path,
                    [*keep, table.source],
                    progress,
                    comma,
                ),
            )

    def equation(self, latex: bool) -> None:
        form = as_latex if latex else as_plain_text
        self._of_the_run(
            lambda _, run, __: form(run), tr("Copied the equation."), QApplication.clipboard().setText
        )

    def script(self) -> None:
        from core.exports.script import write_script

        if path := self._ask("fit.py", tr("Python script")):
            keep = self._document.sources
            self._of_the_run(lambda _, run, __: write_script(run, path, keep), _exported(path))

    def report(self) -> None:
        if path := self._ask("report.html", tr("Web page")):
            ProgressDialog(tr("Drawing the plots"), self._report_steps(path), self._window).open()

    def _report_steps(self, path: Path) -> Generator[float, None, None]:
        controller, influences = self._controller, list[Influence]()
        if not ((frame := (yield from self._shown_to_the_end())) and controller.work.study):
            return
        controller.jobs.start(partial(measure_influence, frame.objective), "", influences.append)
        while controller.jobs.progress:
            yield 0
        if influences:  # or else the job has said why not
            plots = yield from draw_for_report(frame, influences[0], controller)
            pinned = list(
                zip(
                    controller.pins.studies,
                    (one.run for one in frame.positions if one.track.number > 0),
                    strict=True,
                )
            )
            page = partial(
                as_page,
                controller.work.study,
                frame.run,
                pinned,
                plots,
                self._appearance.language,
                controller.work.lesson,
            )
            self._write(
                path, lambda keep, _: write_file(path, page().encode(errors="replace"), Form.REPORT, keep)
            )

    def _shown_to_the_end(self) -> Generator[float, None, Frame | None]:
        """Gives nothing if the runs fail, which the window then reports."""
        self._controller.runs.finish()
        while self._controller.computing:
            yield 0
        frame = self._controller.playback.frame
        return frame if frame and frame.run.verdict else None

    def _of_the_run(
        self,
        work: Callable[[Study, Run, Progress], _Result],
        success: str,
        then: Callable[[_Result], None] | None = None,
    ) -> None:
        study, project, frame = (
            self._controller.work.study,
            self._controller.project,
            self._controller.playback.frame,
        )
        assert study and project

        def steps(progress: Progress) -> Generator[None, None, _Result]:
            return work(
                *(yield from finished(study, project, frame.run if frame else None, progress)), progress
            )

        self._controller.jobs.start_steps(steps, success, then)

    def _ask(self, ending: str, kind: str) -> Path | None:
        answer = ask_to_save(self._window, tr("Export"), f"{self._document.stem}-{ending}", [kind])
        return answer[0] if answer else None

    def _ask_for_csv(self, subject: str) -> tuple[Path, bool] | None:
        """The path, and whether to write decimal commas. The region's usual form comes first."""
        kinds = {False: tr("CSV with commas: 1.5,2.5"), True: tr("CSV with semicolons: 1,5;2,5")}
        commas = sorted(kinds, reverse=QLocale.system().decimalPoint() == ",")
        name = f"{self._document.stem}-{subject}.csv"
        answer = ask_to_save(self._window, tr("Export"), name, [kinds[comma] for comma in commas])
        return (answer[0], commas[answer[1]]) if answer else None

    def _write(self, path: Path, work: Callable[[Sequence[Source], Progress], None]) -> None:
        self._controller.jobs.start(partial(work, self._document.sources), _exported(path))


def _exported(path: Path) -> str:
    return tr("Exported {}.", path.name)
