"""Sets of runs worth seeing together, and names that tell them apart."""

from collections.abc import Sequence
from dataclasses import replace

from core.descent.run import Run
from core.objective.convergence import STOCHASTIC_TOLERANCE
from core.rules import RULES
from core.settings import GROUP_OF, OPTIONS, Settings
from core.study import Study, revise
from core.support.messages import Message, Text, phrase
from core.support.progress import Progress
from core.support.wording import clauses, count, number, vector

_IN_THE_METHOD = ("method", "batch_size", "rule")
_SHORT_NAMES = {"batch": phrase("Batch"), "sgd": phrase("Stochastic"), "normal": phrase("Normal equation")}


def racers(settings: Settings, rows: int) -> list[Settings]:
    """The settings of a race.

    Batch, stochastic, mini-batch and the normal equation, from one start to one finish line.
    """
    automatic = settings.changed(alpha=None, iterations=None, epochs=None, schedule=None, batch_size=1)
    automatic = automatic.changed(tolerance=settings.solver.tolerance or STOCHASTIC_TOLERANCE)
    return [
        automatic.changed(method="batch"),
        automatic.changed(method="sgd"),
        automatic.changed(method="sgd", batch_size=mini_batch_size(rows)),
        automatic.changed(method="normal"),
    ]


def mini_batch_size(rows: int) -> int:
    """A size that gives several steps to an epoch."""
    return min(max(rows // 8, 2), 32)


def departures(settings: Settings, names: Sequence[str]) -> str:
    """Those of the named settings that apply and are not at their defaults, in a few words."""
    changed = [name for name in names if settings.applies(name) and settings.departs_from_defaults(name)]
    return str(clauses(_describe(name, settings.get(name)) for name in changed))


def pinned_runs(
    study: Study, pins: Sequence[Settings], progress: Progress, every_step: bool = True
) -> list[Run]:
    """The pins' runs, not yet started, on the study's rows and terms. Raises InputError."""
    assert study.problem
    current, size, runs = study.settings, study.problem.parameter_count, []
    for settings in pins:  # each starts from the one before, so that they share what they can
        study = revise(study, _on_the_model_of(settings, current, size), progress)
        runs.append(study.new_run(every_step))
    return runs


def _on_the_model_of(pinned: Settings, current: Settings, parameters: int) -> Settings:
    """A pinned run's cost and solver, on the rows and terms that are open now."""
    settings = replace(current, cost=pinned.cost, solver=pinned.solver)
    if current.model.holdout:  # the seed picks the rows
        settings = settings.changed(seed=current.solver.seed)
    start = pinned.solver.start
    return settings if isinstance(start, str) or len(start) == parameters else settings.changed(start="zeros")


def run_names(runs: Sequence[Settings]) -> list[str]:
    """A name for each run that says what sets it apart from the others that the setting applies to."""
    if any(run.solver.schedule for run in runs):  # otherwise it only follows from α
        runs = [run.changed(schedule=run.solver.schedule_in_effect) for run in runs]
    names = [name for name in OPTIONS if GROUP_OF[name] in ("cost", "solver") and name not in _IN_THE_METHOD]
    differing = [name for name in names if len({run.get(name) for run in runs if run.applies(name)}) > 1]
    methods_differ = len({_method(run) for run in runs}) > 1
    described = []
    for run in runs:
        own = [name for name in differing if run.applies(name)]
        chosen = [name for name in own if run.get(name) is not None or name not in ("alpha", "tolerance")]
        parts = [_describe(name, run.get(name)) for name in chosen or own]
        described.append(str(clauses([_method(run), *parts] if methods_differ or not parts else parts)))
    return described


def _method(settings: Settings) -> Text:
    solver = settings.solver
    rule = Message(RULES[solver.rule].label) if solver.rule != "plain" and settings.applies("rule") else ""
    if solver.method != "sgd" or solver.batch_size == 1:
        method = Message(_SHORT_NAMES[solver.method])
        return Message("{} {}", method, rule) if rule else method
    if rule:
        return Message("Mini-batch {} of {:,}", rule, solver.batch_size)
    return Message("Mini-batch of {:,}", solver.batch_size)


def _describe(name: str, value: object) -> Text:
    option = OPTIONS[name]
    if name == "alpha":
        return f"α = {number(value)}" if isinstance(value, float) else Message("automatic α")
    if name in ("iterations", "epochs"):
        if not isinstance(value, int):
            return Message(option.automatic)
        return count(value, "epoch") if name == "epochs" else count(value, "iteration")
    if name == "tolerance":
        return (
            Message("tolerance {}", number(value))
            if isinstance(value, float)
            else Message("automatic tolerance")
        )
    if name == "start":
        return Message("from {}", vector(value, 3) if isinstance(value, tuple) else option.shown(value))
    if isinstance(value, bool):
        return Message(option.label)
    if name == "scale" and value == "none":
        return Message("unscaled")
    return (
        option.shown(value)
        if option.choices
        else Message("{} {}", Message(option.label), option.shown(value))
    )
