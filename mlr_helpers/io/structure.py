"""Find the rows that break a table's structure. Each is in doubt, whatever its values."""

import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from .column_parsing import ColumnParser
from .rows import FOOTER_ROWS, Rows
from .statistic_labels import CONTEXT
from .summary_matching import CHANCE, get_precision
from .summary_rows import SummaryFinder

MAX_AGGREGATE_ROWS = 10_000  # a larger table is not searched for a level that sums the others
SERIES_LABEL = re.compile(rf"\d[\d.,]*|\b(inf|{'|'.join(CONTEXT['calendar'])})\b", re.IGNORECASE)


def iter_doubts(table: Rows, summaries: SummaryFinder) -> Iterator[tuple[np.ndarray, str, bool]]:
    """Yield rows, a key of REASONS, and whether they are probably data."""
    body = np.delete(np.arange(table.n), [*summaries.omitted, *summaries.doubts])
    if len(body) < 4:
        return
    for order in (body, body[::-1]):
        values = table.get_values(order[:FOOTER_ROWS])
        is_year = (abs(values - 2000) < 100) & (values % 1 == 0)
        has_word = any(parser.is_irregular(int(order[0])) for parser in table.parsers)
        if (is_year[0] | np.isnan(values[0])).all():
            new_count = (is_year[0] & (is_year[1:].mean(0) < 0.5)).sum()
            yield order[: int(new_count + has_word > 1)], "years", False
        if len(unlabeled := order[: _count_unlabeled_rows(table, order)]):
            # A row number serves as a label, unless the values are as far out as totals are.
            is_numbered = _is_consecutive(table.numbers[0][order])
            if not is_numbered or summaries.get_outside_share(unlabeled, 1) > 0.3:
                yield unlabeled, "unlike_label", summaries.get_outside_share(unlabeled) < 0.5
        for parser in (parser for parser in table.parsers[:1] if parser.is_first):
            if len(words := order[: _count_words_before_series(parser, order)]):
                is_outside = summaries.get_outside_share(words) > 0.5
                if is_outside or (order[0] > order[1] and not parser.numbers):  # not a control
                    yield words, "unlike_label", not is_outside
    if 0 in summaries.omitted and max(summaries.omitted) < min(FOOTER_ROWS, table.n // 4):
        yield body[body < max(summaries.omitted)], "follows_summary", False  # inside a header block
    zeros = np.array([*takewhile(lambda row: not table.get_values(row).any(), body[::-1])])
    if 1 < len(zeros) < len(body) and summaries.get_outside_share(zeros) > 0.5:
        yield zeros, "zeros", False  # formulas copied past the data
    gaps = [gap for gap in table.gaps if body[0] < gap <= body[-1]]
    for block in (body[body >= gap] for gap in gaps[-3:]):
        is_at_end = 3 * gaps[0] > 2 * body[-1] + 2  # and not between groups
        if is_at_end or (
            len(body) - len(block) >= max(len(block), 5)
            and summaries.get_outside_share(block, 1) > 0.3
        ):
            yield block, "follows_blank", summaries.get_outside_share(block, 0.2) < 0.3
    if 5 < len(body) <= MAX_AGGREGATE_ROWS and not summaries.doubts:
        codes = [parser.codes[body] for parser in table.parsers]
        yield body[_find_aggregate_rows(table.get_values(body), codes)], "aggregate", not codes


def _is_consecutive(numbers: np.ndarray) -> bool:
    return bool((abs(np.diff(numbers)) == 1).all())


def _count_unlabeled_rows(table: Rows, rows: np.ndarray) -> int:
    """Return how many of `rows`, from the first, lack the number or label that all others have."""
    is_blank = np.isnan(numbers := table.numbers[0][rows])
    if (count := is_blank.argmin()) and _is_consecutive(numbers[count:]):
        return count * (2 * count < len(rows))
    for parser in (parser for parser in table.parsers[:1] if not parser.numbers):
        is_blank = parser.codes[rows] == parser.codes[rows[0]]
        if parser.cells[parser.codes[rows[0]]] == "" and is_blank.sum() == is_blank.argmin():
            is_name = len(parser.cells) > max(4, 0.75 * len(rows))  # a level is often unknown
            return is_blank.sum() * (is_name or (parser.is_first and is_blank.sum() < 4))
    return 0


def _count_words_before_series(parser: ColumnParser, rows: np.ndarray) -> int:
    """Return how many of `rows` have a word, before distinct numbers, numbered IDs or months."""
    cells = [str(parser.cells[code]) for code in parser.codes[rows[:40]]]
    count = len([*takewhile(lambda cell: cell and not SERIES_LABEL.search(cell), cells)])
    stems = {SERIES_LABEL.sub("", cell).strip(".-") for cell in cells[count:]}
    return count * (len(stems) == 1 and len({*cells[count:]}) > max(4, 2 * count))


def _find_aggregate_rows(values: np.ndarray, groupings: list[np.ndarray]) -> list[int]:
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
        if chances[best := chances.argmin()] < CHANCE:
            return [*range(n - sizes[best], n)] if codes is None else [*np.where(codes == best)[0]]
    return []
