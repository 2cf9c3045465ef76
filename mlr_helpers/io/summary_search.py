"""Find the rows that may be summaries, and the statistic that each equals. No row is judged."""

from bisect import bisect, insort
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile
from math import prod

import numpy as np

from .rows import FOOTER_ROWS, Rows
from .statistic_labels import Label, find_labels, split_words
from .summary_matching import (
    ALL_FAMILIES,
    CHANCE,
    Match,
    Window,
    choose_match,
    is_score,
    screen_edges,
)

FOOTER_ODDS = 50  # against a summary that its label does not name
GROUP_ROWS = 100  # the maximum size of a group whose subtotal has no label
MAX_FAILURES = 10  # a label that matches no statistic this often is a level
MAX_UNSCREENED_ROWS = 300  # up to this size, the last row is also compared with the quartiles
EXTREMES = {"minimum", "maximum"}


class SummarySearch:
    """The results are `labels` and `matches` by row, and `excluded`: the probable summaries."""

    def __init__(self, table: Rows) -> None:
        self.table, self.labels, self.matches = table, _find_labels(table), dict[int, Match]()
        self.is_body, self.excluded = np.ones(table.n, dtype=bool), list[int]()
        self.boundaries = sorted(self.labels), self.excluded, [gap - 0.5 for gap in table.gaps]
        for row, label in self.labels.items():
            if label.is_name or (self.is_in_block(row) and label.families - EXTREMES):
                self.exclude_row(row)
        # The rows still in the body go first, outermost first, so that no window has a summary.
        order = sorted(
            self.labels, key=lambda row: (not self.is_body[row], min(row, table.n - row))
        )
        self.match_rows(order)
        has_footer = self.match_footers()
        self.match_rows(
            row
            for row in order
            if (has_footer and row not in self.matches)
            or (row in self.matches and not self.is_body[self.matches[row].rows].all())
        )

    def get_body(self, start: float = 0, stop: float = np.inf) -> np.ndarray:
        """Return the rows from `start` up to `stop` that seem to be observations."""
        start, stop = int(start), int(min(stop, self.table.n))
        return start + np.flatnonzero(self.is_body[start:stop])

    def exclude_row(self, row: int) -> None:
        if self.is_body[row]:
            self.is_body[row] = False
            insort(self.excluded, row)

    def is_in_block(self, row: int) -> bool:
        """Return whether `row` and an adjacent row both have a statistic's name as their label."""
        neighbors = (r for r in (row - 1, row + 1) if r in self.labels)
        return self.labels[row].is_whole and any(
            max(r, row) not in self.table.gaps for r in neighbors
        )

    def match_rows(self, rows: Iterable[int]) -> None:
        failures = Counter[Label]()
        for row in rows:
            label = self.labels[row]
            if failures[label] > MAX_FAILURES and not self.table.is_near_edge(row):
                continue
            if match := self.find_match(row, self.iter_windows(row)):
                self.matches[row] = match
                if match.chance < CHANCE or self.is_in_block(row):
                    self.exclude_row(row)
            failures[label] += -1 if match and match.chance < 1 else 1

    def iter_windows(self, row: int) -> Iterator[Window]:
        """Yield the distinct sets of rows that `row` may summarize."""
        seen, minimum = set(), 1 if self.labels[row].is_name else 2
        for rows in (rows[rows != row] for rows in self.iter_groups(row)):
            if len(rows) >= minimum and (key := (len(rows), rows[0], rows[-1])) not in seen:
                seen.add(key)
                yield Window(self.table, rows)

    def iter_groups(self, row: int) -> Iterator[np.ndarray]:
        """Yield the whole table, the groups above and below `row`, and the level that it names."""
        table, has_few_labels = self.table, len(self.labels) < FOOTER_ROWS
        if has_few_labels:
            yield self.get_body()
        last = next(filter(self.is_body.item, range(row)[::-1]), 0)
        first = next(filter(self.is_body.item, range(row + 1, table.n)), table.n)
        for ends in self.boundaries:
            above, below = bisect(ends, last - 0.25), bisect(ends, first)
            yield self.get_body(ends[above - 1] + 1 if above else 0, row)
            yield self.get_body(row, ends[below] + 0.5 if below < len(ends) else table.n)
        if not (has_few_labels or table.is_near_edge(row)):
            return  # or else the time would grow with the square of the number of groups
        body = self.get_body()
        yield from (body, body[body < row], np.setdiff1d(body[body < row], [*table.kept], True))
        words = set(split_words([parser.cells[parser.codes[row]] for parser in table.parsers]))
        for parser in table.parsers if row >= table.n - FOOTER_ROWS else ():  # as in "Mean (male)"
            levels = [i for i, c in enumerate(parser.cells[:99]) if {*split_words(c)} <= words]
            yield body[np.isin(parser.codes[body], levels)]

    def find_match(self, row: int, windows: Iterable[Window]) -> Match | None:
        families = self.labels[row].families if row in self.labels else ALL_FAMILIES
        values = self.table.get_values(row)
        return choose_match(window.find_match(values, families) for window in windows)

    def match_footers(self) -> bool:
        """Match the likeliest block of summaries at each end. Return whether there is one."""
        table, count = self.table, len(self.excluded)
        for starts, step in zip(screen_edges(table, self.get_body()), (1, -1), strict=True):
            starts += [
                row for row in range(table.n)[::step][-FOOTER_ROWS:] if not self.is_body[row]
            ]
            starts += [table.n - 1] * (step > 0 and table.n <= MAX_UNSCREENED_ROWS)
            blocks = (range(table.n)[start::step] for start in sorted({*starts}))
            footers = filter(None, map(self.match_footer, blocks))
            _, rows, matches = min(footers, key=lambda footer: footer[0], default=(1, [], {}))
            self.matches |= matches
            for row in rows:
                self.exclude_row(row)
        return len(self.excluded) > count

    def match_footer(self, block: range) -> tuple[float, list[int], dict[int, Match]] | None:
        """Match `block` with the rows before it. Return the odds against it, and the results."""
        if all(row in self.matches for row in block):
            return None
        window = self.get_body(0, block[0]) if block.step > 0 else self.get_body(block[0] + 1)
        windows = [Window(self.table, window)] if len(window) > 1 else []
        rows = [row for row in block if row not in self.table.kept]
        matches = {row: match for row in rows if (match := self.find_match(row, windows))}
        families, chance = [m.family for m in matches.values()], pool_chances(matches.values())
        is_sums = families == ["sum"] and len(rows) == 1
        # In a sorted table, a row often equals the others' extremes.
        if (chance >= CHANCE and not is_sums) or (len(families) == 1 and families[0] in EXTREMES):
            return None
        end = max((rows.index(row) + 1 for row in matches if matches[row].chance < 1), default=0)
        unnamed = [row for row in rows if not self.labels.get(row, Label()).is_whole]
        leading = [] if is_sums else [*takewhile(unnamed.__contains__, rows[:end])]
        is_followed = any(row in unnamed and row not in matches for row in rows[end:])
        is_rare = len(families) == 1 and families[0] not in ("sum", "center")
        objection_count = len(leading) + 2 * (is_followed + is_rare) + (len(rows) > len(window))
        previous = pool_chances(self.matches[row] for row in block if row in self.matches)
        odds = chance / previous * FOOTER_ODDS**objection_count if previous else np.inf
        return (odds, rows[:end], matches) if odds < 1 else None


def pool_chances(matches: Iterable[Match]) -> float:
    """Return the chance of all `matches`. A mean and a median of the same rows count as one."""
    ordered = sorted(matches, key=lambda match: -match.chance)
    return prod({(m.family, m.rows[0]): m.chance for m in ordered}.values())


def _find_labels(table: Rows) -> dict[int, Label]:
    """Return the rows that a label suggests. A row that closes each group needs no known word."""
    labels = dict[int, Label]()
    cells = (pair for p in table.parsers for pair in zip(p.words[:99], p.counts, strict=False))
    group_sizes = {" ".join(split_words(cell)): count for cell, count in cells}
    for parser in table.parsers:
        found = find_labels(parser.words, parser.codes, group_sizes)
        labels |= {row: label for row, label in found.items() if row not in labels or label.is_name}
    recurring = [row for parser in table.parsers[:1] for row in parser.find_recurring_rows()]
    group_ends = [*_find_group_ends(table, 1), *_find_group_ends(table, -1)]
    for rows, families in ((recurring, {"sum", "center"}), (group_ends, {"sum"})):
        labels |= {row: Label(frozenset(families)) for row in rows if row not in labels}
    return {row: labels[row] for row in sorted(labels.keys() - table.kept)}


def _find_group_ends(table: Rows, step: int) -> list[int]:
    """Return the rows that each hold the sums of the rows since the previous one."""
    ends, order = [], range(table.n)[::step]
    while len(values := table.get_values(list(order[:GROUP_ROWS]))) > 2:
        is_sum = np.isclose(values.cumsum(0)[1:-1], values[2:], rtol=1e-3)
        is_large = is_sum & (values[2:] > np.fmax.accumulate(values)[1:-1])
        is_evidence = (is_large.sum(1) > 1) | (is_sum & ~is_score(values[2:])).any(1)
        if not (found := np.flatnonzero((is_sum.mean(1) > 0.6) & is_evidence)).size:
            break
        ends.append(order[found[-1] + 2])
        order = order[found[-1] + 3 :]
    return ends if len(ends) > 1 and len(order) < GROUP_ROWS else []
