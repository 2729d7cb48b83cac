"""The model as a formula, which follows the clicks and can be typed in their place."""

from core.project.terms import shown_formula, typing
from core.support.language import tr
from gui.state.open_work import OpenWork
from gui.widgets.containers import LiveCard
from gui.widgets.fields import Form


class FormulaCard(LiveCard):
    def __init__(self, work: OpenWork) -> None:
        super().__init__(tr("Formula"), work)
        self._form = Form("formula")
        self._form.rows.labelForField(self._form.editors["formula"]).hide()
        self._form.complaint.setMinimumHeight(0)
        self._form.check = lambda _, text: self._changes(text)
        self._form.edited.connect(self._take)
        self.body.addWidget(self._form)

    def show_study(self) -> None:
        if study := self.study:
            formula = shown_formula(study.settings.model, study.selection, study.problem)
            self._form.show_settings(study.settings.changed(formula=formula))

    def _take(self, _: str, text: object) -> None:
        self.work.change(**self._changes(text))
        if not self.work.progress:  # the same model, spelt another way
            self.show_study()

    def _changes(self, text: object) -> dict[str, object]:
        """Raises InputError. An empty formula leaves the columns to the defaults."""
        if not (text and self.work.study):
            return dict.fromkeys(("formula", "target", "features"))
        return typing(self.work.study.table, self.work.settings.model, str(text))
