"""Parse one cell as a number, a missing value or a date."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

MISSING_LABELS = {
    *("", "?", ".", "NA", "na", "N/A", "n/a", "N.A.", "n.a."),
    *("#N/A", "<NA>", "NaN", "nan", "NULL", "null"),
}
MISSING_NUMBERS = {label.casefold() for label in MISSING_LABELS} | {
    *("#na", "missing", "\\n", "..", "...", "-", "--", "–", "—", "*", ":", ": c", ": z")
}
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫₱฿]|USD|EUR|GBP|CHF|[AC][UA]D|INR|JPY|CNY|Rs\.?|Rp|kr\.?)"
# After a space any short word is a unit. Without one, "2nd" and "3B" must stay labels.
UNIT = (
    rf"\ ?(?:{CURRENCY}|%|°[CF]?|[kmμ]?g|[kcmμ]?m[23]?|m[lLs]|lbs?|oz|ft|min|[sh])"
    r"|\ ?(?:[*†‡]+|\([a-z]\)|\[\w\])|\ (?:sq\.?\ )?[^\W\d_][\w/.]{0,9}"
)
FLAG = re.compile(r"[bdefnprsu]{1,3}|[*†‡]+|\([a-z]\)|\[\w\]")  # Eurostat's, or a footnote mark
NUMBER = re.compile(
    rf"""(?P<sign>[-+(]?) (?:(?P<currency>{CURRENCY})\ *(?P<late_sign>[-(]?))?
    (?P<digits>[0-9](?:[0-9.,' ]*[0-9.])? | [.,][0-9]+ | (?i:inf|infinity))
    (?P<exponent>[eE][-+]?[0-9]+)? (?P<unit>{UNIT})? (?P<end>[-)]?)""",
    re.VERBOSE,
)
SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}  # accountants write −5 as (5) or 5-
TEXT_WRAPPER = re.compile(r"""^(?:="|')(.*?)["']?$""")  # spreadsheet syntax that forces text
NUMBERED_LABEL = re.compile(r"\d+\. [^\W\d]|\d{4} [QM]\d")  # such as "1. Yes" and "1998 Q2"
PLAIN_NUMBER = re.compile(r"-?[0-9]{1,18}(?:[.,][0-9]+)?")
PLAIN_DECIMAL = re.compile(r"-?[0-9]+[.,](?:[0-9]{1,2}|[0-9]{4,})")  # common and unambiguous
# Thousands come in threes, or in India in twos before the last three.
GROUPED = r"[1-9]\d{0,2}(?:[%s' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}"
DIGITS = {
    ".": re.compile(rf"(?:\d*|{GROUPED % ','})(?:\.\d*)?|(?i:inf|infinity)"),
    ",": re.compile(rf"(?:\d*|{GROUPED % '.'})(?:,\d+)?|(?i:inf|infinity)"),
}
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"""(?: \d{{4}}[-/.]\d\d?[-/.]\d\d? | \d{{4}}-[01]\d | \d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?
    | (?:[a-z]{{3,9}},\ )?(?:\d\d?[- ])?{MONTH}[- ](?:\d\d?,?\ )?\d\d(?:\d\d)?
    | \d\d?[- ]{MONTH} | (?:\d+\ days?,?\ )?-?\d+:\d\d(?::\d\d)?(?:\.\d+)?(?:\ ?[ap]m)?
    )(?:,?[T ]\d\d?:\d\d.*)?""",
    re.VERBOSE | re.IGNORECASE,
)
NO_ANSWER = re.compile(
    r"(?i)(do ?n.?t|do not) know.*|unk(nown)?|refus(ed|al).*|declined|skipped|withheld|dk|missing.*"
    r"|no (answer|response|data)|not (applicable|asked|answered|stated|ascertained|known)|n/?a"
)
CODE_LIST = re.compile(r"1?\d(?:,1?\d)*")
TO_ASCII = str.maketrans("−–’٫", "--'.", "\u200b\ufeff")


class ParsedNumber(NamedTuple):
    """A cell's value with a decimal point and with a decimal comma, or None where invalid."""

    point: int | float | None
    comma: int | float | None
    unit: str = ""

    def get_value(self, mark: str, allow_other_mark: bool = False) -> int | float | None:
        value, other = (self.point, self.comma) if mark == "." else (self.comma, self.point)
        return other if value is None and allow_other_mark else value


@lru_cache(maxsize=10_000)
def parse_number(cell: str) -> ParsedNumber | None:
    """Return the numeric interpretations of `cell`, or None if it has none."""
    if len(cell) > 100 or NUMBERED_LABEL.match(cell):
        return None
    if cell.isdecimal() and len(cell) < 19:
        return ParsedNumber(int(cell), int(cell))
    if PLAIN_DECIMAL.fullmatch(cell):
        value = float(cell.replace(",", "."))
        return ParsedNumber(None, value) if "," in cell else ParsedNumber(value, None)
    if not cell.isascii():
        if re.search(r"(?<![^\W\d])[⁰¹²³⁴-⁹]", cell):
            return None  # 10² is not 102
        cell = unicodedata.normalize("NFKC", cell).translate(TO_ASCII)
        cell = re.sub(r"\d", lambda digit: str(int(digit[0])), cell)
    cell = TEXT_WRAPPER.sub(r"\1", cell.strip())
    # The accounting format writes zero as a dash beside the currency.
    cell = re.sub(rf"^(?:({CURRENCY}) *-|- *({CURRENCY}))$", r"\g<1>0\g<2>", cell)
    match = NUMBER.fullmatch(re.sub(r"(?<=\d),--?(?![-\d])", ",00", cell))  # 12,- is twelve exactly
    sign = match and SIGNS.get(match["sign"] + (match["late_sign"] or "") + match["end"])
    if not match or not sign:
        return None
    point, comma = (_parse_digits(match, mark, sign) for mark in ".,")
    unit = (match["currency"] or "") + (match["unit"] or "").strip()
    return None if point is None and comma is None else ParsedNumber(point, comma, unit)


def _parse_digits(match: re.Match[str], mark: str, sign: int) -> int | float | None:
    digits = match["digits"]
    if not DIGITS[mark].fullmatch(digits) or (mark == "," and digits.count(",") > 1):
        return None
    for grouping in ".,' ".replace(mark, ""):
        digits = digits.replace(grouping, "")
    text = digits.replace(mark, ".") + (match["exponent"] or "")
    return sign * (int(text) if text.isdigit() and len(text) < 19 else float(text))


def is_number(cell: object) -> bool:
    """Return whether `cell` is a workbook's number, or text in any supported notation."""
    return type(cell) is not str or bool(PLAIN_NUMBER.fullmatch(cell) or parse_number(cell))


def find_decimal_mark(numbers: Iterable[ParsedNumber | None]) -> str | None:
    """Return the mark that most cells imply: 1,5 implies a comma, and 1,500 implies none."""
    votes = Counter("," if n.point is None else "." for n in numbers if n and None in n)
    return max(votes, key=votes.__getitem__, default=None)


def is_code_list(cells: list) -> bool:
    """Return whether `cells` resemble multiple-choice answers, such as 1,2 and 3 and 2,4."""
    if not all(CODE_LIST.fullmatch(str(cell)) for cell in cells):
        return False
    lists = [list(map(int, cell.split(","))) for cell in cells if "," in str(cell)]
    return bool(lists) and all(a < b for codes in lists for a, b in pairwise(codes))


def is_missing(cell: object) -> bool:
    return str(cell).strip().casefold() in MISSING_NUMBERS


def is_text(cell: object) -> bool:
    return not is_missing(cell) and not is_number(cell)


def normalize_text(text: object) -> str:
    """Return `text` in Unicode NFC, with whitespace collapsed and zero-width spaces removed."""
    visible = str(text).replace("\u200b", "").replace("\ufeff", "")
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def normalize_name(text: object) -> str:
    """Return `text` without case and extra spaces, for comparison."""
    return normalize_text(text).casefold()


def contains_name(cells: Iterable[object], name: str | None) -> bool:
    """Return whether a cell equals `name`, ignoring case and extra spaces."""
    return name is not None and normalize_name(name) in map(normalize_name, cells)
