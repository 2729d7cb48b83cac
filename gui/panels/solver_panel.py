"""How the minimum is sought."""

from PySide6.QtWidgets import QLineEdit

from core.language import tr
from core.settings import OPTIONS
from core.wording import number
from gui.controller import Controller
from gui.panels.alpha_slider import AlphaSlider
from gui.panels.fields import Form
from gui.widgets import Card, Fold, label, stack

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
        self._fold = Fold("solver_fold", tr("More"), more)
        for widget in (main, self._alpha_help, self._fold):
            self.body.addWidget(widget)

        for form in self._forms:
            form.edited.connect(lambda name, value: controller.change(**{name: value}))
        self._slider.chosen.connect(lambda alpha: controller.explore(whole_run=True, alpha=alpha))
        self._slider.sliderPressed.connect(controller.end_gesture)
        controller.begun.connect(self._unfold)
        controller.settings_changed.connect(self._show)
        controller.study_changed.connect(self._show)
        self._show()
        self._unfold()

    def _unfold(self) -> None:
        if self._controller.settings.departs_from_defaults(*_FOLDED):
            self._fold.button.setChecked(True)

    def _show(self) -> None:
        settings, study = self._controller.settings, self._controller.study
        plan = study.plan if study else None
        for form in self._forms:
            form.show_settings(settings)
        self._alpha_help.setVisible(settings.applies("alpha"))
        self._slider.show_alpha(
            settings.solver.alpha or (plan.alpha if plan else None), plan.pace.guide if plan else None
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
        best, limit = number(plan.pace.guide.best, 4), number(plan.pace.guide.limit, 4)
        kind = tr("safe bound") if plan.pace.guide.is_bound else tr("limit")
        is_fastest = plan.solver.rule == "plain" and not plan.batches
        has_limit = not plan.rule.adaptive
        self._guidance.setText(
            (tr("Fastest {}", best) if is_fastest else tr("Suggested {}", best))
            + f" · {kind} {limit}" * has_limit
        )
