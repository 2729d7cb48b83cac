"""Whether a run does what a lesson's task asks."""

from bisect import bisect_left

from core.descent.run import Run
from core.project import as_pins
from core.project.lesson import Answer, Step
from core.settings import OPTIONS, Settings
from core.study import Study
from core.support.messages import Message, Text
from core.support.wording import count, number, quoted

_LENGTHS = "iterations", "epochs"


def judge_task(step: Step, study: Study, run: Run, has_ended: bool) -> Answer | Text:
    """The answer if the task is done, and otherwise why not. Nothing while that is still open."""
    question, objective, settings = step.question, run.plan.objective, study.settings
    assert question
    if question.setting and (name := _other_change(step, study, question.setting)):
        labels = (quoted(Message(OPTIONS[one].label)) for one in (question.setting, name))
        return Message("Only {} may change, so put {} back.", *labels)
    if question.setting and study.table.edits != step.edits:
        return Message("The points may not change, so undo that.")
    if question.kind == "start-cost":
        achieved = float(run.history.costs[0])
        shortfall: Text = Message("Not yet: the cost is {}.", number(achieved, 4))
    elif run.plan.steps and not (run.verdict and has_ended):
        return ""
    elif question.kind == "holdout-cost":
        if not objective.has_holdout:
            return Message("No rows are held out.")
        achieved = float(objective.holdout_costs(run.history.thetas[-1]))
        shortfall = Message("Not yet: the hold-out cost is {}.", number(achieved, 3))
    elif not run.verdict:
        return ""
    elif run.verdict.status != "converged":
        return Message("Not yet. {}", run.verdict.headline)
    else:
        achieved = _steps_to_arrive(run)
        shortfall = Message("Not yet: that took {}.", count(int(achieved), "step"))
    return Answer(achieved, _how(settings, question.setting)) if achieved <= question.value else shortfall


def _other_change(step: Step, study: Study, free: str) -> str | None:
    own, (named,) = study.settings, as_pins([study.settings], study.selection)
    # Stopping early could lower a hold-out cost. The other tasks count the steps, or take none.
    unchecked = () if step.question and step.question.kind == "holdout-cost" else _LENGTHS
    for name in OPTIONS:
        is_set = step.settings.get(name) in (own.get(name), named.get(name))
        if not (is_set or name == free or name in unchecked or name in vars(own.reading)):
            return name
    return None


def _steps_to_arrive(run: Run) -> float:
    """A run of a fixed length may have arrived long before its end."""
    history = run.history
    if run.plan.open_ended or run.plan.batches:
        return history.last_iteration
    first = bisect_left(range(history.count), True, key=lambda row: run.plan.arrived(history.thetas[row]))
    return float(history.iterations[min(first, history.count - 1)])


def _how(settings: Settings, name: str) -> str:
    value = settings.get(name) if name else None
    return "" if value is None else str(OPTIONS[name].shown(value))
