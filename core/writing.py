"""The one way in which a file is written: whole or not at all, and never over a file of another form."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path
from typing import BinaryIO

from core.errors import InputError, system_reason
from core.source import Source
from core.support.checksum import Checksum
from core.support.messages import Message

PROJECT_FORMAT = "thetascope-project"

_HEAD_BYTES = 1 << 20
_SEAL = b"# Thetascope replaces this file only while it is unedited: %b\n"


def _csv(header: bytes) -> bytes:
    """With either separator, and with or without quotes."""
    return rb'\xef\xbb\xbf"?' + header.replace(b",", b'"?[,;]"?').replace(rb"\r\n", rb'"?\r\n')


class Form(Enum):
    """What Thetascope writes, each with the pattern that its files begin with."""

    PROJECT = rb'\s*\{\s*"format":\s*"%b"' % PROJECT_FORMAT.encode()
    HISTORY = _csv(rb"iteration,cost,.*?\r\n0,")
    COEFFICIENTS = _csv(
        rb"term,(?:theta|w),\w+_scaled,\w+_exact,std_err,t,p_value,low,high,inflation(?:,odds_ratio,\w+)?\r\n"
    )
    RESIDUALS = _csv(rb"line,.*?,predicted,residual,predicted_exact,residual_exact,held_out\r\n")
    PREDICTIONS = _csv(
        rb"line,.*?,predicted_exact,low,high,extrapolated(?:,predicted)?(?:,mean_low,mean_high)?"
        rb"(?:,predicted_class)?\r\n"
    )
    SCRIPT = rb'"""Repeats a Thetascope run'
    REPORT = rb"<!DOCTYPE html>.{,200}content=\"default-src 'none'; img-src data:"
    PNG = rb"\x89PNG"
    GIF = rb"GIF8"
    SVG = rb"(?:<\?xml.{,500})?<svg\b"

    def is_form_of(self, path: Path) -> bool:
        with path.open("rb") as file:
            if not re.match(self.value, head := file.read(_HEAD_BYTES), re.DOTALL):
                return False
            if self is not Form.SCRIPT:
                return True
            script = head + file.read()
        body, seal, _ = script.rpartition(_SEAL.partition(b"%")[0])
        return not seal or sealed(body) == script


def sealed(script: bytes) -> bytes:
    """The script with a last line by which an edit is noticed. An edited script is the user's own."""
    return script + _SEAL % Checksum.of([script]).digest[:12].encode()


def check_writable(path: Path, form: Form, sources: Sequence[Source]) -> None:
    """Raises InputError unless the path is free, is empty, or holds an earlier file of this form."""
    with _as_refusal(path):
        if not path.is_file():
            return
        if any(source.is_at(path) for source in _files(sources)):
            raise InputError(Message("Cannot write {}: it is one of the files that were read.", path))
        if _descriptor_of(path) is not None:
            return
        if path.stat().st_size and not form.is_form_of(path):
            raise InputError(
                Message(
                    "Cannot write {}: a file of another kind, or an edited one, has that name and would be "
                    "lost. Choose another name, or delete that file first.",
                    path,
                )
            )
        if not os.access(path, os.W_OK):
            raise InputError(Message("Cannot write {}: it is read-only.", path))


@contextmanager
def replacing(path: Path, form: Form, sources: Sequence[Source]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block ends well. `sources` are what it is made from."""
    check_writable(path, form, sources)
    with _as_refusal(path):
        if is_stream(path):
            descriptor = _descriptor_of(path)
            with path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))  # a link stays a link
        draft = target.with_name(f".thetascope-{os.urandom(6).hex()}.part")
        try:
            draft.touch(exist_ok=False)  # to learn the permissions and the group that a new file gets here
            mode = _permissions((target if target.exists() else draft).stat().st_mode, draft, sources)
            draft.unlink()
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                with suppress(PermissionError):  # some file systems have no permissions
                    draft.chmod(mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_file(path: Path, content: bytes, form: Form, sources: Sequence[Source]) -> None:
    with replacing(path, form, sources) as file:
        file.write(content)


def is_stream(path: Path) -> bool:
    """Whether writing there adds to a pipe, a device or an open file, and so replaces nothing."""
    return os.path.exists(path) and (not path.is_file() or _descriptor_of(path) is not None)  # noqa: PTH110


def _files(sources: Sequence[Source]) -> list[Source]:
    return [file for source in sources for file in (source, *source.beside)]


def _permissions(usual: int, draft: Path, sources: Sequence[Source]) -> int:
    """Nobody else may do with the new file what they could not do with its sources."""
    mode = stat.S_IMODE(usual)
    for status in (source.status for source in _files(sources) if source.status):
        others = status.st_mode & stat.S_IRWXO
        group = status.st_mode & stat.S_IRWXG
        mode &= (
            stat.S_IRWXU | (group if status.st_gid == draft.stat().st_gid else group & others << 3) | others
        )
    return mode


def _descriptor_of(path: Path) -> int | None:
    """The open descriptor that the path leads to, as /dev/stdout does even when that is a file."""
    named = [int(path.name)] if path.parent.name == "fd" and path.name.isdecimal() else []
    for descriptor in (*named, 1, 2):
        with suppress(OSError):
            if path.stat().st_ino and os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


@contextmanager
def _as_refusal(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(Message("Cannot write {}: {}.", path, system_reason(error))) from None
