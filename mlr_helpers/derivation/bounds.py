"""First-order bounds on the effect of digits that no replay can know."""

import math
from collections.abc import Iterator
from typing import Any

from .decimals import iter_entries, replace_entries, to_float
from .given import Given, GivenNumber, Index
from .replay import Entries, Precision, Replay

# Drift is the effect of rounding that no replay reproduces. Each of its limits is both a fraction
# of the value and a number of units of its last digit.
MAX_DRIFTS = [(0.01, 4), (0.001, 300), (0.0002, 10**9)]
MAX_EFFECT = 3  # times that limit. Rounding with a greater effect would rarely leave a value near


def get_max_drift(number: GivenNumber) -> float:
    size, unit = abs(number.approximation), to_float(number.unit)
    return max(min(fraction * size, count * unit) for fraction, count in MAX_DRIFTS)


def iter_entry_errors(replay: Replay, name: str, value: Any) -> Iterator[tuple[Index, float, bool]]:
    """Yield each inexact entry's index, its largest error, and whether that applies in full."""
    history = replay.history
    written = history.written.get(name, {})
    sum_errors = history.formula_set.inputs["problem"].sum_errors
    decimals = next(p.decimals for p in history.precisions if p and p.decimals)
    if name in history.error_names and name not in ("n", "df"):
        yield from ((index, number.tolerance, True) for index, number in written.items())
    elif name in sum_errors:
        yield from ((i, float(error), True) for i, error in iter_entries(sum_errors[name]) if error)
    elif name in replay.formulas and (Precision(decimals), name) not in history.refuted:
        for index, entry in iter_entries(value):
            is_short = math.isclose(entry, round(entry, decimals), rel_tol=1e-12)
            if index in written and name not in history.exact_names:
                yield index, written[index].tolerance, False
            elif name in replay.rounded_names or not is_short:
                yield index, 0.5 * 10.0**-decimals, False


def find_error_sources(
    replay: Replay, name: str, given: Given, entries: Entries
) -> list[str] | None:
    """Return the values whose unknown digits can move `entries` to `given`, or None if none can.

    The bound applies in full to printed sums and to wrong values, whose further digits are
    unknown. For any other value it applies only within the limits of drift.
    """
    excess = {i: abs(x.approximation - entries[i]) - x.tolerance for i, x in given.items()}
    drift = {index: get_max_drift(number) for index, number in given.items()}
    is_near = all(excess[index] <= drift[index] for index in given)
    sources: dict[str, None] = {}  # an ordered set
    for source, value in replay.items():
        for index, error, is_full in iter_entry_errors(replay, source, value):
            if not (is_full or is_near):
                continue
            shifted = (entry + error * (i == index) for i, entry in iter_entries(value))
            results = replay.replace_value(name, source, replace_entries(value, shifted))
            for i in results.keys() & given.keys():
                effect = abs(results[i] - entries[i])
                if effect and (is_full or effect <= MAX_EFFECT * drift[i]):
                    excess[i] -= effect
                    sources[source] = None
    return list(sources) if max(excess.values()) <= 0 else None
