"""A question's accepted ranges and hints as JSON data, which the page only compares with.

Each range is found by bisection on the predicate that grades, so its bounds are exact floats.
"""

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from mlr_helpers.teach.exercises import choices, questions
from mlr_helpers.teach.exercises.answers import to_numbers
from mlr_helpers.teach.exercises.choices import Matching, Order
from mlr_helpers.teach.exercises.follow_through import list_formulas, list_plausible_ranges
from mlr_helpers.teach.exercises.questions import Choice, Numbers, Question

from .programs import trace_formula

type Range = tuple[float, float]  # both bounds are inclusive
type Predicate = Callable[[float, float, int], bool]  # of actual, expected and decimals


def find_bound(is_inside: Callable[[float], bool], start: float, step: float) -> float:
    """Return the last float that `is_inside` accepts, from `start` in the direction of `step`."""
    if not is_inside(math.nextafter(start, step * math.inf)):
        return start
    inside = start
    while is_inside(outside := start + step):
        inside, step = outside, step * 2
    while (middle := (inside + outside) / 2) not in (inside, outside):
        inside, outside = (middle, outside) if is_inside(middle) else (inside, middle)
    return inside


@cache
def find_range(predicate: Predicate, expected: float, decimals: int, start: float) -> Range:
    """Return the interval around `start` in which `predicate` holds."""

    def is_inside(actual: float) -> bool:
        return predicate(actual, expected, decimals)

    # An irrational step cannot land on a round number that the predicate accepts in isolation.
    step = 10**-decimals / math.sqrt(2)
    return find_bound(is_inside, start, -step), find_bound(is_inside, start, step)


def is_equal_unsigned(actual: float, expected: float, decimals: int) -> bool:
    # As in `Numbers.select_hint`, the value is a NumPy float, which rounds a tie differently.
    return questions.is_equal_rounded(np.copysign(actual, expected), expected, decimals)


def find_ranges(predicate: Predicate, expected: float | None, decimals: int) -> list[Range]:
    """Return the intervals in which `predicate` holds for `expected`."""
    if expected is None:
        return []
    ranges: list[Range] = []
    for start in (expected, -expected, round(expected, decimals - 1)):
        is_covered = any(low <= start <= high for low, high in ranges)
        if not is_covered and predicate(start, expected, decimals):
            ranges.append(find_range(predicate, expected, decimals, start))
    return ranges


def export_numbers(question: Numbers) -> dict[str, Any]:
    """Return the key of `question`.

    `accepted` has the ranges of each value, and `marks` is indexed by the count of values in them.
    The hint is that of the first of `rules` in which each value is in one of its `ranges`, or is
    accepted if `allowsAccepted`. A rule with `ranks` first sorts the values into that order.
    """
    expected = question.get_expected_answer()
    count, decimal_counts = len(expected), question.get_decimal_counts(len(expected))

    def export_ranges(predicate: Predicate, values: Iterable[Any]) -> list[list[Range]]:
        return [find_ranges(predicate, *pair) for pair in zip(values, decimal_counts, strict=True)]

    accepted = export_ranges(questions.is_equal_rounded, expected)
    mistakes = [(hint, to_numbers(values)) for hint, values in question.mistakes]
    rules: list[dict[str, Any]] = [
        {
            "hint": hint,
            "ranges": export_ranges(questions.is_equal_rounded, values),
            "allowsAccepted": True,
        }
        for hint, values in mistakes
        if len(values) == count  # a form has exactly `count` fields
    ]
    order = sorted(range(count), key=expected.__getitem__)
    ranks = [order.index(index) for index in range(count)]
    rules += [
        {"hint": questions.SWAP_HINT, "ranges": accepted, "ranks": ranks},
        {"hint": questions.SIGN_HINT, "ranges": export_ranges(is_equal_unsigned, expected)},
        {
            "hint": questions.DIGITS_HINT,
            "ranges": export_ranges(questions.is_rounding_error, expected),
            "allowsAccepted": True,
        },
    ]
    partial_answers = (expected[:index] + [None] * (count - index) for index in range(count + 1))
    results = [question.grade_answer(answer) for answer in partial_answers]
    return {
        "labels": list(question.key),
        "decimals": list(decimal_counts),
        "accepted": accepted,
        "marks": [result.marks for result in results],
        "rules": rules,
        "blankHint": results[0].hint,
        "defaultHint": questions.DEFAULT_HINT,
    }


def export_follow_through(question: Numbers | Choice) -> dict[str, Any]:
    """Return what follow-through needs: the programs for each value or wrong letter, and so on."""

    def trace_formulas(label: str) -> list[tuple]:
        programs = (tuple(trace_formula(formula)) for formula in list_formulas(question, label))
        return list(dict.fromkeys(filter(None, programs)))

    data: dict[str, Any] = {"needs": list(question.needs)}
    if isinstance(question, Choice):
        programs = {question.get_letter(text): trace_formulas(text) for text in question.wrong}
    else:
        programs = {label: trace_formulas(label) for label in question.key}
        data["expected"] = question.get_expected_answer()
        data["plausible"] = [list_plausible_ranges(question, i) for i in range(len(question.key))]
    if programs := {label: items for label, items in programs.items() if items}:
        data |= {"programs": programs, "followDetail": questions.FOLLOW_THROUGH_DETAIL}
    return data


def export_key(question: Question) -> dict[str, Any] | None:
    """Return the key of `question` for grading.js, or None if the page cannot mark it."""
    key: dict[str, Any]
    match question:
        case Numbers():
            return {"kind": "numbers"} | export_numbers(question) | export_follow_through(question)
        case Choice():
            hints = {letter: question.grade_answer(letter).hint for letter in question.options}
            key = {"kind": "choice", "hints": hints} | export_follow_through(question)
        case Order():
            key = {
                "kind": "order",
                "hints": {question.get_letter(line): hint for line, hint in question.wrong.items()},
                "prerequisites": {k: sorted(v) for k, v in question.prerequisites.items()},
                "countHint": choices.MISSING_STEP_HINT,
                "orderHint": choices.EARLY_STEP_HINT,
            }
        case Matching():
            key = {
                "kind": "matching",
                "hints": [question.hints.get(row, choices.WRONG_ROW_HINT) for row in question.rows],
                "accepted": [sorted(letters) for letters in question.accepted_letters],
                "countHint": choices.ROW_COUNT_HINT,
            }
        case _:
            return None
    return key | {"letters": list(question.options), "marks": question.marks}
