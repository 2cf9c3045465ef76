"""Parse the values that a learner gives to `check_values`: their names, shapes and digits."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

from mlr_helpers.errors import InvalidArgumentError, UnknownNameError, make_unknown_name_error

from . import numerals
from .decimals import iter_entries, list_entries, parse_number, to_float, to_nested_lists
from .formulas import FormulaSet

FLOAT_TOLERANCE = Fraction(1, 10**9)  # relative; a computed float is not right in all 17 digits
ROOT_TOLERANCE = Fraction(1, 10 ** (numerals.ROOT_DIGITS - 10))  # √2 × √2 must match 2
SYNONYMS = {"sxx": "s11", "sxy": "s1y", "s21": "s12", "sy1": "s1y", "sy2": "s2y", "sum_x": "sum_x1"}
SYNONYMS |= {"mean_x": "mean_x1", "syy": "tss", "sst": "tss", "ssto": "tss", "r2": "r_squared"}
MATRIX_NAMES = {"xtx", "xty", "det", "inverse", "theta"}
HAND_NAME_PATTERN = re.compile(r"s[12][12y]|d|sum_x\w+|mean_\w+")


@dataclass(frozen=True)
class GivenNumber:
    """One number as the learner wrote it."""

    value: Fraction
    unit: Fraction  # of the last digit; 0 for a fraction
    text: str
    is_computed: bool  # a float at full precision

    @property
    def digit_count(self) -> int:
        """The number of significant digits, or 0 for a fraction."""
        return len(str(int(abs(self.value) / self.unit))) if self.unit else 0

    @cached_property
    def approximation(self) -> float:
        return to_float(self.value)

    @cached_property
    def tolerance(self) -> float:
        """Half a unit of the last digit, plus the error of a calculation in floats."""
        error = self.unit / 2 + FLOAT_TOLERANCE * (abs(self.value) or FLOAT_TOLERANCE)
        return max(to_float(error), sys.float_info.min)

    def is_near(self, result: float) -> bool:
        """Return `matches` for the result of a calculation in floats."""
        return abs(self.approximation - result) <= self.tolerance

    def matches(self, expected: Fraction) -> bool:
        """Return whether `expected` rounds to this number. A tie may go either way."""
        tolerance = self.unit / 2 + abs(expected) * ROOT_TOLERANCE
        tolerance += FLOAT_TOLERANCE * (abs(expected) or 1) * self.is_computed
        return abs(self.value - expected) <= tolerance


type Index = tuple[int, ...]  # in a matrix or vector; () for a scalar
type Given = dict[Index, GivenNumber]


def resolve_keywords(values: Mapping[str, Any], formula_set: FormulaSet) -> dict[str, str]:
    """Return the keyword of each given value by its formula's name, in the order given."""
    keywords: dict[str, str] = {}
    for keyword, value in values.items():
        if value is not None:
            name = resolve_name(keyword, formula_set)
            if keywords.setdefault(name, keyword) != keyword:
                raise InvalidArgumentError(f"{keywords[name]} and {keyword} name the same value.")
    return keywords


def resolve_name(keyword: str, formula_set: FormulaSet) -> str:
    """Return the formula's name for `keyword`, which may differ in case or be a synonym."""
    names = {name.lower(): name for name in formula_set.formulas}
    key = keyword.lower()
    key = key.replace("theta", "b") if key[-1:].isdigit() else key
    if name := names.get(key := SYNONYMS.get(key, key)):
        return name
    problem = formula_set.inputs["problem"]
    if keyword in problem.names:
        subscript = problem.indices[problem.names.index(keyword)]
        raise UnknownNameError(f"Give the coefficient of {keyword} as b{subscript}.")
    if key in MATRIX_NAMES and "xtx" not in names:
        raise UnknownNameError(
            f"{keyword} belongs to the matrix method. Use mlr.normal_equation, or set "
            "use_matrices = True in the homework notebook."
        )
    if HAND_NAME_PATTERN.fullmatch(key) and "xtx" in names:
        raise UnknownNameError(
            f"{keyword} belongs to the steps of mlr.by_hand. The matrix method starts from xtx "
            "and xty."
        )
    if key in ("sse", "ssr"):
        raise InvalidArgumentError(
            f"Books use {keyword} for two different sums. Give the residual sum of squares as "
            "rss, and the explained or regression sum of squares as ess."
        )
    if "prediction" not in names and (
        key in ("prediction", "h") or key.endswith(("_mean", "_new"))
    ):
        raise InvalidArgumentError(f"To check {keyword}, give the derivation at={{...}}.")
    raise UnknownNameError(
        f"{make_unknown_name_error('value', keyword, formula_set.formulas)} "
        "check_values() with no argument lists every name."
        + " The sums of squares, tests and intervals need yty."
        * (problem.yty is None)
    )


def parse_given(value: Any, keyword: str, shape: tuple[int, ...]) -> Given:
    """Return the numbers in `value`, which must have `shape`. Entries that are None are skipped."""
    indices, nested = list(product(*map(range, shape))), to_nested_lists(value)
    entries = list_entries(nested)
    actual_indices = [index[: len(shape)] for index, _ in iter_entries(nested)]  # or a column
    if actual_indices != indices and not len(entries) == len(indices) == 1:
        description = " × ".join(map(str, shape)) + " numbers" if shape else "one number"
        hint = " The intercept has the first row, as the column of ones does in X." * (
            keyword.lower() in ("xtx", "xty", "inverse", "theta")
        )
        raise InvalidArgumentError(f"{keyword} must be {description}.{hint}")
    given = {}
    for index, entry in zip(indices, entries, strict=True):
        if entry is not None:
            number = parse_number(entry, keyword)
            unit, is_computed = Fraction(0), False
            if isinstance(number, Decimal):
                _, digits, exponent = number.as_tuple()
                unit = Fraction(10) ** int(exponent)
                is_computed = isinstance(entry, float) and len(digits) > numerals.MAX_EXACT_DIGITS
            given[index] = GivenNumber(Fraction(number), unit, str(entry).strip(), is_computed)
    return given
