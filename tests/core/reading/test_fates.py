"""Every line has one fate, which can be reversed, and an ordinary file is asked nothing."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.lines import Fate, tally
from core.project import Project
from core.project.changes import leaving_out, taking_back
from core.settings import Settings
from core.study import load
from tests.core.reading.clean_tables import clean_table
from tests.support import fitted, least_squares, source

ASIDES = {
    "": Fate.BLANK,
    "# a remark": Fate.COMMENT,
    "name,x,y": Fate.HEADER,
    "gap,,4.5": Fate.LACKING_A_VALUE,
}


def opened(text, **settings):
    return load(Project(source(text), Settings().changed(**settings)))


@given(
    st.integers(0, 10**6), st.lists(st.sampled_from(list(ASIDES)), max_size=6), st.booleans(), st.booleans()
)
def test_each_line_gets_the_fate_that_it_was_written_with(seed, asides, has_title, has_total):
    rng = np.random.default_rng(seed)
    rows = rng.uniform(10, 900, (int(rng.integers(15, 60)), 2)).round(2)
    body = [(f"site {i},{x},{y}", Fate.USED) for i, (x, y) in enumerate(rows)]
    for text in asides:
        body.insert(int(rng.integers(2, len(body) - 1)), (text, ASIDES[text]))
    x, y = np.add(rows.sum(axis=0), (0, 4.5 * asides.count("gap,,4.5")))
    lines = [("Yields by site", Fate.COMMENT)] * has_title + [("name,x,y", Fate.HEADER), *body]
    lines += [(f"Gesamt,{x:.2f},{y:.2f}", Fate.SUMMARY)] * has_total
    study = opened("".join(f"{text}\n" for text, _ in lines))
    assert study.fates.tolist() == [fate for _, fate in lines]
    assert study.objective.exact.theta == pytest.approx(least_squares(*rows.T))


@given(st.lists(st.text('12.,;"# a\t-', max_size=12), max_size=8), st.sampled_from(["\n", "\r\n"]))
def test_the_fates_add_up_to_the_lines_whatever_is_among_the_rows(noise, ending):
    lines = ["x,y", *(f"{i},{i * i % 7}.5" for i in range(12))]
    for place, text in enumerate(noise):
        lines.insert(2 * place, text)
    try:
        study = opened(ending.join(lines) + ending, holdout=0.2)
    except InputError as refusal:
        assert str(refusal).startswith("Cannot")
    else:
        counts = tally(study.fates)
        assert sum(counts.values()) == len(lines) and min(counts.values()) >= 0


def test_clean_tables_lose_no_row_and_are_asked_about_less_than_once_in_a_thousand():
    asked = 0
    for text, rows in map(clean_table, range(2_000)):
        study = opened(text)
        assert study.table.rows == rows, text
        asked += study.refusal is not None
        assert study.refusal or len(study.problem.rows) == rows, text
    assert asked < 2


TOTALLED = "state,x,y\na,11,21.5\nb,27,39.1\nc,35,64.2\nd,42,80.9\ne,58,99.3\nall,173,305\n"


def test_a_fate_is_reversed_and_restored():
    study = opened(TOTALLED)
    assert str(study.rows_text) == "5 of 6 rows used, 1 left out"
    for change, line, fate in (
        (taking_back, 7, Fate.USED),
        (leaving_out, 7, Fate.SUMMARY),
        (leaving_out, 3, Fate.EXCLUDED),
        (taking_back, 3, Fate.USED),
    ):
        settings = study.settings.changed(**change(study.settings, study.table, np.array([line])))
        study = load(Project(study.table.source, settings))
        assert study.fates[line - 1] == fate
    assert study.settings == Settings()


def test_excluded_lines_are_not_fitted():
    _, run = fitted(TOTALLED, exclude=("2-3",), method="normal")
    assert run.theta() == pytest.approx(least_squares([35, 42, 58], [64.2, 80.9, 99.3]))
    with pytest.raises(InputError, match="Line 30 cannot be excluded"):
        fitted(TOTALLED, exclude=("30",))
