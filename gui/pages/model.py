"""The model's terms."""

from PySide6.QtWidgets import QWidget

from core.support.language import tr
from gui.state.controller import Controller
from gui.widgets.containers import Card
from gui.widgets.fields import MODEL_SETTINGS, Form


class ModelPage(Card):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Model"))
        self._work, self._form = controller.work, Form(*MODEL_SETTINGS)
        self.body.addWidget(self._form)
        self.body.addWidget(QWidget(), 1)
        self._form.edited.connect(lambda name, value: controller.work.change(**{name: value}))
        controller.work.settings_changed.connect(self._show_settings)

    def _show_settings(self) -> None:
        self._form.show_settings(self._work.settings)
