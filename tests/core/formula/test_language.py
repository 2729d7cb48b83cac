"""The formula's grammar, its mistakes and its limits."""

import ast
import random
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.cli import main
from core.errors import InputError
from core.formula import Call, FormulaError, Leaf, column_of, walk
from core.formula.arithmetic import FUNCTIONS, PREFIXES
from core.model.selection import select
from core.reading import read_table
from core.settings import Model, Settings
from core.study import Study, revise
from tests.support import fitted, source

RNG = np.random.default_rng(0)
A, B, C, AREA, PRICE, Y = RNG.uniform(1, 5, (6, 30)).round(3)
SIDES = "north", "south", "west"
TEXT = "a,b,c,living area,price ($),g,day,y\n" + "".join(
    f"{A[k]},{B[k]},{C[k]},{AREA[k]},{PRICE[k]},{SIDES[k % 3]},2024-01-{k + 1:02},{Y[k]}\n" for k in range(30)
)
TABLE = read_table(source(TEXT))


def selected(formula):
    return select(TABLE, Model(formula=formula))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("y~a*b", "y ~ a + b + a:b"),
        ("y ~ (a + b + c)^2 - b:a", "y ~ a + b + c + a:c + b:c"),
        ("y ~ a^2 + I(b**3) + log(c)^2 + I(a^2)", "y ~ a^2 + b^3 + log(c)^2"),
        ("log(y) ~ . - day - `price ($)`", "log(y) ~ a + b + c + `living area` + g"),
        ("y ~ living area + 0", "y ~ `living area` - 1"),
        ("y ~ -1 + factor(a) + C(g) + g^2", "y ~ C(a) + g - 1"),
        ("y ~ a:(b + c + a)", "y ~ a + a:b + a:c"),
        ("y / 1000 ~ I((a - 25)^2) + a^-1", "I(y / 1000) ~ I((a - 25)^2) + I(a^(-1))"),
        ("np.log（Y）～A＋I(g != 'West')", 'log(y) ~ a + I(not g == "West")'),
    ],
)
def test_a_formula_means_what_it_does_in_r(typed, meant):
    assert selected(typed).formula == meant


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-a^2 + 2^-b^2 / c * a", -(A**2) + 2 ** -(B**2) / C * A),
        ("a - b - c / a / b", A - B - C / A / B),
        ("2 < a <= 4 or not b > 2 and c != 1", ((A > 2) & (A <= 4)) | (B <= 2)),
        ('g == north | day >= "2024-01-29"', (np.arange(30) % 3 == 0) | (np.arange(30) >= 28)),
        ("sin(pi * a) + abs(log10(b) - sqrt(c))", np.sin(np.pi * A) + abs(np.log10(B) - np.sqrt(C))),
    ],
)
def test_arithmetic_has_the_usual_precedence(text, expected):
    selection = select(TABLE, Model(where=text))
    assert_allclose(selection.binder.values(selection.condition), expected, atol=1e-14)


@pytest.mark.parametrize(
    ("formula", "pointed_at", "said"),
    [
        ("y ~ a + livng area", "livng area", "Did you mean “living area”?"),
        ("y ~ a + price ($)", "price ($)", "between backticks"),
        ("y ~ log(a", "(", "never closed"),
        ("y ~ a / b", "a / b", "inside I()"),
        ("y ~ (a - 1)^2", "1", "inside I()"),
        ("y ~ log(g)", "g", "is text"),
        ("y ~ poly(a, 2)", ",", "Write the powers out"),
        ("y ~ b + a*a", "a*a", "is written a^2"),
        ("y ~ open(a)", "open(a)", "no function “open”"),
        ('y ~ I(g == "nrth")', '"nrth"', "Did you mean “north”?"),
        ("y ~ a +", "", "missing at the end"),
        ("y = a", "y = a", "as in y ~ a + b"),
    ],
)
def test_a_mistake_is_pointed_at(formula, pointed_at, said):
    with pytest.raises(FormulaError) as refusal:
        selected(formula)
    assert formula[slice(*refusal.value.span)] == pointed_at and said in str(refusal.value)
    for fix in refusal.value.fixes:
        assert fitted(TEXT, **fix.changes)[1].verdict.status == "converged"


def test_the_command_points_too(tmp_path, capsys):
    (tmp_path / "t.csv").write_text(TEXT)
    assert main([str(tmp_path / "t.csv"), "--formula", "y ~ a + dya"]) == 1
    assert '  y ~ a + dya\n          ^^^\n  Use day: --formula "y ~ a + day"' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("right", "limit"),
    [
        ("a + " * 20_000 + "a", "50,000 characters"),
        ("(" * 5_000 + "a" + ")" * 5_000, "deeper"),
        ("I(" + "-" * 5_000 + "a)", "deeper"),
        ("a" + "^2" * 5_000, "deeper"),
        ("I(" + "a+" * 5_000 + "a)", "more parts"),
        ("*".join(f"a^{k}" for k in range(1, 30)), "2,000"),
        ("+".join(["(" + "+".join(f"a^{k}" for k in range(1, 11)) + ")^10"] * 500), "2,000"),
        ("C(a):C(b):C(c)", "2,000"),
        ("a^1000000", "limit of 30"),
    ],
    ids=lambda text: text[:12],
)
def test_each_limit_is_refused(right, limit):
    with pytest.raises(InputError, match=limit):
        fitted(TEXT, formula=f"y ~ {right}")


PIECES = [
    *[
        "a",
        "b",
        "c",
        "g",
        "y",
        "day",
        ".",
        "0",
        "1",
        "2",
        "0.5",
        "1e308",
        "+",
        "+",
        "-",
        "*",
        "/",
        ":",
        "^",
        "**",
        "(",
        "(",
        ")",
        ")",
        "~",
        "==",
        "<",
        "and",
        "not",
        ",",
        ";",
        "[",
        "]",
        "`",
        "'",
        '"',
        "I(",
        "C(",
        "log(",
        "exp(",
    ],
    *(
        "`price ($)`",
        '"north"',
        "__import__(",
        "os.system(",
        "a.__class__",
        "lambda",
        "open(",
        "\n",
        "\0",
        "价",
    ),
]


def grown(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(["a", "b", "c", "g", "`price ($)`", "2", 'g == "west"'])
    left, right = grown(rng, depth - 1), grown(rng, depth - 1)
    function, operator = (
        rng.choice([*FUNCTIONS, "I", "I", "C", "", "-"]),
        rng.choice(["+", "+", "-", "*", "/", ":", "^", ">", "or"]),
    )
    return rng.choice([f"{function}({left})", f"{left} {operator} {right}", f"I({left} {operator} {right})"])


@pytest.mark.parametrize("seed", range(4))
def test_any_text_is_refused_or_reaches_only_the_table(seed):
    rng, accepted, events = random.Random(seed), 0, []
    fitted(TEXT)  # so that every import has been made
    is_listening = False
    sys.addaudithook(lambda event, _: events.append(event) if is_listening else None)
    for trial in range(1_200):
        noise = "".join(rng.choice(PIECES) + rng.choice(("", " ")) for _ in range(rng.randint(1, 7)))
        formula = f"y ~ {grown(rng, 3) if trial % 2 else noise}"
        settings = Settings().changed(formula=formula, method="normal")
        is_listening = True
        study = revise(Study(settings, TABLE), settings)
        is_listening = False
        assert str(study.refusal)
        if not study.problem:
            continue
        accepted, selection, design = accepted + 1, study.selection, study.problem.design
        for node in (node for term in selection.terms for factor in term for node in walk(factor)):
            assert not isinstance(node, Leaf) or column_of(node) in selection.binder.columns
            assert not isinstance(node, Call) or node.function in (*FUNCTIONS, *PREFIXES, "C")
        assert selected(selection.formula).terms == selection.terms, formula
        data, columns = np.column_stack(study.problem.rows.inputs), design.columns(study.problem.rows)
        for term, column in list(zip(design.terms, columns[1:], strict=False))[:3]:
            code = term.numpy("data")  # as an exported script has it
            assert {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)} <= {
                "np",
                "data",
            }
            with np.errstate(all="ignore"):
                assert_allclose(
                    eval(code, {"np": np, "data": data}), column, rtol=1e-9, atol=1e-12, err_msg=formula
                )
    assert accepted > 100
    assert not [
        event for event in events if event.split(".")[0] in ("open", "exec", "compile", "import", "os")
    ]
