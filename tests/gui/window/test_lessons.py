"""A teacher writes a lesson through the real widgets, and a learner takes it elsewhere."""

import json
import shutil

import pytest

from core.errors import InputError
from core.project.file import open_project
from core.project.lesson import Question, Step
from core.teaching.lesson_text import as_html
from core.teaching.tasks import judge_task
from gui.look import theme
from resources import lesson_path

TABLE = "x,z,secret,y\n1,3,91,2\n2,1,17,4\n4,4,55,5\n5,9,38,8\n"
MARKUP = '<img src="file:///nowhere.png"> <a href="x">link</a> costs $5 and $10; $\\theta_1^2$'


def add_step(app, title, kind="", hide=(), **fields):
    app.do("add_step")
    app["step_title"].setText(title)
    app["step_text"].setPlainText(MARKUP)
    app.choose("question_kind", kind)
    for name, text in fields.items():
        (app[name].setPlainText if name == "question_choices" else app[name].setText)(text)
    for name in hide:
        app[f"hide_{name}"].click()
    app.answer("Add")


def test_a_lesson_is_written_mailed_answered_and_reported(launch, tmp_path):
    teacher = launch(features=("x",), alpha=0.01, iterations=30)
    teacher.drop(TABLE)
    teacher.do("pin")
    teacher.type("alpha", "0.5")
    teacher.do("plots:2")
    add_step(
        teacher, "Which is quicker?", "choice", ["exact", "solver"],
        lesson_title="Week 1", question_prompt="Pick", question_choices="small\n*large & bold",
    )  # fmt: skip
    teacher.do("unpin_all")
    teacher.tick("z")
    teacher.type("alpha", "0.001")
    teacher.type("iterations", "")
    add_step(teacher, "Hurry", "converge", question_prompt="Within 500", task_limit="500")
    teacher.tick("z", False)
    teacher.do("save")
    teacher.pick_in_dialog(tmp_path / "week1", lambda: teacher.answer("Save"))
    (tmp_path / "mail").mkdir()
    mailed = shutil.move(tmp_path / "week1.thetascope", tmp_path / "mail" / "week1.thetascope")
    assert "secret" not in mailed.read_text("utf-8")

    learner = launch()
    learner.drop(mailed)
    assert "&lt;img" in learner.text("lesson") and "<img" not in learner.text("lesson")
    assert not (
        learner["alpha"].isVisible() or learner["cost_plot"].isVisible() or learner.window.isWindowModified()
    )
    assert len(learner.frame.positions) == 1 and learner.cells("thetas")[0][2] == "?"
    assert not len(learner.pixels("fit_plot", theme.EXACT)[0])
    learner.click("small")
    assert "Not quite" in learner.text("lesson_question") and len(learner.frame.positions) == 2
    learner.do("reset")
    assert len(learner.pixels("fit_plot", theme.EXACT)[0]) and learner.window.isWindowModified()
    learner.click("Next")
    learner.verdict()
    assert "Not yet" in learner.text("lesson_question") and len(learner.frame.run.theta()) == 3
    learner.type("alpha", "0.5")
    learner.run()
    learner.do("save")
    steps = open_project(mailed).lesson.steps
    assert [step.is_right for step in steps] == [False, True] and steps[1].answer.how == "0.5"
    learner.pick_in_dialog(tmp_path / "report.html", learner["export_report"].trigger)
    learner.wait((tmp_path / "report.html").exists)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "1 of 2 right." in report and "Your answer: small" in report and "<a " not in report


def test_steps_are_moved_deleted_and_brought_back_by_undo(app):
    def titles():
        return [step.title for step in app.controller.work.lesson.steps]

    app.drop(TABLE)
    for title in "AB":
        add_step(app, title)
    app.do("step_earlier")
    assert titles() == ["B", "A"]
    app.do("delete_step")
    assert titles() == ["A"]
    app.do("undo")
    assert titles() == ["B", "A"]
    app.drop("x,y\n1,2\n2,3\n", "other.csv")
    app.answer("Cancel")
    add_step(app, "C", "number", question_prompt="?", question_value="many")
    assert "number for “Right answer”" in app.text("step_problem")
    app.answer("Cancel")


def test_only_mathematics_becomes_markup():
    assert as_html(MARKUP).endswith("link&lt;/a&gt; costs $5 and $10; θ<sub>1</sub><sup>2</sup>")
    assert as_html(r"$\frac{a+b}{2m} x_{<b>} \Lambda \no$") == r"((a+b)/2m) x<sub>&lt;b&gt;</sub> Λ \no"


@pytest.mark.parametrize(
    "damage",
    [
        {"title": 3},
        {"text": "x" * 5000},
        {"settings": {"alpha": -1}},
        {"answer": {"given": 7}},
        {"question": {"kind": "run"}},
    ],
)
def test_a_damaged_step_is_refused(damage, tmp_path):
    document = json.loads(lesson_path("alpha").read_text("utf-8"))
    document["lesson"]["steps"][0] |= damage
    (tmp_path / "a.thetascope").write_text(json.dumps(document))
    with pytest.raises(InputError, match="damaged"):
        open_project(tmp_path / "a.thetascope")


def test_a_teachers_own_answers_stay_out_of_the_file_and_saved_runs_come_back_by_undo(app, launch, tmp_path):
    app.drop("x,y\n1,2\n2,4\n4,5\n")
    add_step(app, "Hurry", "converge", question_prompt="Within 50", task_limit="50")
    app.type("alpha", "0.9")
    app.run()
    assert "Done." in app.text("lesson_question")
    app.pick_in_dialog(tmp_path / "a", app["save"].trigger)
    saved = open_project(tmp_path / "a.thetascope")
    assert not saved.lesson.is_begun and saved.settings.solver.alpha is None
    app.do("pin")
    assert app.window.isWindowModified()
    app.do("save")
    other = launch()
    other.drop(tmp_path / "a.thetascope")
    other.do("undo")
    assert len(other.frame.positions) == 2


@pytest.mark.parametrize("last_change", ["adding", "deleting"])
def test_save_drops_an_authors_answers_and_nothing_else(launch, tmp_path, last_change):
    app, path = launch(), tmp_path / "week1.thetascope"
    app.drop("x,y\n1,2\n2,4\n4,5\n")
    add_step(app, "A", "number", question_prompt="?", question_value="3")
    add_step(app, "B")
    if last_change == "deleting":
        app.pick_in_dialog(path, app["save"].trigger)
        app.drop(path)
    app.do("previous_step")
    app.type("lesson_number", "3")
    app.do("next_step")
    if last_change == "deleting":
        app.do("delete_step")
    app.type("alpha", "0.123")
    app.do("pin")
    if last_change == "adding":
        app.pick_in_dialog(path, app["save"].trigger)
    else:
        app.do("save")
    saved = open_project(path)
    assert not saved.lesson.is_begun and saved.settings.solver.alpha == 0.123 and len(saved.pins) == 1
    assert not app.window.isWindowModified()


def test_columns_added_to_a_saved_lesson_are_unsaved_work(app, tmp_path):
    app.drop("x,y\n1,2\n2,4\n4,5\n")
    add_step(app, "A")
    app.pick_in_dialog(tmp_path / "week1.thetascope", app["save"].trigger)
    app.pick_in_dialog(app.file("z\n7\n1\n3\n", "more.csv"), app["add_columns"].trigger)
    assert app.window.isWindowModified()


def test_a_hold_out_task_cannot_be_passed_by_stopping_early(launch):
    app = launch(holdout=0.3, iterations=50)
    app.drop("x,y\n" + "".join(f"{k},{k * k % 7}\n" for k in range(2, 22)))
    step = Step(
        "", "", app.controller.work.settings, question=Question("holdout-cost", "?", 1e9, setting="ridge")
    )
    app.type("iterations", "3")
    app.run()
    assert "put “Iterations” back" in str(judge_task(step, app.controller.work.study, app.frame.run, True))
