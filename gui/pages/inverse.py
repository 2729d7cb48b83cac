"""Reading a calibration backwards: the x that gives a typed y."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from core.exports.tabulation import inverse_text
from core.prediction.inputs import typed_target
from core.prediction.inverse import Inverse, can_invert, invert
from core.study import Study
from core.support.language import tr
from core.support.progress import Progress
from core.support.wording import one_line
from gui.state.controller import Controller
from gui.state.view_state import AnswerKey, Key
from gui.tasks.worker import in_one_step
from gui.widgets.containers import LiveCard
from gui.widgets.controls import label

_TYPED, _ANSWER = Key("inverse_text", ""), AnswerKey[tuple[float, Inverse]]("inverse")


class InverseCard(LiveCard):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Backwards"), controller.work)
        self._typed, self._answer = controller.view[_TYPED], controller.view.answer(_ANSWER)
        self._field, self._result = QLineEdit(self._typed.value), label(wrap=True)
        self._field.setObjectName("inverse")
        self._field.setAccessibleName(tr("The value of the target"))
        self._field.setAcceptDrops(False)  # Qt would take a dropped file as a move
        self._result.setObjectName("inverse_result")
        self.header.insertWidget(1, self._field, 1)
        self.header.insertWidget(2, self._result, 4)
        self.header.setSpacing(12)
        self._field.textChanged.connect(self._typed.set)
        self._typed.changed.connect(self.show_study)
        self._answer.changed.connect(self._show)

    def show_study(self) -> None:
        study, text = self.study, self._typed.value.strip()
        objective = study.objective if study and study.problem and can_invert(study.problem.design) else None
        self._field.setEnabled(objective is not None)
        self._field.setPlaceholderText(one_line(objective.problem.predicted) if objective else "")
        if study and objective and text:
            self._answer.ask(
                objective, (text, study.statistics), partial(in_one_step, partial(_inverse, study, text))
            )
        else:
            self._answer.forget()
        self._show()

    def _show(self) -> None:
        answer = self._answer
        if answer.result and answer.objective:
            self._result.setText(inverse_text(answer.objective, *answer.result))
        elif self._field.isEnabled():
            self._result.setText(str(answer.error or tr("Type a measured y, to find the x that gives it.")))
        else:
            self._result.setText(tr("A fit can be read backwards only when it has one numeric feature."))


def _inverse(study: Study, text: str, _: Progress) -> tuple[float, Inverse]:
    assert study.objective and study.statistics
    y = typed_target(study.objective, text, study.settings.reading)
    return y, invert(study.objective, y, study.statistics.covariance)
