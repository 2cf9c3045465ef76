"""A table's rows, as the rules for summaries and for structure see them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .column_parsing import ColumnParser

FOOTER_ROWS = 14  # the most rows of statistics that are expected above or below a table


class Rows:
    """`numbers` holds the numeric columns, and `parsers` those with text. Rows count from 0.

    `gaps` holds the rows that follow a blank row, and `kept` those that the user says are data.
    """

    def __init__(self, numbers: list, parsers: list[ColumnParser], gaps: list[int], kept: set):
        self.numbers, self.parsers, self.kept, self.n = numbers, parsers, kept, len(numbers[0])
        self.gaps = gaps if 3 * len(gaps) < self.n else []  # or else the file is double-spaced

    def iter_columns(self, rows: Any) -> Iterator[np.ndarray]:
        if isinstance(rows, np.ndarray) and rows[1000:].size and np.ptp(rows) < len(rows):
            rows = slice(rows.min(), rows.max() + 1)  # a view is much faster
        return (column[rows].astype(float, copy=False) for column in self.numbers)

    def get_values(self, rows: Any) -> np.ndarray:
        return np.array([*self.iter_columns(rows)]).T

    def is_near_edge(self, row: int) -> bool:
        return not FOOTER_ROWS <= row < self.n - FOOTER_ROWS

    def is_apart(self, row: int) -> bool:
        """Return whether `row` is near the end, and follows a blank row or lacks its label."""
        is_unlike = any(parser.is_irregular(row) for parser in self.parsers[:1])
        return row >= self.n - FOOTER_ROWS and (self.gaps == [row] or is_unlike)

    def get_outside_share(self, rows: Any, body: np.ndarray, margin: float = 0) -> float:
        """Return the share of the values in `rows` that are `margin` ranges beyond `body`'s."""
        values, others = self.get_values(rows), self.get_values(np.setdiff1d(body, rows, True))
        low, high = np.fmin.reduce(others, initial=np.inf), np.fmax.reduce(others, initial=-np.inf)
        is_outside = np.fmax(low - values, values - high) > margin * (high - low)
        return is_outside.sum() / max(np.isfinite(values).sum(), 1)
