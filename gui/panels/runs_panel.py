"""The pinned runs beside the current one."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QSizePolicy, QWidget

from core.support.language import tr
from gui.look import theme
from gui.state.controller import Controller
from gui.widgets.containers import Card, stack
from gui.widgets.controls import Choice, tool_button, tooltip

_MOST_ROWS = 9.5  # half a row shows that there are more
_COLOUR = Qt.ItemDataRole.UserRole


class RunsPanel(Card):
    def __init__(self, controller: Controller, actions: Sequence[QAction], clear: QAction) -> None:
        super().__init__(tr("Runs"))
        self._controller = controller
        self._shown: list[tuple[str, str]] = []
        for action in actions:
            button = tool_button("", "link")
            button.setDefaultAction(action)
            self.header.addWidget(button)
        self._list = QListWidget()
        self._list.setObjectName("runs")
        self._list.setIconSize(QSize(12, 12))
        self._list.setAccessibleName(tr("The current and the pinned runs"))
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._axis = Choice("", tr("Iterations"), tr("Passes"))
        self._axis.setToolTip(tr("A pass over the data is one batch step, or one stochastic epoch."))
        self._unpin, clear_button = (
            tool_button(tr("Unpin"), "link", tr("Remove the chosen run")),
            tool_button("", "link"),
        )
        clear_button.setDefaultAction(clear)
        self._pin_buttons = self._unpin, clear_button
        footer = QWidget()
        row = QHBoxLayout(footer)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        row.addWidget(self._axis)
        row.addStretch()
        for button in self._pin_buttons:
            row.addWidget(button)
        self._contents = stack(self._list, footer, spacing=3)
        self.body.addWidget(self._contents)

        self._axis.chosen.connect(lambda index: controller.playback.count_passes(bool(index)))
        self._unpin.clicked.connect(lambda: controller.pins.remove(self._list.currentItem().data(_COLOUR)))
        self._list.currentRowChanged.connect(lambda row: self._unpin.setEnabled(row > 0))
        controller.playback.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        playback = self._controller.playback
        positions = playback.frame.positions if playback.frame else ()
        self._axis.show_picked(int(playback.by_passes))
        self._contents.setVisible(
            len(positions) > 1
            or playback.by_passes
            or any(position.run.plan.batches for position in positions)
        )
        rows = []
        for position in positions[-1:] + positions[:-1] if len(positions) > 1 else ():
            over = position.run.verdict and position.index == position.run.history.count - 1
            outcome = f" · {position.run.verdict.word}" if position.run.verdict and over else ""
            name, colour = position.track.name, position.track.colour
            rows.append(((tr("Now: {}", name) if colour == theme.RUN else name) + outcome, colour))
        for widget in (self._list, *self._pin_buttons):
            widget.setVisible(bool(rows))
        if rows != self._shown:
            self._fill(rows)

    def _fill(self, rows: list[tuple[str, str]]) -> None:
        if len(rows) != len(self._shown):
            self._list.clear()
            self._unpin.setEnabled(False)
        self._shown = rows
        for index, (text, colour) in enumerate(rows):
            item = self._list.item(index) if index < self._list.count() else QListWidgetItem(self._list)
            item.setText(text)
            item.setToolTip(tooltip(text))
            item.setData(Qt.ItemDataRole.DecorationRole, QColor(colour))
            item.setData(_COLOUR, colour)
        self._list.setFixedHeight(round(min(len(rows), _MOST_ROWS) * self._list.sizeHintForRow(0)) + 4)
