"""Test whether a row's values are a statistic of other rows, and search for rows that may be."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

FOOTER_ROWS = 14
GROUP_ROWS = 100  # the maximum size of a group whose subtotal has no label
POWERS = 10.0 ** np.arange(-4, 11)
STATISTICS: dict[str, list[Any]] = {
    "sum": [np.nansum, np.nanmean],  # a row of totals may average rates
    "center": [np.nanmean, *(partial(np.nanquantile, q=q) for q in (0.5, 0.25, 0.75))],
    "spread": [
        *(partial(function, ddof=ddof) for function in (np.nanstd, np.nanvar) for ddof in (1, 0)),
        lambda x, axis: np.nanstd(x, axis, ddof=1) / np.sqrt(np.isfinite(x).sum(axis)),
        lambda x, axis: np.subtract(np.nanmax(x, axis), np.nanmin(x, axis)),
        lambda x, axis: np.subtract(*np.nanquantile(x, [0.75, 0.25], axis)),
    ],
    "minimum": [np.nanmin],
    "maximum": [np.nanmax],
    "count": [lambda x, axis: np.isfinite(x).sum(axis)],
}
FAMILIES = {statistic: family for family in STATISTICS for statistic in STATISTICS[family]}


class Match(NamedTuple):
    agrees: np.ndarray  # a mask of the columns
    is_full: bool  # every value agrees
    chance: float  # the probability that an observation would agree in those columns
    family: str  # a key of STATISTICS
    window: Any = None  # the indices of the summarized rows


def get_precision(values: np.ndarray) -> np.ndarray:
    """Return the unit of each value's last nonzero digit: 0.01 for 2.75, and 100 for 300."""
    scaled = values[..., None] * POWERS
    return 1e4 / 10.0 ** (abs(scaled - np.rint(scaled)) > 1e-13 * abs(scaled)).sum(-1)


def get_tolerance(values: np.ndarray, term_count: Any = 0) -> np.ndarray:
    """Return the rounding error of `values`, as sums of `term_count` terms that were rounded."""
    precision = get_precision(values)
    rounding = np.where(precision < 1, 0.99 * precision, 0.505)  # decimals may be truncated
    drift = np.fmin(rounding * np.sqrt(term_count), abs(values) / 200)
    return rounding + drift + 1e-7 * abs(values)


def match_statistics(
    values: np.ndarray, block: np.ndarray, families: Iterable[str]
) -> Iterator[Match]:
    """Yield each statistic of `block` that `values` equal. A sum may agree only in part."""
    is_used = np.isfinite(values)
    if len(block) > 2 and is_used[1:].any() and (np.diff([*block[-3:, 0], values[0]]) == 1).all():
        is_used[0] = False  # row numbers may continue into the footer
    sample = block[:: len(block) // 2_000 + 1]
    for statistic in {s: None for family in families for s in STATISTICS[family]}:
        errors, is_sum = abs(values - statistic(block, axis=0)), statistic is np.nansum
        agrees = is_used & (errors <= get_tolerance(values, is_sum * len(block)))
        is_full = bool(agrees.any() and (agrees == is_used).all())
        if is_full:
            chances = _estimate_chances(values, sample, errors)[agrees]
            yield Match(agrees, True, chances.prod(), FAMILIES[statistic])
        elif is_sum and (agrees := agrees & (values > np.fmax.reduce(block))).any():
            # The other columns may be rates. Some column of many agrees more easily than one.
            chance = _estimate_chances(values, sample, errors)[agrees].prod()
            is_mean = abs(values - np.nanmean(block, 0)) <= get_tolerance(values)
            is_full = bool(((agrees | is_mean) >= is_used).all())
            yield Match(agrees, is_full, min(chance * is_used.sum(), 1), "sum")


def _estimate_chances(values: np.ndarray, block: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Return for each column the probability that an observation has an error within `errors`."""
    column_precision = np.fmin.reduce(get_precision(block[:50]))
    precision = np.fmin(get_precision(values), column_precision)
    spread = np.fmax(2.5 * np.nanstd(block, 0), abs(values - np.nanmean(block, 0)))
    chances = np.fmax(np.fmax(precision, 2 * errors) / spread, (block == values).mean(0))
    chances /= np.where(precision < np.fmin(column_precision, 1), len(block[:50]), 1)  # a new digit
    # Agreement is no evidence among the few levels of a factor or a score, or in a replicate.
    is_inside = (np.fmin.reduce(block) <= values) & (values <= np.fmax.reduce(block))
    level_counts = (np.diff(np.sort(block, 0), axis=0) > 0).sum(0) + 1
    is_level = is_inside & (level_counts <= min(7, len(block) * 2 / 3))
    # A mean score of 2.9 has more decimals than any level, but so may the midpoint of two levels.
    is_level &= np.where(level_counts > 2, 1, 50) * precision >= np.fmin(column_precision, 1)
    is_replicate = (block == values).all(1).any()
    return np.where(is_level | is_replicate | (values == 0), 1, np.fmin(chances, 1))


def screen_edges(columns: list[np.ndarray], rows: np.ndarray, values: np.ndarray) -> list[Any]:
    """Return each row from which on some row may be the sum, mean or minimum of all before.

    `rows` holds the first and last rows, and `values` their values. One list is for the table read
    downwards, and one for the table read upwards.
    """
    middle = slice(FOOTER_ROWS, -FOOTER_ROWS)
    parts = (column[middle].astype(float, copy=False) for column in columns)
    parts = (x if np.isfinite(x.sum()) else x[np.isfinite(x)] for x in parts)
    total, count, low = np.array([(x.sum(), len(x), x.min(initial=np.inf)) for x in parts]).T
    first, half, starts = min(1, len(columns) - 1), max(len(rows) - FOOTER_ROWS, 2), []
    for order, x in ((rows, values), (rows[::-1], values[::-1])):
        sums = np.nancumsum([total, *x[:-1]], 0)[half:, None]
        counts = np.cumsum([count, *np.isfinite(x[:-1])], 0)[half:, None]
        lows, x = np.fmin.accumulate([low, *x[:-1]])[half:, None], x[half:]
        is_sum = (abs(x - sums) <= get_tolerance(x, counts)) & (x != 0)
        is_found = (is_sum & (abs(x) > 7)).any(2)
        for agrees in (abs(x - sums / counts) <= get_tolerance(x), x == lows):
            agrees = (agrees | np.isnan(x))[..., first:]  # the first may number the rows
            is_found |= agrees.all(2) & ((abs(x) > 7) | (x % 1 > 0)).any(1)
        starts.append(order[half:][np.triu(is_found).any(1)].tolist())
    return starts


def find_group_ends(get_rows: Callable[[Any], np.ndarray], order: range) -> list[int]:
    """Return the rows that each hold the sums of the rows since the previous one, in `order`."""
    ends = []
    while len(values := get_rows(list(order[:GROUP_ROWS]))) > 2:
        is_sum = np.isclose(values.cumsum(0)[1:-1], values[2:], rtol=1e-3) & (values[2:] != 0)
        if not (found := np.flatnonzero(is_sum.mean(1) > 0.6)).size:
            break
        ends.append(order[found[0] + 2])
        order = order[found[0] + 3 :]
    return ends if len(ends) > 1 and len(order) < GROUP_ROWS else []


def find_aggregate_rows(values: np.ndarray, groupings: list[np.ndarray]) -> list[int]:
    """Return a minority of rows that holds half of the column sums: a level, a row or the last."""
    n, values = len(values), np.nan_to_num(values[:, :20])
    is_varied = [2 * len(set(x)) > len(x) for x in values[:20].T]  # doses 1, 2, 3 add up too
    values = values[:, is_varied & (values >= 0).all(0)]
    totals, precision = values.sum(0), get_precision(values[:20]).min(0)
    for codes in [*groupings, np.arange(n), None] if values.size else []:
        if codes is None:
            sums = values[::-1][:FOOTER_ROWS].cumsum(0)
            sizes = np.arange(len(sums)) + 1
        else:
            sums, sizes = np.array([np.bincount(codes, x) for x in values.T]).T, np.bincount(codes)
        errors = (abs(2 * sums - totals) + precision) / totals
        chances = (50 * errors).prod(1, where=errors < 0.003) + (sizes >= 0.4 * n)
        if chances[best := chances.argmin()] < 0.002:
            return [*range(n - sizes[best], n)] if codes is None else [*np.where(codes == best)[0]]
    return []
