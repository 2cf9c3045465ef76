"""Arithmetic on the decimal values of the data, free of binary rounding error.

The denominators of Fractions grow with every step of an elimination, so `fit` uses 200-digit
Decimals instead: the same result to far more digits than a float holds.
"""

from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from .design import Design, Term

DECIMAL_CONTEXT = Context(prec=200)


def to_decimal(number: Any) -> Decimal:
    """Convert `number`. A float's shortest form, which `str` returns, is the decimal as entered."""
    if type(number) is Fraction:
        return Decimal(number.numerator) / number.denominator
    return Decimal(str(number))


def convert_term_columns(design: Design, terms: list[Term], convert: Callable) -> np.ndarray:
    """Return `terms` with shape (term_count, n). Factors are converted first, then multiplied."""
    converted = {}
    for factor in {factor for term in terms for factor in term.factors}:
        values = design.evaluate_term(Term("", (factor,)))
        converted[factor] = np.array([convert(value) for value in values.tolist()], dtype=object)
    ones = np.full(len(design.index), convert(1), dtype=object)
    products = ([converted[factor] for factor in term.factors] or [ones] for term in terms)
    return np.array([reduce(np.multiply, factors) for factors in products])
