"""The first pinned run on its own landscape, which may have another scaling than the current run's."""

from dataclasses import replace

from core.support.language import tr
from gui.plots.landscape import LandscapePlot
from gui.state.controller import Controller
from gui.state.frame import Frame
from gui.state.view_state import ViewState


class PinnedLandscapePlot(LandscapePlot):
    def __init__(self, controller: Controller, state: ViewState) -> None:
        super().__init__(controller, state, "pinned_landscape", tr("Landscape of a pinned run"))

    def present(self, frame: Frame | None) -> None:
        pinned = frame.positions[:-1] if frame else ()
        super().present(replace(frame, positions=pinned[:1], forward=None) if frame and pinned else None)
        if frame and not pinned and self.isVisible():
            self.set_legend([], tr("Pin a run to see it here."))

    @property
    def _can_start(self) -> bool:
        return False
