"""Find the numbers that may be codes for a missing value, such as −999."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from mlr_helpers.errors import AmbiguousDataError, Suggestion

from .number_parsing import NO_ANSWER
from .source import RowSource

CONVENTIONAL_CODE = re.compile(
    r"-?(9+[6-9]|8{2,}|7{2,})(\.9+|\.25)?|-9\.9+|-[1789]|9|-?3276[78]|65535|-?(1|3\.40\d*)e\+3\d"
    r"|-?9{4,}\.\d+"
)


def make_sentinel_errors(source: RowSource, lines: np.ndarray, columns: dict, exempt: list) -> dict:
    """Return an error and the codes, for each of `columns` that has some and is not `exempt`."""
    extremes = {name: (np.fmin.reduce(x), np.fmax.reduce(x)) for name, x in columns.items()}
    counts = Counter(value for pair in extremes.values() for value in pair)
    found: dict[str, list[float]] = {}
    for name in (name for name in columns if name not in exempt):
        labels = source.value_labels.get(name, {})
        codes: list = [c for c in labels if NO_ANSWER.fullmatch(labels[c]) and c in columns[name]]
        for sign, extreme in zip((-1, 1), extremes[name], strict=True):
            is_repeated = counts[extreme] > 1 or (columns[name] == extreme).sum() > 1
            if extreme and (is_repeated or extreme < -99 or _are_conventional([extreme])):
                codes += _find_codes(columns[name], sign, is_repeated)
        found |= {name: [*dict.fromkeys(codes)]} if codes else {}
    result = {}
    for name, codes in found.items():
        texts = [f"{code:.15g}" for code in codes]
        label = source.value_labels.get(name, {}).get(codes[0])
        reason = f"has the label {label!r}" if label else "is far from the other values"
        cause = f"{texts[0]} {reason}, and may be a code for a missing value."
        if any(np.isin(x, codes).any() for other, x in columns.items() if other not in found):
            texts = [f"{n}={code:.15g}" for n in found for code in found[n]]  # it is real elsewhere
        suggestions = [Suggestion("If it is such a code", "missing", texts)]
        suggestions += [Suggestion("If it is a real value", "numbers", list(found))]
        location = source.locate(lines[np.isin(columns[name], codes)], name)
        result[name] = AmbiguousDataError(cause, location, suggestions, "missing_sentinel"), codes
    return result


def _are_conventional(values: Collection[float]) -> bool:
    return all(CONVENTIONAL_CODE.fullmatch(f"{value:.12g}") for value in values)


def _find_codes(column: np.ndarray, sign: int, is_repeated: bool) -> list[float]:
    """Return the codes at the low end (`sign` is −1) or the high end of `column`."""
    values, counts = np.unique(column[np.isfinite(column)], return_counts=True)
    values, counts = values[::-sign], counts[::-sign]  # the most extreme first
    for size in range(min(3, len(values) - 2), 0, -1):  # there may be several: 97, 98 and 99
        codes, rest = values[:size], values[size:]
        if rest[2:].size and _are_conventional(rest[-1:]) and abs(rest[-1]) > 100:
            rest = rest[:-1]  # another code, at the other end
        gap, span, magnitude = abs(codes[-1] - rest[0]), np.ptp(rest), abs(codes).min()
        is_only_negative = codes.max() < 0 <= rest.min()
        is_price = codes[0] > 90 and (rest % 10 == 9).mean() > 0.5  # 999 among 199 and 249
        if not _are_conventional(codes) or is_price:  # it must be repeated or round, and far out
            is_round = is_only_negative and magnitude % 100 == 0
            is_balanced = (counts == counts[0]).all()  # the levels of a design
            is_code = size == 1 and len(rest) > 3 and (is_round or is_repeated > is_balanced)
            is_code &= sign < 0 or counts[0] > 1
            min_gap = span if is_round else 3 * span if sign < 0 else max(10 * span, magnitude / 3)
            min_gap = min_gap if is_code else np.inf
        elif magnitude > 90:  # the second bound keeps the year 99 after 92 and 95
            min_gap = 0 if is_only_negative else max(span / (1 + is_repeated), magnitude / 3)
            min_gap = min(min_gap, 9 * magnitude) if sign < 0 else min_gap  # 999 among salaries
        elif is_only_negative:  # −1 among ages, but not among temperatures
            min_gap = max(4, min(99, span / 10 if is_repeated else min(span, magnitude + span / 4)))
        else:  # 9 on a scale from 1 to 5
            min_gap = max(3, span - 1 if counts[size:].min() > 1 else 3 * span)
            min_gap = (
                min_gap if is_repeated and gap > magnitude / 3 and codes[0] * sign > 0 else np.inf
            )
        if gap > min_gap:
            return codes.tolist()
    return []
