"""The pinned runs beside the current one. Choosing one brings it forward in every plot."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy

from core.support.language import tr
from core.support.wording import number
from gui.state.controller import Controller
from gui.state.frame import LEARNERS, CursorPosition
from gui.widgets.containers import Section
from gui.widgets.controls import Choice, tool_button
from gui.widgets.text_table import Contents, TextTable


class RunsPanel(Section):
    def __init__(self, controller: Controller, clear: QAction) -> None:
        super().__init__(tr("Runs"))
        self._controller = controller
        self._positions: tuple[CursorPosition, ...] = ()
        self._table = TextTable("runs", tr("The current and the pinned runs"), elastic=0)
        self._table.setProperty("role", "flat")
        self._table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._axis = Choice("", tr("Iterations"), tr("Passes"))
        self._axis.setToolTip(tr("A pass over the data is one batch step, or one stochastic epoch."))
        self._unpin = tool_button(tr("Unpin"), "link", tr("Remove the chosen run"))
        self._show_all = tool_button(tr("Show all"), "link")
        self._clear = tool_button("", "link")
        self._clear.setDefaultAction(clear)
        self.header.addWidget(self._axis)
        self.header.addWidget(self._clear)
        chosen = QHBoxLayout()
        chosen.addWidget(self._show_all)
        chosen.addStretch()
        chosen.addWidget(self._unpin)
        self.body.addWidget(self._table)
        self.body.addLayout(chosen)

        self._axis.chosen.connect(lambda index: controller.playback.count_passes(bool(index)))
        self._unpin.clicked.connect(self._remove)
        self._show_all.clicked.connect(self._bring_none_forward)
        self._table.selectionModel().selectionChanged.connect(self._bring_forward)
        controller.playback.changed.connect(self._show)

    def _bring_forward(self) -> None:
        if (row := self._table.chosen_row) is not None:
            self._controller.playback.bring_forward(self._positions[row].track.number)

    def _bring_none_forward(self) -> None:
        self._controller.playback.bring_forward(None)

    def _remove(self) -> None:
        if (frame := self._controller.playback.frame) and frame.forward:
            self._controller.pins.remove(frame.forward)

    def _show(self) -> None:
        playback = self._controller.playback
        frame = playback.frame
        positions = frame.positions[-1:] + frame.positions[:-1] if frame else ()
        compares, forward = len(positions) > 1, frame.forward if frame else None
        self.setVisible(compares or playback.by_passes or any(one.run.plan.batches for one in positions))
        self.title.setText(tr("Runs") if compares else tr("Count by"))
        self._axis.show_picked(int(playback.by_passes))
        for widget, shown in (
            (self._table, compares),
            (self._clear, compares),
            (self._show_all, forward is not None),
            (self._unpin, (forward or 0) > 0),
        ):
            widget.setVisible(shown)
        if forward is None:
            self._table.clearSelection()
        self._positions = positions
        if not (frame and compares):
            self._table.fill(Contents())
            return

        def cell(row: int, column: int) -> str:
            position = positions[row]
            track = position.track
            verdict = None if track.number == LEARNERS else position.run.verdict
            if column == 0:
                return f"{track.mark} {track.name}".strip()
            if column == 1:
                return number(position.iteration / position.steps_per_unit, 3)
            if column == 2:
                return number(float(track.costs(position.index, frame.objective)), 3)
            return verdict.word if verdict and position.index == position.run.history.count - 1 else ""

        headings = [tr("Run"), tr("Passes") if playback.by_passes else tr("Steps"), tr("Cost"), tr("Verdict")]
        contents = Contents(
            headings, len(positions), cell, {0, 3}, colour=lambda row: positions[row].track.colour
        )
        self._table.fill(contents, ["", "88888", "8.88e88", max(tr("converged"), tr("hovering"), key=len)])
        self._table.fit_rows(4.5, 11)
