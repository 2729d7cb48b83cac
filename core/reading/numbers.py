"""Numbers as people write them. One format is decided for a whole column."""

import re
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from core.reading.gaps import are_codes
from core.reading.text import CODE_PAGES
from core.settings import DecimalMark


def _in_any_code_page(symbols: str) -> str:
    """What a wrong guess of code page could make of the symbols, all of which then mean the same."""
    codes = symbols.encode("cp1252") + symbols.encode("cp1251", "ignore")
    return "".join(sorted({bytes([code]).decode(page, "ignore") for code in codes for page in CODE_PAGES}))


_LOOKALIKES = {
    **dict.fromkeys("−－" + _in_any_code_page("–"), "-"),
    **dict.fromkeys("\u202f\u2009" + _in_any_code_page("\u00a0"), " "),
    **dict(zip("０１２３４５６７８９＋．，％（）’", "0123456789+.,%()'", strict=True)),
}
_TO_ASCII = str.maketrans(_LOOKALIKES)
_SIGNS = _in_any_code_page("€£¥¤") + "￥₹₩₽₺฿元円"
_CURRENCY = rf"(?:[A-Z]{{0,2}}\$|[{_SIGNS}]{{1,2}}|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|kr\.?|Rs\.?)"
_SYMBOL = rf"(?:{_CURRENCY}|[%‰{_in_any_code_page('°')}])"
_FLAG = r"(?: (?:[bcdefnpruz]{1,3}|s)| ?[*#†]+| ?[(\[][0-9a-z][)\]])"  # as statistical offices append


def _digits(decimal: str, group: str) -> str:
    thousands = "|".join(rf"[1-9][0-9]{{0,2}}(?:{mark}[0-9]{{3}})+" for mark in (group, " ", "'"))
    lakhs = rf"[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}}"
    bare_mark = "*" if decimal == r"\." else "+"  # `3504.` is a number, and `3504,` is not
    whole = rf"(?:[0-9]+|{thousands}|{lakhs})" if group == "," else rf"(?:[0-9]+|{thousands})"
    return rf"(?:{whole}(?:{decimal}[0-9]{bare_mark})?|{decimal}[0-9]+)(?:[eEdD][+-][0-9]+|[eE][0-9]+)?"


def _numeral(unit: str) -> str:
    return (
        rf"^(?P<lead>[(+-]?) ?(?P<before>{_CURRENCY})? ?(?P<sign>[(+-]?)"
        rf"(?P<digits>{_DIGITS['point']}|{_DIGITS['comma']})\)?"
        rf"(?:(?P<flag>{_FLAG})|(?P<space> ?)(?P<after>{unit}))?(?P<tail>[)-]?)$"
    )


_DIGITS: dict[DecimalMark, str] = {"point": _digits(r"\.", ","), "comma": _digits(",", r"\.")}
_NUMBER = re.compile(_numeral(_SYMBOL))
_WITH_ANY_UNIT = _numeral(r"[^-+(),.:0-9 ][^0-9 ]{0,11}?")
_TO_PLAIN = {
    "point": dict.fromkeys(" ',", "") | dict.fromkeys("dD", "e"),
    "comma": dict.fromkeys(" '.", "") | dict.fromkeys("dD", "e") | {",": "."},
}
PLAIN = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
TWO_WAYS = re.compile(r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$")  # a thousand and a bit, or one and a bit
_SAMPLE = 1_000


def is_number(cell: str) -> bool:
    return bool(PLAIN.fullmatch(cell) or _NUMBER.match(cell.translate(_TO_ASCII)))


@dataclass(frozen=True)
class Numerals:
    """A sample of a column's cells, taken apart into sign, digits and unit. It shows the column's format."""

    parts: pl.DataFrame  # of the cells that are numbers in the column's unit
    size: int  # of the sample, which holds no gaps
    words: int  # how many different cells of it are not such numbers
    units: tuple[str, ...]  # that a number may have, with # for the number

    @classmethod
    def of(cls, cells: pl.Series) -> "Numerals":
        sample = _spread(cells.drop_nulls() if len(cells) > _SAMPLE else cells)
        if len(sample) < cells.count() and not sample.str.contains("[.,]").any():  # these may be rare
            sample = sample.append(_spread(cells.filter(~are_codes(cells) & cells.str.contains("[.,]"))))
        if are_codes(sample).all():
            sample = _spread(cells.filter(~are_codes(cells)))
        sample = sample.filter(~are_codes(sample))
        parts = _taken_apart(sample)
        units = _units(parts.drop_nulls("digits"))
        fits = parts["digits"].is_not_null() & parts["unit"].is_in(units)
        return cls(parts.filter(fits), len(sample), sample.filter(~fits).n_unique(), units)

    @property
    def are_numbers(self) -> bool:
        """Whether most cells are numbers, and not a few names such as 1Fam and 2Fam among other names."""
        are_names = self.unit and not self.is_symbol and self.parts["digits"].n_unique() <= 2 * self.words
        return 0 < self.size <= 2 * self.parts.height and not are_names

    @property
    def unit(self) -> str:
        return self.units[0].replace("#", "")

    @property
    def is_symbol(self) -> bool:
        return bool(re.fullmatch(_SYMBOL, self.unit))

    @cached_property
    def two_way_example(self) -> str | None:
        return next(iter(self.parts["digits"].filter(self._match(TWO_WAYS.pattern))), None)

    def proven_mark(self, chosen: DecimalMark | None) -> DecimalMark | None:
        """The decimal mark that the cells prove. A chosen one holds unless it leaves most of them unread."""
        marked = self._match("[.,]")
        fits = {mark: int((marked & self._match(f"^{digits}$")).sum()) for mark, digits in _DIGITS.items()}
        if chosen and 2 * fits[chosen] >= marked.sum():
            return chosen
        if fits["point"] != fits["comma"]:
            return "point" if fits["point"] > fits["comma"] else "comma"
        if self.two_way_example and self._match("^[0-9]{4}").any():  # 5678 would be grouped as 1,234 is
            return "point" if "." in self.two_way_example else "comma"
        return None

    @property
    def look_grouped(self) -> bool:
        """Whether 1.200 stands beside 850. Whoever meant three decimals would have written 850.000."""
        digits = self.parts["digits"]
        whole, dotted = digits.filter(self._match("^[1-9][0-9]*$")), digits.filter(self._match("[.,]"))
        longest = max(dotted.str.len_bytes().to_list(), default=0) - 4
        return len(whole) > 0 and (dotted.str.ends_with("0").any() or (whole.str.len_bytes() > longest).all())

    @property
    def look_round(self) -> bool:
        """Whether most end in 0, as thousands do and three decimals seldom do."""
        return 2 * self._match("[.,][0-9]{2}0$").sum() > self.parts.height

    @property
    def is_money_with_points_for_thousands(self) -> bool:
        """Fuel costs $3.459, but little costs 3.459 €."""
        return self.unit not in "$" + _in_any_code_page("£") and bool(re.fullmatch(_CURRENCY, self.unit))

    def read(self, cells: pl.Series, mark: DecimalMark) -> pl.Series:
        values = self._read_usual(cells, mark)
        if values.null_count() == cells.null_count():
            return values
        rows = (values.is_null() & cells.is_not_null()).arg_true()
        rows = rows.filter(~are_codes(cells.gather(rows)))
        parts = _taken_apart(cells.gather(rows))
        digits, is_zero = pl.col("digits"), ~pl.col("digits").str.contains("[1-9]")
        fits = digits.str.contains(f"^{_DIGITS[mark]}$") & (pl.col("unit").is_in(self.units) | is_zero)
        size = digits.str.replace_many(_TO_PLAIN[mark]).cast(pl.Float64, strict=False)
        return values.scatter(rows, parts.select(pl.when(fits).then(size * pl.col("sign"))).to_series())

    def _read_usual(self, cells: pl.Series, mark: DecimalMark) -> pl.Series:
        """The cells that are written in the usual way, which is many times faster than taking them apart."""
        before, after = self.units[0].split("#")
        after = next(iter(self.parts["space"].drop_nulls()), "") + after if after else ""
        text, fits = pl.col("text"), pl.lit(True)
        if before or after or self._match("[ ',]" if mark == "point" else "[ '.]").any():
            fits = text.str.contains(
                f"^-?{pl.escape_regex(before)}-?{_DIGITS[mark]}{pl.escape_regex(after)}$"
            )
            text = text.str.strip_suffix(after).str.replace_many(_TO_PLAIN[mark] | {before or " ": ""})
        elif mark == "comma":
            fits, text = ~text.str.contains(".", literal=True), text.str.replace(",", ".", literal=True)
        usual = pl.when(fits).then(text.cast(pl.Float64, strict=False))
        return cells.to_frame("text").select(usual).to_series().rechunk()

    def _match(self, pattern: str) -> pl.Series:
        return self.parts["digits"].str.contains(pattern)


def _spread(cells: pl.Series) -> pl.Series:
    return cells.gather_every(len(cells) // _SAMPLE + 1)


def _taken_apart(cells: pl.Series) -> pl.DataFrame:
    text = pl.first().str.replace_many(_LOOKALIKES).str.strip_chars()
    text = text.str.replace(rf"^({_CURRENCY}) *-$", "${1}0")  # an accountant's zero
    parts = cells.to_frame().select(text.str.extract_groups(_WITH_ANY_UNIT).struct.unnest())
    is_negative = pl.concat_str("lead", "sign", "tail").str.contains("[-(]")
    return parts.select(
        "digits",
        "flag",
        "space",
        sign=1 - 2 * is_negative.cast(pl.Int8),
        unit=pl.concat_str("before", pl.lit("#"), "after", ignore_nulls=True),
    )


def _units(parts: pl.DataFrame) -> tuple[str, ...]:
    """A column has one unit: €5 among dollars, 5k beside 300, or 0.05 among percentages is not read."""
    units = parts.filter(pl.col("digits").str.contains("[1-9]"))["unit"]
    marked = units.filter(units != "#")
    if not len(marked):
        return ("#",)
    usual: str = marked.mode().sort()[0]
    if re.fullmatch(_SYMBOL, symbol := usual.replace("#", "")) and symbol not in "%‰":
        return usual, "#"  # people leave a currency out
    share = (marked == usual).sum() / len(units)
    return (usual,) if share >= (0.5 if symbol in "%‰" else 0.95) else ("#",)
