"""The refusals that several formats share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from core.errors import InputError
from core.support import limits
from core.support.messages import Message, Text
from core.support.progress import Cancelled
from core.support.wording import listing, one_line, quoted


class NotATable(InputError):
    """A sound file of another kind, which is passed over in an archive."""


def locked() -> InputError:
    return InputError(Message("it is protected by a password. Save a copy without one."))


def not_a_workbook() -> NotATable:
    return NotATable(
        Message("it is a document of another kind, such as Word's. Save the table as CSV or .xlsx.")
    )


def damaged(kind: str, reason: Text) -> InputError:
    return InputError(Message("it is a damaged or incomplete {} file ({}).", kind, reason))


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    """Turns a parser's failure into a refusal. On damaged bytes they raise errors of every type."""
    try:
        yield
    except (InputError, Cancelled, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is not an Exception
        raise damaged(kind, one_line(str(error) or type(error).__name__, 120)) from None


def long_line() -> InputError:
    return InputError(Message("it has a line longer than the limit of {:,} bytes.", limits.LINE_BYTES))


def check_shape(rows: int, columns: int) -> None:
    if columns > limits.COLUMNS:
        raise InputError(Message("it has more than the limit of {:,} columns.", limits.COLUMNS))
    if rows > limits.ROWS:
        raise InputError(Message("it has more than the limit of {:,} rows.", limits.ROWS))
    if rows * columns > limits.CELLS:
        raise InputError(Message("it has more than the limit of {:,} cells.", limits.CELLS))


def check_unpacked(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(Message("it unpacks to more than the limit of {:g} GB.", limit / 1e9))


def sheet_name(wanted: str, names: Sequence[str]) -> str:
    """The sheet of that name or number."""
    if wanted in names:
        return wanted
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(
        Message("it has no sheet {}. Its sheets are {}.", quoted(wanted), listing(list(map(quoted, names))))
    )
