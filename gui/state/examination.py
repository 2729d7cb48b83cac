"""What is wrong with the open fit, asked of the worker once for whoever shows it."""

from functools import partial

from core.inference.findings import Examination
from core.study import Study
from core.support.progress import Progress
from gui.state.view_state import Answer, AnswerKey
from gui.tasks.worker import in_one_step

EXAMINATION = AnswerKey[Examination]("examination")


def ask_for_examination(answer: Answer[Examination], study: Study | None) -> None:
    if study and study.objective and study.statistics:
        answer.ask(study.objective, study.statistics, partial(in_one_step, partial(_examined, study)))


def _examined(study: Study, progress: Progress) -> Examination:
    examination = study.examine(progress)
    _ = examination.influence.quantiles  # sorted here, and not between two frames
    return examination
