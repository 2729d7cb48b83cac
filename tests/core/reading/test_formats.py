"""Archives, and the formats that state their own names and types."""

import gzip
import io
import random
import struct
import subprocess
import sys
import tarfile
import tracemalloc
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd
import polars as pl
import pyreadstat
import pytest

from core.errors import InputError
from core.reading.dates import read_dates, read_times
from core.reading.formats import Delimited, unpack
from core.reading.snapshot import FileBytes
from core.support import limits, memory
from core.support.progress import Cancelled, Progress
from tests.support import ROOT, workbook

CSV = b"x,y\n1,2\n2,4\n3,7\n"
FRAME = pl.DataFrame({"x": [1.5, None, 3.0] * 20, "g": ["a", "é", "b"] * 20, "y": range(60)})
ARFF = """% A comment, with "quotes", numbers 1,2,3 and é
@RELATION 'a b'

@attribute 'größe (cm)'\tREAL % trailing
@attribute g{1, 'two, too', 3}
@attribute "note" string
@attribute when date "dd/MM/yyyy 'at' HH:mm"
@attribute n integer [0,9]
@data
1.5,1,'it\\'s 5%',"02/01/1970 at 12:00",1
% between
?, 'two, too', '?', ?, 2.5 % why

{0 -2e3, 2 中文}
"""


def opened(data, sheet=None):
    return unpack(data, sheet, Progress())


def columns(data):
    table = opened(data)
    assert table.cells.columns == list(map(str, range(len(table.names))))
    assert set(table.cells.dtypes) <= {pl.Float64(), pl.String()}
    return {name: cells.to_list() for name, cells in zip(table.names, table.cells, strict=True)}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(output := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def parquet(frame, **options):
    frame.write_parquet(output := io.BytesIO(), **options)
    return output.getvalue()


@pytest.fixture
def written(tmp_path):
    def write(kind, frame=FRAME, **options):
        path = tmp_path / "file"
        match kind:
            case "sav" | "zsav":
                pyreadstat.write_sav(frame, path, compress=kind == "zsav", **options)
            case "dta":
                pyreadstat.write_dta(frame, path, **options)
            case "old dta":
                pd.DataFrame(frame.to_dict(as_series=False)).to_stata(path, version=114, write_index=False)
            case "parquet":
                return parquet(frame)
            case "plain parquet":
                return parquet(frame, compression="uncompressed")
            case "arff":
                header = "@relation r\n@attribute x real\n@attribute g string\n@attribute y real\n@data\n"
                return (header + frame.write_csv(include_header=False, null_value="?")).encode()
            case "gzip":
                return gzip.compress(write("arff"))
            case "zip":
                return zipped({"a": write("parquet")})
        return path.read_bytes()

    return write


KINDS = ["sav", "zsav", "dta", "old dta", "parquet", "plain parquet", "arff", "gzip", "zip"]
every_kind = pytest.mark.parametrize("kind", KINDS)


@pytest.mark.parametrize(
    "text",
    [CSV, b"", b"PAR1,PAR2\n1,2\n", b"PARENT,x\n", b"$FL2,x\n", b"% c\n1 2\n", CSV.decode().encode("utf-16")],
)
def test_plain_text_is_handed_back(text):
    assert opened(text) == Delimited(text) and opened(text).data is text


def test_plain_text_costs_one_look_and_no_library():
    file = io.BytesIO(CSV * 100_000)
    data = FileBytes(file, len(CSV) * 100_000)
    assert opened(data).data is data and file.tell() <= 4096
    code = (
        "import sys; from core.reading.formats import unpack; from core.support.progress import Progress;"
        "unpack(b'1,2', None, Progress());"
        "assert not {'python_calamine', 'xlrd', 'pyreadstat', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@every_kind
def test_each_format_gives_the_same_columns(kind, written):
    data = written(kind)
    expected = {"x": [1.5, None, 3] * 20, "g": ["a", "é", "b"] * 20, "y": list(range(60))}
    assert columns(data) == columns(FileBytes(io.BytesIO(data), len(data))) == expected


def test_gzip_holds_text_or_a_workbook():
    assert (opened(gzip.compress(CSV)).data, str(opened(gzip.compress(CSV)).form)) == (CSV, "gzip")
    book = opened(gzip.compress(workbook(A=[[1]], B=[[2]])), "B")
    assert (book.data, book.sheets, str(book.form)) == (b"2\n", ("A", "B"), "gzip, Sheet “B”")


def test_a_stream_too_long_to_keep_at_first_is_read_whole(monkeypatch):
    monkeypatch.setattr("core.reading.formats.inflation._KEPT_BYTES", 300_000)
    text = b"".join(b"%d,1\n" % k for k in range(150_000))
    assert opened(gzip.compress(text)).data == opened(zipped({"a": text})).data == text


def test_a_zip_offers_its_tables_like_sheets():
    data = zipped(
        {
            "d/": b"",
            "__MACOSX/d/._a.csv": CSV,
            "d/README.txt": CSV,
            "d/plot.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01",
            "about.txt": b"Collected in 2020 by us.\nSee page 3,\nor write.\n",
            "paper.docx": zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
            "d/a.csv": CSV,
            "b.xlsx": workbook(P=[[1]], Q=[[2]]),
        }
    )
    first = opened(data)
    assert (first.data, str(first.form)) == (CSV, "“d/a.csv” in a zip archive")
    assert first.sheets == ("about.txt", "paper.docx", "d/a.csv", "b.xlsx")
    assert opened(data, "b.xlsx").sheets[-2:] == ("b.xlsx/P", "b.xlsx/Q")
    assert opened(data, "b.xlsx/Q").data == b"2\n" and opened(data, "3").data == CSV
    with pytest.raises(InputError, match="no sheet “c”"):
        opened(data, "c")


def test_a_zip_of_one_workbook_offers_its_sheets():
    book = opened(zipped({"b.xlsx": workbook(P=[[1]], Q=[[2]])}), "Q")
    assert (book.data, book.sheets) == (b"2\n", ("P", "Q"))


def tarred():
    with tarfile.open(fileobj=(output := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))
    return output.getvalue()


def with_password(data):
    at = data.index(b"PK\x01\x02") + 8
    return data[:at] + b"\x01" + data[at + 1 :]


def arff(rows, kind="real"):
    return f"@relation r\n@attribute x {kind}\n@attribute y real\n@data\n{rows}".encode()


REFUSED = {
    "another kind": zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
    "no table in it": zipped({"README": "1,2"}),
    "no table": zipped({}),
    "password": with_password(zipped({"a.csv": CSV})),
    "a password": b"\x1c" + bytes(7) + b"ENCRYPTEDSAV" + bytes(50),
    "unusual method": zipped({"a.csv": CSV}, zipfile.ZIP_BZIP2),
    "tar archive": tarred(),
    "nested more than 3": gzip.compress(zipped({"a": gzip.compress(gzip.compress(CSV))})),
    "only lists": parquet(pl.DataFrame({"a": [[1]]})),
    "no rows": parquet(FRAME.clear()),
    "no rows of data": arff(""),
    "no @data": b"@relation r\n@attribute x real\n",
    "line 2 declares no": arff("1,2", "relational"),
    "line 6 does not have the 2 cells": arff("1,2\n3"),
    "line 5 does not have": arff("{0 1"),
    "“y” is declared numeric, but line 6 has “b”": arff("1,2\n3,b"),
    "no attribute by “2”": arff("{2 1}"),
    "weight": arff("1,2,{3}"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_the_cause_is_named(cause):
    with pytest.raises(InputError, match=cause):
        opened(REFUSED[cause])


@pytest.mark.parametrize(
    ("line", "cause"),
    [(b"1", "line longer"), (b"1,2\n", "20,000,000 rows"), (b"1," * 500 + b"\n", "unpacks to more")],
    ids=["line", "rows", "bytes"],
)
def test_a_bomb_is_refused_before_it_is_kept(line, cause, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 200_000_000)
    data = gzip.compress(line * (1_000_000 // len(line))) * 5000
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            opened(data)
        assert tracemalloc.get_traced_memory()[1] < 100_000_000
    finally:
        tracemalloc.stop()


@every_kind
@pytest.mark.parametrize(("limit", "value"), [("ROWS", 50), ("COLUMNS", 2), ("CELLS", 100)])
def test_each_limit_holds(kind, limit, value, written, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=f"limit of {value} {limit.lower()}"):
        opened(written(kind))


@every_kind
def test_memory_is_asked_for(kind, written, monkeypatch):
    monkeypatch.setattr(memory, "_UNASKED", 0)
    monkeypatch.setattr(memory, "_headrooms", lambda: [0])
    with pytest.raises(MemoryError):
        opened(written(kind))


@every_kind
def test_reading_can_be_cancelled(kind, written):
    with pytest.raises(Cancelled):
        unpack(written(kind), None, Progress(cancelled=True))


def test_the_types_of_parquet():
    frame = pl.DataFrame(
        {
            "^f.*$": pl.Series([0.1, float("nan")], dtype=pl.Float32),
            "*": [2**53, None],
            "id": pl.Series([2**53 + 1, 2**64 - 1], dtype=pl.UInt64),
            "price": [Decimal("1.10"), Decimal("-0.07")],
            "flag": [True, None],
            "level": pl.Series(["1", "2"], dtype=pl.Categorical),
            "size": pl.Series(["s", None], dtype=pl.Enum(["s", "m"])),
            "none": [None, None],
            "list": [[1], [2]],
            "late": [timedelta(hours=-1.5), timedelta(days=100)],
        }
    )
    assert columns(parquet(frame)) == {
        "^f.*$": [0.1, None],
        "*": [2**53, None],
        "id": ["9007199254740993", "18446744073709551615"],
        "price": [1.1, -0.07],
        "flag": ["true", None],
        "level": ["1", "2"],
        "size": ["s", None],
        "none": [None, None],
        "late": [-1.5, 2400],
    }
    table = opened(parquet(frame))
    assert table.categories == {5, 6} and "“list”" in str(*table.notes)


def test_parquet_is_measured_by_its_pages(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1_000_000)
    with pytest.raises(InputError, match="unpacks to more"):
        opened(parquet(pl.DataFrame({"a": ["a" * 2_000_000]}), statistics=False))


def test_a_page_of_minus_one_values_does_not_reach_polars():
    data = parquet(pl.DataFrame({"a": [1.5, None, 2.5]}), compression="uncompressed")
    with pytest.raises(InputError, match="impossible size"):
        opened(data.replace(b"\x2c\x15\x06", b"\x2c\x15\x01", 1))


def days(cells):
    return read_dates(pl.Series(cells), None, None).days.to_list()


def hours(cells):
    return read_times(pl.Series(cells)).to_list()


@pytest.mark.parametrize("kind", ["parquet", "sav", "dta"])
def test_dates_and_times_are_text_that_is_read_back(kind, written):
    moment, clock = datetime(1970, 1, 2, 0, 0, 0, 864_000), time(1, 30, 0, 360_000)
    read = columns(
        written(
            kind, pl.DataFrame({"d": [date(1969, 12, 30), None], "m": [moment, None], "t": [clock, None]})
        )
    )
    assert days(read["d"]) == [-2, None]
    assert days(read["m"]) == [pytest.approx(1.00001, rel=1e-12), None]
    assert hours(read["t"]) == [pytest.approx(1.5001, rel=1e-12), None]


def test_zones_and_durations(written):
    noon = pl.Series([datetime(1970, 1, 2, 21)]).dt.replace_time_zone("Asia/Tokyo")
    read = columns(parquet(pl.DataFrame({"z": noon, "d": [timedelta(hours=30, seconds=0.36)]})))
    assert days(read["z"]) == [1.5] and hours(read["d"]) == [pytest.approx(30.0001, rel=1e-12)]
    long = written("sav", pl.DataFrame({"t": [108_001.5]}), variable_format={"t": "TIME11.2"})
    assert columns(long) == {"t": ["30:00:01.500"]}


def test_the_periods_of_stata(written):
    forms = {"m": "%tm", "q": "%tq", "h": "%th", "w": "%tw"}
    read = columns(
        written("dta", pl.DataFrame({name: [-1.0, 53.0, None] for name in forms}), variable_format=forms)
    )
    assert read == {
        "m": ["1959-12-01", "1964-06-01", None],
        "q": ["1959-10-01", "1973-04-01", None],
        "h": ["1959-07-01", "1986-07-01", None],
        "w": ["1959-12-24", "1961-01-08", None],
    }


def test_the_labels_and_missing_values_of_spss(written):
    frame = pl.DataFrame({"sex": [1, 2, 9], "scale": [1, 3, 5], "pay": [10, -8, 99], "s": ["a", "x", ""]})
    data = written(
        "sav",
        frame,
        variable_value_labels={
            "sex": {1: "m", 2: "女"},
            "scale": {1: "low", 5: "high"},
            "pay": {99: "refused"},
        },
        missing_ranges={"sex": [9], "pay": [{"lo": -9, "hi": -1}, 99], "s": ["x"]},
    )
    assert columns(data) == {
        "sex": ["m", "女", None],
        "scale": [1, 3, 5],
        "pay": [10, None, None],
        "s": ["a", None, None],
    }
    assert opened(data).categories == {0}


def test_spss_without_a_count_of_rows(written, monkeypatch):
    data = written("sav", row_compress=True)
    data = data[:80] + struct.pack("<i", -1) + data[84:]
    assert columns(data)["y"] == list(range(60))
    monkeypatch.setattr(limits, "CELLS", 100)
    with pytest.raises(InputError, match="100 cells"):
        opened(data)


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_as_pandas_writes_it(version):
    frame = pd.DataFrame(
        {"f": pd.Series([0.1, None], dtype="float32"), "g": pd.Categorical(["u", "v"]), "n": [3, 4]}
    )
    frame.to_stata(output := io.BytesIO(), version=version, write_index=False)
    assert columns(output.getvalue()) == {"f": [0.1, None], "g": ["u", "v"], "n": [3, 4]}
    assert opened(output.getvalue()).categories == {1}


def test_the_lettered_missing_values_of_stata(written):
    frame = pd.DataFrame({"x": pd.Series([1.5, "a"], dtype=object)})
    assert columns(written("dta", frame, missing_user_values={"x": ["a"]})) == {"x": [1.5, None]}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_arff_as_weka_allows_it(ending, encoding):
    data = ARFF.replace("\n", ending).encode(encoding)
    assert columns(data) == {
        "größe (cm)": [1.5, None, -2000],
        "g": ["1", "two, too", "1"],
        "note": ["it's 5%", "?", "中文"],
        "when": ["1970-01-02 12:00:00", None, None],
        "n": [1, 2.5, 0],
    }
    table = opened(data)
    assert (table.categories, table.lines.tolist(), table.text) == ({1}, [10, 12, 14], ARFF.splitlines())


def test_arff_under_a_long_comment():
    assert columns(b"% a citation\n" * 2000 + arff("1,2")) == {"x": [1], "y": [2]}


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "arff"])
def test_a_truncated_file_is_refused(kind, written):
    data = written(kind)
    for share in (0.1, 0.5, 0.9):
        with pytest.raises(InputError, match="damaged or incomplete"):
            opened(data[: int(share * len(data))])


def corrupted(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 3, 10])):
        at, junk = rng.randrange(len(data)), rng.choice([rng.randbytes(1), b"\xff" * 4, b"\0", b"'", b"{"])
        data[at : at + len(junk)] = junk
    return bytes(data)


@every_kind
@pytest.mark.parametrize("seed", range(2))
def test_corruption_gives_a_table_or_a_message(kind, seed, written):
    rng, original, refusals = random.Random(seed), written(kind), 0
    for _ in range(150):
        try:
            opened(corrupted(original, rng))
        except InputError:
            refusals += 1
    assert refusals
