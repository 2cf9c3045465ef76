"""Find the rows that are not observations, such as totals and means, and those that may not be.

A row is omitted only if its label or its position, and its values, both say so. If only one says
so, it is in doubt. No rule removes another's doubt.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice, takewhile
from typing import Any

import numpy as np

from . import summary_matching as matching
from .column_parsing import ColumnParser
from .statistic_labels import Label, find_labels, split_words
from .summary_matching import FOOTER_ROWS, STATISTICS, Match

# Values "say so" if an observation would agree as well with at most this probability. A row has
# the looser bound if its label or its position has already singled it out.
CHANCE, LOOSE_CHANCE = 0.001, 0.02
MAX_FAILURES = 10  # a label that matches no statistic this often is a level
MAX_UNSCREENED_ROWS = 300  # up to this size, the last row is compared with every statistic
UNLABELED = Label(frozenset(STATISTICS))
EXTREMES = {"minimum", "maximum"}


class SummaryFinder:
    """`numbers` holds the numeric columns, and `parsers` those with text. Rows count from 0.

    `gaps` holds the rows that follow a blank row, and `kept` those known to be data. The results
    are `omitted`, and `doubts`: for each row, a key of REASONS and whether it is probably data.
    """

    def __init__(self, numbers: list, parsers: list[ColumnParser], gaps: list[int], kept: set):
        self.numbers, self.parsers, self.kept, self.n = numbers, parsers, kept, len(numbers[0])
        self.gaps = gaps if 3 * len(gaps) < self.n else []
        self.omitted, self.doubts = set[int](), dict[int, tuple[str, bool]]()
        self.labels, self.matches = dict[int, Label](), dict[int, Match]()
        self.is_body = np.ones(self.n, dtype=bool)  # the rows that a summary may cover
        self.index_rows()

    def classify_rows(self) -> None:
        cells = (pair for p in self.parsers for pair in zip(p.words[:99], p.counts, strict=False))
        names = {" ".join(split_words(cell)): count for cell, count in cells}
        for parser in self.parsers:
            self.add_candidates(find_labels(parser.words, parser.codes, names))
        self.find_unlabeled_candidates()
        self.match_candidates()
        confirmed = Counter(self.labels[r] for r, m in self.matches.items() if m.chance < CHANCE)
        self.failed = {label for row, label in self.labels.items() if row not in self.matches}
        for _, run in groupby(enumerate(sorted(self.labels)), lambda pair: pair[1] - pair[0]):
            self.classify_run([row for _, row in run], confirmed)
        self.check_following_rows()

    def get_rows(self, rows: Any) -> np.ndarray:
        if isinstance(rows, np.ndarray) and rows[1000:].size and np.ptp(rows) < len(rows):
            rows = slice(rows.min(), rows.max() + 1)  # a view is much faster
        return np.array([column[rows] for column in self.numbers], dtype=float).T

    def add_doubts(self, rows: Any, reason: str, is_likely_data: bool = False) -> None:
        for row in set(rows) - self.omitted - self.kept:
            self.doubts.setdefault(row, (reason, is_likely_data))

    def is_apart(self, row: int) -> bool:
        """Return whether `row` is near the end, and follows a blank row or lacks its label."""
        is_unlike = any(parser.is_irregular(row) for parser in self.parsers[:1])
        return row >= self.n - FOOTER_ROWS and (self.gaps == [row] or is_unlike)

    def has_neighbor(self, row: int) -> bool:
        return any(r in self.labels and max(r, row) not in self.gaps for r in (row - 1, row + 1))

    def get_outside_share(self, rows: Any, margin: float = 0) -> float:
        """Return the share of the values in `rows` that are `margin` ranges beyond the others."""
        values, others = self.get_rows(rows), self.get_rows(np.setdiff1d(self.body, rows, True))
        low, high = np.fmin.reduce(others, initial=np.inf), np.fmax.reduce(others, initial=-np.inf)
        is_outside = np.fmax(low - values, values - high) > margin * (high - low)
        return is_outside.sum() / max(np.isfinite(values).sum(), 1)

    def add_candidates(self, labels: dict[int, Label]) -> None:
        """Record rows that may be summaries. Those that probably are leave the body at once."""
        for row in labels.keys() - self.kept:
            if row not in self.labels or labels[row].is_name:
                self.labels[row] = labels[row]
        for row, label in self.labels.items() if labels else ():
            is_in_block = self.has_neighbor(row) and label.is_whole and label.families - EXTREMES
            self.is_body[row] &= not (label.is_name or is_in_block)
        self.index_rows()

    def index_rows(self) -> None:
        self.body = np.flatnonzero(self.is_body)
        self.boundaries = np.flatnonzero(~self.is_body), np.array([*self.labels], dtype=int)

    def find_unlabeled_candidates(self) -> None:
        """Add the first or last rows, or those that close groups, if their values suggest it."""
        edges = np.union1d(range(self.n)[:FOOTER_ROWS], range(self.n)[-FOOTER_ROWS:])
        footers, headers = matching.screen_edges(self.numbers, edges, self.get_rows(edges))
        if self.n <= MAX_UNSCREENED_ROWS:
            footers = {*footers, self.n - 1}
        for starts, step in ((footers, 1), (headers, -1)):
            blocks = (self.match_block(range(self.n)[start::step]) for start in starts)
            _, rows = min(blocks, default=(1, []))
            self.is_body[rows] = False
            self.add_candidates(dict.fromkeys(rows, UNLABELED))
        for order in (range(self.n), range(self.n)[::-1]):
            if ends := matching.find_group_ends(self.get_rows, order):
                self.add_candidates(dict.fromkeys([*ends, order[-1]], UNLABELED))
        below_kept = filter(self.is_apart, (row + 1 for row in self.kept if row + 1 < self.n))
        self.add_candidates(dict.fromkeys(below_kept, UNLABELED))
        for parser in self.parsers[:1]:
            self.add_candidates(dict.fromkeys(parser.find_recurring_rows(), UNLABELED))

    def match_block(self, block: range) -> tuple[float, list[int]]:
        """Return the unlabeled rows that start `block` and summarize those before, and a chance."""
        window = [self.body[block.step * self.body < block.step * block[0]]]
        rows, found = [row for row in block if row not in self.labels], list[Any]()
        is_above_name = any(self.labels.get(row, UNLABELED).is_name for row in block[1:])
        if block[0] in self.labels or not (is_above_name or 2 * len(block) > self.n):
            matches = (r not in self.kept and self.find_match(r, UNLABELED, window) for r in rows)
            found = [*takewhile(lambda match: match and match.chance < 1, matches)]
        if not found or (len(block) == 1 and found[0].family in EXTREMES):  # as in a sorted table
            return np.inf, []
        chance = np.prod([m.chance / LOOSE_CHANCE for m in found])  # so a row must add evidence
        is_footer = len(found) == len(rows) and (chance < 1 or [m.family for m in found] == ["sum"])
        is_certain = found[0].chance < CHANCE * LOOSE_CHANCE
        return (chance, rows[: len(found)]) if is_footer or is_certain else (np.inf, [])

    def iter_windows(self, row: int) -> Iterator[np.ndarray]:
        """Yield the sets of rows that `row` may summarize: the whole table, or its group."""
        body = self.body[self.body != row] if self.is_body[row] else self.body
        above, below = np.split(body, [np.searchsorted(body, row)])
        yield from [body] * (len(self.labels) < FOOTER_ROWS)
        for ends in (*self.boundaries, np.array(self.gaps) - 0.5):
            start = ends[ends < above[-1:].sum()].max(initial=-1)
            stop = ends[ends > below[:1].sum()].min(initial=self.n)
            yield above[np.searchsorted(above, start, "right") :]
            yield below[: np.searchsorted(below, stop)]
        yield from (body, above, np.setdiff1d(above, [*self.kept], True))
        words = set(split_words([parser.cells[parser.codes[row]] for parser in self.parsers]))
        for parser in self.parsers if row >= self.n - FOOTER_ROWS else ():  # as in "Mean (male)"
            levels = [i for i, c in enumerate(parser.cells[:99]) if {*split_words(c)} <= words]
            yield body[np.isin(parser.codes[body], levels)]

    def find_match(self, row: int, label: Label, windows: Any) -> Match | None:
        """Return the best match for `row`: a full one, with the least chance."""
        families = [family for family in STATISTICS if family in label.families]
        values, found, seen = self.get_rows(row), [], set()
        for window in windows:
            key = len(window), *window[:1], *window[-1:]
            if len(window) > (not label.is_name) and key not in seen:
                seen.add(key)
                for match in matching.match_statistics(values, self.get_rows(window), families):
                    found.append(match._replace(window=window))
                    if match.is_full and match.chance < CHANCE:
                        return found[-1]
        return max(found, key=lambda match: (match.is_full, -match.chance), default=None)

    def match_candidates(self) -> None:
        """Fill `matches`. The rows still in the body go first, so that no window has a summary."""
        failures = Counter[Label]()
        for row in sorted(self.labels, key=lambda row: (not self.is_body[row], row)):
            if failures[label := self.labels[row]] > MAX_FAILURES and row < self.n - FOOTER_ROWS:
                continue
            match = self.find_match(row, label, self.iter_windows(row))
            failures[label] += -1 if match and match.chance < LOOSE_CHANCE else 1
            if match:
                self.matches[row] = match
                is_in_block = label.is_whole and (row - 1 in self.labels or row + 1 in self.labels)
                if self.is_body[row] and (match.chance < CHANCE or is_in_block):
                    self.is_body[row] = False
                    self.index_rows()

    def classify_run(self, rows: list[int], confirmed: Counter[Label]) -> None:
        """Omit or doubt `rows`, which are adjacent. `confirmed` counts each label's matches."""
        full = {row: m for row in rows if (m := self.matches.get(row)) and m.is_full}
        # Several statistics together confirm each other. A mean and a median are nearly one.
        chances = {m.family: m.chance for m in full.values() if m.chance < LOOSE_CHANCE}
        is_apart = self.is_apart(rows[0])
        is_edge = is_apart or rows[0] == 0 or rows[-1] == self.n - 1
        labeled = [row for row in rows if self.labels[row] is not UNLABELED]
        for row in rows:
            label, match = self.labels[row], self.matches.get(row)
            chance = np.prod([*chances.values()]) if row in full else match.chance if match else 1
            is_covered = any(row in m.window for m in full.values() if m.family not in EXTREMES)
            is_sum = row in full and full[row].family == "sum" and full[row].chance < 1
            is_sum &= label.is_whole
            if label is UNLABELED:
                if match and labeled and not (labeled[0] < row < labeled[-1] or self.is_apart(row)):
                    chance = match.chance  # an adjacent summary is no evidence about an observation
                is_repeated = len(chances) > 1 or (confirmed[label] > 1 and len(rows) < 3)
                if (
                    match
                    and not is_covered
                    and (is_edge or is_repeated or match.chance < CHANCE / 10)
                ):
                    self.classify_unlabeled_row(row, match, chance, is_apart, is_repeated)
            elif not (is_covered and not label.is_name) and (
                (
                    row in full
                    and (label.is_name or confirmed[label] > 1 or (is_edge and not label.is_common))
                    and label not in self.failed
                )
                or chance < (LOOSE_CHANCE if is_edge and label.is_whole else CHANCE)
                or (
                    (label.is_whole or row == self.n - 1)
                    and is_edge
                    and np.isnan(self.get_rows(row)).all()
                )
            ):
                self.omitted.add(row)
            elif (
                is_sum or self.is_near_sum(row) or (confirmed[label] and label.families - EXTREMES)
            ):
                self.add_doubts([row], "totals")
            elif label.is_name:  # Total is also a firm
                self.add_doubts([row], "totals", label.families == {"sum"} and not is_apart)
            elif is_edge and label.is_whole:
                is_outside = label.families - EXTREMES and self.get_outside_share([row], 0.2) > 0.5
                has_peers = len(rows) > 1 and not is_covered
                if is_outside or has_peers or row in full or not label.is_common:
                    is_typical = row in full or not (is_apart or self.get_outside_share([row]))
                    self.add_doubts([row], "totals", is_typical and not has_peers)

    def classify_unlabeled_row(
        self, row: int, match: Match, chance: float, is_apart: bool, is_repeated: bool
    ) -> None:
        """Omit a row that is set apart, one of several, or the sums. `chance` is its run's."""
        is_sum = match.family == "sum"
        is_standard = is_sum and not is_apart and self.is_proportional(match)
        is_placed = is_apart or ((is_repeated or is_sum) and match.agrees.sum() > 1)
        if match.is_full and chance < CHANCE and is_placed and match.chance < 1 and not is_standard:
            self.omitted.add(row)
        elif chance < CHANCE and (is_repeated or match.family not in EXTREMES):
            self.add_doubts([row], "totals", is_standard)
        elif match.is_full and match.agrees.sum() > 1 and len(match.window) > 4:
            is_last_center = match.family == "center" and row == self.n - 1
            if is_sum or (is_last_center and chance < 3 * CHANCE):
                self.add_doubts([row], "totals", True)

    def check_following_rows(self) -> None:
        """Doubt the rows below the last summary, which are a budget as often as observations."""
        matches = {r: m for r, m in self.matches.items() if m.chance < 1 or r in self.omitted}
        summaries = self.omitted | {
            r
            for r in sorted(self.doubts)[-FOOTER_ROWS:]
            if r in matches or self.is_apart(r) or self.is_near_sum(r)
        }
        windows = (
            m.window for r, m in matches.items() if r in summaries and m.family not in EXTREMES
        )
        last = max((window[-1] for window in windows), default=self.n - FOOTER_ROWS)
        start = min((row for row in summaries if row > max(last, 2)), default=self.n)
        if rows := [row for row in range(start, self.n) if row not in summaries]:
            is_outside = self.get_outside_share(rows) > 0.5
            if is_outside or len(rows) < FOOTER_ROWS:
                self.add_doubts(rows, "follows_summary", not is_outside)

    def is_proportional(self, match: Match) -> bool:
        """Return whether one sum implies the others, as it does for a calibration's standards."""
        terms = self.get_rows(match.window[:1000])[:, match.agrees]
        values = terms if len(terms) > 3 else self.get_rows(self.body[:1000])[:, match.agrees]
        is_correlated = len(values) < 4 or not (abs(np.corrcoef(values.T)) < 0.95).any()
        return is_correlated and bool(
            (abs(np.nansum(terms, 0)) < 6 * np.nanmax(abs(terms), 0)).all()
        )

    def is_near_sum(self, row: int) -> bool:
        """Return whether a row labeled as a sum is near one, in most columns or in a large one."""
        windows = self.iter_windows(row) if "sum" in self.labels[row].families else ()
        values = self.get_rows(row)
        for block in (self.get_rows(window) for window in islice(windows, 3) if len(window) > 2):
            is_near = abs(values - np.nansum(block, 0)) < values / 4
            is_near &= values > 1.5 * np.fmax.reduce(block)
            if is_near.mean() > 0.5 or (is_near.any() and len(block) > len(self.body) - 2):
                return True
        return False
