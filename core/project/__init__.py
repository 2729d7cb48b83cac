"""Everything that a user has chosen, from which every run can be repeated."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from core.errors import InputError
from core.model.selection import Selection
from core.project.lesson import Lesson
from core.project.values import checked_value
from core.settings import OPTIONS, Settings
from core.source import Source
from core.support.messages import Message
from core.support.wording import quoted
from core.table import Edit

SUFFIX = ".thetascope"
SHARED_WITH_PINS = "exclude", "holdout"  # so that models are compared on the same rows


@dataclass(frozen=True)
class Project:
    source: Source
    settings: Settings = field(default_factory=Settings)
    pins: tuple[Settings, ...] = ()  # see `as_pins`
    edits: tuple[Edit, ...] = ()
    # How the runs are lined up, which changes no result.
    by_passes: bool = field(default=False, compare=False)
    lesson: Lesson | None = None
    has_run: bool = field(default=False, compare=False)  # so that the window opens it at the run's end

    def changed(self, **changes: object) -> "Project":
        """The project with other settings. Raises InputError for a value that the command would refuse."""
        settings = self.settings.changed(**{name: _checked(name, value) for name, value in changes.items()})
        if self.edits and settings.reading != self.settings.reading:
            raise InputError(
                Message("This project has edited points, which would not fit another reading of its data.")
            )
        return replace(self, settings=settings)


def at_step(project: Project, place: int) -> Project:
    """The project as a step of its lesson has it. The pinned runs wait for any prediction."""
    assert project.lesson
    step = (lesson := replace(project.lesson, place=place)).step
    settings = replace(step.settings, reading=project.settings.reading)
    pins = () if step.awaits_prediction else step.pins
    return Project(project.source, settings, pins, step.edits, "passes" in step.options, lesson)


def as_pins(runs: Iterable[Settings], selection: Selection | None = None) -> tuple[Settings, ...]:
    """The runs' settings as pins, which keep a model, a cost and a solver. `selection` names their columns.

    A pin follows the project in `SHARED_WITH_PINS`, and in the whole model if it has none of its own.
    """
    shared = {name: Settings().get(name) for name in SHARED_WITH_PINS}
    named = selection.with_terms(selection.terms) if selection else {}
    return tuple(
        Settings(model=run.model, cost=run.cost, solver=run.solver).changed(**shared | named) for run in runs
    )


def _checked(name: str, value: object) -> object:
    if name not in OPTIONS:
        raise InputError(
            Message("There is no setting {}. The settings are {}.", quoted(name), ", ".join(OPTIONS))
        )
    try:
        return checked_value(name, value)
    except ValueError as error:
        raise InputError(Message("{} must be {}, not {}.", name, error.args[0], quoted(str(value)))) from None
