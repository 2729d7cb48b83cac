"""The model's settings other than its terms."""

from core.model.selection import check_expression
from core.settings import OPTIONS
from core.support.language import tr
from core.support.wording import number, sentences
from core.table import Kind
from gui.state.open_work import OpenWork
from gui.widgets.containers import LiveCard
from gui.widgets.controls import label
from gui.widgets.fields import CHOOSING_SETTINGS, ROW_SETTINGS, TERM_SETTINGS, Form


class OptionsCard(LiveCard):
    def __init__(self, work: OpenWork) -> None:
        super().__init__(tr("Options"), work)
        self._rows = Form(*ROW_SETTINGS)
        self._rows.check = self._check
        self._forms = Form(*TERM_SETTINGS), self._rows, Form(*CHOOSING_SETTINGS)
        self._chosen = label(role="muted", wrap=True)
        self._chosen.setObjectName("chosen_strength")
        for heading, form in zip(("", tr("Rows"), tr("Penalty and validation")), self._forms, strict=True):
            if heading:
                self.body.addSpacing(3)
                self.body.addWidget(label(heading, "heading"))
            self.body.addWidget(form)
            form.edited.connect(lambda name, value: work.change(**{name: value}))
        self.body.addWidget(self._chosen)
        self.body.addStretch()
        work.settings_changed.connect(self._show_settings)

    def show_study(self) -> None:
        study = self.study
        columns = [one for one in study.table.columns if one.kind is Kind.NUMBER] if study else []
        for name in ("weights", "sigma"):
            self._rows.suggest(name, ["", *(column.key for column in columns)])
        objective = study.objective if study else None
        chosen = [
            tr("Cross-validation chose {} = {}.", tr(OPTIONS[name].label), number(getattr(objective, name)))
            for name in (study.settings.cost.unchosen if study and objective else ())
        ]
        self._chosen.setText(str(sentences(chosen)))

    def _show_settings(self) -> None:
        for form in self._forms:
            form.show_settings(self.work.settings)

    def _check(self, name: str, text: object) -> None:
        if self.work.study and text:
            check_expression(self.work.study.table, self.work.settings.model, name, str(text))
