"""Validation against scikit-learn, and pinned models side by side."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.errors import InputError
from core.exports.tabulation import model_rows
from core.project import Project, as_pins
from core.project.changes import with_name
from core.project.file import open_project, save_project
from core.study import load, revise
from core.support.progress import Progress, to_the_end
from core.teaching.comparison import pinned_studies
from core.teaching.models import nested_test
from core.validation import folds as dealing
from core.validation.curves import error_curve
from tests.core.model.test_terms import frame
from tests.support import as_csv, fitted, least_squares, random_problem, source


def pipeline_rmse(study, x, y, strength):
    split = PredefinedSplit(np.repeat(study.folds.of_stretches, study.folds.stretch)[: len(y)])
    pipeline = make_pipeline(
        SimpleImputer(strategy="median"), StandardScaler(), Ridge(strength, solver="svd")
    )
    predicted = cross_val_predict(pipeline, x, y, cv=split)
    return root_mean_squared_error(y, predicted), r2_score(y, predicted)


def curve(study, against):
    return to_the_end(error_curve(study.objective, study.settings, against, Progress()))


@pytest.mark.parametrize("ridge", [0.0, 20.0])
@pytest.mark.parametrize(("rows", "folds", "gaps"), [(50, 2, 0), (20, 20, 0), (80, 5, 0.2), (1_013, 4, 0)])
def test_cross_validation_is_a_pipeline_that_learns_from_the_training_folds(
    rows, folds, gaps, ridge, monkeypatch
):
    monkeypatch.setattr(dealing, "_MANY_ROWS", 1_000)
    x, y = random_problem(rows, rows)
    x[np.random.default_rng(0).random(x.shape) < gaps] = np.nan
    study, _ = fitted(as_csv(x, y), folds=folds, ridge=ridge, gaps="fill", scale="standard-n")
    assert_allclose(
        (study.validations[0].rmse, study.validations[0].r_squared), pipeline_rmse(study, x, y, ridge)
    )


def test_a_hold_out_is_scored_on_its_own_rows():
    x, y = random_problem(0, 100)
    study, _ = fitted(as_csv(x, y), holdout=0.3)
    held, kept = study.problem.held_rows.index, study.problem.rows.index
    predicted = sm.add_constant(x[held]) @ least_squares(x[kept], y[kept])
    expected = root_mean_squared_error(y[held], predicted), r2_score(y[held], predicted)
    assert_allclose((study.validations[0].rmse, study.validations[0].r_squared), expected)


def test_the_chosen_ridge_validates_best():
    x, y = random_problem(1, 40, 25, noise=6)
    study, _ = fitted(as_csv(x, y), ridge="auto", scale="standard-n")
    scores = [
        pipeline_rmse(study, x, y, study.objective.ridge * share)[0] for share in (1, 0.1, 0.7, 1.5, 10)
    ]
    assert np.argmin(scores) == 0 and study.validations[0].rmse == pytest.approx(scores[0])
    errors = curve(study, "ridge")
    assert errors.changes[errors.best] == {"ridge": study.objective.ridge}
    assert (np.diff(errors.training) >= 0).all()


def test_clusters_stay_whole_in_the_folds():
    table = frame(0)
    study, _ = fitted(table.to_csv(index=False), formula="y ~ a", cluster="firm", folds=5)
    assert table.assign(fold=study.folds.of_stretches).groupby("firm").fold.nunique().max() == 1


def test_the_curves_agree_with_the_fits_that_a_click_gives():
    x = np.linspace(-2, 2, 60)
    study, _ = fitted(as_csv(x, x**3 - x + np.random.default_rng(0).normal(size=60) / 3), folds=5)
    errors = curve(study, "degree")
    clicked = [revise(study, study.settings.changed(**changes)) for changes in errors.changes]
    assert_allclose(errors.validation, [one.validations[0].rmse for one in clicked])
    assert errors.values[errors.best] in (3, 4) and (np.diff(errors.training) < 0).all()
    errors = curve(clicked[2], "rows")
    assert errors.validation[-1] == pytest.approx(clicked[2].validations[0].rmse)
    assert [
        len(revise(study, study.settings.changed(**one)).problem.rows) for one in errors.changes
    ] == errors.values.tolist()


@pytest.mark.parametrize("errors", ["classical", "hc1"])
@pytest.mark.parametrize(
    ("small", "large", "rows"),
    [("y ~ a", "y ~ g + a + b", [1, 2, 4]), ("y ~ a - 1", "y ~ a + b", [0, 2]), ("y ~ k", "y ~ C(k)", None)],
)
def test_nested_models_get_an_f_test(small, large, rows, errors):
    table = frame(5)
    one, other = (
        fitted(table.to_csv(index=False), formula=formula, errors=errors)[0] for formula in (small, large)
    )
    theirs = smf.ols(large, table).fit(cov_type=errors.replace("classical", "nonrobust"), use_t=True)
    expected = theirs.f_test(np.eye(len(theirs.params))[rows] if rows else [[0, 8, -5]])
    ours = nested_test(one, other)
    assert_allclose([ours.f, ours.p_value], [expected.fvalue, expected.pvalue], rtol=1e-7)


@pytest.mark.parametrize(
    "changes", [{"formula": "y ~ b + c"}, {"where": "c < 3"}, {"formula": "log(y) ~ a + b"}, {"ridge": 1.0}]
)
def test_other_models_get_none(changes):
    one, _ = fitted(frame(5).to_csv(index=False), formula="y ~ a")
    assert nested_test(one, revise(one, one.settings.changed(formula="y ~ a + b").changed(**changes))) is None


def test_a_pin_keeps_its_model_through_a_rename_and_a_save(tmp_path):
    project = Project(source(frame(6).to_csv(index=False))).changed(formula="y ~ . - firm - k", weights="1/w")
    first = load(project.changed(degree=3, baselines=("g=r",)))
    project = replace(project, pins=as_pins([first.settings], first.selection)).changed(
        formula="y ~ a", tests=("a",)
    )
    for old, new in (("a", "area (m²)"), ("w", "or"), ("g", "kind")):
        table = load(project).table
        project = with_name(project, table, table.column(old), new)
    save_project(project, tmp_path / "p.thetascope")
    study = load(opened := open_project(tmp_path / "p.thetascope"))
    (pinned,) = pinned_studies(study, opened.pins, Progress())
    assert pinned.objective.exact.theta.tolist() == first.objective.exact.theta.tolist()
    assert study.statistics.test.f == pytest.approx(study.statistics.f)
    assert not study.table.named("firm") and model_rows([pinned, study])[1][8] != "–"


def test_no_curve_by_degree_is_begun_where_it_could_have_only_one_point():
    study, _ = fitted(as_csv(*random_problem(0, rows=20, features=301)), method="normal")
    with pytest.raises(InputError, match="too many terms"):
        next(error_curve(study.objective, study.settings, "degree", Progress()))
