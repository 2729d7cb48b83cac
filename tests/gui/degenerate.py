"""Problems on which a view is likeliest to break: each a table and its settings."""

import numpy as np

from tests.support import as_csv, random_problem

X, Y = random_problem(1)
LINE = as_csv(X[:, 0], 5 + 2 * X[:, 0] + X[:, 1] / 3)
DEGENERATE = {
    "one row": (as_csv(X[:1], Y[:1]), {}),
    "constant column": (as_csv(np.ones(40), Y), {}),
    "constant target": (as_csv(X, np.zeros(40)), {}),
    "dependent columns": (as_csv(X[:, [0, 0]] * [1, 2], Y), {"start": "random"}),
    "perfect fit": ("x,y\n1,3\n2,5\n3,7\n", {"method": "sgd"}),
    "one parameter": (LINE, {"no_intercept": True}),
    "diverged": (LINE, {"alpha": 1e6, "iterations": 500, "holdout": 0.2}),
    "diverged with one parameter": (LINE, {"alpha": 1e6, "iterations": 500, "no_intercept": True}),
    "diverged with many rows": (as_csv(*random_problem(4, rows=1500)), {"alpha": 1e6, "iterations": 500}),
    "many equal rows": ("x,y\n" + "1,2\n" * 1500, {}),
    "huge units": (as_csv(X * 1e90, Y * 1e90), {"scale": "none", "iterations": 50}),
    "tiny units": (as_csv(X[:, 0] * 1e-90, Y * 1e-90), {}),
    "timestamps": (as_csv(X[:, 0] + 1e12, Y), {"scale": "none", "iterations": 50}),
    "text alone": ("g,y\na,1\nb,2\na,3\n", {"features": ("g",), "method": "normal"}),
    "ridge and powers": (LINE, {"degree": 9, "ridge": 1.0, "holdout": 0.3}),
    "a log and its gaps": (
        LINE,
        {"formula": "log(y) ~ log(x1) + I(1 / x1)", "weights": "x1^2", "gaps": "fill"},
    ),
    "levels of one row": (
        "g,x,y\na,1,1\nb,2,2\nc,3,1\nc,4,4\n",
        {"formula": "y ~ g * x", "errors": "hc3", "folds": 2},
    ),
    "Huber on a perfect fit": ("x,y\n1,3\n2,5\n3,7\n4,9\n", {"loss": "huber"}),
    "Huber, thrown about": (LINE, {"loss": "huber", "alpha": 1e6, "iterations": 50, "no_intercept": True}),
    "Tukey on one row": (as_csv(X[:1], Y[:1]), {"loss": "tukey", "method": "newton"}),
    "Tukey on a plateau": (as_csv(*random_problem(4, rows=1500)), {"loss": "tukey", "start": (1e3, 0, 0, 0)}),
    "lasso on dependent columns": (as_csv(X[:, [0, 0, 1]], Y), {"lasso": 5.0, "ridge": 0.0}),
    "lasso that leaves nothing": (as_csv(X, Y), {"lasso": 1e9, "loss": "huber", "holdout": 0.2}),
    "separable classes": (as_csv(X[:, :2], X[:, 0] > X[:, 1]), {"loss": "logistic"}),
    "a rare class": (as_csv(X[:, 0], np.arange(40) == 5), {"loss": "logistic", "method": "sgd", "epochs": 3}),
    "classes in three features": (
        as_csv(X, np.arange(40) % 2),
        {"loss": "logistic", "alpha": 1e6, "iterations": 9},
    ),
    "1,000 features": (as_csv(*random_problem(2, rows=60, features=1000)), {"iterations": 20}),
}
