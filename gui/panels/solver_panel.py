"""How the minimum is sought."""

from weakref import ref

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QLineEdit

from core.descent.plan import Plan
from core.losses import LOSSES
from core.model.classes import has_two_values
from core.project.changes import with_loss
from core.settings import OPTIONS, Settings
from core.support.language import tr
from core.support.wording import number
from core.table import Column
from core.teaching.comparison import departures, mini_batch_size
from gui.panels.alpha_slider import AlphaSlider
from gui.state.controller import Controller
from gui.state.view_state import Key
from gui.widgets.containers import Fold, Section, stack
from gui.widgets.controls import combo_box, tool_button, tooltip
from gui.widgets.fields import Form

_FOLDED = "rule", "beta", "beta2", "order", "schedule", "tolerance", "start", "cost", "seed"
_UNFOLDED = Key("solver_fold", False)
_MINI_BATCH = "mini-batch"  # stochastic descent with more than one row to a step


class SolverPanel(Section):
    def __init__(self, controller: Controller, show_model: QAction) -> None:
        super().__init__(tr("Solver"))
        self._work = controller.work
        self._target: ref[Column] | None = None  # the last that was looked at for two values
        self._is_binary = False
        self._main, self._more = (
            Form("loss", "delta", "batch_size", "scale", "iterations", "epochs", "alpha"),
            Form(*_FOLDED),
        )
        option = OPTIONS["method"]
        self._method = combo_box("method", tr(option.label))
        self._method.setToolTip(tooltip(tr(option.help)))
        for value, text in (option.choices or {}).items():
            self._method.addItem(tr(text), value)
        self._method.insertItem(self._method.findData("sgd") + 1, tr("Mini-batch descent"), _MINI_BATCH)
        self._main.add_row(tr(option.label), self._method, 2)
        self._slider = AlphaSlider("alpha_slider", controller)
        to_model = tool_button(tr("Terms, ridge and validation…"), "link")
        to_model.clicked.connect(show_model.trigger)
        self._fold = Fold("solver_fold", tr("More"), stack(self._more, to_model), controller.view[_UNFOLDED])
        for widget in (self._main, self._slider, self._fold):
            self.body.addWidget(widget)

        for form in (self._main, self._more):
            form.edited.connect(self._edit)
        self._method.currentIndexChanged.connect(self._choose_method)
        controller.work.settings_changed.connect(self._show)
        controller.work.study_changed.connect(self._show)

    def _edit(self, name: str, value: object) -> None:
        changes = with_loss(self._work.settings, str(value)) if name == "loss" else {name: value}
        self._work.change(**changes)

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
        alpha, delta, losses = (self._main.editors[name] for name in ("alpha", "delta", "loss"))
        assert isinstance(alpha, QLineEdit) and isinstance(delta, QLineEdit) and isinstance(losses, QComboBox)
        alpha.setPlaceholderText(_automatic_alpha(study.plan if study else None))
        if study and study.objective and study.objective.delta:
            delta.setPlaceholderText(tr("{} (automatic)", number(study.objective.delta)))
        target = study.selection.target if study and study.selection else None
        if target is not (self._target and self._target()):
            self._target, self._is_binary = (
                ref(target) if target else None,
                bool(target and has_two_values(target)),
            )
        model = losses.model()
        assert isinstance(model, QStandardItemModel)
        for row, loss in enumerate(LOSSES.values()):
            model.item(row).setEnabled(self._is_binary or not loss.classifies)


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
        or settings.cost.unchosen,
        "scale": solver.method != "normal" or settings.cost.ridge,
        "beta2": solver.update_rule.beta > 0,  # RMSProp's one memory is β
    }
    return {name for name, does in matters.items() if not does}


def _automatic_alpha(plan: Plan | None) -> str:
    if not plan:
        return tr(OPTIONS["alpha"].automatic)
    if plan.solver.alpha is not None:
        return ""
    alpha = number(plan.alpha)
    return tr("{} (automatic)", alpha) if plan.schedule.constant else tr("{}, decaying (automatic)", alpha)
