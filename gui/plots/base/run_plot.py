"""The base of every view of the runs at the cursor."""

from PySide6.QtGui import QShowEvent

from core.descent.plan import Plan
from core.objective import Objective
from gui.plots.base.chart import Chart
from gui.state.frame import Frame
from gui.state.view_state import ViewState


class RunPlot(Chart):
    """A view of the run at the cursor. A new plot implements `prepare` and `draw`."""

    def __init__(self, name: str, title: str, state: ViewState) -> None:
        super().__init__(name, title, state)
        self.frame: Frame | None = None
        self._plan: Plan | None = None
        self._drawn: Frame | None = None
        self.view.sigRangeChangedManually.connect(self.redraw)
        self.go_home.clicked.connect(self.redraw)
        self.hidden.changed.connect(self.start_over)

    def prepare(self, plan: Plan, new_objective: bool) -> None:
        """Draws what does not depend on the cursor."""
        raise NotImplementedError

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

    def can_draw(self, pinned: Objective, current: Objective) -> bool:
        """Whether a pinned run of another model belongs on these axes."""
        return pinned.problem.has_terms_of(current.problem)

    def forget(self) -> None:
        """Lets go of the last problem, whose rows may be gigabytes, even while the plot is hidden."""
        self._plan = self._drawn = None

    def present(self, frame: Frame | None) -> None:
        self.frame = frame = frame and frame.only(self.can_draw)
        if self._plan and not (frame and frame.run.plan.objective is self._plan.objective):
            self.forget()
        if self.isVisible():
            self._show_contents(frame is not None)
        if not (frame and self.isVisible()):
            return
        plan = frame.run.plan
        if plan is not self._plan:
            new_objective, self._plan = self._plan is None, plan
            if new_objective:
                self.show_subject(plan.objective)
            self.prepare(plan, new_objective)
        if frame != self._drawn:
            self._drawn = frame
            self.draw(frame)
            self.settle()  # left to the paint itself, this would ask for a second one

    def redraw(self) -> None:
        self._drawn = None
        self.present(self.frame)

    def start_over(self) -> None:
        """Ends the zoom and draws everything again, after one of the plot's own options has changed."""
        self.end_zoom()
        self.forget()
        self.redraw()

    def _show_contents(self, shown: bool) -> None:
        self.canvas.contents.setVisible(shown)
        if not shown:
            self.set_legend([])

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.present(self.frame)
