"""Test whether a row's values are a statistic of other rows, and how likely that is by chance."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .rows import FOOTER_ROWS, Rows

CHANCE = 0.002  # values "say so" if an observation would agree as closely less often than this
SAMPLE_ROWS = 2_000  # enough to estimate how often an observation would agree
MAX_LEVELS = 7  # a column with no more distinct values is a factor or a score
POWERS = 10.0 ** np.arange(-4, 11)
ALL_FAMILIES = frozenset({"sum", "center", "quartile", "spread", "minimum", "maximum", "count"})

type Statistics = tuple[list[str], np.ndarray]  # each one's family, and its value in each column


class Match(NamedTuple):
    family: str
    is_full: bool  # every value agrees
    chance: float  # the probability that an observation would agree as closely
    agrees: np.ndarray  # a mask of the columns
    rows: np.ndarray  # the indices of the summarized rows


def get_precision(values: np.ndarray) -> np.ndarray:
    """Return the unit of each value's last nonzero digit: 0.01 for 2.75, and 100 for 300."""
    scaled = values[..., None] * POWERS
    return 1e4 / 10.0 ** (abs(scaled - np.rint(scaled)) > 1e-13 * abs(scaled)).sum(-1)


def get_tolerance(values: np.ndarray) -> np.ndarray:
    """Return the largest error that rounding to the digits of `values` can cause."""
    precision = get_precision(values)
    rounding = np.where(precision < 1, 0.99 * precision, 0.505)  # decimals may be truncated
    return rounding + 1e-7 * abs(values)


def widen_tolerance(tolerance: np.ndarray, sums: np.ndarray, term_count: Any) -> np.ndarray:
    """Add the error in `sums` of `term_count` terms that are shown rounded."""
    return tolerance + np.fmin(tolerance * np.sqrt(term_count), abs(sums) / 200)


def is_score(values: np.ndarray) -> np.ndarray:
    """Return the mask of the small integers, which agree too often to suggest a summary."""
    return ~((abs(values) > MAX_LEVELS) | (values % 1 > 0))


class Moments(NamedTuple):
    """Each column's count, sum, sum of squares, minimum and maximum."""

    n: Any
    total: Any
    squares: Any
    low: Any
    high: Any

    def list_statistics(self) -> Statistics:
        """Return the statistics that need no sorting, except the sum."""
        n, total, squares, low, high = self
        variances = [(squares - total**2 / n) / divisor for divisor in (n - 1, n)]
        spreads = [*np.sqrt([*variances, variances[0] / n]), *variances, high - low]
        families = ["center", "minimum", "maximum", "count", *["spread"] * len(spreads)]
        return families, np.array([total / n, low, high, n, *spreads])


def compute_moments(table: Rows, rows: np.ndarray) -> Moments:
    moments = []
    for column in table.iter_columns(rows):
        x = column if np.isfinite(column.sum()) else column[np.isfinite(column)]
        moments.append((len(x), x.sum(), x @ x, x.min(initial=np.inf), x.max(initial=-np.inf)))
    return Moments(*np.transpose(moments))


def choose_match(matches: Iterable[Match | None]) -> Match | None:
    """Return the first of `matches` that is convincing, or else the best."""
    found = []
    for match in filter(None, matches):
        if match.is_full and match.chance < CHANCE:
            return match
        found.append(match)
    return min(found, key=lambda match: (not match.is_full, match.chance), default=None)


class Window:
    """Rows that another row may summarize."""

    def __init__(self, table: Rows, rows: np.ndarray) -> None:
        self.table, self.rows, self.moments = table, rows, compute_moments(table, rows)

    @cached_property
    def statistics(self) -> Statistics:
        return self.moments.list_statistics()

    @cached_property
    def order_statistics(self) -> Statistics:
        block = np.sort(self.table.get_values(self.rows), 0)  # np.nanquantile is much slower
        positions = np.outer([0.5, 0.25, 0.75], self.moments.n - 1)
        below = np.take_along_axis(block, np.floor(positions).astype(int), 0)
        above = np.take_along_axis(block, np.ceil(positions).astype(int), 0)
        median, low, high = below + positions % 1 * (above - below)
        return ["center", "quartile", "quartile", "spread"], np.array(
            [median, low, high, high - low]
        )

    def find_match(self, values: np.ndarray, families: Collection[str]) -> Match | None:
        return choose_match(self._iter_matches(values, families))

    def _iter_matches(self, values: np.ndarray, families: Collection[str]) -> Iterator[Match]:
        """Yield each statistic that `values` equal. A sum may agree in only some columns."""
        is_used, tolerance = np.isfinite(values), get_tolerance(values)
        serials = [*self.table.numbers[0][self.rows[-3:]].tolist(), values[0]]
        if [b - a for a, b in pairwise(serials)] == [1, 1, 1] and is_used[1:].any():
            is_used[0] = False  # row numbers may continue into the footer
        if not is_used.any():
            return
        if "sum" in families:  # a row of totals may average its rates, or hold a mistake
            families, errors = {*families, "center"}, abs(values - self.moments.total)
            agrees = is_used & (errors <= widen_tolerance(tolerance, values, len(self.rows)))
            is_partial = (agrees != is_used).any()
            if (agrees := agrees & ((values > self.moments.high) | ~is_partial)).any():
                is_mean = abs(values - self.moments.total / self.moments.n) <= tolerance
                chance = self._estimate_chances(values, errors)[agrees].prod()
                chance = min(chance * (is_used.sum() if is_partial else 1), 1)  # any column may
                yield Match("sum", (agrees | is_mean)[is_used].all(), chance, agrees, self.rows)
        for names, expected in self._iter_statistics(families):
            errors = abs(values - expected)
            for index in np.flatnonzero((errors <= tolerance)[:, is_used].all(1)):
                if names[index] in families:
                    chance = self._estimate_chances(values, errors[index])[is_used].prod()
                    yield Match(names[index], True, chance, is_used, self.rows)

    def _iter_statistics(self, families: Collection[str]) -> Iterator[Statistics]:
        yield self.statistics
        if not {"center", "quartile", "spread"}.isdisjoint(families):  # last, as sorting is slow
            yield self.order_statistics

    def _estimate_chances(self, values: np.ndarray, errors: np.ndarray) -> np.ndarray:
        """Return for each column the probability that an observation errs by at most `errors`."""
        block = self.table.get_values(self.rows[:: len(self.rows) // SAMPLE_ROWS + 1])
        if (block == values).all(1).any():  # a replicate
            return np.ones(len(values))
        column_precision = np.fmin.reduce(get_precision(block[:50]))
        precision = np.fmin(get_precision(values), column_precision)
        # The peak of a normal density is 1 / (2.5 standard deviations).
        spread = np.fmax(2.5 * np.nanstd(block, 0), abs(values - np.nanmean(block, 0)))
        chances = np.fmax(np.fmax(precision, 2 * errors) / spread, (block == values).mean(0))
        has_new_digit = precision < np.fmin(column_precision, 1)
        chances /= np.where(has_new_digit, len(block[:50]), 1)
        # Agreement is no evidence among the few levels of a factor or a score.
        is_inside = (np.fmin.reduce(block) <= values) & (values <= np.fmax.reduce(block))
        level_counts = (np.diff(np.sort(block, 0), axis=0) > 0).sum(0) + 1
        is_level = is_inside & (level_counts <= min(MAX_LEVELS, len(block) * 2 / 3))
        # A mean score of 2.9 has more decimals than any level, but so may the midpoint of two.
        is_level &= np.where(level_counts > 2, 1, 50) * precision >= np.fmin(column_precision, 1)
        is_zero = abs(values) <= 1e-12 * spread  # or the rounding error of a computed zero
        return np.where(is_level | is_zero, 1, np.fmin(chances, 1))


def screen_edges(table: Rows, body: np.ndarray) -> list[list[int]]:
    """Return each row from which on some row equals a statistic of all the rows before it.

    One list is for `body` read downwards, and one for `body` read upwards. This tests every start
    in one pass over the table.
    """
    edges = np.union1d(body[:FOOTER_ROWS], body[-FOOTER_ROWS:])
    middle = compute_moments(table, body[FOOTER_ROWS:-FOOTER_ROWS])
    half, starts = max(len(edges) - FOOTER_ROWS, 2), []
    first = min(1, len(table.numbers) - 1)  # the first column may number the rows
    for order in (edges, edges[::-1]):
        x = table.get_values(order)
        terms = np.isfinite(x), np.nan_to_num(x), np.nan_to_num(x**2), x, x
        parts = zip((np.add, np.add, np.add, np.fmin, np.fmax), middle, terms, strict=True)
        moments = Moments(*(f.accumulate([a, *b[:-1]])[half:, None] for f, a, b in parts))
        tolerance = get_tolerance(x := x[half:])
        is_sum = abs(x - moments.total) <= widen_tolerance(tolerance, x, moments.n)
        statistics = np.array([moments.total, *moments.list_statistics()[1]])
        agrees = ((abs(x - statistics) <= tolerance) | np.isnan(x))[..., first:].all(-1).any(0)
        is_found = (is_sum & (x > moments.high) & ~is_score(x)).any(2) | (
            agrees & ~is_score(x).all(1)
        )
        starts.append(order[half:][np.triu(is_found).any(1)].tolist())
    return starts
