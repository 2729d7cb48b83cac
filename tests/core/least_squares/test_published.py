"""Figures that others published or certified."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.model.design import Rows
from core.prediction import predict, predict_with
from tests.support import as_csv, fitted, reference

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{n}" for n in range(1, 6))]


def correct_digits(values, certified):
    certified = np.array(certified, float)
    error = np.abs(values - certified) / np.where(certified == 0, 1, np.abs(certified))
    return -np.log10(max(np.max(error), 1e-16))


def test_course_one_feature():
    path = reference("course/ex1data1.txt")
    study, run = fitted(path, scale="none", alpha=0.01, iterations=1500)
    objective = study.objective
    assert run.history.costs[0] == pytest.approx(32.07, abs=0.005)
    assert objective.cost(np.array([-1, 2])) == pytest.approx(54.24, abs=0.005)
    assert_allclose(run.theta(), [-3.630291, 1.166362], atol=5e-7)
    assert_allclose(objective.exact.theta, [-3.8958, 1.1930], atol=5e-5)
    assert run.verdict.status == "stopped"
    profits = predict_with(objective, run.history.thetas[-1], Rows.without_target([np.array([3.5, 7])]))
    assert_allclose(profits * 10_000, [4519.767868, 45342.450129], atol=5e-7, rtol=0)


def test_course_normal_equation():
    study, run = fitted(reference("course/ex1data2.txt"), method="normal")
    assert_allclose(run.theta(), [89597.909543, 139.210674, -8738.019112], atol=5e-7, rtol=0)
    price = predict(study.objective, [np.array([1650.0]), np.array([3.0])]).value[0]
    assert price == pytest.approx(293081.464335, abs=5e-7, rel=0)


def test_course_scaled_descent():
    _, run = fitted(reference("course/ex1data2.txt"), alpha=0.01, iterations=400)
    assert_allclose(run.history.thetas[-1], [334302.063993, 100087.116006, 3673.548451], atol=5e-7, rtol=0)


@pytest.mark.parametrize("method", ["batch", "normal"])
def test_cs229_notes(method):
    houses = np.loadtxt(reference("course/ex1data2.txt"), delimiter=",")
    data = as_csv(houses[:, :2], houses[:, 2] / 1000)
    on_area = fitted(data, method=method, cost="sum", features=("x1",))[1].theta()
    with_bedrooms = fitted(data, method=method, cost="sum")[1].theta()
    assert [float(f"{value:.4g}") for value in (*on_area, *with_bedrooms)] == [
        71.27,
        0.1345,
        89.60,
        0.1392,
        -8.738,
    ]


@pytest.mark.parametrize("name", NIST)
def test_nist_digits(name):
    certified = json.loads(reference("nist/certified.json").read_text())[name]
    study, run = fitted(
        reference(f"nist/{name}.csv"), target="y", method="normal", degree=certified["degree"],
        no_intercept=not certified["intercept"],
    )  # fmt: skip
    assert correct_digits(run.theta(), certified["theta"]) >= 13
    assert correct_digits(study.statistics.std_err, certified["std_err"]) >= 12
    assert correct_digits(study.statistics.residual_sd, certified["residual_sd"]) >= 12
    assert correct_digits(study.statistics.r_squared, certified["r_squared"]) >= 12


def test_an_ill_conditioned_fit_keeps_its_digits_on_many_rows():
    certified = json.loads(reference("nist/certified.json").read_text())["Filip"]
    header, *rows = reference("nist/Filip.csv").read_text().splitlines()
    _, run = fitted("\n".join([header, *rows * 150]), target="y", method="normal", degree=10)
    assert correct_digits(run.theta(), certified["theta"]) >= 13


def test_files_as_people_saved_them():
    expectations = json.loads(reference("wild/expected.json").read_text("utf-8"))
    assert len(expectations) == 15
    for name, expected in expectations.items():
        columns = {"target": str(expected["target"]), "features": tuple(map(str, expected["features"]))}
        cases = [(expected, {"not_missing": ("-200",)} if "alternative" in expected else {})]
        if other := expected.get("alternative"):
            cases.append((other, {"missing": (other["missing"],)}))
        for case, answer in cases:
            study, run = fitted(reference(f"wild/{name}"), method="normal", **answer, **columns)
            assert len(study.problem.rows) == case["rows_used"], name
            assert_allclose(run.theta(), case["theta"], rtol=1e-11, err_msg=name)
