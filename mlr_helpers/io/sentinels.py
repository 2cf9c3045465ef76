"""Find the numbers that may be codes for a missing value, such as −999."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from mlr_helpers.errors import AmbiguousDataError, Suggestion

from .number_parsing import NO_ANSWER
from .source import RowSource

CONVENTIONAL_CODE = re.compile(
    r"-?(9+[6-8]|9{2,}(\.9+|\.25)?|8{2,}|7{2,})|-9\.9+|-[1789]|9|-?3276[78]|65535|-?9{4,}\.\d+"
    r"|-?(1|3\.40\d*)e\+3\d"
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
        if _are_codes(codes, rest, counts, is_repeated):
            return codes.tolist()
    return []


def _are_codes(codes: np.ndarray, rest: np.ndarray, counts: np.ndarray, is_repeated: bool) -> bool:
    """Return whether `codes` look like codes, and lie far enough from the `rest` of the values."""
    gap, span, magnitude = abs(codes[-1] - rest[0]), np.ptp(rest), abs(codes).min()
    is_low, is_only_negative = codes[0] < rest[0], codes.max() < 0 <= rest.min()
    is_price = codes[0] > 90 and (rest % 10 == 9).mean() > 0.5  # 999 among 199 and 249
    if is_price or not _are_conventional(codes):  # it must be round or repeated, and far out
        if len(codes) > 1 or len(rest) < 4:
            return False
        if is_only_negative and magnitude % 100 == 0:
            return gap > span
        is_level = (counts == counts[0]).all()  # of a balanced design
        is_far = gap > 3 * span if is_low else counts[0] > 1 and gap > max(10 * span, magnitude / 3)
        return is_repeated and is_far and not is_level
    if is_only_negative:  # −1 among ages, but not among temperatures
        is_distinctive = is_repeated or magnitude > 90 or (rest % 1).any()
        return gap > (4 if is_distinctive else np.clip(span / 4, 4, 99))
    if is_low and gap > 9 * magnitude > 810:  # 999 among salaries
        return True
    if gap <= max(magnitude / 3, 3):  # the year 99 after 92 and 95
        return False
    if magnitude > 90:
        return gap > span / (1 + is_repeated)
    # 9 on a scale from 1 to 5
    is_scale = counts[len(codes) :].min() > 1
    return is_repeated and is_low == (codes[0] < 0) and gap > (span - 1 if is_scale else 3 * span)
