"""How the minimum is sought."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit

from core.descent.plan import Plan
from core.settings import OPTIONS, Settings
from core.support.language import tr
from core.support.wording import number
from core.teaching.comparison import departures, mini_batch_size
from gui.panels.alpha_slider import AlphaSlider
from gui.state.controller import Controller
from gui.state.view_state import Key
from gui.widgets.containers import Fold, Section, stack
from gui.widgets.controls import combo_box, tool_button, tooltip
from gui.widgets.fields import Form

_FOLDED = "rule", "order", "schedule", "tolerance", "start", "cost", "seed"
_UNFOLDED = Key("solver_fold", False)
_MINI_BATCH = "mini-batch"  # stochastic descent with more than one row to a step


class SolverPanel(Section):
    def __init__(self, controller: Controller, show_model: QAction) -> None:
        super().__init__(tr("Solver"))
        self._work = controller.work
        self._main, self._more = Form("batch_size", "scale", "iterations", "epochs", "alpha"), Form(*_FOLDED)
        option = OPTIONS["method"]
        self._method = combo_box("method", tr(option.label))
        self._method.setToolTip(tooltip(tr(option.help)))
        for value, text in (option.choices or {}).items():
            self._method.addItem(tr(text), value)
        self._method.insertItem(self._method.findData("sgd") + 1, tr("Mini-batch descent"), _MINI_BATCH)
        self._main.add_row(tr(option.label), self._method, 0)
        self._slider = AlphaSlider("alpha_slider", controller.work)
        to_model = tool_button(tr("Terms, ridge and validation…"), "link")
        to_model.clicked.connect(show_model.trigger)
        self._fold = Fold("solver_fold", tr("More"), stack(self._more, to_model), controller.view[_UNFOLDED])
        for widget in (self._main, self._slider, self._fold):
            self.body.addWidget(widget)

        for form in (self._main, self._more):
            form.edited.connect(lambda name, value: controller.work.change(**{name: value}))
        self._method.currentIndexChanged.connect(self._choose_method)
        controller.work.settings_changed.connect(self._show)
        controller.work.study_changed.connect(self._show)

    def _choose_method(self) -> None:
        method, study, size = (
            self._method.currentData(),
            self._work.study,
            self._work.settings.solver.batch_size,
        )
        if method == _MINI_BATCH:
            rows = study.table.rows if study else 0
            self._work.change(method="sgd", batch_size=size if size > 1 else mini_batch_size(rows))
        else:
            self._work.change(method=method, batch_size=1 if method == "sgd" else size)

    def _show(self) -> None:
        settings, study = self._work.settings, self._work.study
        solver, idle = settings.solver, _without_effect(settings)
        for form in (self._main, self._more):
            form.show_settings(settings, idle)
        with QSignalBlocker(self._method):
            is_mini = solver.method == "sgd" and solver.batch_size > 1
            self._method.setCurrentIndex(self._method.findData(_MINI_BATCH if is_mini else solver.method))
        self._slider.setVisible(settings.applies("alpha"))
        self._fold.summarise(departures(settings, [name for name in _FOLDED if name not in idle]))
        field = self._main.editors["alpha"]
        assert isinstance(field, QLineEdit)
        field.setPlaceholderText(_automatic_alpha(study.plan if study else None))


def _without_effect(settings: Settings) -> set[str]:
    solver = settings.solver
    is_random = solver.method != "normal" and solver.start == "random"
    is_shuffled = solver.method == "sgd" and solver.order == "shuffled"
    matters = {
        "batch_size": solver.batch_size > 1,
        "seed": is_random
        or is_shuffled
        or settings.model.holdout
        or settings.inference.folds
        or settings.cost.ridge == "auto",
        "scale": solver.method != "normal" or settings.cost.ridge,
    }
    return {name for name, does in matters.items() if not does}


def _automatic_alpha(plan: Plan | None) -> str:
    if not plan:
        return tr(OPTIONS["alpha"].automatic)
    if plan.solver.alpha is not None:
        return ""
    alpha = number(plan.alpha)
    return tr("{} (automatic)", alpha) if plan.schedule.constant else tr("{}, decaying (automatic)", alpha)
