"""The stages from a file to a plan. A change of settings repeats only the stages that it touches."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.descent.plan import Plan, make_plan, needs_rows
from core.descent.run import Run
from core.descent.stochastic import PackedRows, pack_rows
from core.errors import InputError
from core.inference.findings import Examination, examine
from core.inference.statistics import Statistics, summarise
from core.lines import Fate, Fates, tally
from core.losses import LOSSES
from core.model.classes import likely_class_column
from core.model.problem import Problem, build_problem
from core.model.rows import row_fates
from core.model.selection import Selection, check_fittable, select
from core.objective import Objective
from core.objective.building import build_objective
from core.project import Project
from core.settings import OPTIONS, Settings
from core.support.messages import Joined, Message, Text, phrase
from core.support.progress import Progress
from core.support.wording import clauses, count, number
from core.table import Column, Kind, Table
from core.table.editing import with_edits
from core.validation import Validation, cross_validated, held_out, with_chosen_strengths
from core.validation.folds import Folds, deal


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
    folds: Folds | None = None  # if any were asked for, or chose λ
    validations: tuple[Validation, ...] = ()  # the hold-out first

    @property
    def packed(self) -> PackedRows | None:
        return self.plan.packed if self.plan else None

    @cached_property
    def row_fates(self) -> Fates:
        return (
            self.problem.fates
            if self.problem
            else row_fates(self.table, self.selection, self.settings.model)[0]
        )

    @cached_property
    def numeric_target(self) -> Column | None:
        """The target's column, with any two classes of text as 0 and 1."""
        target, problem = self.selection.target if self.selection else None, self.problem
        if not target or target.kind is not Kind.TEXT:
            return target
        if not (problem and problem.classes):
            return None
        import polars as pl  # slow to import

        y = np.full(self.table.rows, np.nan)
        for rows in (problem.rows, problem.held_rows):
            y[rows.index] = rows.y
        title = Joined([target.title, f" = {problem.classes.positive}"])
        return replace(target, title=title, kind=Kind.NUMBER, values=pl.Series(y, nan_to_null=True))

    @cached_property
    def fates(self) -> Fates:
        """The fate of each line of the file."""
        return self.table.ledger.with_rows(self.table.lines, self.row_fates)

    @property
    def rows_text(self) -> Text:
        """Lines that the reader set aside count among the rows, if they could be taken for such."""
        aside = tally(self.table.ledger.fates)
        rows = self.table.rows + aside[Fate.SUMMARY] + aside[Fate.ANOTHER_TABLE] + aside[Fate.EXCLUDED]
        if not self.problem:
            return count(rows, "row")
        used, held = len(self.problem.rows), len(self.problem.held_rows)
        others = {phrase("{:,} left out"): rows - used - held, phrase("{:,} held out"): held}
        parts = [Message("{:,} of {} used", used, count(rows, "row"))]
        return clauses(parts + [Message(fate, amount) for fate, amount in others.items() if amount])

    def examine(self, progress: Progress | None = None) -> Examination:
        """What is wrong with the fit, if anything, and the rows that sway it."""
        assert self.objective and self.statistics
        return examine(self.objective, self.statistics, self.settings, progress or Progress())

    def new_run(self, every_step: bool = True) -> Run:
        """A run of the plan, not yet started. Raises the refusal, if there is one."""
        if self.refusal:
            raise self.refusal
        assert self.plan
        return Run(self.plan, every_step)

    def notes(self, run: Run | None = None) -> list[str]:
        """The remarks, worded now."""
        return list(map(str, self.remarks(run)))

    def remarks(self, run: Run | None = None) -> list[Text]:
        """What is worth knowing about the table, the model and the run, worst first. Some have fixes."""
        notes: list[Text] = []
        if (source := self.table.source).is_outdated:
            notes.append(
                Message(
                    "{} has changed since this project was saved. The project's own copy is used.",
                    source.label,
                )
            )
        notes += self.problem.warnings if self.problem else ()
        notes += self.objective.exact.notes if self.objective else ()
        if self.table.edits:
            notes.append(Message("Points have been edited here. The file itself is unchanged."))
        notes += self.table.notes
        for name in self.settings.cost.unchosen if self.objective and self.folds else ():
            chosen = Message(OPTIONS[name].label), number(getattr(self.objective, name))
            notes.append(Message("Cross-validation chose {} = {}.", *chosen))
        notes += self.statistics.notes if self.statistics else ()
        notes += self.problem.notes if self.problem else ()
        if run and run.history.thinned and not run.in_outline:
            dense = run.history.dense
            notes.append(
                Message("The history holds every iteration up to {:,}, and is thinned after that.", dense)
            )
        return list({str(note): note for note in notes}.values())


def load(project: Project, progress: Progress | None = None) -> Study:
    """Reads a project's table, and makes its study. Raises InputError if no table could be fitted."""
    progress, source, settings = progress or Progress(), project.source, project.settings
    progress.report(Message("Opening {}", source.label))
    from core.reading import read_table  # polars is slow to import

    table = with_edits(read_table(source, settings.reading, progress), project.edits, progress)
    classifying, model = LOSSES[settings.cost.loss].classifies, settings.model
    check_fittable(table, classifying)
    if (
        classifying
        and not (model.target or model.formula or source.schema)
        and (column := likely_class_column(table))
    ):
        settings = settings.changed(target=column.key)
    return revise(Study(settings, table), settings, progress)


def revise(old: Study, settings: Settings, progress: Progress | None = None) -> Study:
    """The same table under any other settings but those for reading."""
    progress = progress or Progress()
    model, solver = settings.model, settings.solver
    same_rows = model == old.settings.model and (not model.holdout or solver.seed == old.settings.solver.seed)
    study = Study(settings, old.table)
    try:
        selection = (same_rows and old.selection) or select(old.table, model)
        study = replace(study, selection=selection)
        classifying = LOSSES[settings.cost.loss].classifies
        same_rows = same_rows and classifying == LOSSES[old.settings.cost.loss].classifies
        problem = (same_rows and old.problem) or build_problem(
            old.table, selection, model, solver.seed, classifying, progress
        )
        study = replace(study, problem=problem)
        folds, cost = _folds(old, settings, problem), settings.cost
        same_cost = (
            problem is old.problem and cost == old.settings.cost and (folds is old.folds or not cost.unchosen)
        )
        objective = old.objective if same_cost else None
        if not objective:
            cost = with_chosen_strengths(folds, cost, progress) if folds and cost.unchosen else cost
            objective, same_cost = build_objective(problem, cost, progress), False
        statistics, validations = old.statistics, old.validations
        if not (same_cost and settings.inference == old.settings.inference):
            statistics = summarise(objective, settings.inference, progress)
        if not (same_cost and folds is old.folds):
            crossed = cross_validated(folds, objective.options, progress) if folds else None
            validations = tuple(filter(None, [held_out(objective), crossed]))
        study = replace(
            study, objective=objective, statistics=statistics, folds=folds, validations=validations
        )
        packed = None
        if needs_rows(objective, solver):
            packed = (same_cost and old.packed) or pack_rows(objective, solver.method == "sgd", progress)
        return replace(study, plan=make_plan(objective, solver, packed))
    except InputError as refusal:
        refusal.fixes = tuple(map(settings.completed, refusal.fixes))
        return replace(study, refusal=refusal.with_traceback(None))


def _folds(old: Study, settings: Settings, problem: Problem) -> Folds | None:
    wanted, seed = settings.inference.folds, settings.solver.seed
    if not wanted and not settings.cost.unchosen:
        return None
    is_same = problem is old.problem and (wanted, seed) == (
        old.settings.inference.folds,
        old.settings.solver.seed,
    )
    return (is_same and old.folds) or deal(problem, wanted, seed)


def fit(project: Project, every_step: bool = False) -> tuple[Study, Run]:
    """Reads, prepares and runs to the end. Raises InputError."""
    study = load(project)
    run = study.new_run(every_step)
    run.finish()
    return study, run
