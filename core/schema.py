"""What a project fixes about its table, so that a later change of default cannot change its model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from core.lines import Ledger
from core.settings import DateOrder, DecimalMark, Reading
from core.support.messages import Text

Convention = DecimalMark | DateOrder  # how a column writes its numbers or its dates


@dataclass(frozen=True)
class ColumnType:
    kind: str  # the value of a Kind
    convention: Convention | None = None


@dataclass(frozen=True, eq=False)
class Extract:
    """Where some columns, kept apart from their file, stood in it."""

    keys: tuple[str, ...]
    positions: tuple[int, ...]  # 1-based
    incidental: tuple[bool, ...]
    ledger: Ledger
    how_read: Text
    notes: tuple[Text, ...]
    gap_codes: tuple[str, ...]
    beside: tuple[str, ...]  # the names of the files that further columns came from


@dataclass(frozen=True, eq=False)
class Schema:
    reading: Reading  # under which the types were found
    types: Mapping[str, ColumnType] = field(default_factory=dict)  # by the column's name in the file
    default_target: str | None = None  # what "automatic" meant, where the choice was left to it
    default_features: tuple[str, ...] | None = None
    extra_columns: tuple[str, ...] = ()  # that the user chose to carry, though the model does not use them
    extract: Extract | None = None  # set if the source is not the file, but a CSV of some of its columns

    def splits_like(self, options: Reading) -> bool:
        """Whether the options cut the file into the same cells."""
        layout = "encoding", "separator", "header_row", "sheet", "long_rows"
        return all(getattr(options, name) == getattr(self.reading, name) for name in layout)

    def for_other_contents(self) -> "Schema":
        """The schema for a file that has changed: the choice of columns stays, but not their formats."""
        return replace(self, types={}, extract=None)
