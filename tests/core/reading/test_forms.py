"""Each form of a file gives the numbers of the clean one."""

import datetime
import io
import os

import numpy as np
import openpyxl
import pytest

from core.errors import InputError
from core.reading import read_table
from core.settings import Reading
from core.table import Kind
from tests.support import fitted, source, workbook

CLEAN = {"x": [1.5, 2.25, 30], "y": [10, -2.5, 7.75]}
BODY = "1.5,10\n2.25,-2.5\n30,7.75\n"


def read(content, **options):
    return read_table(source(content), Reading(**options))


def values(content, **options):
    return {column.name: column.values.to_list() for column in read(content, **options).columns}


def one_column(*cells, separator=";", beside="7", **options):
    text = f"v{separator}w\n" + "".join(f'"{cell}"{separator}{beside}\n' for cell in cells)
    return read(text, **options).columns[0]


FORMS = {
    "semicolons": "x;y\n1,5;10\n2,25;-2,5\n30;7,75\n",
    "tabs": "x\ty\n" + BODY.replace(",", "\t"),
    "bars": "x|y\n" + BODY.replace(",", "|"),
    "aligned spaces": "    x      y\n  1.5     10\n 2.25   -2.5\n   30\t7.75  \n",
    "spaces and decimal commas": "x y\n1,5 10\n2,25 -2,5\n30 7,75\n",
    "spaces after commas": 'x, "y"\n1.5, 10\n2.25, "-2.5"\n30 , 7.75\n',
    "CRLF": ("x,y\n" + BODY).replace("\n", "\r\n"),
    "CR": ("x,y\n" + BODY).replace("\n", "\r"),
    "mixed line ends": "x,y\r\n1.5,10\r2.25,-2.5\n30,7.75",
    "quoted decimal commas": 'x,y\n"1,5",10\n"2,25","-2,5"\n30,"7,75"\n',
    "sep line": "sep=:\nx:y\n" + BODY.replace(",", ":"),
    "title": "Results\n\nx,y\n" + BODY,
    "padded title": "Results,\n,\nx,y\n" + BODY,
    "title with commas": "Results, by day, in 2020, final\nx,y\n" + BODY,
    "metadata": "Source:,lab\nSamples,3\n\nx,y\n" + BODY,
    "comments": '# a 5" pipe, measured\n# twice\nx,y\n1.5,10\n# recalibrated, 2, 3\n2.25,-2.5\n30,7.75\n',
    "a long preamble": "A line of prose.\n" * 120 + "x,y\n" + BODY,
    "NumPy's header": "# x y\n" + BODY.replace(",", " "),
    "NumPy's header with commas": "# x,y\n" + BODY,
    "units": "x,y\nm,kg\n" + BODY,
    "blank rows": "\nx,y\n\n1.5,10\n\n2.25,-2.5\n,\n  \n30,7.75\n,\n\n",
    "footer": "x,y\n" + BODY + "\nSource: a lab, a field, and 2 books\nEnd\n",
    "total": "x,y\n" + BODY + "Total,15.25\n",
    "a second table": "x,y\n" + BODY + "\nslope,intercept\n2.03,0.01\n",
    "a table of settings": "Points,Rate\n3,10\n\nx,y\n" + BODY,
    "a repeated header": "x,y\n1.5,10\n\nx,y\n2.25,-2.5\n30,7.75\n",
    "a title of two parts": "Lab 3, Ann Smith\nx,y\n" + BODY,
    "many comments": "# prose\n" * 400 + "x,y\n" + BODY,
    "NumPy's header with commas over spaces": "# x,y\n" + BODY.replace(",", " "),
    "remarks after spaced rows": "x y\n1.5 10\n2.25 -2.5\n30 7.75 Provisional\n",
    "units in cells": "x,y\n1.5 kg,10°C\n2.25 kg,-2.5°C\n30 kg,7.75°C\n",
    "pounds in a Windows code page": "x,y\n1.5,£10\n2.25,£-2.5\n30,£7.75\n".encode("cp1252"),
    "empty columns": "x,y,,\n" + BODY.replace("\n", ",,\n"),
    "trailing separator on rows": "x,y\n" + BODY.replace("\n", ",\n"),
    "trailing separator on the header": "x,y,\n" + BODY,
}


@pytest.mark.parametrize("form", FORMS)
def test_form(form):
    assert values(FORMS[form]) == CLEAN


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["Fläche (m²)", "价格"]),
        ("utf-8-sig", ["x", "y"]),
        ("utf-16", ["面积", "y"]),
        ("utf-16-be", ["area", "price"]),
        ("gbk", ["房屋面积", "销售价格"]),
        ("cp1252", ["Größe", "Température (°C)"]),
        ("cp1251", ["площадь", "стоимость"]),
        ("cp1250", ["Powierzchnia użytkowa", "Wartość"]),
    ],
)
def test_encoding(encoding, names):
    text = ",".join(names) + "\r\n" + BODY * 200
    assert values(text.encode(encoding)) == dict(
        zip(names, (column * 200 for column in CLEAN.values()), strict=True)
    )


def test_the_only_accent_may_come_late():
    text = "name,y\n" + "abc,1\n" * 50_000 + "café crème,2\n"
    assert values(text.encode("cp1252"))["y"][-1] == 2


def test_the_line_ending_may_change_late():
    assert values("x,y\r\n" + "1,2\r\n" * 50_000 + "3,4\r5,6\r")["y"][-3:] == [2, 4, 6]


def test_quoted_separators_and_line_breaks_keep_the_line_numbers():
    table = read('"a\nb",note,y\n1,"x, ""y""\nz",2\n\n3,plain,4\n')
    assert [column.name for column in table.columns] == ["a\nb", "note", "y"]
    assert table.columns[1].values.to_list() == ['x, "y"\nz', "plain"]
    assert table.lines.tolist() == [3, 6]


def test_a_stray_quote_swallows_no_rows():
    assert values('pipe,y\n5" steel,1\nplain,2\n7",3\n') == {
        "pipe": ['5" steel', "plain", '7"'],
        "y": [1, 2, 3],
    }


def test_a_file_that_begins_like_compressed_data(tmp_path):
    path = tmp_path / ("[a]*.csv" if os.name == "posix" else "[a].csv")
    path.write_text("x^2,y\n" + BODY)
    assert values(path) == {"x^2": CLEAN["x"], "y": CLEAN["y"]}


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["column 1", "column 2"], 3),
        ("A title\n" + BODY, ["column 1", "column 2"], 3),
        ("NA,3\n" + BODY, ["column 1", "column 2"], 4),
        ("about 2,3\n" + BODY, ["column 1", "column 2"], 4),
        ("a,1,2\nb,3,5\nc,4,4\n", ["column 1", "column 2", "column 3"], 3),
        ("1,2,3\n2,5,4\n3,1,8\n", ["column 1", "column 2", "column 3"], 3),
        ("x,y\nNA,NA\noops,3\n" + BODY, ["x", "y"], 5),
        ("x,,x,x (2)\n1,2,3,4\n5,6,7,9\n", ["x", "column 2", "x (3)", "x (2)"], 2),
        ("x,2020\n" + BODY, ["x", "2020"], 3),
        ("land,2019,2020\nA,1.5,2\nB,3,4\n", ["land", "2019", "2020"], 2),
        ("2018,2019,2020\n2000,2100,1900\n1990,2030,2050\n", ["2018", "2019", "2020"], 2),
        ("0,1,2\n0.5,1.5,2.25\n3.5,1.25,4.5\n", ["0", "1", "2"], 2),
        (",0,1\n0,5,7\n1,3,9\n", ["column 1", "0", "1"], 2),
        ('"x","y"\n"1",5,7\n"3",3,9\n', ["column 1", "x", "y"], 2),
        ("x y\nMazda 5 7\nFiat 3 9\n", ["column 1", "x", "y"], 2),
        ("living area  sale price\n1.5  2\n3    4\n", ["living area", "sale price"], 2),
        ("city      x  y\nNew York  1  2\nRome      3  5\n", ["city", "x", "y"], 2),
        ("land,1990,2000,2015\nA,50.1,55,60\nB,60,66,70\n", ["land", "1990", "2000", "2015"], 2),
        ('"Source","WDI",\n\nland,1990,1991,1992,\nA,1,,3,\nB,2,,5,\n', ["land", "1990", "1991", "1992"], 2),
        ("id,400,410,420\nA,.1,.2,.3\nB,.2,.1,.4\n", ["id", "400", "410", "420"], 2),
        ("land,2020-01,2020-02\nA,1,2\nB,3,5\n", ["land", "2020-01", "2020-02"], 2),
        ("0,1,2\n2104,3,399900\n1600,3,329900\n2400,3,369000\n1416,2,232000\n", ["0", "1", "2"], 4),
        (",0\n0,2.1\n1,3.5\n2,3.1\n", ["column 1", "0"], 3),
        ("1910,1920,2084\n2206,2222,2227\n1755,1767,1796\n", ["column 1", "column 2", "column 3"], 3),
        ("Hours studied Score\n1 2.1\n2 3.9\n", ["column 1", "column 2"], 2),
        ("x y\n1 2.1 # first\n2 3.9\n3 6.2\n4 8 # check\n", ["x", "y"], 4),
        ("1850,1900\n1200,1250\n2400,2500\n", ["column 1", "column 2"], 3),
        ("0,<LOD\n20,3.9\n21,6.2\n24,8.1\n", ["column 1", "column 2"], 4),
        ("# name: a\n# columns: 2\n 1 2\n 3 5\n", ["column 1", "column 2"], 2),
        ("    x   y\n7   1 2.1\n3   2 3.9\n", ["column 1", "x", "y"], 2),
        ("x,y\n1,2\n#######,3.9\n#¡DIV/0!,7\n4,5\n", ["x", "y"], 4),
        ("x y z\n1 2 3\n4 5 6\n7 8\n", ["x", "y", "z"], 3),
        ("name,y\nSmith 1 2 3,4\nJones 4 5 6,7\n", ["name", "y"], 2),
    ],
)
def test_names(text, names, rows):
    table = read(text)
    assert ([column.name for column in table.columns], table.rows) == (names, rows)


@pytest.mark.parametrize("header", [",x,y", "Unnamed: 0,x,y", "x,y"])
def test_a_row_counter_is_no_default_feature(header):
    study, _ = fitted(f"{header}\n1,1.5,10\n2,2.25,-2.5\n3,30,7.75\n")
    assert study.problem.design.names == ["intercept", "x"]


def test_a_note_in_the_margin_is_no_default_target():
    assert fitted("x,y,,\n1.5,10,slope,0.4\n2.25,-2.5,,\n30,7.75,,\n")[0].problem.target == "y"


def test_a_spaced_row_with_a_gap_is_left_out_rather_than_shifted():
    assert values("a b c\n1 2 3\n4   6\n7 8 9\n")["b"] == [2, None, 8]


@pytest.mark.parametrize(
    ("last", "rows"),
    [
        ("Total,21,66", 6),
        (",21,66", 6),
        ("Mean,3.5,11\nMax,6,16", 6),
        ("All,21,66", 6),
        ("Mean,3.5,11\nSE,0.8,1.5", 6),
        ("\n,3.5,11", 6),
        ("Max,2,9", 7),
    ],
)
def test_summary_rows_are_not_data(last, rows):
    table = read("who,x,y\n" + "".join(f"p{n},{n},{2 * n + 4}\n" for n in range(1, 7)) + last)
    assert table.rows == rows
    assert bool(table.notes) == (rows == 6)


def test_subtotals_and_a_leading_total_are_not_data():
    assert values("g,x,y\nTotal,10,26\na,1,5\na,2,6\na Total,3,11\nb,3,7\nb,4,8\nb Total,7,15\n")["x"] == [
        1,
        2,
        3,
        4,
    ]


def test_thousands_marks_may_first_appear_late():
    assert values("x;y\n" + "1;600\n" * 400 + "2;1.000\n3;1.001\n")["y"][-2:] == [1000, 1001]


def test_total_as_a_category_is_data():
    assert read("sex,x,y\nMale,1,2\nTotal,3,4\nMale,2,5\nTotal,6,7\n").rows == 4


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0,435", "2,87", "1,234"], [0.435, 2.87, 1.234]),
        (["1,234.5", "12,345,678", "1,234"], [1234.5, 12345678, 1234]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["2.104", "852", "1.600"], [2104, 852, 1600]),
        (["1 234,5", "2\u202f000"], [1234.5, 2000]),
        (["1'234.5", "1,23,456"], [1234.5, 123456]),
        (["$1,200.50 ", "-$3", "$-4", "($5.00)", "6"], [1200.5, -3, -4, -5, 6]),
        (["12,5 €", "3 €", "$4"], [12.5, 3, None]),
        (["11.12%", "5 %", "0", "0.07"], [11.12, 5, 0, None]),
        (["−2.5", ".5", "3504.", "+1e-3", "7-", "１２"], [-2.5, 0.5, 3504, 0.001, -7, 12]),
        (["$5.50", "$-", "1.0D+02"], [5.5, 0, 100]),
        (["300", "400", "5k"], [300, 400, None]),
        (["1.5", "2.5", "3,5"], [1.5, 2.5, None]),
        (["1", "", "NA", "?", "***", "inf", "oops", "#DIV/0!", "1e999", "2"], [1, *[None] * 8, 2]),
    ],
)
def test_number_format(cells, expected):
    column = one_column(*cells)
    assert (column.values.to_list(), column.question) == (expected, None)


@pytest.mark.parametrize(
    ("cell", "separator", "beside", "expected"),
    [
        ("1,234", ",", "7", 1234),
        ("1,234", ";", "7.5", 1234),
        ("1,234", "\t", "7,5", 1.234),
        ("1,234", ";", "7", 1.234),
        ("1.234", ";", "7,5", 1234),
        ("1.234", "\t", "7", 1.234),
        ("1.234", ",", '"7,5"', 1.234),
    ],
)
def test_the_rest_of_the_file_settles_a_column_that_reads_both_ways(cell, separator, beside, expected):
    column = one_column(cell, cell, separator=separator, beside=beside)
    assert (column.values[0], column.question) == (expected, None)


@pytest.mark.parametrize(
    ("text", "cause", "slopes"),
    [
        ("x\ty\n1,001\t1\n2,001\t2\n", "may mean 1.001 or 1001", [0.001, 1]),
        ("x;y\n1.500;1\n2.500;2\n", "may mean 1.500 or 1500", [1, 0.001]),
        ("x,y\n01/02/2024,1\n02/02/2024,2\n", "begin with the day or with the month", [1, 1 / 31]),
        ("x,y\n1.500 €,1\n2.500 €,2\n", "may mean 1.500 or 1500", [1, 0.001]),
        ("x,y\n24-01-15,1\n24-01-16,2\n", "with the day or with the year", [1 / 365, 1]),
        ("0,1\n0.5,2.5\n1.5,3.5\n", "may be column names or a row of data", [1, 11 / 7]),
    ],
)
def test_true_ambiguity_is_asked_and_one_answer_settles_it(text, cause, slopes):
    with pytest.raises(InputError, match=cause) as refusal:
        fitted(text)
    answers = [fitted(text, method="normal", **fix.changes)[1].theta()[1] for fix in refusal.value.fixes]
    assert answers == pytest.approx(slopes)


def test_an_ambiguous_column_outside_the_model_asks_nothing():
    assert fitted("day,x,y\n01/02/2024,1,2\n02/02/2024,2,5\n")[0].problem.design.names == ["intercept", "x"]


def test_a_columns_type_follows_from_all_its_rows():
    table = read("a,b,c\n" + "1,,2\n" * 30_000 + "1.75,4.5,oops\n")
    assert [column.kind for column in table.columns] == [Kind.NUMBER] * 3
    assert [column.values[-1] for column in table.columns] == [1.75, 4.5, None]


def test_rows_are_left_out_only_for_columns_in_the_model_and_the_user_is_told():
    text = "a,b,y\n1,?,2\n2,5,3\n\n3,oops,5\n4,1,4\n5,2,9\n"
    assert len(fitted(text, features=("a",))[0].problem.rows) == 5
    study, _ = fitted(text)
    assert study.notes()[0] == "Left out 2 rows with no usable “b” (it reads “?” and “oops”): lines 2 and 5."
    assert str(study.rows_text) == "3 of 5 rows used, 2 left out"


def test_extra_missing_codes_match_by_value():
    assert one_column("-200", "-200,0", "bad", "1,5", missing=("−200", "bad")).values.to_list() == [
        *[None] * 3,
        1.5,
    ]


@pytest.mark.parametrize(
    ("cell", "days"),
    [
        *[(cell, 0) for cell in ("2024-03-25", "2024/3/25", "25.03.2024", "3/25/24", "25-Mar-2024")],
        *[(cell, 0) for cell in ("March 25, 2024", "2024年3月25日", "2024-03-25T02:00:00+02:00")],
        ("2024-03-25 18:00", 0.75),
        ("3/25/2024 6:00:00 PM", 0.75),
        ("2024-03", -24),
        ("Mar 2024", -24),
        ("Mar-24", -24),
        ("2024M03", -24),
        ("2024Q2", 7),
        ("Monday, March 25, 2024", 0),
    ],
)
def test_dates_are_days_since_1970(cell, days):
    column = one_column(cell, "NA", cell)
    assert str(column.label) == "v (days since 1970-01-01)"
    assert column.values[0] == (datetime.date(2024, 3, 25) - datetime.date(1970, 1, 1)).days + days


def test_one_late_date_settles_the_whole_column():
    column = one_column(*["01/02/2024"] * 1000, "13/02/2024")
    assert (column.values[-1] - column.values[0], column.question) == (12, None)


def test_times_are_hours():
    column = one_column("18.30.00", "6:15", "12:00 am")
    assert (str(column.label), column.values.to_list()) == ("v (hours)", [18.5, 6.25, 0])


@pytest.mark.parametrize(
    ("cells", "gap"),
    [
        (["58:30", "1:01:30"], 0.05),
        (["01:30.5", "02:06.5"], 0.01),
        (["2012/13", "2013/14"], 366),
        (["12.2020", "01.2021"], 31),
    ],
)
def test_the_column_shows_what_its_cells_mean(cells, gap):
    assert np.diff(one_column(*cells).values) == pytest.approx([gap])


def test_options_override_what_is_detected():
    text = "é;b\nx;y\n1.500;2\n".encode("cp850")
    assert values(text, encoding="cp850", separator="semicolon", decimal="comma", header_row=1) == {
        "é": [1500],
        "b": [2],
    }
    assert values(text, encoding="cp850", header_row=2, decimal="point") == {"x": [1.5], "y": [2]}
    assert values("5,6\n1,2\n", header_row=1) == {"5": [1], "6": [2]}


def test_a_workbook_keeps_every_digit_its_dates_and_its_row_numbers():
    rows = [[0.1 + 1e-15, 1.234, datetime.date(1970, 1, 3), "2,5"]] * 3
    data = workbook(
        Notes=[["Read me"]], Data=[[], [None, "Title"], *([None, *row] for row in [list("abcd"), *rows])]
    )
    table = read(data)
    assert [table.column(name).values[0] for name in "abcd"] == [0.1 + 1e-15, 1.234, 2, 2.5]
    assert (table.sheets, table.lines.tolist()) == (("Notes", "Data"), [4, 5, 6])


@pytest.mark.parametrize("sheet", ["B", "2"])
def test_a_sheet_can_be_chosen(sheet):
    data = workbook(A=[["x", "y"], *[[1, 2]] * 3], B=[["p", "q"], [3, 4]], Empty=[])
    assert values(data, sheet=sheet) == {"p": [3], "q": [4]}
    with pytest.raises(InputError, match=r"no sheet “C”\. Its sheets are “A”, “B” and “Empty”"):
        read(data, sheet="C")
    with pytest.raises(InputError, match="empty"):
        read(data, sheet="Empty")


def test_a_far_off_cell_is_refused_before_the_sheet_is_laid_out():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    output = io.BytesIO()
    book.save(output)
    with pytest.raises(InputError, match="row 1,048,576 and column 16,384"):
        read(output.getvalue())


def test_long_rows_are_refused_by_line_or_skipped():
    text = "x,y\n1,2\n3,4,5\n6,7\n8,9\n"
    with pytest.raises(InputError, match="more than the table's 2 cells on line 3") as refusal:
        read(text)
    table = read(text, **refusal.value.fixes[0].changes)
    assert np.array_equal(table.lines, [2, 4, 5])
    assert "line 3" in str(table.notes[0])


def test_one_decimal_comma_does_not_spoil_a_column_that_is_said_to_have_points():
    study, _ = fitted("x;y\n1,234;1\n12,34;2\n2,500;3\n800;4\n3,100;6\n", decimal="point")
    assert study.problem.rows.inputs[0].tolist() == [1234, 2500, 800, 3100]


def test_a_bar_that_ends_a_quoted_name_is_no_separator():
    table = read_table(source('a,"b|",y\n1,2,3\n2,1,5\n3,7,1\n'))
    assert [column.name for column in table.columns] == ["a", "b|", "y"]
