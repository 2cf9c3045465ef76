"""Locate the table among a file's rows: its header, its columns and its body."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import filterfalse, groupby, islice, pairwise, zip_longest

from mlr_helpers.errors import FileFormatError, InvalidArgumentError, Suggestion

from .number_parsing import NO_ANSWER, contains_name, is_missing, is_number, is_text, normalize_text
from .source import MAX_COLUMNS, SAMPLE_ROWS, Row, RowSource, check_limit, format_excerpt
from .statistic_labels import parse_label

SAMPLE_CELLS = 20_000
COMMENT_START = re.compile(r"\s*([#*†©]|//|```|(data )?(source|note)s?\b|[^,;]*: )", re.IGNORECASE)
RULE = re.compile(r"[-=+:| ]*(---|===)[-=+:| ]*|```")
ROW_COUNT = re.compile(r"[(\[]?\d+ (rows?|records?)( (affected|in set|selected|x).*|\W*)")
NONDETECT = re.compile(
    r"(?i)[<>≤].*|n\.?[dq]\.?|b[dq]l|l?lo[dq]|absent|trace|none|not .*|lost|pending|tb[ad]"
)
COLUMN_NUMBER = re.compile(r"[(\[-]?(\d+)[)\]]?(\s*=.*)?")


@dataclass
class Layout:
    header: list[str]  # as typed, one entry per column
    header_line: int  # 0 if there is none
    first_line: int  # of the body
    numeric: list[int]  # the columns that are mostly numbers in the sample
    sample: list[Row]  # the start of the body
    missing: Collection[str] = ()  # the user's markers of a missing value


def find_layout(source: RowSource, header_line: int | None, expected_column: str | None) -> Layout:
    """Find the header and the body. `expected_column` is a name that the header should hold."""
    nonempty = ((line, [*map(str.strip, map(str, cells))]) for line, cells in source.iter_rows())
    nonempty = (row for row in nonempty if any(row[1]) and row[0] not in source.skipped.lines)
    rows = list(islice(nonempty, SAMPLE_ROWS + max(header_line or 0, 0)))
    if not rows:
        raise FileFormatError("the file is empty. Save or export the table again.", source.locate())
    max_width = max(len(cells) for _, cells in rows)
    check_limit(source.name, max_width, MAX_COLUMNS, "columns")
    del rows[max(header_line or 0, 0) + max(SAMPLE_CELLS // max_width, 30) :]
    data_rows = _sample_data_rows([row for row in rows if row[0] > (header_line or 0)] or rows)
    columns = list(zip_longest(*data_rows, fillvalue=""))
    used = [i for i, cells in enumerate(columns) if 2 * sum(map(bool, cells)) >= len(cells)]
    filled = [[*islice(filterfalse(is_missing, cells[::-1]), 20)] for cells in columns]
    numeric = [i for i, c in enumerate(filled) if 2 * sum(map(is_number, c)) >= len(c) > 0]
    lines = [line for line, _ in rows]
    if header_line and header_line not in lines:
        raise InvalidArgumentError("an empty row cannot be a header.", source.locate([header_line]))
    if header_line is None:
        index = _find_header(rows, used, numeric, expected_column, source.separator == " ")
    else:
        index = lines.index(header_line) if header_line else None

    if index is None:
        start = next((i for i, row in enumerate(rows) if not is_comment_row(row[1], len(used))), 0)
        header, above, body = [""] * len(rows[start][1]), rows[:start], rows[start:]
        cause = f"{format_excerpt(body[0][1])} was read as data, so the columns are numbered"
        suggestion = Suggestion("If it holds their names", "header", line := lines[start])
        source.add_note("no_header", f"{cause} ('column 1' and so on).", suggestion, lines=[line])
    else:
        header, above, body = rows[index][1], rows[:index], rows[index + 1 :]
    source.note_omitted_rows("title", [line for line, _ in above])
    if not body:
        cause = f"there are no rows below the header ({format_excerpt(header)})."
        raise FileFormatError(cause, source.locate())
    if header[0] == "#" and source.separator == " " and len(header) > len(body[0][1]):
        header = header[1:]  # NumPy writes the header as a comment
    header[0] = re.sub(r"^# (?!of )", "", header[0])
    if not source.separator:  # a worksheet's cells have fixed columns
        header = header + [""] * (max(len(cells) for _, cells in source.iter_rows()) - len(header))
    elif _has_row_names(source, header, body):
        header = ["row", *header]
        cause = "the header is one name short, so the first column was read as R's row names"
        source.add_note("row_names", f"{cause} and named 'row'.")
    elif header[-1] and all(len(cells) < len(header) for _, cells in body):
        cause = (
            f"the header has {len(header)} names ({format_excerpt(header)}), but no row has that"
        )
        cause += " many cells. Put quotes around a name that holds the separator, or delete a name."
        raise FileFormatError(cause, source.locate([lines[index or 0]]), code="ragged_row")
    if index is not None:
        body = _skip_column_numbers(source, body, numeric)
    numeric = [i for i in numeric if i < len(header)]
    return Layout(header, 0 if index is None else lines[index], body[0][0], numeric, body)


def _skip_column_numbers(source: RowSource, body: list[Row], numeric: list[int]) -> list[Row]:
    """Return `body` without a row that numbers the columns, as in (1), (2), (3)."""
    for index, (line, cells) in enumerate(body[:-1][:2]):  # a row of units may come first
        numbers = {i: int(m[1]) for i, m in enumerate(map(COLUMN_NUMBER.fullmatch, cells)) if m}
        steps = {number - order for order, number in enumerate(numbers.values())}
        if len(numbers) < max(len(numeric), 2) or steps not in ({1}, {2}):
            continue
        below = [" ".join(row[i] for _, row in body[index + 1 :] if row[i:]) for i in numbers]
        is_bracketed = all(cells[i][0] in "([" for i in numbers) and "(" not in "".join(below)
        is_certain = is_bracketed or len(numbers) > max(len(numeric), 2)  # labels are numbered too
        one_digit_count = sum(bool(re.search(r"(?<![\d.,])\d(?!\d)", text)) for text in below)
        is_ambiguous = len(numbers) > 2 * max(one_digit_count, 1)
        if source.exclude_rows(
            "numbering", [line] * (is_certain or is_ambiguous), None if is_certain else "numbering"
        ):
            return body[index + 1 :]
    return body


def _sample_data_rows(rows: list[Row]) -> list[list[str]]:
    """Return the lower half of the contiguous block of rows that has the most numbers."""
    runs = groupby(enumerate(rows), key=lambda numbered: numbered[1][0] - numbered[0])
    blocks = [[cells for _, (_, cells) in run] for _, run in runs]
    block = max(blocks, key=lambda b: len(b) * sum(map(is_number, b[len(b) // 2][:20])))
    if len(block) < 5:
        block = [cells for _, cells in rows]
    multi_cell_rows = [cells for cells in block if sum(map(bool, cells)) > 1] or block
    return multi_cell_rows[len(multi_cell_rows) // 2 :]


def _find_header(
    rows: list[Row], used: list[int], numeric: list[int], name: str | None, is_spaced: bool
) -> int | None:
    """Return the index of the fullest row of text above the numbers, preferring one with `name`."""

    def is_data(cells: list[str]) -> bool:
        number_count = sum(map(is_number, _get_nonmissing_cells(cells, numeric)))
        return 2 * number_count > len(numeric) and not COMMENT_START.match(cells[0] + " ")

    def are_years(cells: list[str]) -> bool:
        values = _get_nonmissing_cells(cells, numeric)
        years = all(re.fullmatch(r"(19|20)\d\d", value) for value in values)
        return years and len(values) > 1 and len(set(values)) == len(values)

    def score_header_row(index: int) -> tuple[float, ...]:
        line, cells = rows[index]
        below_line, below = rows[index + 1] if index + 1 < len(rows) else (line + 1, [])
        values = _get_nonmissing_cells(cells, numeric)
        names = {cell for cell in cells if cell}
        is_textual = (
            not numeric
            or 2 * sum(map(is_text, values)) > len(values)
            or (index == 0 and (any(map(is_text, values)) or values == default_names))
            or (are_years(cells) and not are_years(below))
        )
        count = sum(map(bool, cells)) + (not cells[0] and len(used) == 2)
        has_units = any(value[0] in "([" or is_number("1" + value) for value in values)
        # Columns of hand calculations often have no name.
        is_filled = 2 * count > len(used) or (index + 1 == end and sum(map(is_text, values)) > 1)
        return (
            is_textual and is_filled and not RULE.fullmatch("".join(cells)),
            contains_name(cells, name),
            not (cells[0].endswith(":") or (COMMENT_START.match(cells[0]) and count != len(used))),
            min(len(names), len(used)) if numeric else count >= len(used),
            below_line == line + 1 + "".join(cells).count("\n"),
            # Of two such rows the lower is usually units, unless any title splits as evenly.
            index if numeric and (len(used) == 1 or (is_spaced and not has_units)) else -index,
        )

    default_names = [str(i) for i in range(len(numeric))] if len(numeric) > 1 else None
    starts = (i for i in range(len(rows)) if all(is_data(cells) for _, cells in rows[i : i + 3]))
    end = next(starts, len(rows) - 1)
    name_index = next((i for i, (_, cells) in enumerate(rows) if contains_name(cells, name)), 0)
    best = max([*range(end + 1), name_index], key=score_header_row)
    return best if score_header_row(best)[0] else None


def _has_row_names(source: RowSource, header: list[str], body: list[Row]) -> bool:
    """Detect R's row names, which have no header cell and are quoted, text, or increasing."""
    rows = [cells for _, cells in body if len(cells) > 1]
    if not rows or any(len(cells) != len(header) + 1 for cells in rows):
        return False
    names = [cells[0] for cells in rows]
    if len(set(names)) < len(names) or not any(cells[-1] for cells in rows):
        return False
    is_sorted = all(map(str.isdecimal, names)) and all(a < b for a, b in pairwise(map(int, names)))
    is_quoted = f'\n"{names[0]}"{source.separator}' in source.text[:100_000]
    return is_quoted or all(map(is_text, names)) or (is_sorted and int(names[0]) <= 1)


def deduplicate_column_names(source: RowSource, header: list[str]) -> list[str]:
    """Return a unique name for each column. Every duplicate gets its position as a suffix."""
    names = [re.sub(r"^'(.+)'$", r"\1", normalize_text(name)) for name in header]
    names = [name or f"column {i}" for i, name in enumerate(names, start=1)]
    counts = Counter(names)
    for name in (name for name in counts if counts[name] > 1):
        cause = f"{counts[name]} columns are named {name!r}, so each has its position added"
        example = f"{name} (column {names.index(name) + 1})"
        source.add_note("duplicate_names", f"{cause}, as in {example!r}.")
    return [f"{n} (column {i})" if counts[n] > 1 else n for i, n in enumerate(names, start=1)]


def is_decoration(text: str) -> bool:
    """Return whether `text` is a horizontal rule, a code fence or a database's row count."""
    return bool(RULE.fullmatch(text) or ROW_COUNT.fullmatch(text))


def is_comment_row(cells: list[str], width: int) -> bool:
    """Distinguish a footnote, a comment or a horizontal rule from a row with missing values."""
    nonempty = [cell for cell in cells if cell]
    if RULE.fullmatch("".join(nonempty)) or ROW_COUNT.fullmatch(" ".join(nonempty)):
        return True
    if width > 1 and len(nonempty) == 1 and is_text(nonempty[0]):
        return True
    # A comma in a comment may split off a number, as in "Source: census, 2020".
    starts_as_comment = bool(cells and COMMENT_START.match(cells[0]))
    return starts_as_comment and sum(map(is_number, cells)) <= (len(cells) != width)


def iter_data_rows(source: RowSource, layout: Layout, rows: Iterable[Row]) -> Iterator[Row]:
    """Yield the rows that have the form of data, padded or truncated to the header's width."""
    width, first = len(layout.header), layout.sample[0][1]
    omitted: dict[str, list[int]] = defaultdict(list)
    short_lines: list[int] = []
    last_numeric = max(layout.numeric, default=0)
    has_started = follows_blank = follows_break = follows_title = has_headings = False
    rows, known_names = iter(rows), {name.casefold() for name in layout.header}
    for line, cells in rows:
        if line < layout.first_line or line in source.skipped.lines:
            omitted["skipped"] += [line] * (line in source.skipped.lines)
            continue
        if not source.separator:
            cells = cells + [""] * (width - len(cells))
        elif "\n" in "".join(cells):
            _check_quotes(source, line, cells, width)
        is_regular = len(cells) == width and is_number(cells[last_numeric])
        if has_started and is_regular and not follows_title:
            source.gap_lines += [line] * follows_blank
            follows_blank = follows_break = False
            yield line, cells
            continue
        text = [str(cell).strip() for cell in cells]
        if not any(text):
            follows_blank = follows_break = has_started
            continue
        names = {name.casefold() for name in _get_nonmissing_cells(text, layout.numeric)}
        is_full = has_started and sum(n[0].isalpha() for n in names) == len(layout.numeric) > 2
        is_header = (follows_break or is_full or names <= known_names) and _is_header(text, layout)
        if has_started and (is_header or (follows_title and is_regular)):
            # Under the same names, it may continue the first table. Under others, it cannot.
            is_certain = follows_break and is_header and names.isdisjoint(known_names)
            if line not in source.kept.lines:
                lines = range(line, max((n for n, row in rows if any(row)), default=line) + 1)
                source.exclude_rows(
                    "second_table",
                    lines,
                    None if is_certain else "second_table",
                    text == layout.header and not follows_break,
                )
                break
        if _has_other_separator(text, layout):
            cause = f"{format_excerpt(text)} is typed with another separator than the other rows."
            skip = Suggestion("Retype it. If it is not data", "skip_rows", [line])
            raise FileFormatError(cause, source.locate([line]), [skip], "ragged_row")
        code = "comment" if is_header else _classify_row(text, layout, has_started, follows_break)
        if code:
            omitted[code].append(line)
            # A title starts another table, unless the first rows have a heading too.
            is_heading = sum(map(bool, text)) == 1 and not COMMENT_START.match("".join(text))
            has_headings |= is_heading and not has_started
            follows_title |= is_heading and follows_break and not has_headings
            follows_break = has_started
            continue
        if len(cells) < width:
            if last_numeric >= len(cells) or source.separator == " ":  # any cell may be absent
                raise _make_ragged_row_error(source, line, text, layout.header)
            short_lines += [line] * any(layout.header[len(cells) :])
        # An unquoted 1,200 can push a number into an empty last column, and an empty cell past it.
        is_shifted = len(cells) > max(width, len(first)) and not is_number(first[-1])
        if any(text[width:]) or (is_shifted and is_number(text[width - 1])):
            raise _make_ragged_row_error(source, line, text, layout.header)
        source.gap_lines += [line] * follows_blank
        has_started, follows_blank, follows_break, follows_title = True, False, False, False
        yield line, cells[:width] + [""] * (width - len(cells))
    if not has_started:
        raise FileFormatError("there are no rows of data below the header.", source.locate())
    for code, omitted_lines in omitted.items():
        source.note_omitted_rows(code, omitted_lines)
    if short_lines:
        cause = "fewer cells than the header. The last were read as empty."
        source.add_note("short_rows", cause, lines=short_lines)


def _classify_row(
    cells: list[str], layout: Layout, has_started: bool, is_apart: bool
) -> str | None:
    """Return a key of ROW_DESCRIPTIONS, or None if the row may be data."""
    width, values = len(layout.header), _get_nonmissing_cells(cells, layout.numeric)
    label = parse_label(" ".join(cells[:2]).rstrip("0123456789.,- "), {})
    is_total = label is not None and label.is_name
    # A row such as "R Square, 0.87" has its key in a numeric column.
    is_pair = sum(map(bool, cells)) == len(values) == 2 < len(layout.numeric) and is_text(values[0])
    is_key_value = is_apart and is_pair and not is_total and values[0] not in layout.missing
    # A row whose only cell is a level, after the first column, has missing values.
    filled = [i for i, cell in enumerate(cells) if cell]
    if len(cells) == width and len(filled) == 1 and not values and any(layout.header[: filled[0]]):
        return "comment" if is_apart and COMMENT_START.match(cells[filled[0]]) else None
    if cells == layout.header or is_key_value or is_comment_row(cells, width):
        return "comment"
    is_unit = values and (len(layout.numeric) > 1 or len(values[0]) <= 3 or values[0][0] in "([")
    if not has_started and is_unit and all(_is_name(value, layout) for value in values):
        return "units"
    return "totals" if is_total and len(cells) != width else None


def _has_other_separator(cells: list[str], layout: Layout) -> bool:
    """Return whether the only cell in `cells` holds a row of numbers, as "70 6 8" does."""
    if len(filled := [*filter(None, cells)]) > 1 or len(layout.header) < 2:
        return False
    text = filled[0]
    parts = re.split(r"\s*[;|\t]\s*|,?\s+", text) if re.search(r"[\s;|]", text) else text.split(",")
    count = sum(map(is_number, parts))
    is_row = count >= max(2, len(parts) / 2) or (count == len(layout.numeric) == len(parts) - 1 > 1)
    return is_row and is_text(text) and not COMMENT_START.match(text) and not is_decoration(text)


def _is_name(cell: str, layout: Layout) -> bool:
    """Return whether `cell` may be a name or a unit, and not a number or a marker in its place."""
    return (
        is_text(cell)
        and cell not in layout.missing
        and not any(p.fullmatch(cell) for p in (NONDETECT, NO_ANSWER))
    )


def _is_header(cells: list[str], layout: Layout) -> bool:
    """Return whether the numeric columns hold distinct names."""
    names = _get_nonmissing_cells(cells, layout.numeric)
    is_distinct = len(set(names)) == len(names) > (not set(names) <= set(layout.header))
    return is_distinct and all(_is_name(name, layout) and name[0] != "=" for name in names)


def _get_nonmissing_cells(cells: list[str], columns: list[int]) -> list[str]:
    return [cells[i] for i in columns if i < len(cells) and not is_missing(cells[i])]


def _check_quotes(source: RowSource, line: int, cells: list[str], width: int) -> None:
    """Raise if a quoted cell contains complete rows. It may contain line breaks."""
    parts = source.separator.join(cells).strip("\n").split("\n")
    if len(parts) > 1 and all(part.count(source.separator) == width - 1 for part in parts if part):
        cause = f"a quotation mark ({format_excerpt(parts[:1])}) encloses the rows below it."
        raise FileFormatError(f"{cause} Close or remove it.", source.locate([line]))


def _make_ragged_row_error(
    source: RowSource, line: int, cells: list[str], header: list[str]
) -> FileFormatError:
    advice = "Write NA where a value is missing."
    suggestions = [Suggestion("If it is not data", "skip_rows", [line])]
    if len(cells) >= len(header):
        advice = f"Quote a cell that holds {source.separator[0]!r}, or name every column."
        suggestions += [Suggestion("If it is the header", "header", line)] * all(
            map(is_text, cells)
        )
    cause = (
        f"the row has {len(cells)} cell{'s' * (len(cells) > 1)} ({format_excerpt(cells)}) but the "
        f"header has {len(header)} ({format_excerpt(header)}), so it is unclear which column each "
        f"belongs to. {advice}"
    )
    return FileFormatError(cause, source.locate([line]), suggestions, "ragged_row")
