"""Every setting, declared once. The commands and the panels are built from these declarations."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, get_args

from core.errors import Fix
from core.lines import line_span
from core.losses import LOSSES
from core.rules import RULES, Rule
from core.settings.options import (
    DECIMAL_MARKS,
    SEPARATORS,
    Option,
    encoding_name,
    named_character,
    pair,
    real,
    setting,
    start_point,
    strength,
    whole,
)
from core.support import limits
from core.support.messages import phrase

DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first", "year-first", "month-day", "month-year"]
Scale = Literal["none", "standard", "standard-n", "range", "min-max"]
Method = Literal["batch", "sgd", "newton", "normal"]
Schedule = Literal["constant", "decay"]
Start = Literal["zeros", "random"]
Errors = Literal["classical", "hc1", "hc3"]
Penalised = Literal["ridge", "lasso"]
Strength = float | Literal["auto"]

COLUMN_TYPES = "number", "category", "date", "id"

_DESCENT = ("batch", "sgd")
_ITERATIVE = (*_DESCENT, "newton")


# fmt: off
@dataclass(frozen=True)
class Reading:
    """How a file becomes a table. Whatever is None is worked out from the file."""

    encoding: str | None = setting(
        None, "--encoding", "Encoding", "The text encoding, such as utf-8, cp1252 or gbk.",
        parse=encoding_name, metavar="NAME", automatic="detect",
        choices={"utf-8": "UTF-8", "utf-16": "UTF-16", "gb18030": "GBK (Chinese)",
                 "big5": "Big5 (Chinese)", "cp932": "Shift JIS (Japanese)", "cp949": "Korean",
                 "cp1252": "Windows Western", "cp1250": "Windows Central European",
                 "cp1251": "Windows Cyrillic", "cp1253": "Windows Greek", "cp1254": "Windows Turkish",
                 "cp1255": "Windows Hebrew", "cp1256": "Windows Arabic", "cp1257": "Windows Baltic"})
    separator: Literal["comma", "semicolon", "tab", "bar", "spaces"] | None = setting(
        None, "--separator", "Separator", "What stands between two cells.",
        parse=named_character(SEPARATORS), automatic="detect",
        choices={"comma": "Comma", "semicolon": "Semicolon", "tab": "Tab", "bar": "Bar", "spaces": "Spaces"})
    decimal: DecimalMark | None = setting(
        None, "--decimal", "Decimal mark", "The decimal mark of numbers that read both ways, like 1,234.",
        parse=named_character(DECIMAL_MARKS), automatic="detect",
        choices={"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"})
    header_row: int | None = setting(
        None, "--header-row", "Header row", "The line that holds the column names, or 0 for none.",
        parse=whole(0, 100_000), metavar="N", automatic="detect")
    sheet: str | None = setting(
        None, "--sheet", "Sheet", "A workbook's sheet or an archive's file, by name or 1-based position.",
        parse=str, metavar="NAME", suggestions={}, automatic="the first with a table")
    missing: tuple[str, ...] = setting(
        (), "--missing", "Missing codes", "A further code for a missing value, such as -200.",
        parse=str, metavar="CODE", repeated=True, automatic="none")
    not_missing: tuple[str, ...] = setting(
        (), "--not-missing", "Real values", "A value that only looks like such a code, such as -999 or NA.",
        parse=str, metavar="VALUE", repeated=True, automatic="none")
    dates: DateOrder | None = setting(
        None, "--dates", "Dates", "What a date such as 01/02/24 begins with.",
        automatic="detect",
        choices={"day-first": "Day first", "month-first": "Month first", "year-first": "Year first",
                 "month-day": "Jan 10 is a day", "month-year": "Jan 10 is a month"})
    century: int | None = setting(
        None, "--century", "Years from", "The first of the hundred years that a two-digit year can mean.",
        parse=whole(1000, 2900), metavar="YEAR", automatic="detect")
    long_rows: Literal["refuse", "skip"] = setting(
        "refuse", "--long-rows", "Long rows", "What to do with a row that has more cells than the table.",
        choices={"refuse": "Refuse the file", "skip": "Skip them"})
    include: tuple[str, ...] = setting(
        (), "--include", "Included lines", "A line, or a range such as 15-18, to take as data after all.",
        parse=line_span, metavar="LINE", repeated=True, automatic="none")
    renames: tuple[str, ...] = setting(
        (), "--rename", "Name", "A new name for a column, which the other options then use.",
        parse=pair("OLD=NEW"), metavar="OLD=NEW", repeated=True, automatic="none")
    types: tuple[str, ...] = setting(
        (), "--type", "Type", "What a column holds: number, category, date or id.",
        parse=pair("COL=number|category|date|id", COLUMN_TYPES), metavar="COL=TYPE", repeated=True,
        automatic="detect")


@dataclass(frozen=True)
class Model:
    """Which rows and terms are fitted."""

    target: str | None = setting(
        None, "--target", "Target", "The column to predict, by name or 1-based position.",
        parse=str, metavar="COL", automatic="the last numeric column")
    features: tuple[str, ...] | None = setting(
        None, "--feature", "Features", "A column to predict from. θ keeps their order.",
        parse=str, metavar="COL", repeated=True, automatic="the other numeric columns")
    formula: str | None = setting(
        None, "--formula", "Formula", "The target and the terms, as in log(y) ~ a + b^2 + a:C(group).",
        parse=str, metavar="TEXT", automatic="the target and the features")
    exclude: tuple[str, ...] = setting(
        (), "--exclude", "Excluded lines", "A line of the file, or a range such as 15-18, to leave out.",
        parse=line_span, metavar="LINE", repeated=True, automatic="none")
    where: str | None = setting(
        None, "--where", "Filter",
        'Keep the rows in which this holds, as in size == 1 and region != "north".',
        parse=str, metavar="TEXT", automatic="every row")
    weights: str | None = setting(
        None, "--weights", "Weights", "How much each row counts: a column, or arithmetic such as 1/income.",
        parse=str, metavar="TEXT", suggestions={}, automatic="equal")
    sigma: str | None = setting(
        None, "--sigma", "Error bars", "The column of known standard deviations of y. The weights are 1/σ².",
        parse=str, metavar="COL", suggestions={}, automatic="none")
    cluster: str | None = setting(
        None, "--cluster", "Clusters", "The column that groups rows whose errors go together.",
        parse=str, metavar="COL", suggestions={}, automatic="none")
    gaps: Literal["drop", "fill"] = setting(
        "drop", "--gaps", "Gaps", "A filled gap takes the training median, or a category of its own.",
        choices={"drop": "Leave the row out", "fill": "Fill them"})
    degree: int = setting(
        1, "--degree", "Degree", "Fit the powers of each numeric feature up to this one.",
        parse=whole(1, limits.DEGREE), metavar="D")
    products: bool = setting(
        False, "--products", "Products", "Let the degree add the products of different features too.")
    baselines: tuple[str, ...] = setting(
        (), "--baseline", "Baseline", "The level of a category that its other levels are compared with.",
        parse=pair("COL=LEVEL"), metavar="COL=LEVEL", repeated=True, automatic="the first in sorted order")
    no_intercept: bool = setting(
        False, "--no-intercept", "No intercept", "Leave out the constant term, so that h(0) = 0.")
    exact_labels: bool = setting(
        False, "--exact-labels", "Exact labels", "Keep categories such as Oslo and OSLO apart.")
    holdout: float = setting(
        0.0, "--holdout", "Hold out", "The share of rows, picked by the seed, to keep out of the fit.",
        parse=real(phrase("a share below 1, such as 0.2 or 20%"), lambda share: 0 <= share < 1), metavar="F")


@dataclass(frozen=True)
class Cost:
    """The function that is minimised, and the units of its θ."""

    scale: Scale = setting(
        "standard", "--scale", "Scaling", "Features of a similar size make descent much faster.",
        choices={"none": "None", "standard": "z-scores (n − 1)", "standard-n": "z-scores (n)",
                 "range": "(x − mean) / range", "min-max": "(x − min) / range"})
    cost: Literal["mean", "sum"] = setting(
        "mean", "--cost", "Cost", "Half the mean, or half the sum, of the squared errors.",
        choices={"mean": "Mean: 1/2m", "sum": "Sum: 1/2"})
    loss: str = setting(
        "squares", "--loss", "Loss", "What each row adds to the cost.",
        choices={name: loss.label for name, loss in LOSSES.items()})
    delta: float | None = setting(
        None, "--delta", "Threshold δ", "The residual, in y's units, past which a row is discounted.",
        parse=real(phrase("a number from 1e-100 to 1e100"), lambda delta: 1e-100 <= delta <= 1e100),
        metavar="D", automatic="from a robust scale")
    ridge: Strength = setting(
        0.0, "--ridge", "Ridge λ",
        "The penalty on each scaled θ², the intercept excepted. With auto, cross-validation chooses it.",
        parse=strength, metavar="L|auto")

    lasso: Strength = setting(
        0.0, "--lasso", "Lasso λ",
        "The penalty on each scaled |θ|, which sets some to 0. With auto, cross-validation chooses it.",
        parse=strength, metavar="L|auto")

    @property
    def unchosen(self) -> list[Penalised]:
        """The penalties whose λ is left to cross-validation."""
        return [name for name in get_args(Penalised) if getattr(self, name) == "auto"]

    def with_strength(self, name: Penalised, value: float) -> "Cost":
        return replace(self, ridge=value) if name == "ridge" else replace(self, lasso=value)

    def weight(self, rows: int) -> float:
        """What the sum over that many rows is multiplied by."""
        return 1 / rows if self.cost == "mean" else 1.0


@dataclass(frozen=True)
class Solver:
    """How the minimum is sought."""

    method: Method = setting(
        "batch", "--method", "Method",
        "Step on all rows, step on a few at a time, follow the curvature too, or solve directly.",
        choices={"batch": "Batch descent", "sgd": "Stochastic descent", "newton": "Newton's method",
                 "normal": "Normal equation"})
    alpha: float | None = setting(
        None, "--alpha", "Learning rate α",
        "How far each step follows the gradient. Too small is slow; too large overshoots and diverges.",
        parse=real(phrase("a number above 0, such as 0.01 or 1e-7"), lambda alpha: alpha > 0), metavar="A",
        automatic="chosen from the data", methods=_DESCENT)
    iterations: int | None = setting(
        None, "--iterations", "Iterations", "Take exactly this many batch steps.",
        parse=whole(0, 10**12), metavar="N", automatic="until converged", methods=("batch", "newton"))
    epochs: int | None = setting(
        None, "--epochs", "Epochs", "Pass over the rows exactly this many times.",
        parse=whole(0, 10**9), metavar="N", automatic="until settled", methods=("sgd",))
    tolerance: float | None = setting(
        None, "--tolerance", "Tolerance",
        "Converged means this near the exact θ, in standardised units, and within 0.1% of the least cost.",
        parse=real(phrase("a number above 0, such as 0.01 or 1e-7"), lambda tolerance: tolerance > 0),
        metavar="T", automatic="1e-8, or 1e-3 if stochastic", methods=_ITERATIVE)
    batch_size: int = setting(
        1, "--batch-size", "Batch size", "The rows in each stochastic step.",
        parse=whole(1, 10**9), metavar="B", methods=("sgd",))
    order: Literal["shuffled", "file"] = setting(
        "shuffled", "--order", "Row order", "The order of the rows in each epoch.",
        choices={"shuffled": "Shuffled", "file": "As in the file"}, methods=("sgd",))
    schedule: Schedule | None = setting(
        None, "--schedule", "Schedule", "A constant α hovers near the minimum; a decaying α settles on it.",
        choices={"constant": "Constant α", "decay": "Decaying α"},
        automatic="decay, unless α is given", methods=("sgd",))
    rule: str = setting(
        "plain", "--rule", "Update rule", "How a gradient becomes a step.",
        choices={name: rule.label for name, rule in RULES.items()}, methods=_DESCENT)
    beta: float | None = setting(
        None, "--beta", "Memory β", "The share of its past that momentum, RMSProp or Adam keeps.",
        parse=real(phrase("at least 0 and below 1"), lambda beta: 0 <= beta < 1), metavar="B",
        automatic="0.9", methods=_DESCENT)
    beta2: float | None = setting(
        None, "--beta2", "Memory β₂", "The same for Adam's squared gradients.",
        parse=real(phrase("above 0 and below 1"), lambda beta: 0 < beta < 1), metavar="B",
        automatic="0.999", methods=_DESCENT)
    start: Start | tuple[float, ...] | None = setting(
        None, "--start", "Start θ", "zeros, random, or one number for each θ in the units of descent.",
        parse=start_point, suggestions={"zeros": phrase("zeros"), "random": phrase("random")},
        metavar="zeros|random|V0,V1,...", automatic="zeros, unless it would stall", methods=_ITERATIVE)
    seed: int = setting(
        0, "--seed", "Seed", "Repeats the shuffle, the random start, the held-out rows and the folds.",
        parse=whole(0, 2**32 - 1), metavar="S")

    @property
    def schedule_in_effect(self) -> Schedule:
        return self.schedule or ("constant" if self.alpha else "decay")

    @property
    def update_rule(self) -> Rule:
        return RULES[self.rule].with_memories(self.beta, self.beta2)

    @property
    def portable_start(self) -> Start | None:
        """The start for other terms or units, to which one given as numbers does not carry over."""
        return None if isinstance(self.start, tuple) else self.start


@dataclass(frozen=True)
class Inference:
    """How far the fit is to be trusted. None of this moves θ, unless λ is chosen by the folds."""

    errors: Errors = setting(
        "classical", "--errors", "Standard errors", "Robust errors hold where the spread of y is uneven.",
        choices={"classical": "Classical", "hc1": "Robust (HC1)", "hc3": "Robust (HC3)"})
    tests: tuple[str, ...] = setting(
        (), "--test", "Joint test", "A term to test for being 0, with the others that are named.",
        parse=str, metavar="TERM", repeated=True, automatic="none")
    folds: int | None = setting(
        None, "--folds", "Folds", "Cross-validate: predict each of this many parts from the others.",
        parse=whole(2, limits.FOLDS), metavar="K", automatic="none, or 5 to choose λ")
# fmt: on


@dataclass(frozen=True)
class Settings:
    """The groups, in the order that data passes through them."""

    reading: Reading = field(default_factory=Reading)
    model: Model = field(default_factory=Model)
    cost: Cost = field(default_factory=Cost)
    solver: Solver = field(default_factory=Solver)
    inference: Inference = field(default_factory=Inference)

    def get(self, name: str) -> Any:
        return getattr(getattr(self, GROUP_OF[name]), name)

    def changed(self, **changes: object) -> "Settings":
        """A formula takes the place of a target and features, and the other way round."""
        groups = dict(vars(self))
        if changes.get("formula"):
            changes = {"target": None, "features": None} | changes
        elif changes.get("target") is not None or changes.get("features") is not None:
            changes = {"formula": None} | changes
        for name, value in changes.items():
            groups[GROUP_OF[name]] = replace(groups[GROUP_OF[name]], **{name: value})
        return Settings(**groups)

    def added(self, **entries: Any) -> "Settings":
        """These settings with further entries in some repeated ones."""
        return self.changed(
            **{name: tuple(dict.fromkeys(self.get(name) + more)) for name, more in entries.items()}
        )

    def completed(self, fix: Fix) -> Fix:
        """The fix with whole values, which hold the present entries too."""
        if not fix.adds:
            return fix
        return Fix(fix.text, {name: self.added(**fix.changes).get(name) for name in fix.changes})

    def departs_from_defaults(self, *names: str) -> bool:
        return any(self.get(name) != Settings().get(name) for name in names)

    def for_another_table(self) -> "Settings":
        """These settings, without the choices that belong to one file and its model."""
        kept = Settings(cost=self.cost, solver=self.solver)
        return kept.changed(
            loss="squares", delta=None, ridge=0.0, lasso=0.0, tolerance=None, start=self.solver.portable_start
        )

    def applies(self, name: str) -> bool:
        if name == "schedule" and self.solver.method == "batch":
            return RULES[self.solver.rule].needs_fading
        rule = RULES[self.solver.rule]
        has = {
            "delta": LOSSES[self.cost.loss].tuning,
            "beta": rule.beta or rule.needs_fading,
            "beta2": rule.needs_fading,
        }
        return self.solver.method in OPTIONS[name].methods and bool(has.get(name, True))


_DECLARED = [(group, item) for group, defaults in vars(Settings()).items() for item in fields(defaults)]
GROUP_OF = {item.name: group for group, item in _DECLARED}
OPTIONS: dict[str, Option] = {item.name: item.metadata["option"] for _, item in _DECLARED}
