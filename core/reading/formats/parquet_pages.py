"""The headers of a Parquet file's pages. polars shows none of them, and aborts on a wild count in one."""

import io
from struct import unpack
from typing import Any

from core.reading.formats.refusals import damaged
from core.support.messages import Message
from core.support.progress import Progress

# Numbers of fields, from parquet.thrift.
_ROW_GROUPS, _COLUMNS, _METADATA = 4, 1, 3
_VALUES, _CHUNK_BYTES, _FIRST_PAGE, _DICTIONARY = 5, 7, 9, 11
_UNPACKED_BYTES, _PAGE_BYTES, _DATA_HEADERS, _DICTIONARY_HEADER, _PAGE_VALUES = 2, 3, (5, 8), 7, 1


def unpacked_size(data: bytes, progress: Progress) -> int:
    """The bytes that all the pages unpack to. Refuses a page whose counts cannot be right."""
    file, total = io.BytesIO(data), 0
    file.seek(len(data) - 8 - int.from_bytes(data[-8:-4], "little"))
    for chunk in (one[_METADATA] for group in _struct(file)[_ROW_GROUPS] for one in group[_COLUMNS]):
        progress.report(Message("Looking through the file"))
        end = file.seek(chunk.get(_DICTIONARY) or chunk[_FIRST_PAGE]) + chunk[_CHUNK_BYTES]
        while chunk[_VALUES] and file.tell() < end:
            page = _struct(file)
            values = sum(page[key][_PAGE_VALUES] for key in _DATA_HEADERS if key in page)
            entries = page.get(_DICTIONARY_HEADER, {}).get(_PAGE_VALUES, 0)
            size = page[_UNPACKED_BYTES]
            if not (0 <= values <= chunk[_VALUES] and 0 <= entries <= 8 * size and page[_PAGE_BYTES] >= 0):
                raise damaged("Parquet", Message("a page declares an impossible size"))
            total += size
            file.seek(page[_PAGE_BYTES], io.SEEK_CUR)
    return total


def _struct(file: io.BytesIO) -> dict[int, Any]:
    """The fields of a structure in Thrift's compact protocol, by number."""
    fields, number = {}, 0
    while head := file.read(1)[0]:
        number = number + (head >> 4) if head >> 4 else _value(file, 4)
        fields[number] = head & 15 == 1 if head & 15 <= 2 else _value(file, head & 15)
    return fields


def _value(file: io.BytesIO, kind: int) -> Any:
    match kind:
        case 1 | 2 | 3:  # a Boolean in a list, or a byte
            return file.read(1)[0]
        case 4 | 5 | 6:  # integers, with the sign in the lowest bit
            zigzag = _varint(file)
            return (zigzag >> 1) ^ -(zigzag & 1)
        case 7:  # a double
            return unpack("<d", file.read(8))
        case 8:  # bytes
            return file.read(_varint(file))
        case 9 | 10:  # lists
            head = file.read(1)[0]
            return [_value(file, head & 15) for _ in range(head >> 4 if head < 0xF0 else _varint(file))]
        case 12:
            return _struct(file)
    raise ValueError(Message("a page has a field of no known type"))


def _varint(file: io.BytesIO) -> int:
    low = file.read(1)[0]
    return low if low < 128 else low - 128 + (_varint(file) << 7)
