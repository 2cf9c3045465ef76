"""Decode a text file, detect its separator, and split it into rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

lazy from bs4 import UnicodeDammit

from mlr_helpers import errors
from mlr_helpers.errors import FileFormatError, Location, Suggestion

from .number_parsing import is_text
from .source import Row, RowSource

LINE = re.compile(r".{1,1000000}\n?|\n")  # the bound limits the memory that one row can take
ALIGNED = "  "  # two or more spaces, so that a cell may hold single spaces
SEPARATORS = ("\t", ";", "|", ",", " ", ALIGNED)  # in order of precedence
R_PREFIX = re.compile(r"^ *(?:#>|##)(?: |$)", re.MULTILINE)  # R Markdown's mark of printed output
TIBBLE_TYPES = re.compile(r"^(?: +<[a-z0-9+]{3,7}>)+ *$", re.MULTILINE)
DELIMITED_NUMBER = re.compile(r"(?:^|[,;|])-?[\d.]+[,;|]|[,;|]-?[\d.]+$")


def open_text(
    name: str, content: bytes, path: Path | None, encoding: str | None, separator: str | None
) -> RowSource:
    text, used_encoding = _decode_content(name, content, encoding)
    head = text[:4096]
    if len(re.findall("[\0-\x08\x0e-\x19]", head)) > 2 + len(head) / 20:
        cause = "it is not a text table or a workbook. Save it as CSV UTF-8 or .xlsx."
        suggestion = Suggestion("If it is UTF-16 text, for example", "encoding", "utf-16-le")
        raise FileFormatError(cause, Location(name), [suggestion])
    is_unmodified = used_encoding == "utf-8" and "\0" not in text
    text = text.replace("\0", "").removeprefix("\ufeff").removesuffix("\x1a")
    if "\r" in text:
        text = text.replace("\r\n", "\n")
        is_unmodified = is_unmodified and "\r" not in text
        text = text.replace("\r", "\n")
    if text.endswith("\n") and not text[-10_000:-1].rpartition("\n")[2].strip(",;\t "):
        text = text[: text.find("\n", len(text.rstrip(",;\t \n"))) + 1]  # trailing blank rows
        is_unmodified = False
    if len(R_PREFIX.findall(head)) > head.count("\n") / 2:
        text, is_unmodified = R_PREFIX.sub("", text), False
    if TIBBLE_TYPES.search(text[:4096]):
        text, is_unmodified = TIBBLE_TYPES.sub("", text), False
    if declaration := re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.I):  # Excel's convention
        separator, text = separator or declaration[1], text[declaration.end() - 1 :]
    separator = "\t" if separator in ("tab", "\\t") else separator or detect_separator(text)
    if separator not in SEPARATORS and not re.fullmatch(r'(?!["\r\n])[\0-\x7f]', separator):
        cause = f"The separator must be one character, such as ';', not {separator!r}."
        raise errors.InvalidArgumentError(cause)
    source = RowSource(name, lambda: split_rows(text, separator, name), "line", separator, text)
    source.path = path if is_unmodified else None
    if not encoding and not used_encoding.startswith("utf"):
        cause = f"it is not UTF-8, and was read as {used_encoding}."
        cause += " If its letters look wrong, save it as CSV UTF-8."
        suggestion = Suggestion("To read it as Cyrillic, for example", "encoding", "cp1251")
        source.add_note("guessed_encoding", cause, suggestion)
    return source


def _decode_content(name: str, content: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text, and the encoding used."""
    if content and not encoding:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"])
        return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    try:
        return content.decode(encoding or "utf-8"), encoding or "utf-8"
    except (LookupError, UnicodeError) as error:
        cause = f"the encoding {encoding!r} fails ({error}). Give another, or save it as CSV UTF-8."
        raise FileFormatError(cause, Location(name)) from None


def split_rows(text: str, separator: str, name: str) -> Iterator[Row]:
    """Yield every row, including blank ones, with the number of its first line."""
    lines: Iterator[str] = map(re.Match.group, LINE.finditer(text))
    if separator == ALIGNED:
        yield from enumerate((re.split(r"\s{2,}|\t", line.strip()) for line in lines), start=1)
        return
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        cause = f"a cell exceeds {csv.field_size_limit():,} characters. Look for an unclosed quote."
        raise FileFormatError(cause, Location(name, [line])) from None


def _is_delimited(cell: str) -> bool:
    return bool(DELIMITED_NUMBER.search(cell)) and is_text(cell)


def detect_separator(text: str) -> str:
    """Return the separator that gives the most rows of equal width, and the most numeric cells."""

    def score_separator(separator: str) -> float:
        try:
            rows = [cells for _, cells in islice(split_rows(sample, separator, ""), 100) if cells]
        except errors.DataError:
            return 0
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        width = max(widths, key=lambda width: (widths[width], width), default=1)
        regular = [cells[:50] for cells in rows if len(cells) == width > 1]
        if not separator.strip(" "):  # a space does not split "30.6,19,Region 3"
            regular = [cells for cells in regular if not any(map(_is_delimited, cells))]
        tested = [cell for cells in regular[:: len(regular) // 20 + 1] for cell in cells]
        numeric_share = sum(not is_text(cell) for cell in tested) / max(len(tested), 1)
        if not separator.strip(" ") and (not numeric_share or 2 * widths.total() <= len(rows)):
            return 0  # spaces inside the labels of a single column
        return len(regular) * (1 + numeric_share)

    sample = text[:100_000]
    candidates = [s for s in SEPARATORS if s in sample or (s.isspace() and "\t" in sample)]
    scores = {s: score_separator(s) if candidates != [","] else 0 for s in candidates}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","
