"""Read the rows below the header as columns. In a text file, pandas converts the plain numbers."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from . import number_parsing as parsing
from .delimited import ALIGNED, split_rows
from .layout import Layout, iter_data_rows
from .source import MAX_SLOW_CELLS, Row, RowSource, check_limit

MAX_CELLS = 100_000_000
FOOTER_LINES = 40  # only these may be irregular if pandas is to read the lines above them
CHUNK_CHARACTERS = 100_000
PARALLEL_BYTES = 5_000_000  # pandas reads a larger file on several cores, if it is given a path


def read_body(
    source: RowSource, layout: Layout, decimal: str | None, text_columns: Iterable[int]
) -> tuple[np.ndarray, list[np.ndarray], dict[int, str | None]]:
    """Return the line numbers, the columns, and the decimal mark in each column's sampled cells."""
    width, last_line = len(layout.header), source.line_count - source.text.endswith("\n")
    limit = MAX_SLOW_CELLS if source.separator == ALIGNED else MAX_CELLS
    check_limit(source.name, last_line * width, limit, "cells")
    if source.separator in ("", ALIGNED):  # a sheet's column of numbers needs no parsing
        numbers, rows = zip(*iter_data_rows(source, layout, source.iter_rows()), strict=True)
        cells = ([np.nan if c == "" else c for c in column] for column in zip(*rows, strict=True))
        arrays = [np.array(c, object if str in map(type, c) else None) for c in cells]
        return np.array(numbers), arrays, {}
    sample = [r for _, r in layout.sample[1 :: len(layout.sample) // 12 + 1] if len(r) >= width]
    numeric = set(layout.numeric) - set(text_columns)
    samples = {i: [row[i] for row in sample if not parsing.is_missing(row[i])] for i in numeric}
    samples = {i: cells for i, cells in samples.items() if not parsing.is_code_list(cells)}
    marks = {i: parsing.find_decimal_mark(map(parsing.parse_number, samples[i])) for i in samples}
    votes = Counter(filter(None, marks.values()))
    mark = decimal or (min(votes) if len(votes) == 1 else "." if source.separator == "," else None)
    # While the mark is unknown, pandas is given one that no cell holds, and parses only integers.
    mark = mark if mark and mark != source.separator else "\x01"
    pattern = re.compile(rf"[-+]?\d*[{mark}]?\d*([eE][-+]?\d+)?")
    plain = [i for i in marks if all(map(pattern.fullmatch, samples[i]))]
    options: dict[str, Any] = {
        "decimal": mark,
        "dtype": {i: object for i in range(width) if i not in plain} or None,
        "na_values": {i: parsing.MISSING_LABELS if i in plain else [""] for i in range(width + 9)},
    }

    def read_rows(rows: Iterable[Row]) -> tuple[np.ndarray, list[np.ndarray]]:
        """Filter `rows` one at a time, and parse only the data rows."""
        lines, rewritten = [], io.BytesIO()
        for line, row in iter_data_rows(source, layout, rows):
            lines.append(line)
            rewritten.write("\x1f".join(row).replace("\n", " ").encode() + b"\x1f\n")
        rewritten.seek(0)
        columns = _read_columns(rewritten, sep="\x1f", quoting=csv.QUOTE_NONE, **options)
        return np.array(lines), columns[:width]

    footer = _find_footer(source, layout, last_line, plain, pattern)
    lines = np.arange(layout.first_line, footer[1][0] if footer else last_line + 1)
    with suppress(pd.errors.ParserError, pd.errors.EmptyDataError):
        columns = _read_lines(source, lines, options)
        if len(columns[0]) == len(lines) and _is_regular(source, layout, columns, plain, lines):
            if not footer:
                return lines, columns[:width], marks
            footer_lines, footer_columns = read_rows(footer)
            pairs = zip(columns, footer_columns, strict=False)
            return np.r_[lines, footer_lines[1:]], [np.r_[a, b[1:]] for a, b in pairs], marks
        del columns
    return *read_rows(source.iter_rows()), marks


def _find_footer(
    source: RowSource, layout: Layout, last_line: int, plain: list[int], pattern: re.Pattern
) -> list[Row]:
    """Return a long file's rows from the last regular one on, if any near its end is irregular."""
    if (start := last_line - FOOTER_LINES) < layout.sample[-1][0]:
        return []
    text = source.text[source.get_offset(start) :]
    rows = [(start + n - 1, row) for n, row in split_rows(text, source.separator, source.name)]
    for index, (_, row) in enumerate(rows):
        cells = [row[i] for i in plain] if len(row) >= len(layout.header) else []
        if not any(cells) or not all(pattern.fullmatch(c) or parsing.is_missing(c) for c in cells):
            return rows[index - 1 :] if index else []
    return []


def _read_lines(source: RowSource, lines: np.ndarray, options: dict) -> list[np.ndarray]:
    """Return the columns of the consecutive `lines`, parsed by pandas alone."""
    options = options | {"sep": r"\s+" if source.separator == " " else source.separator}
    start, stop = source.get_offset(lines[0]), source.get_offset(lines[-1] + 1)
    if source.path and lines[0] <= 2 and stop == len(source.text):
        return _read_columns(source.path, skiprows=int(lines[0]) - 1, **options)
    if stop - start < PARALLEL_BYTES:
        return _read_columns(io.BytesIO(source.text[start:stop].encode()), **options)
    with TemporaryDirectory() as directory:
        with (path := Path(directory, "body.csv")).open("wb") as file:
            for offset in range(start, stop, CHUNK_CHARACTERS):  # one large copy is much slower
                file.write(source.text[offset : min(offset + CHUNK_CHARACTERS, stop)].encode())
        return _read_columns(path, **options)


def _read_columns(file: Any, **options: Any) -> list[np.ndarray]:
    """Return each column as an array of numbers, or else of objects."""
    options |= dict.fromkeys(["keep_default_na", "skip_blank_lines"], False)
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        cells = pd.read_csv(file, header=None, skipinitialspace=True, compression=None, **options)
    columns = [c.to_numpy(None if c.dtype.kind in "if" else object) for _, c in cells.items()]
    for column in columns:
        column.flags.writeable = True  # nothing else refers to it, so it needs no copy
    return columns


def _is_regular(source: RowSource, layout: Layout, columns: list, plain: list, lines: Any) -> bool:
    """Return whether every row is a complete data row. pandas silently pads a short row."""
    width = len(layout.header)
    if len(columns) < width or not all(pd.isna(column).all() for column in columns[width:]):
        return False
    if not plain or source.skipped.lines or any(columns[i].dtype == object for i in plain):
        return False
    incomplete_rows = np.flatnonzero(np.isnan(columns[plain[0]]))
    if np.isnan([columns[i][incomplete_rows] for i in plain]).all(axis=0).any():
        return False
    if not pd.isna(columns[width - 1]).any():
        return True
    body = source.text[source.get_offset(lines[0]) : source.get_offset(lines[-1] + 1)]
    is_countable = source.separator != " " and '"' not in body
    return is_countable and body.count(source.separator) == len(columns[0]) * (len(columns) - 1)
