"""The parts of the window's state, and the commands that need more than one of them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QObject, Signal

from core.errors import Fix
from core.project import Project, as_pins
from core.project.lesson import Hidden
from core.settings import Settings
from core.support.language import tr
from core.support.notation import Notation
from core.support.progress import Progress
from core.teaching.comparison import racers
from gui.state.open_work import OpenWork
from gui.state.pins import Pins
from gui.state.playback import Playback
from gui.state.run_driver import RunDriver, RunState
from gui.state.view_state import Key, ViewState
from gui.tasks.jobs import Jobs
from gui.tasks.worker import Worker

NOTATION = Key[Notation]("notation", "theta")
PAGES = "data", "model", "descent", "statistics", "predict", "check"
PAGE = Key("page", "descent")
CostScale = Literal["linear", "log", "excess"]
COST_SCALE = Key[CostScale]("cost_scale", "linear")


def is_open(page: str, hidden: Collection[Hidden]) -> bool:
    """Whether a lesson's step allows the page. All but two show the exact answer."""
    return page == "descent" or not ("pages" in hidden or ("exact" in hidden and page != "data"))


class Controller(QObject):
    activity_changed = Signal()  # what the worker is doing, and so which commands are available

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.jobs = Jobs(self.worker, self)
        self.playback = Playback(self)
        self.pins = Pins(self.worker, self)
        self.work = OpenWork(settings, self.worker, self.pins, self)
        self.runs = RunDriver(self.work, self.pins, self.playback, self.worker)
        self.view = ViewState(self.worker, self)
        for signal in (self.jobs.changed, self.runs.changed, self.work.requested, self.work.abandoned):
            signal.connect(self.activity_changed)
        for signal in (self.pins.failed, self.jobs.failed):
            signal.connect(self.work.refuse)
        self.work.prepared.connect(lambda prepared: self.view.keep_answers_about(prepared.study.objective))

    @property
    def project(self) -> Project | None:
        """The open work, with how its runs are on show."""
        project = self.work.project
        return project and replace(project, by_passes=self.playback.by_passes, has_run=self.runs.started)

    @property
    def has_result(self) -> bool:
        """Whether θ at the cursor comes from a fit, and is not just where one would start."""
        frame = self.playback.frame
        return self.runs.started or bool(frame and frame.run.plan.solver.method == "normal")

    @property
    def can_run(self) -> bool:
        return bool(self.work.study and self.work.study.plan) and not self.work.loading

    @property
    def computing(self) -> bool:
        return bool(self.work.progress or self.runs.state is RunState.SOLVING or self.pins.busy)

    @property
    def progress(self) -> Progress | None:
        """What the worker is doing for the user, if anything."""
        pinning = Progress(tr("Computing the pinned runs")) if self.pins.busy else None
        return self.jobs.progress or self.work.progress or self.runs.progress or pinning

    def restore(self, project: Project) -> None:
        """Goes to another state of the open work, and shows its run if one was on show."""
        was_shown = self.runs.is_wanted
        self.work.restore(project)
        if was_shown and not self.work.loading:
            self.runs.finish()

    def race(self) -> None:
        if (study := self.work.study) and study.problem:
            first, *others = racers(self.work.settings, len(study.problem.rows))
            with self.playback.in_one_frame():
                self.playback.count_passes(True)
                self.view[COST_SCALE].set("excess")  # or all four would lie on the floor
                self.compare_with(others, first)

    def clear_pins(self) -> None:
        """Removes the pinned runs and, if they were a race, its finish line."""
        settings, problem = self.work.settings, self.work.study and self.work.study.problem
        usual = settings.changed(tolerance=None)
        race = problem and as_pins(racers(usual, len(problem.rows))[1:], problem.selection)
        was_a_race = self.pins.settings == race
        self.pins.clear()
        if was_a_race:
            self.work.revise(usual)

    def compare_with(self, runs: Sequence[Settings], current: Settings | None = None) -> None:
        """Pins these in place of the pinned runs, and plays everything from the start."""
        self.work.begin_undo()
        with self.playback.in_one_frame():
            if current:
                self.work.revise(current)
            self.pins.restore(as_pins(runs, self.work.study.selection if self.work.study else None))
            self._play_from_the_start()

    def apply_fix(self, fix: Fix) -> None:
        self.work.apply(fix)
        self._play_from_the_start()  # a run that was cancelled needs no change of settings to go further

    def cancel(self) -> None:
        """Gives up a job, a load or a change, and keeps what was open. Or ends the runs where they are."""
        if self.jobs.progress:
            self.jobs.cancel()
        elif self.work.progress:
            self.work.cancel()
        else:
            self.runs.stop()

    def announce(self) -> None:
        """Tells widgets that have just been made how things stand."""
        self.work.settings_changed.emit()
        self.work.study_changed.emit()
        self.work.refusal_changed.emit()
        self.runs.show_runs()

    def close(self) -> None:
        self.playback.stop()
        self.worker.stop()

    def _play_from_the_start(self) -> None:
        self.runs.reset()
        self.runs.run()
