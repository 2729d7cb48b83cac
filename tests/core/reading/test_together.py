"""Tables that come in parts, and rows and columns that are not what they seem."""

import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.errors import InputError
from core.plot_data.ticks import date_ticks
from core.project import Project
from core.study import fit
from tests.support import fitted, source

RNG = np.random.default_rng(0)
HOURS = RNG.uniform(1, 9, 12).round(1)
X = "ID,hours\n" + "".join(f"{1001 + k},{hours}\n" for k, hours in enumerate(HOURS))


def beside(first, second):
    return fit(Project(replace(source(first), beside=(source(second, "y.csv"),))))[0]


def scores(ids, order):
    return "ID,score\n" + "".join(f"{ids + k},{40 + 5 * HOURS[k]:.1f}\n" for k in order)


def test_two_files_are_matched_by_the_id_that_both_have():
    study = beside(X, scores(1001, RNG.permutation(12)))
    assert_allclose(study.objective.exact.theta, [40, 5])
    assert [column.name for column in study.table.columns] == ["ID", "hours", "score"]
    with pytest.raises(InputError, match="“ID” names other rows"):
        beside(X, scores(1002, range(12)))
    with pytest.raises(InputError, match="the same table"):
        beside(X, X)


def test_an_archive_beside_itself_gives_its_other_file():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, values in (("x.txt", HOURS), ("y.txt", 3 + 2 * HOURS)):
            archive.writestr(name, "\n".join(f"{value:.1f}" for value in values))
    assert_allclose(beside(data.getvalue(), data.getvalue()).objective.exact.theta, [3, 2])


@pytest.mark.parametrize("first", [True, False])
def test_a_total_of_more_rows_than_are_listed_is_asked_about(first):
    people = RNG.integers(1_000, 9_000, 20)
    rows = [f"{chr(65 + k)}shire,{n},{n // 30 + k}\n" for k, n in enumerate(people)]
    total = [f"Country,{2 * people.sum() + 1},{people.sum() // 14}\n"]
    with pytest.raises(InputError, match=r"Country.*may be a total"):
        fitted("place,people,doctors\n" + "".join(total + rows if first else rows + total))


def test_a_last_column_of_numbered_codes_is_not_the_target():
    rows = (f"{hours},{3 + 2 * hours},{RNG.integers(100_000, 999_999)}\n" for hours in HOURS)
    assert fitted("hours,score,student_no\n" + "".join(rows))[0].selection.target.name == "score"


def test_percentages_say_their_units():
    assert "In “x”, 12% counts as 12, and not as 0.12." in fitted("x,y\n1%,2\n2.5%,3\n7%,9\n")[0].notes()


def test_a_date_axis_is_marked_in_years_months_or_days():
    assert date_ticks(10_900, 12_500, 5)[0] == (10_957, "2000")
    assert date_ticks(19_700, 19_900, 4) == [(19_723, "2024-01"), (19_783, "2024-03"), (19_844, "2024-05")]
    assert date_ticks(19_699, 19_712, 3)[0] == (19_700, "2023-12-09")
