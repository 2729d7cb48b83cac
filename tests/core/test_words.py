"""Notes, notation and ticks, as they are read."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.cli import main
from core.plot_data.ticks import log_ticks
from tests.support import fitted

THREE = "x,y\n1,2\n2,4\n4,5\n"


def wide(cell, columns=43, rows=120):
    random = np.random.default_rng(0)
    lines = [
        [*(cell(random, row, j) for j in range(columns)), f"{random.normal():.3f}"] for row in range(rows)
    ]
    names = [f"c{j}" for j in range(columns)]
    return "\n".join(map(",".join, [[*names, "y"], *lines])), tuple(names)


def test_43_baselines_are_one_note_after_the_rows_left_out():
    text, names = wide(lambda random, row, j: "" if row == j == 0 else random.choice(["red", "blue"]))
    assert fitted(text, features=names, method="normal")[0].notes() == [
        "Left out 1 row with no usable “c0”: line 2.",
        "The terms of “c0” are relative to the baseline “blue”. Likewise for “c1”, “c2”, “c3” and 39 more.",
    ]


def test_gaps_in_43_columns_are_one_note():
    text, _ = wide(lambda random, row, j: "" if row == j else f"{random.normal():.2f}")
    (note,) = fitted(text, method="normal")[0].notes()
    assert note.startswith("Left out 43 rows with a gap in any of “c0”") and "lines 2, 3" in note


@given(st.floats(-200, 200), st.floats(0.5, 60), st.integers(3, 14))
def test_log_ticks_are_round_numbers(low, span, most):
    ticks = log_ticks(low, low + span, most)
    assert ticks and all(low - 1e-9 <= tick <= low + span + 1e-9 for tick in ticks)
    assert [10**tick for tick in ticks] == pytest.approx(
        [float(f"{10**tick:.2g}") for tick in ticks], rel=1e-9, abs=0
    )


def test_the_notation_holds_in_the_report_the_coefficients_and_the_script(tmp_path, capsys):
    data, table, script = (tmp_path / name for name in ("data.csv", "out.csv", "out.py"))
    data.write_text(THREE)
    words = [str(data), "--coefficients", str(table), "--script", str(script)]
    assert main(words) == 0 and "θ" in capsys.readouterr().out
    usual = subprocess.check_output([sys.executable, script])
    assert main([*words, "--notation", "weights"]) == 0
    report = capsys.readouterr().out
    assert "f(x) = 1.5 + 0.92857 × x" in report and "θ" not in report
    assert table.read_text("utf-8-sig").startswith("term,w,w_scaled,w_exact,")
    assert "theta" not in script.read_text() and subprocess.check_output([sys.executable, script]) == usual
    assert main(words) == 0
