"""Decide which rows are summaries, such as totals and means, and which may be.

Three facts can say that a row is a summary: its label, its position and its values. A row is
omitted if its values and one of the others say so. If only one says so, it is in doubt.
"""

from collections import defaultdict
from itertools import groupby, islice
from typing import Any, NamedTuple

import numpy as np

from .rows import FOOTER_ROWS, Rows
from .statistic_labels import Label
from .summary_matching import CHANCE, Match, Window, get_precision, is_score
from .summary_search import EXTREMES, FOOTER_ODDS, SummarySearch, pool_chances


class Run(NamedTuple):
    """Adjacent rows that may be summaries."""

    rows: list[int]
    matches: dict[int, Match]  # of those whose every value agrees
    is_apart: bool
    is_edge: bool


class SummaryFinder:
    """The results are `omitted`, and `doubts`: a key of REASONS, and whether it is likely data."""

    def __init__(self, table: Rows) -> None:
        self.table, self.search = table, SummarySearch(table)
        self.body = self.search.get_body()
        self.omitted, self.doubts = set[int](), dict[int, tuple[str, bool]]()
        labels, matches = self.search.labels, self.search.matches
        self.series = defaultdict[Label, list](list)  # the match of each row with that label
        for row, label in labels.items():
            self.series[label].append(matches.get(row))
        candidates = sorted({*labels, *self.search.excluded})
        for _, pairs in groupby(enumerate(candidates), lambda pair: pair[1] - pair[0]):
            rows = [row for _, row in pairs]
            full = {row: matches[row] for row in rows if row in matches and matches[row].is_full}
            is_apart = table.is_apart(rows[0])
            run = Run(rows, full, is_apart, is_apart or rows[0] == 0 or rows[-1] == table.n - 1)
            for row in rows:
                self.classify_row(row, run)
        self.check_following_rows()

    def add_doubts(self, rows: Any, reason: str, is_likely_data: bool = False) -> None:
        for row in set(rows) - self.omitted - self.table.kept:
            self.doubts.setdefault(row, (reason, is_likely_data))

    def classify_row(self, row: int, run: Run) -> None:
        label, match = self.search.labels.get(row), self.search.matches.get(row)
        # The mean or total beside an observation counts it, and so is no evidence against it.
        is_counted = any(row in m.rows for m in run.matches.values() if m.family not in EXTREMES)
        if is_counted and (label is None or label.is_common):
            own_match = {row: run.matches[row]} if row in run.matches else {}
            run = Run([row], own_match, self.table.is_apart(row), row in (0, self.table.n - 1))
        if label:
            self.classify_labeled_row(row, label, match, run)
        else:
            self.classify_unlabeled_row(row, match, run)

    def classify_labeled_row(self, row: int, label: Label, match: Match | None, run: Run) -> None:
        """Classify a row whose label is a statistic's name, or may be, as "Max" may."""
        series, is_blank = self.series[label][:FOOTER_ROWS], np.isnan(self.table.get_values(row))
        agrees, chance = row in run.matches, match.chance if match else 1
        all_agree = all(m and m.is_full for m in series)
        groups = [m for m in series if m and len(m.rows) < len(self.body) - 1]
        is_series = all_agree and len(groups) > 1
        peers = run.rows[1:] if run.is_edge else run.matches.keys() - {row}
        is_left_out = agrees and not label.is_name and self.is_left_out(row, run)
        is_confirmed = label.families - EXTREMES and any(m.chance < CHANCE for m in groups)
        sums = match if match and match.family == "sum" else None
        is_standard = sums and self.is_proportional(sums)
        is_plausible = agrees and (label.is_whole or chance < 1 / FOOTER_ODDS or is_blank.any())
        # Summaries confirm each other, unless this may be a person called Max with top scores.
        if agrees and (is_series or chance < 1 or is_left_out or not label.is_common):
            chance = min(pool_chances(run.matches.values()), pool_chances(series * is_series))
        is_empty = is_blank.all() and run.is_edge and (label.is_whole or row == self.table.n - 1)

        label_says = label.is_name or (run.is_edge and not label.is_common)
        position_says = (
            run.is_apart or is_left_out or (agrees and (is_series or sums) and not is_standard)
        )
        values_say = chance < CHANCE or (label_says and all_agree)
        if is_empty or (values_say and (label_says or label.is_whole or position_says)):
            self.omitted.add(row)
        elif is_confirmed or self.is_unusual(row, label, run):
            self.add_doubts([row], "totals", bool(is_standard) and not label.is_whole)
        elif label.is_name:  # Total is also a firm
            self.add_doubts([row], "totals", label.families == {"sum"} and not run.is_apart)
        elif label.is_whole and (peers or is_series):
            self.add_doubts([row], "totals")
        elif label_says or values_say or (run.is_edge and is_plausible):
            is_typical = agrees or not (run.is_apart or self.get_outside_share([row]))
            self.add_doubts([row], "totals", is_typical)

    def classify_unlabeled_row(self, row: int, match: Match | None, run: Run) -> None:
        """Classify a row in a block that begins or ends the table."""
        # Only the rows between this one and the data are evidence that the data has ended.
        inner = [m for r, m in run.matches.items() if (r >= row if 0 in run.rows else r <= row)]
        agrees = row in run.matches
        chance = pool_chances(inner if agrees else filter(None, [match]))
        values_say = chance < CHANCE
        sums = match if match and match.family == "sum" and match.agrees.sum() > 1 else None
        is_standard = bool(sums and not run.is_apart and self.is_proportional(sums))
        position_says = (
            run.is_apart
            or self.table.is_apart(row)
            or (agrees and sums and (values_say or len(sums.rows) > 4))
            or (run.is_edge and inner[1:])
            or (len(run.matches) > 1 and chance < CHANCE**2)
            or self.is_left_out(row, run)
        )
        if values_say and agrees and position_says and not is_standard:
            self.omitted.add(row)
        elif values_say or position_says or pool_chances(run.matches.values()) < CHANCE:
            self.add_doubts([row], "totals", is_standard or not (values_say or run.rows[1:]))

    def is_left_out(self, row: int, run: Run) -> bool:
        """Return whether an adjacent summary would no longer agree if it counted `row`."""
        for other, match in ((r, m) for r, m in run.matches.items() if r != row):
            window = Window(self.table, np.union1d(match.rows, [row]))
            found = window.find_match(self.table.get_values(other), [match.family])
            if not (found and found.is_full):
                return True
        return False

    def get_outside_share(self, rows: Any, margin: float = 0) -> float:
        return self.table.get_outside_share(rows, self.body, margin)

    def is_unusual(self, row: int, label: Label, run: Run) -> bool:
        """Return whether a row is near a sum or, at an edge, has unlike digits or magnitudes."""
        values, body = self.table.get_values(row), self.body
        if label.families == {"sum"} and row and (values == self.table.get_values(row - 1)).all():
            return not is_score(values).all()  # the total of a group of one
        windows = self.search.iter_windows(row) if "sum" in label.families else ()
        for window in (window for window in islice(windows, 3) if len(window.rows) > 2):
            total, high = window.moments.total, window.moments.high
            is_near = (abs(values - total) < values / 4) & (values > 1.5 * high)
            is_whole_table = len(window.rows) > len(body) - 2
            if is_near[values != 0].mean() > 0.5 or (is_whole_table and is_near.any()):
                return True
        if not (run.is_edge and label.families - EXTREMES):
            return False
        others = get_precision(self.table.get_values(np.setdiff1d(body[:50], [row])))
        has_new_digit = get_precision(values) < np.fmin.reduce(others, initial=1)
        is_outside = label.is_whole and self.get_outside_share([row], 0.2) > 0.5
        return has_new_digit.mean() >= 0.5 or is_outside

    def is_proportional(self, match: Match) -> bool:
        """Return whether one sum implies the others, as it does for a calibration's standards."""
        terms = self.table.get_values(match.rows[:1000])[:, match.agrees]
        values = (
            terms if len(terms) > 3 else self.table.get_values(self.body[:1000])[:, match.agrees]
        )
        is_correlated = len(values) < 4 or not (abs(np.corrcoef(values.T)) < 0.95).any()
        return is_correlated and (abs(np.nansum(terms, 0)) < 6 * np.nanmax(abs(terms), 0)).all()

    def check_following_rows(self) -> None:
        """Doubt the rows below the last summary, which are a budget as often as observations."""
        n, matches, body = self.table.n, self.search.matches, self.body
        matches = {r: m for r, m in matches.items() if m.chance < 1 or r in self.omitted}
        summaries = self.omitted | {
            r
            for r in sorted(self.doubts)[-FOOTER_ROWS:]
            if r in matches
            or self.table.is_apart(r)
            or self.table.get_outside_share([r], body[body < r]) > 0.5
        }
        counting = [m for r, m in matches.items() if r in summaries and m.family not in EXTREMES]
        last = max((match.rows[-1] for match in counting), default=n - FOOTER_ROWS)
        start = min((row for row in summaries if row > max(last, 2)), default=n)
        if rows := [row for row in range(start, n) if row not in summaries]:
            is_outside = self.get_outside_share(rows) > 0.5
            if is_outside or len(rows) < FOOTER_ROWS:
                self.add_doubts(rows, "follows_summary", not is_outside)
