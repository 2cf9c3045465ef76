"""Read a pasted table. `io.read_table` needs pandas, which is too large for a phone's download."""

import csv
import re
from collections import Counter
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from mlr_helpers.errors import DataError

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_000, 30, 120_000
MAX_NUMBER_LENGTH = 60
# knitr's prefix, invisible characters, and the space after a typeset minus sign.
IGNORED_TEXT = re.compile(r"^(##|#>) |[\ufeff\u200b]|(?<=−) (?=\d)", re.MULTILINE)
LINE = re.compile(r'(?:(?<![^\t,;\n])"[^"]{0,200}"|.)+')  # a quoted cell may have a line break
# A Markdown rule or fence, R's prompt, and the lines that a tibble adds.
IGNORED_LINE = re.compile(r"[-=_|:+,;\s]*|```.*|> .*|# (A tibble|ℹ).*|\s*(<\w+>\s*)+")
VECTOR = re.compile(r"\s*(\w[\w. ]{0,40}?) *(?:<-|=|:) *(?:c\(|\[)?([-\d].*?)[)\]]?")
MISSING = re.compile(r"|n/?a|<na>|nan|null|#n/a|[-–—.*?]", re.IGNORECASE)
SUMMARY_LABEL = re.compile(r"(grand )?(total|sum|σ|∑|mean|average)s? ?[:=]?", re.IGNORECASE)
SYMBOLS = str.maketrans("−–‐", "---", "$€£¥₹%")
# A no-break space separates words, except before a group of three digits.
WORD = re.compile(r'"[^"]*"|(?:\S|(?<=\d)[\xa0\u202f\u2009](?=\d{3}\b))+')
NUMBER_PATTERNS = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)([1-9]\d{{0,2}}([{group} '’\xa0\u202f\u2009]\d{{3}})+|\d*)"
        rf"([{mark}]\d*)?([eE][-+]?\d\d?)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}

type Rows = list[list[str]]


class Column(NamedTuple):
    name: str
    cells: list[str | None]  # a number is in Python's syntax; None is a missing value
    is_numeric: bool
    problem: str  # why a numeric column cannot be used, or ""


class Table(NamedTuple):
    columns: list[Column]
    decimal_mark: str
    notes: list[str]


def normalize_number(text: str, decimal_mark: str) -> str | None:
    """Return `text` in Python's syntax with all its digits, or None if it is not a number."""
    text = text.translate(SYMBOLS).strip()
    if len(text) > MAX_NUMBER_LENGTH or not NUMBER_PATTERNS[decimal_mark].fullmatch(text):
        return None
    return re.sub(rf"[^-+\deE{decimal_mark}]", "", text).replace(",", ".")


def is_number(text: str) -> bool:
    return any(normalize_number(text, mark) for mark in NUMBER_PATTERNS)


def is_value(text: str) -> bool:
    return is_number(text) or bool(MISSING.fullmatch(text))


def detect_separator(lines: list[str]) -> str:
    def is_common(pattern: str) -> bool:
        return 2 * sum(bool(re.search(pattern, line)) for line in lines) > len(lines)

    if separator := next((mark for mark in "\t|;" if is_common(re.escape(mark))), None):
        return separator
    # In "1,5 2,5" and "Lee, Ann 3 4" the commas are inside the cells.
    has_spaced_numbers = is_common(r"\d[%€]? +[-−$€£]?\d+(?![\d:])") and not is_common(r'\d"?, |"')
    return "," if is_common(",") and not has_spaced_numbers else " "


def split_lines(lines: list[str], separator: str) -> list[Rows]:
    """Return the ways to split `lines` into cells, from the most likely to the least."""
    if separator != " ":
        rows = (next(csv.reader([x], delimiter=separator, skipinitialspace=True)) for x in lines)
        return [[[cell.strip() for cell in row] for row in rows]]
    words = [[w.strip('"') for w in WORD.findall(x) if w.translate(SYMBOLS)] for x in lines]
    aligned = [re.split(r"\s{2,}|\t", line.strip()) for line in lines]
    # R indents the header past the row names, which may contain spaces and numbers.
    count = len(words[0]) * (lines[0].startswith("  ") and not is_number(lines[-1].split()[0]))
    labelled = [[" ".join(row[:-count]), *row[-count:]] if row[count:] else [] for row in words]
    return [words, aligned, *[labelled] * bool(count), list(map(join_text, words))]


def join_text(words: list[str]) -> list[str]:
    """Join each run of words that are not values, such as a person's name, into one cell."""
    runs = ((are_values, list(run)) for are_values, run in groupby(words, is_value))
    return [cell for are_values, run in runs for cell in (run if are_values else [" ".join(run)])]


def count_leading_lines(rows: Rows) -> int:
    """Return the number of `rows` up to the header: 0 without one, and more after a title."""
    shapes = [(sum(map(is_value, row)), len(join_text(row))) for row in rows[:20]]
    value_count, width = Counter(reversed(shapes)).most_common(1)[0][0]
    count = 0
    for number, (row, shape) in enumerate(zip(rows, shapes, strict=False), 1):
        resembles_header = shape[0] < value_count or shape[1] > width or not value_count
        if not any(map(is_number, row)):
            count = number if resembles_header else count
        elif resembles_header:  # a numbered title, or a name such as "Test 1"
            count = count or number
        else:
            break
    return count


def select_rows(splits: list[Rows], header_widths: list[int], line_numbers: list[int]) -> Rows:
    """Return the one of `splits` whose rows have one width, if possible that of the header."""
    widths = [Counter(map(len, rows)) for rows in splits]
    regular = [rows for rows, counts in zip(splits, widths, strict=True) if len(counts) == 1]
    if regular := [rows for rows in regular if len(rows[0]) > 1]:
        return next((rows for rows in regular if len(rows[0]) in header_widths), regular[0])
    if (width := widths[-1].most_common(1)[0][0]) < 2:
        cause = f"Line {line_numbers[0]} has one cell, and a table needs two columns or more."
        raise DataError(cause, code="separator")
    width = next((count for count in header_widths if count in widths[-1]), width)
    index = next(index for index, row in enumerate(splits[-1]) if len(row) != width)
    raise DataError(
        f"Line {line_numbers[index]} should have {width} cells, and has {len(splits[-1][index])}. "
        "Correct or delete it. Write NA for a missing value.",
        code="separator",
    )


def match_names(headers: Rows, rows: Rows, is_indented: bool) -> list[str] | None:
    """Return the one of `headers` that names the columns of `rows`. Row labels are named ""."""
    labels, width = [row[0] for row in rows], len(rows[0])
    has_labels = (
        not any(map(is_number, labels))
        or labels in ([str(i + first) for i in range(len(rows))] for first in (0, 1))
        or (is_indented and all(map(str.isdigit, labels)) and len(set(labels)) == len(rows))
    )
    candidates = [*headers, *(["", *header] for header in headers if has_labels)]
    return next((x[:width] for x in candidates if len(x) >= width and not any(x[width:])), None)


def detect_decimal_mark(cells: list[tuple[str, str]], separator: str) -> str:
    """Return the mark that reads the most `cells`, which are pairs of a position and a text."""
    readings = [(at, x, normalize_number(x, "."), normalize_number(x, ",")) for at, x in cells]
    if balance := sum(bool(point) - bool(comma) for *_, point, comma in readings):
        return "." if balance > 0 else ","
    for position, text, point, comma in readings:
        if point and comma and point != comma and ("," in text or separator == ";"):
            cause = f"{text} is {point} if the decimal mark is a point, and {comma} if a comma"
            raise DataError(f"{position}: {cause}. Which does the table use?", code="decimal_mark")
    return "."


def build_column(name: str, texts: list[str], positions: list[str], mark: str) -> Column:
    cells = [None if MISSING.fullmatch(x) else normalize_number(x, mark) or x for x in texts]
    invalid = [i for i, x in enumerate(texts) if cells[i] and not normalize_number(x, mark)]
    is_numeric = bool(name) and 2 * sum(map(is_number, texts)) >= sum(map(bool, cells)) > 0
    problems = (f"{positions[i]}: {texts[i]!r} in {name!r} is not a number." for i in invalid)
    return Column(name, cells, is_numeric, next(problems, "") if is_numeric else "")


def check_summary_rows(columns: list[Column], rows: Rows, positions: list[str]) -> None:
    """Refuse a last row that has a label such as Total, or that has each column's sum."""
    numbers = [
        [Decimal(x or 0) for x in c.cells] for c in columns if c.is_numeric and not c.problem
    ]
    is_sum = len(rows) > 4 and bool(numbers) and all(sum(x[:-1]) == x[-1] != 0 for x in numbers)
    if is_sum or any(map(SUMMARY_LABEL.fullmatch, rows[-1][:2])):
        raise DataError(f"{positions[-1]} is a summary of the others. Delete it.")


def read_paste(
    text: str, separator: str = "", decimal_mark: str = "", layout: str = "", names: str = ""
) -> Table:
    """Return the table in `text`. An option that is "" is detected.

    `layout` is "header", "no_header" or "across". `names` replaces the header, and has commas
    between the names. The code of a DataError is the option that may resolve it, or "limit".
    """
    if len(text) > MAX_CHARACTERS:
        raise DataError(f"The limit is {MAX_CHARACTERS:,} characters.", code="limit")
    text = IGNORED_TEXT.sub("", "\n".join(text.splitlines()))
    matches = [match for match in LINE.finditer(text) if not IGNORED_LINE.fullmatch(match[0])]
    numbers = [text.count("\n", 0, match.start()) + 1 for match in matches]
    lines, notes = [match[0].replace("\n", " ") for match in matches], []
    if len(lines) < 2:
        raise DataError("Give the column names, then one observation in each line.")
    if all(vectors := [VECTOR.fullmatch(line.rstrip()) for line in lines]):
        separator = separator or detect_separator([x[2] for x in vectors if x])
        lines = [f'"{x[1]}"{separator}{x[2]}' for x in vectors if x]
        layout = layout or "across"
    splits = split_lines(lines, separator := separator or detect_separator(lines))
    is_wide = all(len(row) > len(lines) + 1 and not is_value(row[0]) for row in splits[-1][1:])
    if layout == "across" or (is_wide and not layout):
        header, *rows = map(list, zip(*select_rows(splits, [], numbers), strict=True))
        headers, positions = [header], [f"Observation {i + 1}" for i in range(len(rows))]
        start, notes = 1, ["Each line is read as one variable."]
    else:
        start = 0 if layout == "no_header" else max(count_leading_lines(splits[0]), bool(layout))
        start = min(start, len(lines) - 1)
        headers = [rows[start - 1] for rows in splits[:2] if start]
        rows = select_rows([x[start:] for x in splits], list(map(len, headers)), numbers[start:])
        positions = [f"Line {number}" for number in numbers[start:]]
        notes += [f"Line {number} is read as a title." for number in numbers[:start][:-1]]
    if len(rows) > MAX_ROWS or len(rows[0]) > MAX_COLUMNS:
        raise DataError(f"The limit is {MAX_ROWS:,} rows and {MAX_COLUMNS} columns.", code="limit")
    while len(rows[0]) > 1 and not any(row[-1] for row in rows):
        rows = [row[:-1] for row in rows]
        headers = [header[: len(rows[0])] for header in headers]
    if names.strip():
        headers = [[""] * (not any(row[0] for row in rows)) + split_lines([names], ",")[0][0]]
    elif not headers:
        headers = [[f"Column {index + 1}" for index in range(len(rows[0]))]]
        notes.append(f"Line {numbers[0]} is read as data, because it has numbers and not names.")
    matched = match_names(headers, rows, lines[start - 1].startswith(" "))
    source = "Your list" if names.strip() else f"Line {numbers[start - 1]}"
    if matched is None:
        cause = f"{source} has {len(headers[0])} names for {len(rows[0])} columns."
        raise DataError(f"{cause} Type the names, with commas between them.", code="names")
    matched[1:] = [name or f"Column {index}" for index, name in enumerate(matched[1:], 2)]
    if repeated := [name for name in matched if matched.count(name) > 1]:
        raise DataError(f"{source} has the name {repeated[0]!r} twice.", code="names")
    cells = [(position, x) for position, row in zip(positions, rows, strict=True) for x in row]
    decimal_mark = decimal_mark or detect_decimal_mark(cells, separator)
    columns = [
        build_column(name, texts, positions, decimal_mark)
        for name, *texts in zip(matched, *rows, strict=True)
        if any(texts)
    ]
    check_summary_rows(columns, rows, positions)
    return Table(columns, decimal_mark, notes)
