"""Follow-through: credit for a value that is worked correctly from an earlier wrong answer.

A question declares `follows`, a formula for each such value. A formula receives the student's
earlier values by label: those before it in its question, and those of the questions in `needs`.
For a Choice, a statement's formula is the condition under which it is the right one. A label may
have a list of formulas, one for each route. site/static/grading.js applies the same rules.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from mlr_helpers.derivation.formulas import Formulas, FormulaSet, Values

from .answers import parse_recorded_numbers
from .questions import Choice, Numbers, Question, is_equal_rounded

HALF_UNIT = 0.500001  # so that a tie may round either way
MAX_RATIO = 20  # between a wrong value and the key, which allows a misplaced decimal point

type Formula = Callable[[Mapping[str, Any]], Any]


class Input(NamedTuple):
    """An earlier value, which the student may have carried with more digits than they gave."""

    bounds: set[float]
    is_error: bool = False
    is_degenerate: bool = False


def link_formulas(formula_set: FormulaSet, names: Mapping[str, str]) -> dict[str, list[Formula]]:
    """Return `follows` from the formulas of `check_values`, by each of their common routes.

    `names` maps labels, in the order in which they are asked, to names in `formula_set`.
    """

    def link_formula(index: int, route: Formulas) -> Formula:
        *earlier, (_, name) = list(names.items())[: index + 1]

        def compute_value(v: Mapping[str, Any]) -> Any:
            inputs: Any = {key: lambda _, label=label: v[label] for label, key in earlier}
            return formula_set.evaluate(route | inputs)[name]

        return compute_value

    routes = [{}, *formula_set.common_routes]
    return {
        label: [link_formula(i, route) for route in routes] for i, label in enumerate(names) if i
    }


def list_formulas(question: Question, label: str) -> Sequence[Formula]:
    formulas = question.follows.get(label, [])
    return formulas if isinstance(formulas, Sequence) else [formulas]


def list_plausible_ranges(question: Numbers, index: int) -> list[tuple[float, float]]:
    """Return the ranges of the size of a wrong value `index` from which later values can follow.

    They contain the known mistakes, and otherwise exclude what would make the later work trivial:
    0, 1 unless it is a count that is off by one, and any size far from the key's.
    """
    size, count = abs(question.get_expected_answer()[index]), len(question.key)
    decimals = question.get_decimal_counts(count)[index]
    half_unit = HALF_UNIT / 10**decimals
    low, high = max(size / MAX_RATIO, half_unit), max(size, 1) * MAX_RATIO
    ranges = [(low, 1 - half_unit), (max(low, 1 + half_unit), high)]
    sizes = [abs(values[index]) for _, values in question.parsed_mistakes if len(values) == count]
    sizes += [1] * (decimals == 0 and size <= 2)
    ranges += [(x - half_unit, x + half_unit) for x in sizes if x > half_unit]
    return ranges


@np.errstate(all="raise")
def is_followed(
    formula: Formula, inputs: Mapping[str, Input], value: float, tolerance: float
) -> bool:
    """Return whether `formula` uses an error, and can give `value` within `tolerance`."""
    lookups: Any = {label: lambda _, x=x: min(x.bounds) for label, x in inputs.items()}
    try:
        formula(used := Values(lookups, {}))
        used_inputs = [inputs[label] for label in used]
        if not any(x.is_error for x in used_inputs) or any(x.is_degenerate for x in used_inputs):
            return False
        corners = product(*(x.bounds for x in used_inputs))
        results = [formula(dict(zip(used, corner, strict=True))) for corner in corners]
    except ArithmeticError:
        return False
    is_defined = all(not isinstance(x, complex) and math.isfinite(x) for x in results)
    return is_defined and min(results) - tolerance <= value <= max(results) + tolerance


def follow_numbers(question: Numbers, recorded: object, inputs: dict[str, Input]) -> list[str]:
    """Return the labels of the values that follow, and add each value to `inputs`."""
    expected, values = question.get_expected_answer(), parse_recorded_numbers(recorded)
    if len(values) != len(expected):
        values = [None] * len(expected)
    is_constant = len(set(values)) == 1 < len(set(expected))
    followed = []
    for index, (label, value, key) in enumerate(zip(question.key, values, expected, strict=True)):
        decimals = question.get_decimal_counts(len(values))[index]
        if value is None or is_equal_rounded(value, key, decimals):
            inputs[label] = Input({key, key if value is None else value})
            continue
        formulas, tolerance = list_formulas(question, label), HALF_UNIT / 10**decimals
        if value and any(is_followed(f, inputs, value, tolerance) for f in formulas):
            followed.append(label)
        ranges = list_plausible_ranges(question, index)
        is_plausible = not is_constant and any(low <= abs(value) <= high for low, high in ranges)
        error = 0.5 / 10**decimals if decimals else 0
        is_degenerate = not (is_plausible or label in followed)
        inputs[label] = Input({value - error, value + error}, True, is_degenerate)
    return followed


def find_followed(
    questions: Iterable[Question], answers: Mapping[str, object]
) -> dict[str, list[str]]:
    """Return, for each question, the labels of its values that follow, or its chosen letter."""
    inputs_by_question: dict[str, dict[str, Input]] = {}
    followed = {}
    for question in questions:
        inputs = inputs_by_question[question.name] = {}
        for name in question.needs:
            inputs |= inputs_by_question.get(name, {})
        answer = answers.get(question.name)
        if isinstance(question, Numbers):
            followed[question.name] = follow_numbers(question, answer, inputs)
        elif isinstance(question, Choice) and isinstance(answer, str):
            statement = question.options.get(answer, "")
            formulas = list_formulas(question, statement) if statement != question.right else []
            if any(is_followed(formula, inputs, True, 0) for formula in formulas):
                followed[question.name] = [answer]
    return followed


def find_faulty_formula(questions: Iterable[Question]) -> str | None:
    """Return a message about the first formula that does not give the key from the earlier keys."""
    keys: dict[str, dict[str, float]] = {}
    for question in questions:
        earlier = keys[question.name] = {**keys.get(name, {}) for name in question.needs}
        expected: dict[str, Any] = {}
        if isinstance(question, Numbers):
            expected = dict(zip(question.key, question.get_expected_answer(), strict=True))
        elif isinstance(question, Choice):
            expected = {text: text == question.right for text in question.list_statements()}
        for label in expected:
            for formula in list_formulas(question, label):
                try:
                    result = formula(earlier)
                except KeyError as error:
                    return f"The formula for {label!r} uses {error}, which is no earlier label."
                if not math.isclose(result, expected[label], rel_tol=1e-6, abs_tol=1e-9):
                    return f"The formula for {label!r} gives {result}, not {expected[label]}."
            earlier[label] = expected[label]
    return None
