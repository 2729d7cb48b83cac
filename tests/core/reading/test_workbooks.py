"""Each format of workbook gives the text that its sheet shows."""

import io
import random
import struct
import zipfile
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from xml.sax.saxutils import escape

import openpyxl
import pytest
import xlwt

from core.errors import InputError
from core.reading import read_table
from core.reading.formats import unpack
from core.support import limits
from core.support.progress import Cancelled, Progress
from tests.support import source

TABLE = [["x", "y"], [1, 2.5], [2, 4], [3, 7]]
TEXT = [["x", "y"], ["1", "2.5"], ["2", "4"], ["3", "7"]]
SHEET = "xl/worksheets/sheet1.xml"


@dataclass
class Shown:
    value: object
    form: str


class Sheet:
    """Rows, further cells by (row, column), and merges as (top, bottom, left, right), all from 0."""

    def __init__(self, rows, more=(), merges=(), hidden=False):
        cells = {(i, j): cell for i, row in enumerate(rows) for j, cell in enumerate(row) if cell is not None}
        self.cells = {
            place: cell if isinstance(cell, Shown) else Shown(cell, "General")
            for place, cell in sorted((cells | dict(more)).items())
        }
        self.merges, self.hidden = merges, hidden


def zipped(parts):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return output.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(data, part, old, new):
    parts = parts_of(data)
    assert old in parts[part]
    return zipped(parts | {part: parts[part].replace(old, new)})


def saved(book):
    book.save(output := io.BytesIO())
    return output.getvalue()


def serial(value):
    if isinstance(value, time):
        value = datetime.combine(date.min, value) - datetime.min
    elif isinstance(value, date):
        value = datetime.fromisoformat(value.isoformat()) - datetime(1899, 12, 30)
    return value / timedelta(days=1) if isinstance(value, timedelta) else value


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, sheet in sheets.items():
        page = book.create_sheet(name)
        page.sheet_state = "hidden" if sheet.hidden else "visible"
        for (i, j), cell in sheet.cells.items():
            page.cell(i + 1, j + 1, cell.value).number_format = cell.form
        for top, bottom, left, right in sheet.merges:
            page.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    return saved(book)


def xls(**sheets):
    book = xlwt.Workbook()
    for name, sheet in sheets.items():
        page = book.add_sheet(name)
        page.visibility = int(sheet.hidden)
        for (i, j), cell in sheet.cells.items():
            page.write(i, j, serial(cell.value), xlwt.easyxf(num_format_str=cell.form))
        page.merged_ranges.extend(sheet.merges)
    return saved(book)


def record(kind, body=b""):
    def varint(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)

    return varint(kind) + varint(len(body)) + body


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def xlsb(**sheets):
    forms = list(dict.fromkeys(cell.form for sheet in sheets.values() for cell in sheet.cells.values()))
    amount = struct.pack("<I", len(forms))
    styles = record(615, amount)
    styles += b"".join(record(44, struct.pack("<H", 164 + k) + wide(form)) for k, form in enumerate(forms))
    styles += record(626, struct.pack("<I", 1)) + record(47, bytes(16)) + record(617, amount)
    styles += b"".join(record(47, struct.pack("<HH12x", 0, 164 + k)) for k in range(len(forms)))
    parts, entries, links = {"xl/styles.bin": styles}, b"", ""
    for k, (name, sheet) in enumerate(sheets.items()):
        entries += record(156, struct.pack("<II", sheet.hidden, k + 1) + wide(f"rId{k}") + wide(name))
        links += f'<Relationship Id="rId{k}" Target="worksheets/sheet{k}.bin"/>'
        body, row = record(129) + record(148, bytes(16)) + record(145), None
        for (i, j), cell in sheet.cells.items():
            if i != row:
                body += record(0, struct.pack("<I13x", row := i))
            start = struct.pack("<II", j, forms.index(cell.form))
            if isinstance(cell.value, str):
                body += record(6, start + wide(cell.value))
            else:
                body += record(5, start + struct.pack("<d", serial(cell.value)))
        merges = b"".join(record(176, struct.pack("<4I", *merge)) for merge in sheet.merges)
        parts[f"xl/worksheets/sheet{k}.bin"] = body + record(146) + merges + record(130)
    parts["xl/workbook.bin"] = (
        record(131) + record(143) + entries + record(144) + record(157, bytes(26)) + record(132)
    )
    return zipped(parts | {"xl/_rels/workbook.bin.rels": f"<Relationships>{links}</Relationships>"})


def ods_cell(cell, spans):
    value, text = cell.value, ""
    if isinstance(value, str) and value.startswith("="):
        stored = f'table:formula="of:{value}"'
    elif isinstance(value, str):
        stored, text = 'office:value-type="string"', f"<text:p>{escape(value)}</text:p>"
    elif isinstance(value, date):
        stored = f'office:value-type="date" office:date-value="{value.isoformat()}"'
    elif isinstance(value, time | timedelta):
        minutes, seconds = divmod(round(serial(value) * 86400, 3), 60)
        clock = f"PT{minutes // 60:02.0f}H{minutes % 60:02.0f}M{seconds:06.3f}S"
        stored = f'office:value-type="time" office:time-value="{clock}"'
    else:
        kind = "percentage" if cell.form.endswith("%") else "float"
        stored = f'office:value-type="{kind}" office:value="{value}"'
    return f"<table:table-cell {stored} {spans}>{text}</table:table-cell>"


def ods_of(tables):
    hidden = '<style:style style:name="hidden" style:family="table">'
    hidden += '<style:table-properties table:display="false"/></style:style>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content><office:automatic-styles>{hidden}"
            f"</office:automatic-styles><office:body><office:spreadsheet>{tables}</office:spreadsheet>"
            "</office:body></office:document-content>",
        }
    )


def ods(**sheets):
    xml = ""
    for name, sheet in sheets.items():
        spans = {
            (top, left): f'table:number-rows-spanned="{bottom - top + 1}" '
            f'table:number-columns-spanned="{right - left + 1}"'
            for top, bottom, left, right in sheet.merges
        }
        xml += f'<table:table table:name="{name}" table:style-name="{"hidden" if sheet.hidden else "shown"}">'
        row = 0
        for i in dict.fromkeys(i for i, _ in sheet.cells):
            if i > row:
                xml += f'<table:table-row table:number-rows-repeated="{i - row}">'
                xml += "<table:table-cell/></table:table-row>"
            xml, row, column = xml + "<table:table-row>", i + 1, 0
            for j in (j for own, j in sheet.cells if own == i):
                if j > column:
                    xml += f'<table:table-cell table:number-columns-repeated="{j - column}"/>'
                xml, column = xml + ods_cell(sheet.cells[i, j], spans.get((i, j), "")), j + 1
            xml += "</table:table-row>"
        xml += "</table:table>"
    return ods_of(xml)


every_format = pytest.mark.parametrize("write", [xlsx, xls, xlsb, ods])


def opened(data, sheet=None):
    return unpack(data, sheet, Progress())


def shown(data, sheet=None):
    return [line.split("\t") for line in opened(data, sheet).data.decode().splitlines()]


def values(data):
    return {column.name: column.values.to_list() for column in read_table(source(data)).columns}


@every_format
def test_a_sheet_keeps_its_digits_and_its_places(write):
    data = write(S=Sheet([[], [None, "größe", "y"], [None, 0.1 + 1e-15, 1.234], [], [None, -3, "a\nb"]]))
    assert shown(data) == [
        ["", "", ""],
        ["", "größe", "y"],
        ["", "0.100000000000001", "1.2340"],
        ["", "", ""],
        ["", "-3", "a b"],
    ]
    assert opened(data).is_sheet and str(opened(data).form) == "Sheet “S”"


@every_format
def test_the_first_visible_table_is_read_unless_another_is_chosen(write):
    data = write(
        Notes=Sheet([["Read me"]]),
        Old=Sheet([[9, 9]] * 4, hidden=True),
        Empty=Sheet([]),
        Data=Sheet(TABLE),
        Next=Sheet([[8, 8]] * 4),
    )
    assert shown(data) == TEXT and opened(data).sheets == ("Notes", "Old", "Empty", "Data", "Next")
    assert shown(data, "Old") == shown(data, "2") == [["9", "9"]] * 4 and shown(data, "Empty") == []
    with pytest.raises(InputError, match="no sheet “Z”"):
        opened(data, "Z")


@every_format
def test_three_rows_make_a_table(write):
    assert shown(write(Notes=Sheet([["Read me"]]), Data=Sheet(TABLE[1:]))) == TEXT[1:]


@every_format
def test_a_merged_value_belongs_to_each_row_but_to_one_column(write):
    rows = [
        ["Title"],
        [],
        ["group", "dose", "x", "y"],
        ["a", 5, 1, 2],
        [None, None, 2, 4],
        ["b", 7, None, 5],
        [None, 8, 4, 9],
    ]
    data = write(S=Sheet(rows, merges=[(0, 1, 0, 3), (3, 4, 0, 0), (3, 4, 1, 1), (5, 6, 0, 0), (5, 5, 1, 2)]))
    assert shown(data)[:2] == [["Title", "", "", ""], [""] * 4]
    assert shown(data)[3:] == [list("a512"), list("a524"), ["b", "7", "", "5"], list("b849")]
    assert values(data)["dose"] == [5, 5, 7, 8]


@pytest.mark.parametrize("write", [xls, xlsb, ods])
def test_a_value_that_a_merge_covers_is_not_read(write):
    data = write(S=Sheet([[1, 99, 3], [99, 99, 4]], merges=[(0, 1, 0, 1)]))
    assert shown(data) == [["1", "", "3"], ["1", "", "4"]]


def test_a_name_merged_down_a_header_of_two_rows():
    rows = [["n", "Scores"], [None, "maths", "art"], [1, 2, 3], [2, 5, 4], [4, 4, 9]]
    data = xlsx(S=Sheet(rows, merges=[(0, 1, 0, 0), (0, 0, 1, 2)]))
    assert values(data) == {"n": [1, 2, 4], "maths": [2, 5, 4], "art": [3, 4, 9]}


@every_format
def test_fractions_of_a_second_are_kept(write):
    def row(k):
        return [
            Shown(timedelta(hours=15 * k, seconds=1.25), "[h]:mm:ss.00"),
            Shown(time(k, 0, 1, 500_000), "hh:mm:ss.0"),
            Shown(datetime(1970, 1, 2 + k, 0, 0, 0, 864_000), "yyyy-mm-dd hh:mm:ss.000"),
            Shown(date(1970, 1, 2 + k), "yyyy-mm-dd"),
            k * k,
        ]

    read = values(write(S=Sheet([list("abcdy"), *map(row, range(4))])))
    assert read["a"] == pytest.approx([15 * k + 1.25 / 3600 for k in range(4)], rel=1e-12)
    assert read["b"] == pytest.approx([k + 1.5 / 3600 for k in range(4)], rel=1e-12)
    assert read["c"] == pytest.approx([k + 1.00001 for k in range(4)], rel=1e-12)
    assert read["d"] == [1, 2, 3, 4]


@every_format
def test_a_percentage_is_written_as_it_is_shown_with_all_its_digits(write):
    cases = {
        0.012: "1.2%",
        0.07: "7%",
        1.1 / 100: "1.1%",
        0.01234: "1.2340%",
        -2: "-200%",
        1e-9: "0.0000001%",
        0: "0%",
    }
    cases[0.123456789012345] = "12.3456789012345%"
    rows = [[Shown(value, form) for form in ("0%", "0.0%", '0.0"%"')] for value in cases]
    text = shown(write(S=Sheet([[Shown("rate", "0%"), "b", "c"], *rows])))
    assert [row[:2] for row in text] == [["rate", "b"], *([one, one] for one in cases.values())]
    assert text[1][2] == "0.012"


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_column_of_formulas_without_values_is_refused(write):
    data = write(S=Sheet([["x", "z", "y"], *([k, k * k, f"=A{k + 1}*2"] for k in range(1, 5))]))
    with pytest.raises(InputError, match=r"formulas in C2:C5 have no stored values\. Open"):
        opened(data)


@pytest.mark.parametrize("write", [xlsx, ods])
def test_other_formulas_without_values_are_named_in_a_note(write):
    data = write(S=Sheet([*TABLE, [4, "=B4+1"]], {(1, 27): "=SUM(A2:A4)"}), Other=Sheet([["=1"]] * 5))
    assert "blank: AB2 and B5." in str(*opened(data).notes)
    assert shown(data)[4][:2] == ["4", ""]


def test_a_formula_of_an_ods_may_give_empty_text():
    data = ods(S=Sheet([[1, 2, "=A1"]] * 3))
    assert not opened(edited(data, "content.xml", b'A1" >', b'A1"><text:p/>')).notes


def test_stored_results_are_read_but_not_zeros_that_await_calculation():
    data = xlsx(S=Sheet([["x", "y"], *[[1, "=A2"]] * 3]))
    empty = b"<v />" if b"<v />" in parts_of(data)[SHEET] else b"<v></v>"
    assert shown(edited(data, SHEET, empty, b"<v>7</v>"))[1] == ["1", "7"]
    assert not opened(edited(data, SHEET, b"><f>", b' t="str"><f>')).notes
    zeros = edited(data, SHEET, empty, b"<v>0</v>")
    with pytest.raises(InputError, match="B2:B4"):
        opened(zeros)
    assert shown(edited(zeros, "xl/workbook.xml", b'fullCalcOnLoad="1"', b""))[1] == ["1", "0"]


@pytest.mark.parametrize("write", [xlsx, xlsb, ods])
@pytest.mark.parametrize("far", [(1_048_575, 16_383), (999_999, 18), (250, 16_383)])
def test_a_far_cell_matters_only_on_the_sheet_in_use(write, far, monkeypatch):
    monkeypatch.setattr(limits, "SHEET_CELLS", 1000)
    data = write(Notes=Sheet([["a", "b"]] * 4, {far: 1}), Data=Sheet(TABLE), Next=Sheet(TABLE, {far: 1}))
    assert shown(data) == shown(data, "Data") == TEXT
    with pytest.raises(InputError, match=f"row {far[0] + 1:,} and column {far[1] + 1:,}"):
        opened(data, "Next")


@every_format
def test_a_table_with_a_far_cell_is_not_passed_over_for_the_next(write, monkeypatch):
    monkeypatch.setattr(limits, "SHEET_CELLS", 1000)
    data = write(First=Sheet(TABLE, {(60_000, 200): 1}), Second=Sheet(TABLE))
    with pytest.raises(InputError, match="row 60,001"):
        opened(data)
    assert shown(data, "Second") == TEXT


@pytest.mark.parametrize("write", [xlsx, xlsb, ods])
def test_a_table_that_is_too_wide_is_not_passed_over_for_the_next(write):
    with pytest.raises(InputError, match="5,000 columns"):
        opened(write(First=Sheet(TABLE, {(0, 16_383): 1}), Second=Sheet(TABLE)))


def test_cells_without_addresses_and_with_prefixes():
    row = "<x:row><x:c><x:v>1</x:v></x:c><x:c s='1'><x:v>0.5</x:v></x:c></x:row>"
    xml = f"<x:worksheet xmlns:x='x'><x:sheetData>{row * 2}</x:sheetData></x:worksheet>"
    assert shown(zipped(parts_of(xlsx(S=Sheet([[Shown(1, "0%")]]))) | {SHEET: xml})) == [["1", "50%"]] * 2


def test_repeated_cells_of_an_ods():
    def repeated(rows, columns):
        cell = f'<table:table-cell table:number-columns-repeated="{columns}" '
        cell += 'office:value-type="percentage" office:value="0.5"/>'
        row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'
        return ods_of(f'<table:table table:name="S">{row}</table:table>')

    assert shown(repeated(3, 2)) == [["50%"] * 2] * 3
    with pytest.raises(InputError, match="20,000,000 cells"):
        opened(repeated(10**9, 10**9))


def test_a_repeated_text_of_an_ods_is_held_to_the_limit():
    row = b'<table:table-row table:number-rows-repeated="1000000">'
    with pytest.raises(InputError, match="1 GB"):
        opened(edited(ods(S=Sheet([["a" * 100_000]])), "content.xml", b"<table:table-row>", row))


def test_one_text_in_many_cells_is_held_to_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 1_000_000)
    with pytest.raises(InputError, match="unpacks to more"):
        opened(xls(S=Sheet([["a" * 30_000]] * 300)))


def test_passwords_and_other_documents_are_named():
    def renamed(stream):
        data = bytearray(xls(S=Sheet(TABLE)))
        at = data.index("Workbook".encode("utf-16-le"))
        data[at : at + 66] = struct.pack("<64sH", stream.encode("utf-16-le"), 2 * len(stream) + 2)
        return bytes(data)

    locked = [
        renamed("EncryptedPackage"),
        xls(S=Sheet(TABLE)).replace(b"\xe1\x00\x02\x00\xb0\x04", b"\x2f\x00\x02\x00\x00\x00"),  # FILEPASS
        edited(ods(S=Sheet(TABLE)), "META-INF/manifest.xml", b"/>", b"><manifest:encryption-data/>"),
    ]
    for data in locked:
        with pytest.raises(InputError, match="password"):
            opened(data)
    with pytest.raises(InputError, match="another kind"):
        opened(renamed("WordDocument"))


def test_a_loop_of_sectors_is_refused():
    def entry(name, kind, child, first):
        return struct.pack(
            "<64sHBx3i36xii4x", name.encode("utf-16-le"), 2 * len(name) + 2, kind, -1, -1, child, first, 64
        )

    header = xls(S=Sheet(TABLE))[:44] + struct.pack("<9i", 1, 1, 0, 4096, 2, 1, -2, 0, 0)
    directory = (entry("Root Entry", 5, 1, 3) + entry("Workbook", 2, -1, 0)).ljust(512, b"\0")
    sectors = [header, struct.pack("<4i", -3, -2, -2, -2), directory, struct.pack("<i", 0), b""]
    with pytest.raises(InputError, match="form a loop"):
        opened(b"".join(sector.ljust(512, b"\xff") for sector in sectors))


@every_format
def test_a_truncated_workbook_is_refused(write):
    data = write(S=Sheet(TABLE))
    with pytest.raises(InputError, match="damaged or incomplete"):
        opened(data[: len(data) // 2])


@every_format
def test_reading_can_be_cancelled(write):
    with pytest.raises(Cancelled):
        unpack(write(S=Sheet(TABLE)), None, Progress(cancelled=True))


def corrupted(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 3, 10])):
        at, junk = rng.randrange(len(data)), rng.choice([rng.randbytes(1), b"\xff" * 4, b"\0", b"9"])
        data[at : at + len(junk)] = junk
    return bytes(data)


@every_format
@pytest.mark.parametrize("seed", range(2))
def test_corruption_gives_a_sheet_or_a_message(write, seed):
    rng, outcomes = random.Random(seed), set()
    rows = [*TABLE, [Shown(0.5, "0%"), Shown(date(2020, 1, 2), "yyyy-mm-dd")]]
    original = write(Notes=Sheet([["a"]]), Data=Sheet(rows, merges=[(1, 2, 0, 0)]))
    for _ in range(150):
        if write is xls or rng.random() < 0.2:
            data = corrupted(original, rng)
        else:  # within a sound zip, whose checksums would otherwise catch it
            parts = parts_of(original)
            name = rng.choice(list(parts))
            data = zipped(parts | {name: corrupted(parts[name], rng)})
        try:
            opened(data)
            outcomes.add("read")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
