"""The fixture of format version 2, which every later release must open whole."""

import numpy as np
from numpy.testing import assert_allclose

from core.project import at_step
from core.project.file import open_project, save_project
from core.study import fit
from core.support.progress import Progress
from core.teaching.comparison import pinned_studies
from tests.support import ROOT

FIXTURE = ROOT / "tests" / "fixtures" / "version-2.thetascope"
# The rows that it fits: line 4 is excluded, and the first point has been moved.
AREA, IS_SOUTH = np.array([55, 70, 95, 120, 60, 85, 110]), np.array([0, 1, 1, 0, 1, 0, 1])
PRICE, WEIGHT = np.array([150, 160, 230, 330, 140, 240, 255]), np.array([1, 2, 1, 1, 3, 2, 1])


def test_it_opens_with_its_model_pins_points_and_lesson(tmp_path):
    save_project(open_project(FIXTURE), tmp_path / "again.thetascope")
    design, roots = np.column_stack([AREA**0, np.log(AREA), IS_SOUTH]), np.sqrt(WEIGHT)
    for path in (FIXTURE, tmp_path / "again.thetascope"):
        study, run = fit(project := open_project(path))
        assert_allclose(run.theta(), np.linalg.lstsq(design * roots[:, None], np.log(PRICE) * roots)[0])
        assert study.settings.inference.errors == "hc3" and study.table.column("面积")
        (pin,) = pinned_studies(study, project.pins, Progress())
        assert (pin.objective.options.loss, pin.objective.delta, len(pin.plan.start)) == ("huber", 5, 2)
        lesson = project.lesson
        assert (lesson.place, [step.is_right for step in lesson.steps]) == (1, [True, False])
        assert lesson.steps[0].hidden == ("exact", "solver") and lesson.step.question.setting == "alpha"
        assert fit(at_step(project, 0))[0].objective.lasso == 2
