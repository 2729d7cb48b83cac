"""A file that cannot be used gets a message that names the cause."""

import io
import random
import zipfile

import pytest

from core.errors import InputError
from core.reading import read_table
from core.support import limits
from core.support.progress import Cancelled, Progress
from resources import samples
from tests.support import fitted, source, workbook


def archive(**members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return output.getvalue()


REFUSED = {
    "it is empty": b"",
    "is empty": b"\xef\xbb\xbf \r\n\n",
    "binary": random.Random(0).randbytes(5000),
    "binary data": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(100),
    "header but no rows": b"x,y\n",
    "all text": b"a,b\nc,d\ne,f\n",
    "only one column": b"x\n1\n2\n",
    "line longer than the limit": b"1," * 1_000_000,
    "limit of 5,000 columns": (b"1," * 6000 + b"\n") * 2,
    "quote that opens on line 3": b'a,b\nx,1\n"y,2\nz,3\n',
    "2 column names but the rows have 4 cells": b"x,y\n1,5,2,5\n3,5,4,25\n",
    "2 column names but the rows have 3 cells": b"x,y\n7,5,2\n3,5,4\n",
    "damaged or incomplete .xls": b"\xd0\xcf\x11\xe0" + bytes(600),
    "damaged or incomplete zip": b"PK\x03\x04 and no more",
    "No row has a value in every column": b"a,y\n1,\n,4\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_the_cause_is_named(cause, tmp_path):
    path = tmp_path / "data.csv"
    path.write_bytes(REFUSED[cause])
    with pytest.raises(InputError, match=cause):
        fitted(path)


def test_a_missing_file_and_a_folder(tmp_path):
    for path, cause in ((tmp_path / "gone.csv", "gone.csv: no such file"), (tmp_path, "is a folder")):
        with pytest.raises(InputError, match=cause):
            fitted(path)


def test_an_unreadable_file(tmp_path, monkeypatch):
    path = tmp_path / "locked.csv"
    path.write_text("1,2\n")

    def deny(*_, **__):  # permissions do not stop the superuser
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("pathlib.Path.open", deny)
    with pytest.raises(InputError, match="permission denied"):
        fitted(path)


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("ROWS", 50, "50 rows"),
        ("CELLS", 200, "200 cells"),
        ("FILE_BYTES", 100, "larger than"),
        ("TERMS", 1, "limit of 1"),
    ],
)
def test_each_limit_is_enforced(limit, value, cause, tmp_path, monkeypatch):
    path = tmp_path / "data.csv"
    path.write_text("1,2,4\n" * 100)
    monkeypatch.setattr(limits, "EMBEDDED_BYTES", 0)
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=cause):
        fitted(path)


def test_a_workbook_that_expands_hugely(monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 1_000_000)
    with pytest.raises(InputError, match="unpacks to more than"):
        fitted(archive(**{"xl/workbook.xml": bytes(2_000_000)}))


def test_a_wrong_encoding_is_named():
    with pytest.raises(InputError, match="not valid utf-8"):
        fitted("é,y\n1,2\n".encode("cp1252"), encoding="utf-8")


def test_reading_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        read_table(source("1,2\n"), progress=progress)


def corrupted(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 3, 20])):
        at = rng.randrange(min(len(data), rng.choice([30, 10**6])) + 1)
        junk = rng.choice(
            [rng.randbytes(rng.randint(1, 4)), *(bytes([byte]) for byte in b'\0",;\t\r\n #-.e')]
        )
        data[at : at + rng.choice([0, 0, 1, 9, 10**6])] = rng.choice([junk, junk, b""])
    return bytes(data)


@pytest.mark.parametrize("seed", range(4))
def test_corruption_gives_a_result_or_a_message(seed):
    rng, outcomes = random.Random(seed), set()
    originals = [sample.data[1] for sample in samples()]
    originals += [data.replace(b",", b";").replace(b".", b",") for data in originals[:2]]
    originals += [originals[0].replace(b",", b"  "), workbook(A=[["x", "y"], [1, 2], [3, 5], [4, 4]])]
    originals.append(b"day,who,y\n" + b'2024-01-05 10:00,"a, b",$1.50\n2024-02-07,c,$3\n' * 5)
    for _ in range(150):
        try:
            outcomes.add(fitted(corrupted(rng.choice(originals), rng), method="normal")[1].verdict.status)
        except InputError as error:
            assert len(str(error)) > 20
            outcomes.add("refused")
    assert outcomes == {"converged", "refused"}
