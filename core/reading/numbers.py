"""Numbers as people write them. The format is decided for a whole column."""

import re
from dataclasses import dataclass

import polars as pl

from core.settings import DecimalMark

# fmt: off
MISSING_CODES = frozenset({
    "", "na", "n/a", "n.a.", "nan", "null", "none", "nil", "missing", "<na>", "\\n",
    ":", "?", "??", "*", "**", "***", "****", "-", "--", "---", "–", "—", ".", "..", "...", "…",
    "inf", "-inf", "+inf", "infinity", "-infinity", "∞", "-∞",
    "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!",
})
# fmt: on

_LOOKALIKES = {
    **dict.fromkeys("−–－", "-"),
    **dict.fromkeys("\u00a0\u202f\u2009", " "),
    **dict(zip("０１２３４５６７８９＋．，％（）’", "0123456789+.,%()'", strict=True)),
}
_TO_ASCII = str.maketrans(_LOOKALIKES)
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥￥₹₩₽₺₪฿元円]|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|kr\.?|zł|Kč|Rs\.?)"
_SYMBOL = rf"(?:{_CURRENCY}|[%‰°])"
_UNIT = re.compile(r"[^\x00-\x7f]#|#(?![-+(),.:])[^0-9 #]{1,6}")  # with # for the number


def _digits(decimal: str, group: str) -> str:
    thousands = "|".join(rf"[1-9][0-9]{{0,2}}(?:{mark}[0-9]{{3}})+" for mark in (group, " ", "'"))
    lakhs = rf"[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}"
    bare_mark = "*" if decimal == r"\." else "+"  # `3504.` is a number, and `3504,` is not
    whole = rf"(?:[0-9]+|{thousands}|{lakhs})" if group == "," else rf"(?:[0-9]+|{thousands})"
    return rf"(?:{whole}(?:{decimal}[0-9]{bare_mark})?|{decimal}[0-9]+)(?:[eEdD][+-][0-9]+|[eE][0-9]+)?"


_DIGITS: dict[DecimalMark, str] = {"point": _digits(r"\.", ","), "comma": _digits(",", r"\.")}
_NUMBER = re.compile(
    rf"[(+-]? ?(?:{_CURRENCY} ?)?[(+-]?(?:{_DIGITS['point']}|{_DIGITS['comma']})\)? ?{_SYMBOL}?[)-]?"
)
PLAIN = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
# A thousand and a bit, or one and a bit.
_TWO_WAYS = r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
TWO_WAYS = re.compile(_TWO_WAYS)


def is_number(cell: str) -> bool:
    return bool(PLAIN.fullmatch(cell) or _NUMBER.fullmatch(cell.translate(_TO_ASCII)))


@dataclass(frozen=True)
class Numerals:
    """A column's cells with signs in front and symbols off, before the decimal mark is chosen."""

    bare: pl.Series
    fits: dict[DecimalMark, pl.Series]  # for each decimal mark, the cells that it can read
    symbol: str | None  # that was taken off

    @classmethod
    def of(cls, cells: pl.Series, chosen_mark: DecimalMark | None) -> "Numerals":
        if chosen_mark != "point" and _are_bare_with_decimal_commas(cells):  # common enough for a short cut
            return cls(
                cells, {"comma": cells.is_not_null(), "point": pl.repeat(False, len(cells), eager=True)}, None
            )
        bare, symbol = (
            _without_symbols(cells) if cells.str.contains(r"[^0-9.,eE+-]|-$").any() else (cells, None)
        )
        fits = {mark: bare.str.contains(f"^[+-]?{digits}$") for mark, digits in _DIGITS.items()}
        return cls(bare, fits, symbol)

    @property
    def count(self) -> int:
        return int((self.fits["point"] | self.fits["comma"]).sum())

    def mark(self, separator: str) -> DecimalMark | None:
        """The decimal mark that the column's own cells prove."""
        lead = int(self.fits["point"].sum()) - int(self.fits["comma"].sum())
        if lead:
            return "point" if lead > 0 else "comma"
        if not (example := self.two_way_example):
            return None
        written: DecimalMark = "point" if "." in example else "comma"
        other: DecimalMark = "comma" if written == "point" else "point"
        if self._any(r"^[+-]?[0-9]{4}"):  # whoever grouped 1,234 would have grouped 5678 too
            return written
        # Whoever wrote 399.900 as a decimal would have written 852.000 too.
        grouped = self._any(r"^[+-]?[0-9]{3}$") and self._any(r"[.,][0-9]{2}0$")
        return other if grouped and (written == "point") == (separator == ";") else None

    @property
    def hints_at_thousands(self) -> bool:
        """Whether the mark seems to group thousands.

        Three decimals are written for every value or for none, and seldom mostly end in 0.
        """
        round_cells = self.bare.str.contains(r"[.,][0-9]{2}0$").sum()
        return self._any(r"^[+-]?[1-9][0-9]*$") or 2 * round_cells > self.count

    @property
    def is_money_with_points_for_thousands(self) -> bool:
        """Whether the currency is one that groups with points.

        Fuel costs $3.459, but little costs 3.459 €.
        """
        return bool(self.symbol and self.symbol not in "$£" and re.fullmatch(_CURRENCY, self.symbol))

    def _any(self, pattern: str) -> bool:
        return self.bare.str.contains(pattern).any()

    @property
    def two_way_example(self) -> str | None:
        return next(iter(self.bare.filter(self.bare.str.contains(_TWO_WAYS)).head(1)), None)

    def read(self, mark: DecimalMark) -> pl.Series:
        dropped = [" ", "'", "," if mark == "point" else "."]
        changes = (
            dict.fromkeys(dropped, "") | dict.fromkeys("dD", "e") | ({",": "."} if mark == "comma" else {})
        )
        values = self.bare.str.replace(",", ".", literal=True) if mark == "comma" else self.bare
        values = values.cast(pl.Float64, strict=False)
        # Two points do not parse, but 1.234 as a thousand would.
        if (values.is_null() & self.fits[mark]).any() or (
            mark == "comma" and self.bare.str.contains(".", literal=True).any()
        ):
            values = self.bare.str.replace_many(changes).cast(pl.Float64, strict=False)
        return pl.select(pl.when(self.fits[mark]).then(values)).to_series()


def _are_bare_with_decimal_commas(cells: pl.Series) -> bool:
    proof = cells.head(100).str.contains(r"^-?[0-9]+,([0-9]{1,2}|[0-9]{4,})$").any()
    return proof and cells.str.contains(r"^-?[0-9]+(,[0-9]+)?$").all()


def _without_symbols(cells: pl.Series) -> tuple[pl.Series, str | None]:
    cells = cells.str.replace_many(_LOOKALIKES)
    symbols = cells.str.extract(f"({_SYMBOL})")
    bare = cells.str.replace(f" ?{_SYMBOL} ?", "")
    # Any other unit counts only if every number has it: 5k beside 300 is not 5.
    units = cells.filter(cells.str.contains("[0-9]")).str.replace(r"[-+]?[0-9.,' ]*[0-9] ?", "#").unique()
    if len(units) == 1 and _UNIT.fullmatch(units[0]) and not re.fullmatch(_SYMBOL, units[0].strip("# ")):
        before, after = units[0].split("#")
        return cells.str.strip_prefix(before).str.strip_suffix(after).str.strip_chars(), None
    bare = bare.str.replace(r"^\(([0-9.,].*)\)$|^([0-9.,].*)-$|^- (.*)$", "-${1}${2}${3}")
    if not symbols.count():
        return bare, None
    # One column has one unit: €5 among dollars, or 0.05 among percentages, is not read as if it were one.
    usual: str = symbols.drop_nulls().mode().sort()[0]
    agrees = symbols.fill_null(usual) == usual
    if usual in "%‰":
        unmarked = symbols.is_null() & bare.str.contains("[1-9]")
        agrees = symbols.is_null() if unmarked.sum() > symbols.count() else agrees & ~unmarked
    accounting_zero = symbols.is_not_null() & (bare.str.strip_chars() == "-")
    return pl.select(pl.when(accounting_zero).then(pl.lit("0")).when(agrees).then(bare)).to_series(), usual
