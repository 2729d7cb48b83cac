"""A file's format, from its first bytes."""

import re
from typing import Literal

from core.reading.snapshot import Buffer
from core.support import limits

Format = Literal["gzip", "zip", "ole", "parquet", "SPSS", "Stata", "tar", "encrypted", "arff"]

_HEAD_BYTES = 4096
# A signature in letters needs more beside it, as a column may well be called PAR1.
_SIGNATURES: dict[Format, bytes] = {
    "gzip": rb"\x1f\x8b",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "ole": rb"\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[\x00-\x08\x0e-\x1f]",
    "SPSS": rb"\$FL[23](?:@\(#\)|.{60}[\x00-\x03]{4})",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00",
    "tar": rb".{257}ustar(?:\x00|  \x00)",
    "encrypted": rb"PARE.{3}[\x00-\x08]|\x1c\x00{7}ENCRYPTED",
}
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:\s+|%[^\r\n]*)*+")
_RELATION = re.compile(rb"(?i)@relation\s")


def recognise(data: Buffer) -> Format | None:
    """None for plain text, and for whatever else is unknown."""
    head = data[:_HEAD_BYTES]
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    start = _past_comments(head)
    if len(start) < len(b"@relation ") and len(data) > len(head):
        start = _past_comments(data[: limits.LINE_BYTES])
    return "arff" if _RELATION.match(start) else None


def _past_comments(head: bytes) -> bytes:
    return _PREAMBLE.sub(b"", head.replace(b"\0", b""), count=1)  # UTF-16 has the zeros
