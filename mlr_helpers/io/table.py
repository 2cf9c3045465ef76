"""The steps from a file to a DataFrame, in order."""

import sys
import warnings
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise, repeat
from typing import Any

import numpy as np
import pandas as pd

from mlr_helpers import errors

from .body import read_body
from .column_parsing import ColumnParser
from .findings import Findings, Table
from .formats import File, open_sources
from .layout import Layout, deduplicate_column_names, find_layout
from .number_parsing import contains_name, normalize_name, parse_number
from .resplitting import split_fixed_width, split_single_column_rows
from .rows import Rows
from .sentinels import make_sentinel_errors
from .source import ReadOptions, RowSelection, RowSource, to_list
from .stata import apply_value_labels
from .structure import iter_doubts
from .summary_rows import SummaryFinder


def read_table(
    path: File,
    sheet: str | int | None = None,
    encoding: str | None = None,
    *,
    decimal: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    missing: Collection[object] = (),
    categories: Collection[str] = (),
    numbers: Collection[str] = (),
    skip_rows: Collection[int | str] = (),
    keep_rows: Collection[int | str] = (),
) -> Table:
    r"""Read a text table, a workbook or a Stata file, and print what was left out or changed.

    Parameters
    ----------
    path : str, path-like or file object
        The file. A file object may be text or binary. The format is detected from its content.
    sheet : str or int, optional
        A worksheet's name, or its position counting from 1.
    encoding : str, optional
        For text that is not Unicode or Western European, such as "cp1251".
    decimal : {".", ","}, optional
        The decimal mark, where the file does not show whether 1.250 is 1.25 or 1250.
    separator : str, optional
        The character between cells.
    header : int, optional
        The line that holds the column names, counting from 1; 0 if there is none.
    missing : collection, optional
        More cells that mean a missing value, such as ``[-999, "unknown"]``. One written as
        ``"age=99"`` applies to that column only.
    categories : collection of str, optional
        Columns to keep as labels, exactly as typed.
    numbers : collection of str, optional
        Columns in which each number is real as typed: −999 is no code, and 1,2 is 1.2.
    skip_rows, keep_rows : collection of int or str, optional
        Rows to omit, and rows that are data: line numbers, ranges such as ``"14-20"``,
        ``"hidden"`` for a sheet's hidden rows, or ``"totals"`` for all that resemble statistics.

    Returns
    -------
    Table
        A DataFrame. Its `findings` attribute holds the printed notes, for the report.

    Raises
    ------
    DataError
        If the file is unreadable, or a row may or may not be data. A cell that is invalid or in
        doubt gets a note instead, and its column is returned as text, which `fit` refuses.

    Examples
    --------
    >>> from io import StringIO
    >>> data = read_table(StringIO("Flats sold\narea;price\n50,5;1200\n61;1450\n"))
    >>> data
       area  price
    0  50.5   1200
    1  61.0   1450
    >>> print(*data.findings.notes)
    the input, line 1: left out as a title above the header ('Flats sold').
    """
    options = sheet, encoding, decimal, separator, header, missing, categories, numbers
    table = read_file(path, ReadOptions(*options, skip_rows, keep_rows))
    diagnostics = (error.diagnostic for error, _ in table.findings.column_errors.values())
    notes = [*table.findings.notes, *(d for d in diagnostics if d.code != "datetime")]
    table.findings = replace(table.findings, notes=notes, original=pd.DataFrame(table))
    table.index = pd.RangeIndex(len(table))
    # A script's stdout stays clean, but a notebook shows stderr in red, like a failure.
    stream = sys.stdout if type(sys.stderr).__module__.startswith("ipykernel") else sys.stderr
    stream.writelines(f"{note}\n" for note in notes)
    return table


def read_file(file: File, options: ReadOptions) -> Table:
    """Read like `read_table`, but print nothing, and index the rows by their lines in the file."""
    source, layout = _open_table(file, options)
    names, decimal = deduplicate_column_names(source, layout.header), options.decimal
    categories = [match_name(name, names) for name in to_list(options.categories)]
    declared = [match_name(name, names) for name in to_list(options.numbers)]
    missing = {name: _select_markers(options.missing, name) for name in names}
    layout.missing = set().union(*missing.values())
    lines, arrays, sampled_marks = read_body(source, layout, decimal, map(names.index, categories))
    columns: dict[str, Any] = dict(zip(names, arrays, strict=True))
    text = [name for name in names if columns[name].dtype == object or name in categories]
    # In a column that has both, only the text is parsed, because the numbers may be millions.
    is_text = {n: _find_text(columns[n]) for n in text}
    cells = {n: np.where(is_text[n] | (len(lines) < 1000), columns[n], 0) for n in text}
    parsers = {n: ColumnParser(source, n, lines, cells[n], missing[n]) for n in text}
    marks = {names[i]: mark for i, mark in sampled_marks.items()}
    marks |= {n: parsers[n].get_certain_mark() for n in text if n not in categories}
    mark = decimal or min(filter(None, marks.values()), default=".")

    numeric = [name for name in names if name not in parsers or parsers[name].numbers]
    numbers = columns | {
        n: np.where(is_text[n], parsers[n].coerce_numbers(mark), columns[n]).astype(float)
        for n in set(numeric) & set(text)
    }
    arrays = [_mask_markers(numbers[name], missing[name], mark) for name in numeric]
    first = next((n for n in names if not pd.isna(columns[n][:99]).all()), names[0])
    labels = [p for p in parsers.values() if p.name == first or not p.is_annotation()]
    for parser in labels:
        parser.is_first = parser.name == first
    if not (is_data := _select_observations(source, lines, arrays, labels)).all():
        count = is_data.sum()
        rows = slice(count) if is_data[:count].all() else is_data  # a slice needs no copy
        lines, columns = lines[rows], {name: columns[name][rows] for name in names}

    column_errors: dict[Any, Any] = {}
    for name, parser in parsers.items():
        if name not in categories and not is_text[name][is_data].any():
            columns[name] = pd.to_numeric(columns[name]).copy()
            continue
        if not is_data.all() or not is_text[name].all():
            parser = ColumnParser(source, name, lines, columns[name], missing[name])
        others = Counter(marks[other] for other in marks if other != name and marks[other])
        columns[name], error = parser.convert(decimal, others, name in categories, name in declared)
        if error and (location := error.diagnostic.location):
            column_errors[name] = error, list(columns[name][lines == location.rows[0]])
    numeric = [n for n in names if type(columns[n]) is np.ndarray and columns[n].dtype.kind in "if"]
    numbers = {name: _mask_markers(columns[name], missing[name], mark) for name in numeric}
    for name in source.value_labels.keys() & numbers.keys() - set(declared):
        numbers[name] = apply_value_labels(numbers[name], source.value_labels[name])
    plain = {name: x for name, x in numbers.items() if type(x) is np.ndarray}
    for name, (error, codes) in make_sentinel_errors(source, lines, plain, declared).items():
        is_code = np.isin(numbers[name], codes)
        numbers[name] = pd.array(numbers[name], dtype="str")  # so that no arithmetic hides a code
        column_errors[name] = error, list(set(numbers[name][is_code]))

    unnamed = (name for name, typed in zip(names, layout.header, strict=True) if not typed)
    empty = [name for name in unnamed if pd.isna(columns[name]).all()]
    columns = {name: numbers.get(name, columns[name]) for name in names if name not in empty}
    table = Table(columns, pd.Index(lines, name=source.unit), copy=False)
    starts = [b for a, b in pairwise(names) if a in empty and b in list(columns)[1:]]
    hidden_names = [name for i, name in enumerate(names) if i in source.hidden_columns]
    table.findings = Findings(
        source.notes, column_errors, starts, hidden_names, source.locate(), [*source.value_labels]
    )
    return table


def match_name(name: str, columns: Iterable[str]) -> str:
    """Return the column that equals `name`, ignoring case and extra spaces if none does."""
    if name in (columns := list(columns)):
        return name
    matches = [column for column in columns if normalize_name(column) == normalize_name(name)]
    if len(matches) > 1:
        cause = f"{name!r} could be {errors.format_list(matches)}. Match its case."
        raise errors.AmbiguousDataError(cause)
    if not matches:
        raise errors.make_unknown_name_error("column", name, columns)
    return matches[0]


def _open_table(file: File, options: ReadOptions) -> tuple[RowSource, Layout]:
    if (decimal := options.decimal) not in (None, ".", ","):
        raise errors.InvalidArgumentError(f"The decimal mark must be '.' or ',', not {decimal!r}.")
    source = open_sources(file, options)[0]
    source.skipped = RowSelection(options.skip_rows)
    source.kept = RowSelection(options.keep_rows)
    source = split_single_column_rows(source) or source
    note_count = len(source.notes)
    layout = find_layout(source, options.header, options.target)
    if fixed_width := split_fixed_width(source, layout):
        del source.notes[note_count:]
        return fixed_width, find_layout(fixed_width, layout.header_line, options.target)
    return source, layout


def _select_observations(source: RowSource, lines: Any, numbers: list, parsers: list) -> np.ndarray:
    """Return the mask of the rows that are neither summaries nor hidden, or raise if ambiguous."""
    omitted = []
    if numbers and len(lines) > 2 and "totals" not in source.kept.kinds:
        kept = set(np.flatnonzero(np.isin(lines, list(source.kept.lines))).tolist())
        gaps = np.searchsorted(lines, source.gap_lines).tolist()
        rows = Rows(numbers, parsers, gaps, kept)
        with warnings.catch_warnings(action="ignore"):  # about windows that have no values
            summaries = SummaryFinder(rows)
            for doubt in iter_doubts(rows, summaries):
                summaries.add_doubts(*doubt)
        if doubts := summaries.doubts:
            reason, is_likely_data = doubts[min(doubts)][0], all(d[1] for d in doubts.values())
            omitted += source.exclude_rows("totals", lines[[*doubts]], reason, is_likely_data)
        omitted += source.exclude_rows("totals", lines[[*summaries.omitted]])
    hidden = set(lines[np.isin(lines, source.hidden_lines)].tolist()) - set(omitted)
    omitted += source.exclude_rows("hidden", hidden, "hidden")
    if len(omitted) == len(lines):
        raise errors.FileFormatError("every row was left out.", source.locate())
    return ~np.isin(lines, omitted)


def _find_text(column: np.ndarray) -> np.ndarray:
    """Return the mask of the cells that are text or empty, and not already numbers."""
    return np.fromiter(map(isinstance, column, repeat(str)), bool, len(column)) | pd.isna(column)


def _select_markers(missing: Any, name: str) -> set[str]:
    """Return the items of `missing` for column `name`. "age=99" applies to "age" only."""
    markers = {str(item).strip() for item in to_list(missing)}
    parts = (marker.rpartition("=") for marker in markers)
    return markers | {value for column, _, value in parts if contains_name([column], name)}


def _mask_markers(values: np.ndarray, markers: set[str], mark: str) -> np.ndarray:
    """Replace the numeric `markers` by NaN, so that −999 also matches −999.0."""
    codes = [number.get_value(mark, True) for number in map(parse_number, markers) if number]
    is_code = np.isin(values, np.array(codes, dtype=float)) if codes else np.False_
    return np.where(is_code, np.nan, values) if is_code.any() else values
