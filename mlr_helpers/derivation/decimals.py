"""The decimal that a user meant by a float or a string."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from mlr_helpers.errors import InvalidValueError

from .numerals import MAX_EXACT_DIGITS

TYPED_DIGITS = 15  # a decimal of up to this many digits survives conversion to float64
MAX_ERROR_BITS = 4  # multiples of a float's lowest set bit that a few operations can lose
MAX_EXPONENT = 400  # past the range of float64
MAX_FLOAT = Fraction(10**308)
MAX_TEXT_LENGTH = 200


def is_long_float(value: object) -> bool:
    """Return whether `value` is a float with more digits than a typed decimal retains."""
    return isinstance(value, float) and float(f"{value:.{TYPED_DIGITS}g}") != value


def remove_float_noise(values: list[float]) -> list[float]:
    """Return the short decimals within binary rounding error of all `values`, if they exist.

    So 3.1 * 0.1 becomes 0.31. One value that is a long decimal in its own right leaves the whole
    column unchanged. The error is measured in the lowest set bit, which after a subtraction is
    that of the larger operand.
    """
    if not any(map(is_long_float, values)):
        return values
    decimals = MAX_EXACT_DIGITS - 1 - Decimal(max(map(abs, values))).adjusted()
    spread = max(values) - min(values) or abs(values[0])
    max_error = min(10.0 ** -(decimals + 2), spread * 1e-9)
    rounded = [round(value, decimals) + 0.0 for value in values]
    for value, decimal in zip(values, rounded, strict=True):
        bit_error = 0 if value.is_integer() else MAX_ERROR_BITS / value.as_integer_ratio()[1]
        if abs(value - decimal) > min(max_error, bit_error):
            return values
    return rounded


def parse_number(value: Any, name: str) -> Decimal | Fraction:
    """Return `value` as a Decimal with the digits given, or as a Fraction if it is one."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, Integral) and not isinstance(value, bool):
        value = int(value)
    text = str(value).strip().replace("−", "-")
    if isinstance(value, str | Real | Decimal) and len(text) <= MAX_TEXT_LENGTH:
        try:
            parts = [Decimal(part) for part in text.removesuffix("%").split("/", 1)]
            if all(part.is_finite() and abs(part.adjusted()) < MAX_EXPONENT for part in parts):
                if len(parts) == 1:
                    return parts[0].scaleb(-2) if text.endswith("%") else parts[0]
                return Fraction(parts[0]) / Fraction(parts[1]) / 100 ** text.endswith("%")
        except InvalidOperation, ZeroDivisionError:
            pass
    raise InvalidValueError(
        f"{name} must hold finite numbers, such as 1162.5, '2.50' or '7/3', not {value!r}."
        + " Use a decimal point, and no thousands separator."
        * (isinstance(value, str) and "," in text)
    )


def to_float(value: Fraction) -> float:
    """Convert `value`, and clamp it instead of overflowing."""
    return float(max(-MAX_FLOAT, min(value, MAX_FLOAT)))


def to_nested_lists(values: Any) -> Any:
    """Return any array-like `values` as lists of Python objects, and a scalar unchanged."""
    if hasattr(values, "__array__") and not isinstance(values, Real):
        values = values.__array__().tolist()
    if isinstance(values, list | tuple | range):
        return list(map(to_nested_lists, values))
    return values


def iter_entries(value: Any, index: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Any]]:
    """Yield (index, entry) for nested lists, in row-major order. A scalar has the index ()."""
    if isinstance(value, list):
        for position, item in enumerate(value):
            yield from iter_entries(item, (*index, position))
    else:
        yield index, value


def list_entries(values: Any) -> list[Any]:
    """Return the entries of a scalar or of any array-like `values`, in row-major order."""
    return [entry for _, entry in iter_entries(to_nested_lists(values))]


def map_entries(function: Callable[[Any], Any], value: Any) -> Any:
    """Apply `function` to a scalar, or to each entry of nested lists."""
    if isinstance(value, list):
        return [map_entries(function, item) for item in value]
    return function(value)


def replace_entries(value: Any, entries: Iterable[Any]) -> Any:
    """Return `entries` in the shape of `value`."""
    remaining = iter(entries)
    return map_entries(lambda _: next(remaining), value)
