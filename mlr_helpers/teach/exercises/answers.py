"""Convert an answer (scalar, sequence, array, Series or DataFrame) to a JSON list of floats."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from itertools import islice
from typing import Any, TypeGuard

import numpy as np
lazy import pandas as pd

from mlr_helpers.errors import InvalidValueError

MAX_VALUE_COUNT, MAX_DEPTH = 200, 4

type Values = list[float | None]  # None is a blank value


class AnswerFormatError(InvalidValueError):
    """The answer does not have the type or shape that the question requires."""


def is_blank(answer: object) -> bool:
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip())


def is_dataframe(answer: object) -> TypeGuard[pd.DataFrame]:
    """Test an attribute first, so that grading does not import pandas."""
    return hasattr(answer, "iloc") and isinstance(answer, pd.DataFrame)


def to_number(item: Any) -> float | None:
    if isinstance(item, float) and math.isfinite(item):
        return float(item)
    if is_blank(item):
        return None
    try:
        if isinstance(item, complex):  # float() would discard a NumPy scalar's imaginary part
            raise TypeError
        number = float(Fraction(item.replace("−", "-")) if isinstance(item, str) else item)
    except TypeError, ValueError, ArithmeticError:
        actual = repr(item[:40]) if isinstance(item, str) else f"a {type(item).__name__}"
        raise AnswerFormatError(f"The check expected a number such as 2.5, not {actual}.") from None
    if not math.isfinite(number):
        raise AnswerFormatError(f"Got {number}. Look for a missing value or a division by zero.")
    return number


def flatten_answer(answer: Any, depth: int = 0) -> Iterator[object]:
    """Yield the scalars of `answer` in row-major order."""
    if isinstance(answer, (float, int, Fraction)):  # before the slower abstract classes
        yield answer
        return
    if isinstance(answer, Set):
        raise AnswerFormatError("A set, in { }, has no order. Put the numbers in a list, in [ ].")
    if isinstance(answer, np.ndarray) or is_dataframe(answer):
        yield from np.asarray(answer).flat
    elif isinstance(answer, Iterable) and not isinstance(answer, str | bytes) and depth < MAX_DEPTH:
        for item in answer.values() if isinstance(answer, Mapping) else answer:
            yield from flatten_answer(item, depth + 1)
    else:
        yield answer


def to_numbers(answer: object, *label_lists: Sequence[str]) -> Values:
    """Flatten `answer`, by label if it is one row or column that has all of a list's labels."""
    if is_dataframe(answer) and 1 in answer.shape:
        answer = answer.iloc[0] if len(answer) == 1 else answer.iloc[:, 0]
    for labels in filter(None, label_lists):
        if isinstance(answer, pd.Series | Mapping) and all(label in answer for label in labels):
            answer = [answer[label] for label in labels]
    items = list(islice(flatten_answer(answer), MAX_VALUE_COUNT + 1))
    if len(items) > MAX_VALUE_COUNT:
        raise AnswerFormatError(f"Got over {MAX_VALUE_COUNT} values, far more than expected.")
    return [to_number(item) for item in items]


def parse_recorded_numbers(recorded: object) -> Values:
    """Return the numbers in untrusted JSON. Any other item, or a non-finite one, is blank."""
    items = recorded[:MAX_VALUE_COUNT] if isinstance(recorded, list) else []
    return [float(x) if type(x) in (int, float) and abs(x) < 1e300 else None for x in items]
