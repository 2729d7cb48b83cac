"""Seeded awkward tables and settings, and what their verdicts and fixes turn out to be worth.

A larger survey than the tests make:  python -m tests.core.descent.awkward_runs FIRST_SEED LAST_SEED [other]
"""

import sys
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from core.descent.run import Run
from core.project import Project
from core.settings import Settings
from core.study import load, revise
from tests.support import as_csv, source

KINDS = (
    "ordinary", "units", "offset", "correlated", "dependent", "wild x", "wild y", "heavy tails", "rare",
    "perfect", "nearly perfect", "sorted",
)  # fmt: skip


def awkward_table(rng, kind):
    rows, features = int(rng.choice([5, 12, 40, 150, 600, 2000])), int(rng.choice([1, 1, 2, 3, 6]))
    x = rng.standard_t(1.5, (rows, features)) if kind == "heavy tails" else rng.normal(size=(rows, features))
    if kind == "correlated":
        x = x[:, :1] + 10 ** rng.uniform(-3, -0.5) * x
    if kind == "dependent":
        x = np.column_stack([x, x.sum(axis=1)])
    if kind == "rare":
        x[:, 0] = np.arange(rows) < rng.integers(1, 4)
    noise = {"perfect": 0, "nearly perfect": 10 ** rng.uniform(-7, -3)}.get(
        kind, 10 ** rng.uniform(-1.5, 0.7)
    )
    errors = rng.standard_t(2, rows) if kind == "heavy tails" else rng.normal(size=rows)
    y = x @ rng.normal(0, 2, x.shape[1]) + rng.normal(0, 5) + noise * errors
    if kind == "wild x":
        x[rng.integers(rows), 0] = 9999
    if kind == "wild y":
        y[rng.integers(rows)] = 9999
    if kind == "units":
        x, y = x * 10 ** rng.uniform(-3, 4, features), y * 10 ** rng.uniform(-4, 6)
    if kind == "offset":
        x, y = x + 10 ** rng.uniform(0, 3.5, features), y + 10 ** rng.uniform(0, 6)
    if kind == "sorted":
        x, y = x[np.argsort(y)], np.sort(y)
    return x, y


OTHER_COSTS = (
    *({"loss": loss} for loss in ("huber", "tukey", "logistic")),
    {"lasso": 3.0},
    {"loss": "huber", "lasso": 0.5},
)


def awkward_study(seed, cost=None):
    rng = np.random.default_rng(seed)

    def pick(*values):
        return values[rng.integers(len(values))]

    x, y = awkward_table(rng, KINDS[seed % len(KINDS)])
    settings = Settings().changed(
        method=pick("batch", "sgd"), rule=pick("plain", "plain", "momentum", "adagrad", "rmsprop", "adam"),
        scale=pick("none", "none", "standard", "standard", "standard-n", "range"),
        cost=pick("mean", "mean", "sum"), ridge=pick(0.0, 0.0, 0.0, 0.1, 30.0), degree=pick(1, 1, 1, 1, 2, 3),
        no_intercept=pick(False, False, False, False, True), batch_size=pick(1, 1, 4, 32),
        order=pick("shuffled", "shuffled", "file"), schedule=pick(None, None, "constant", "decay"),
        start=pick("zeros", "zeros", "random"), iterations=pick(None, 3, 50, 400, 5000),
        epochs=pick(None, 1, 5, 40, 300), seed=seed,
    )  # fmt: skip
    if cost:
        settings = settings.changed(**cost, method=pick("batch", "batch", "sgd", "sgd", "newton"))
    if settings.cost.loss == "logistic":
        y = y + y.std() * rng.normal(size=len(y)) > np.median(y)
    study = load(Project(source(as_csv(x, y)), settings))
    if not study.plan:
        return study
    guide = study.plan.schedule.guide
    edge = guide.limit if np.isfinite(guide.limit) else 10 * guide.best
    alpha = pick(None, 10 ** rng.uniform(-4, 0), edge * 10 ** rng.uniform(-3, 0), edge * pick(1, 1.5, 4, 30))
    return changed(study, alpha=alpha and float(alpha))


def changed(study, **changes):
    return revise(study, study.settings.changed(**changes))


def finished(study):
    run = Run(study.plan, every_step=False)
    run.finish()
    return run


def converges_when_left(study, run):
    """With no fixed length, or with twenty times as long."""
    alone = run if run.plan.open_ended else finished(changed(study, iterations=None, epochs=None))
    if alone.verdict.status == "converged":
        return True
    passes = 20 * max(run.history.last_iteration // run.plan.steps_per_epoch, 5)
    passes = min(passes, 5_000_000 // run.plan.steps_per_epoch)
    return finished(changed(study, iterations=passes, epochs=passes)).verdict.status == "converged"


def works(study, fix):
    """Whether its θ is within 1% of the minimum of the cost that the user had asked for."""
    run, objective = finished(changed(study, **fix.changes)), study.objective
    if not objective.has_minimum:
        return run.plan.objective.has_minimum
    mended = run.plan.objective
    theta = mended.scaling.convert(run.history.thetas[-1], objective.scaling)
    rounding = 1e-11 * objective.weight * len(study.problem.rows) * study.problem.standard_deviations[-1] ** 2
    return objective.cost(theta) <= 1.01 * objective.minimum + rounding


@dataclass
class Survey:
    statuses: Counter = field(default_factory=Counter)
    labels: Counter = field(default_factory=Counter)
    false_verdicts: list = field(default_factory=list)
    failed_fixes: list = field(default_factory=list)


def survey(seeds, costs=(None,)):
    found = Survey()
    for seed in seeds:
        study = awkward_study(seed, costs[seed % len(costs)])
        if not study.plan:
            continue
        run = finished(study)
        status = run.verdict.status
        found.statuses[status] += 1
        assert status == "converged" or run.verdict.fixes, seed
        if status in ("hovering", "diverged", "local-minimum") and converges_when_left(study, run):
            found.false_verdicts.append((seed, status))
        for fix in run.verdict.fixes:
            found.labels[" ".join(fix.label.replace(",", "").split()[:3])] += 1
            if not works(study, fix):
                found.failed_fixes.append((seed, fix.label))
    return found


if __name__ == "__main__":
    print(survey(range(int(sys.argv[1]), int(sys.argv[2]) + 1), OTHER_COSTS if sys.argv[3:] else (None,)))
