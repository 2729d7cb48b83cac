"""Sets of runs worth seeing together, and names that tell them apart."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.formula import Name
from core.formula.spelling import as_formula
from core.losses import LOSSES
from core.objective.convergence import STOCHASTIC_TOLERANCE
from core.project import SHARED_WITH_PINS, as_pins
from core.rules import RULES
from core.settings import GROUP_OF, OPTIONS, Model, Settings
from core.study import Study, revise
from core.support.language import tr
from core.support.messages import Message, Text, phrase
from core.support.progress import Progress
from core.support.wording import clauses, count, number, one_line, vector

_IN_THE_METHOD = ("method", "batch_size", "rule")
_IN_THE_TERMS = ("target", "features", "formula")
_SHORT_NAMES = {
    "batch": phrase("Batch"),
    "sgd": phrase("Stochastic"),
    "newton": phrase("Newton"),
    "normal": phrase("Normal equation"),
}


def racers(settings: Settings, rows: int) -> list[Settings]:
    """The settings of a race.

    Batch, stochastic, mini-batch and a direct method, from one start to one finish line.
    """
    automatic = settings.changed(alpha=None, iterations=None, epochs=None, schedule=None, batch_size=1)
    automatic = automatic.changed(tolerance=settings.solver.tolerance or STOCHASTIC_TOLERANCE)
    direct = "normal" if LOSSES[settings.cost.loss].is_quadratic else "newton"
    return [
        automatic.changed(method="batch"),
        automatic.changed(method="sgd"),
        automatic.changed(method="sgd", batch_size=mini_batch_size(rows)),
        *([] if settings.cost.lasso else [automatic.changed(method=direct)]),
    ]


def mini_batch_size(rows: int) -> int:
    """A size that gives several steps to an epoch."""
    return min(max(rows // 8, 2), 32)


def departures(settings: Settings, names: Sequence[str]) -> str:
    """Those of the named settings that apply and are not at their defaults, in a few words."""
    changed = [name for name in names if settings.applies(name) and settings.departs_from_defaults(name)]
    return str(clauses(_describe(name, settings.get(name)) for name in changed))


def pinned_studies(study: Study, pins: Sequence[Settings], progress: Progress) -> list[Study]:
    """The pins on the study's table. Raises InputError."""
    studies = [study]
    for pin in pins:
        settings = _as_settings(pin, study)
        # Each starts from the last that has its model, so that they share what they can.
        nearest = next((one for one in reversed(studies) if one.settings.model == settings.model), study)
        studies.append(revise(nearest, settings, progress))
        if refusal := studies[-1].refusal:
            raise refusal
    return studies[1:]


def _as_settings(pin: Settings, study: Study) -> Settings:
    assert study.problem
    current, start = study.settings, pin.solver.start
    settings = replace(current, cost=pin.cost, solver=pin.solver).changed(tests=())
    if LOSSES[pin.cost.loss].tuning:  # which has no standard errors to choose among
        settings = settings.changed(errors="classical")
    if current.model.holdout:  # the seed picks the rows
        settings = settings.changed(seed=current.solver.seed)
    if _has_own_model(pin, study):
        shared = {one: current.get(one) for one in SHARED_WITH_PINS}
        return replace(settings, model=pin.model).changed(**shared)
    fits = not isinstance(start, tuple) or len(start) == study.problem.parameter_count
    return settings if fits else settings.changed(start=None)


def _has_own_model(pin: Settings, study: Study) -> bool:
    named, as_given = (as_pins([study.settings], selection)[0] for selection in (study.selection, None))
    return pin.model not in (Model(), named.model, as_given.model)


def study_names(studies: Sequence[Study]) -> list[str]:
    return run_names([as_pins([study.settings], study.selection)[0] for study in studies])


def run_names(runs: Sequence[Settings]) -> list[str]:
    """A name for each run that says what sets it apart from the others that the setting applies to."""
    if any(run.solver.schedule for run in runs):  # otherwise it only follows from α
        runs = [run.changed(schedule=run.solver.schedule_in_effect) for run in runs]
    groups, folded = ("model", "cost", "solver"), (*_IN_THE_METHOD, *_IN_THE_TERMS)
    names = [name for name in OPTIONS if GROUP_OF[name] in groups and name not in folded]
    terms = _terms_apart([run.model for run in runs])
    differing = [name for name in names if len({run.get(name) for run in runs if run.applies(name)}) > 1]
    methods_differ = len({_method(run) for run in runs}) > 1
    described = []
    for run, own_terms in zip(runs, terms, strict=True):
        own = [name for name in differing if run.applies(name)]
        chosen = [name for name in own if run.get(name) is not None or name not in ("alpha", "tolerance")]
        parts = list(filter(None, [own_terms, *(_describe(name, run.get(name)) for name in chosen or own)]))
        described.append(str(clauses([_method(run), *parts] if methods_differ or not parts else parts)))
    return described


def _terms_apart(models: Sequence[Model]) -> list[str]:
    """Each model's target and terms, less what they all share. Empty if they share everything."""
    if len({(model.target, model.features, model.formula) for model in models}) == 1:
        return [""] * len(models)
    formulas = [
        model.formula or as_formula(Name(model.target or "y"), [(Name(key),) for key in model.features or ()])
        for model in models
    ]
    targets, _, sums = zip(*(formula.partition(" ~ ") for formula in formulas), strict=True)
    parts = [re.split(r" \+ (?![^(]*\))", text) for text in sums]
    shared = set(parts[0]).intersection(*parts)
    names = []
    for target, own in zip(targets, parts, strict=True):
        if len(shared) > 1 and len(own) > 2:
            own = (
                ["…", *(term for term in own if term not in shared)]
                if set(own) != shared
                else [tr("fewest terms")]
            )
        names.append((f"{target} ~ " if len(set(targets)) > 1 else "") + " + ".join(own))
    return [one_line(name) for name in names]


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
    if name == "start" and value is None:
        return Message("from the usual start")
    if name == "start":
        return Message("from {}", vector(value, 3) if isinstance(value, tuple) else option.shown(value))
    if isinstance(value, bool):
        return Message(option.label) if value else ""
    if value is None or value == ():
        return Message("{}: {}", Message(option.label), Message(option.automatic))
    if name == "scale" and value == "none":
        return Message("unscaled")
    return (
        option.shown(value)
        if option.choices and GROUP_OF[name] != "model"
        else Message("{} {}", Message(option.label), option.shown(value))
    )
