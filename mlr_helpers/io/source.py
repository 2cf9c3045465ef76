"""A file as numbered rows of cells, and the policy for the rows that may not be data.

- Certainly data: the row is kept.
- Certainly not data: `RowSource.exclude_rows` omits it, with a note.
- Ambiguous: `RowSource.exclude_rows` raises, unless `skip_rows` or `keep_rows` settles it.

A column with an ambiguous cell is returned as text, so it blocks only the fits that use it.
"""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import groupby
from pathlib import Path
from typing import Any

from mlr_helpers import errors
from mlr_helpers.errors import Diagnostic, Location, Suggestion

MAX_COLUMNS = 5_000
MAX_SLOW_CELLS = 5_000_000  # workbooks and space-aligned text are read one cell at a time
SAMPLE_ROWS = 200
ROW_KINDS = {"totals", "hidden"}  # `skip_rows` and `keep_rows` accept these beside line numbers
ROW_DESCRIPTIONS = {
    "title": "a title above the header",
    "units": "units or descriptions under the header",
    "numbering": "a row of column numbers",
    "comment": "a remark or heading, not data",
    "totals": "totals or other statistics",
    "second_table": "another table",
    "hidden": "hidden in the sheet",
    "skipped": "requested",
}
REASONS = {  # why a row is in doubt
    "numbering": "may number the columns",
    "totals": "resembles a row of totals, means or other statistics",
    "follows_summary": "follows a row of totals or other statistics",
    "aggregate": "holds the sums of the other rows",
    "unlike_label": "lacks the kind of label that all other rows have",
    "follows_blank": "follows a blank row at the end of the table",
    "zeros": "holds only zeros, at the end of the table",
    "years": "holds only years",
    "second_table": "seems to start a second table",
    "hidden": "is hidden in the sheet",
}

type Row = tuple[int, list[Any]]  # the line number, and cells of text (or a workbook's numbers)


@dataclass(frozen=True)
class ReadOptions:
    """The options of `read_table`, which documents them, and one more.

    Attributes
    ----------
    target : str, optional
        A column name that the header should hold. It helps to find the sheet and the header.

    Examples
    --------
    >>> ReadOptions(decimal=",", target="price").header is None
    True
    """

    sheet: str | int | None = None
    encoding: str | None = None
    decimal: str | None = None
    separator: str | None = None
    header: int | None = None
    missing: Collection[object] = ()
    categories: Collection[str] = ()
    numbers: Collection[str] = ()
    skip_rows: Collection[int | str] = ()
    keep_rows: Collection[int | str] = ()
    target: str | None = None


class RowSelection:
    """The value of `skip_rows` or `keep_rows`: lines, ranges such as "14-20", and ROW_KINDS."""

    def __init__(self, items: Any = ()) -> None:
        items = [str(item) for item in to_list(items)]
        self.kinds, self.lines = set(items) & ROW_KINDS, set[int]()
        for item in set(items) - self.kinds:
            match = re.fullmatch(r"(\d{1,8})(?:-(\d{1,8}))?", item)
            if not match or not (lines := range(int(match[1]), int(match[2] or match[1]) + 1)):
                cause = f"{item!r} is not a line number, a range such as 14-20, totals or hidden."
                raise errors.InvalidArgumentError(cause)
            self.lines.update(lines)


@dataclass
class RowSource:
    name: str
    iter_rows: Callable[[], Iterator[Row]]
    unit: str = "line"
    separator: str = ""  # empty for a worksheet
    text: str = ""
    sheet: str | None = None
    path: Path | None = None  # set only if the file's content equals `text`
    notes: list[Diagnostic] = field(default_factory=list)
    gap_lines: list[int] = field(default_factory=list)  # the data rows that follow a blank row
    hidden_lines: Sequence[int] = ()
    hidden_columns: Collection[int] = ()  # counting from 0
    value_labels: dict[str, dict[float, str]] = field(default_factory=dict)  # by column and code
    skipped: RowSelection = field(default_factory=RowSelection)
    kept: RowSelection = field(default_factory=RowSelection)

    def locate(self, lines: Iterable[int] = (), column: Hashable = None) -> Location:
        return Location(self.name, tuple(map(int, lines)), column, self.unit)

    def add_note(
        self, code: str, cause: str, *suggestions: Suggestion, lines: Iterable[int] = ()
    ) -> None:
        self.notes.append(Diagnostic(code, cause, self.locate(lines), suggestions))

    def note_omitted_rows(self, kind: str, lines: list[int], *suggestions: Suggestion) -> None:
        if lines:
            cause = f"left out as {ROW_DESCRIPTIONS[kind]} ({self._quote_row(lines[0])})."
            self.add_note(kind, cause, *suggestions, lines=lines)

    def exclude_rows(
        self, kind: str, rows: Iterable[int], doubt: str | None = None, is_likely_data: bool = False
    ) -> list[int]:
        """Return the `rows` to omit, with a note. Raise if there is a `doubt`, a key of REASONS."""
        lines = sorted({*map(int, rows)} - self.kept.lines) * (kind not in self.kept.kinds)
        spans = format_ranges(lines)
        value = [kind] if kind == "hidden" or (kind in ROW_KINDS and len(spans) > 20) else spans
        keep = Suggestion("If that is data", "keep_rows", value)
        if lines and doubt and kind not in self.skipped.kinds:
            cause = f"{self._quote_row(lines[0])} may not be data, because it {REASONS[doubt]}."
            skip = Suggestion("To leave that out", "skip_rows", value)
            suggestions = [keep, skip] if is_likely_data else [skip, keep]
            raise errors.AmbiguousDataError(cause, self.locate(lines), suggestions, kind)
        self.note_omitted_rows(kind, lines, keep)
        return lines

    @cached_property
    def line_count(self) -> int:
        return self.text.count("\n") + 1

    def get_offset(self, line: int) -> int:
        """Return the index in `text` at which `line` starts, searching from the nearer end."""
        if 2 * line <= self.line_count + 1:
            return reduce(lambda i, _: self.text.index("\n", i) + 1, range(line - 1), 0)
        steps, size = range(self.line_count - line + 1), len(self.text)
        return min(reduce(lambda i, _: self.text.rfind("\n", 0, i), steps, size) + 1, size)

    def _quote_row(self, line: int) -> str:
        if self.text:  # faster than splitting every earlier row into cells
            text = self.text[self.get_offset(line) : self.get_offset(line + 1)]
            return format_excerpt(text.split(self.separator))
        return format_excerpt(next(cells for n, cells in self.iter_rows() if n == line))


def format_ranges(lines: list[int]) -> list[int | str]:
    """Return sorted `lines` as `skip_rows` takes them, such as [9, "14-20"]."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(lines), lambda p: p[1] - p[0])]
    return [f"{run[0]}-{run[-1]}" if run[1:] else run[0] for run in runs]


def format_excerpt(cells: Sequence[object]) -> str:
    """Return the first 60 characters of `cells`, joined and quoted."""
    text = ", ".join(str(cell).strip() for cell in cells if str(cell).strip())
    return repr(text if len(text) <= 60 else text[:57] + "...")


def check_limit(name: str, count: float, limit: int, unit: str, advice: str = "") -> None:
    if count > limit:
        advice = advice or "Save only the rows and columns that you need."
        cause = f"it exceeds the limit of {limit:,} {unit}. {advice}"
        raise errors.LimitError(cause, Location(name))


def to_list(items: Any) -> list[Any]:
    return [items] if isinstance(items, str | int | float) else list(items)
