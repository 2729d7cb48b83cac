"""How the minimum is sought."""

from PySide6.QtWidgets import QLineEdit

from core.settings import OPTIONS
from core.support.language import tr
from core.support.wording import number
from gui.panels.alpha_slider import AlphaSlider
from gui.state.controller import Controller
from gui.state.view_state import Key
from gui.widgets.containers import Card, Fold, stack
from gui.widgets.controls import label
from gui.widgets.fields import Form

_FOLDED = ("rule", "batch_size", "order", "schedule", "tolerance", "start", "cost", "seed")


class SolverPanel(Card):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Solver"))
        self._controller = controller
        self._forms = main, more = Form("method", "scale", "iterations", "epochs", "alpha"), Form(*_FOLDED)
        self._slider = AlphaSlider()
        self._guidance = label(role="muted", wrap=True)
        self._guidance.setObjectName("alpha_guidance")
        self._alpha_help = stack(self._slider, self._guidance, spacing=0)
        unfolded = Key("solver_fold", controller.work.settings.departs_from_defaults(*_FOLDED))
        self._fold = Fold("solver_fold", tr("More"), more, controller.view[unfolded])
        for widget in (main, self._alpha_help, self._fold):
            self.body.addWidget(widget)

        for form in self._forms:
            form.edited.connect(lambda name, value: controller.work.change(**{name: value}))
        self._slider.chosen.connect(lambda alpha: controller.work.drag(whole_run=True, alpha=alpha))
        self._slider.sliderPressed.connect(controller.work.end_gesture)
        controller.work.begun.connect(self._unfold)
        controller.work.settings_changed.connect(self._show)
        controller.work.study_changed.connect(self._show)
        self._show()

    def _unfold(self) -> None:
        if self._controller.work.settings.departs_from_defaults(*_FOLDED):
            self._fold.button.setChecked(True)

    def _show(self) -> None:
        settings, study = self._controller.work.settings, self._controller.work.study
        plan = study.plan if study else None
        for form in self._forms:
            form.show_settings(settings)
        self._alpha_help.setVisible(settings.applies("alpha"))
        self._slider.show_alpha(
            settings.solver.alpha or (plan.alpha if plan else None), plan.schedule.guide if plan else None
        )
        field = self._forms[0].editors["alpha"]
        assert isinstance(field, QLineEdit)
        if not plan:
            field.setPlaceholderText(tr(OPTIONS["alpha"].automatic))
            self._guidance.clear()
            return
        field.setPlaceholderText(
            tr("{} (automatic)", number(plan.alpha)) if plan.solver.alpha is None else ""
        )
        best, limit = number(plan.schedule.guide.best, 4), number(plan.schedule.guide.limit, 4)
        kind = tr("safe bound") if plan.schedule.guide.is_bound else tr("limit")
        is_fastest = plan.solver.rule == "plain" and not plan.batches
        has_limit = not plan.rule.adaptive
        self._guidance.setText(
            (tr("Fastest {}", best) if is_fastest else tr("Suggested {}", best))
            + f" · {kind} {limit}" * has_limit
        )
