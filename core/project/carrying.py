"""Which columns' cells a project's file holds, and when the user must be asked about that."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from core.schema import Schema
from core.table import Column, Table

Names = frozenset[str]  # as the table's own file has them


@dataclass(frozen=True)
class Carrying:
    extra: Names = frozenset()  # unused columns that the user chose to carry
    left_behind: Names = frozenset()  # and those that the user chose not to
    in_file: Names = frozenset()  # all that the file holds

    @classmethod
    def of(cls, schema: Schema | None) -> "Carrying":
        return cls(frozenset(schema.extra_columns), in_file=frozenset(schema.types)) if schema else cls()

    def proposal(self, table: Table, in_use: Collection[Column], is_first_save: bool) -> Names | None:
        """The unused columns to propose, or None if there is nothing to ask.

        After the first save, it asks only before a column is lost or newly travels.
        """
        source, unused = table.source, _unused(table, in_use)
        if source.checksum and source.is_still_on_disk and not source.beside:  # then no cell travels
            return None
        if is_first_save:
            return self.extra if unused else None
        at_risk = frozenset() if source.is_still_on_disk else unused - self.extra - self.left_behind
        at_risk &= self.in_file if source.path else unused  # what never travelled is not proposed
        newly_used = self.in_file and _names(in_use) - self.in_file
        return self.extra | at_risk if at_risk or newly_used else None

    def choosing(self, table: Table, in_use: Collection[Column], ticked: Names) -> "Carrying":
        unused = _unused(table, in_use)
        return replace(self, extra=self.extra - unused | ticked, left_behind=unused - ticked)

    def once_saved(self, in_use: Collection[Column]) -> "Carrying":
        return replace(self, in_file=self.extra | _names(in_use))


def _unused(table: Table, in_use: Collection[Column]) -> Names:
    return _names(table.columns) - _names(in_use)


def _names(columns: Collection[Column]) -> Names:
    return frozenset(column.file_name for column in columns)
