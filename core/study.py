"""The stages from a file to a plan. A change of settings repeats only the stages that it touches."""

from dataclasses import dataclass, replace

from core.errors import InputError
from core.objective import Objective, build_objective
from core.plan import Plan, make_plan
from core.problem import Problem, build_problem
from core.progress import Progress
from core.run import Run
from core.selection import Selection, check_fittable, select
from core.settings import Settings
from core.statistics import Statistics, summarise
from core.stochastic import PackedRows, pack_rows
from core.table import Source, Table
from core.wording import count


@dataclass(frozen=True, eq=False)
class Study:
    """A table with settings, taken as far as they allow. With no plan, `refusal` says why."""

    settings: Settings
    table: Table
    selection: Selection | None = None
    problem: Problem | None = None
    objective: Objective | None = None
    statistics: Statistics | None = None
    plan: Plan | None = None
    refusal: InputError | None = None

    @property
    def packed(self) -> PackedRows | None:
        return self.plan.batches.packed if self.plan and self.plan.batches else None

    @property
    def rows_text(self) -> str:
        if not self.problem:
            return count(self.table.rows, "row")
        used, held = len(self.problem.rows), len(self.problem.held_rows)
        others = {"left out": self.table.rows - used - held, "held out": held}
        parts = [f"{used:,} of {count(self.table.rows, 'row')} used"]
        return ", ".join(parts + [f"{amount:,} {fate}" for fate, amount in others.items() if amount])

    def notes(self, run: Run | None = None) -> list[str]:
        notes = [*self.table.notes, *(self.problem.notes if self.problem else ())]
        notes += ["Points have been edited here. The file itself is unchanged."] * self.table.edited
        notes += self.objective.exact.notes if self.objective else ()
        notes += self.statistics.notes if self.statistics else ()
        if run and run.history.thinned:
            notes.append(
                f"The history holds every iteration up to {run.history.dense:,}, and is thinned after that."
            )
        return notes


def load(source: Source, settings: Settings, progress: Progress | None = None) -> Study:
    """Raises InputError if the file holds no table that could be fitted."""
    progress = progress or Progress()
    progress.report(f"Opening {source.name}")
    from core.reading import read_table  # polars is slow to import

    table = read_table(source, settings.reading, progress)
    check_fittable(table)
    return revise(Study(settings, table), settings, progress)


def revise(old: Study, settings: Settings, progress: Progress | None = None) -> Study:
    """The same table under other model, cost or solver settings."""
    progress = progress or Progress()
    model, solver = settings.model, settings.solver
    same_rows = model == old.settings.model and (not model.holdout or solver.seed == old.settings.solver.seed)
    study = Study(settings, old.table)
    try:
        selection = select(old.table, model)
        study = replace(study, selection=selection)
        problem = (same_rows and old.problem) or build_problem(
            old.table, selection, model, solver.seed, progress
        )
        study = replace(study, problem=problem)
        same_cost = problem is old.problem and settings.cost == old.settings.cost
        objective = (same_cost and old.objective) or build_objective(problem, settings.cost, progress)
        statistics = (same_cost and old.statistics) or summarise(objective)
        study = replace(study, objective=objective, statistics=statistics)
        packed = None
        if solver.method == "sgd":
            packed = old.packed if same_cost and old.packed else pack_rows(objective, progress)
        return replace(study, plan=make_plan(objective, solver, packed))
    except InputError as refusal:
        return replace(study, refusal=refusal.with_traceback(None))


def fit(source: Source, settings: Settings | None = None) -> tuple[Study, Run]:
    """Reads, prepares and runs to the end. Raises InputError."""
    study = load(source, settings or Settings())
    if study.refusal:
        raise study.refusal
    assert study.plan
    run = Run(study.plan)
    run.finish()
    return study, run
