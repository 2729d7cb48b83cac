"""The confusion table of a logistic fit."""

from core.exports.tabulation import confusion_rows
from core.support.language import tr
from gui.state.open_work import OpenWork
from gui.widgets.containers import Card
from gui.widgets.text_table import Contents, TextTable


class ConfusionCard(Card):
    def __init__(self, work: OpenWork) -> None:
        super().__init__(tr("Actual and predicted classes"))
        self._work, self._table = work, TextTable("confusion", self.title.text(), elastic=0)
        self.body.addWidget(self._table)
        self.body.addStretch(1)
        work.study_changed.connect(self._show)

    def _show(self) -> None:
        self._table.fill(Contents.of(confusion_rows(self._work.study) if self._work.study else []))
        self._table.fit_rows(2, 2)
