"""The validated input of a derivation, as exact fractions."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from itertools import chain
from math import lcm, log10, prod
from operator import mul
from typing import Any

from mlr_helpers.errors import (
    CollinearityError,
    InvalidArgumentError,
    LimitError,
    check_level,
    format_list,
)

from .matrices import (
    Matrix,
    Vector,
    compute_gram_matrix,
    invert_matrix,
    iter_pivots,
    multiply_vector,
    transpose_matrix,
)

# At these limits a derivation takes a few seconds at most.
MAX_ROWS = 5_000
MAX_TERMS = 16
MAX_COFACTOR_SIZE = 4  # a larger determinant is impractical by hand
MAX_ROW_DIGITS = 600  # in one row of X and y, with each column scaled to integers


@dataclass(frozen=True, eq=False)
class ExactProblem:
    """A least-squares problem in Fractions. X and y are None if only their sums were given."""

    target: Hashable
    names: list[str]  # of the columns of X
    intercept: bool
    XtX: Matrix
    Xty: Vector
    yty: Fraction | None  # None if it is unknown, and then there is no inference
    n: int | None
    new_row: Vector | None  # the row of X to predict at
    level: float  # the confidence level
    X: Matrix | None = None
    y: Vector | None = None
    dropped_count: int = 0
    # For given sums, the largest rounding error in each entry of "xtx", "xty" and "yty".
    sum_errors: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_level(self.level)

    @property
    def indices(self) -> range:
        """The subscript of each coefficient. Only the intercept has subscript 0."""
        return range(1 - self.intercept, len(self.names) + 1 - self.intercept)

    @property
    def symbols(self) -> list[str]:
        """The TeX symbol of each term other than the intercept."""
        return [format_subscript("X", j) for j in self.indices if j]

    @cached_property
    def inverse(self) -> Matrix:
        return invert_matrix(self.XtX)

    @cached_property
    def theta(self) -> Vector:
        return multiply_vector(self.inverse, self.Xty)

    @cached_property
    def fitted(self) -> Vector:
        return multiply_vector(self.X or [], self.theta)

    @property
    def residuals(self) -> Vector:
        return [y - fitted for y, fitted in zip(self.y or [], self.fitted, strict=True)]


def format_subscript(symbol: str, index: int) -> str:
    return f"{symbol}_{index}" if index < 10 else f"{symbol}_{{{index}}}"


def build_problem(
    columns: Mapping[Any, Vector],
    target: Hashable,
    terms: Mapping[str, Sequence[Hashable]],
    at: Mapping[Any, Fraction] | None = None,
    intercept: bool = True,
    level: float = 0.95,
    dropped_count: int = 0,
    check_rank: Callable[[], object] = lambda: None,
) -> ExactProblem:
    """Return the problem of fitting `columns[target]`, or raise a DataError.

    `terms` maps each term's name to the keys of the `columns` whose product it is. `check_rank`
    is called once the limits are met, before the exact check for collinearity.
    """
    y, names = columns[target], ["Intercept"] * intercept + list(terms)
    check_limit(MAX_ROWS, n := len(y), "rows")
    check_limit(MAX_TERMS, p := len(names), "coefficients")
    if not 0 < p <= n:
        raise InvalidArgumentError(
            f"Too few rows: {p} coefficients need at least {p} rows, and the table gives {n}."
            if p
            else "There is nothing to fit: no predictor and no intercept."
        )
    factors = list(chain.from_iterable(terms.values()))
    check_digit_limit(columns, [*factors, target])
    check_rank()
    new_row = None
    if at is not None:
        check_digit_limit({key: [value] for key, value in at.items()}, factors)
        new_row = [Fraction(prod(map(at.__getitem__, keys))) for keys in terms.values()]
        new_row = [Fraction(1)] * intercept + new_row
    Xt = [[Fraction(1)] * n] * intercept + [
        reduce(multiply_columns, map(columns.__getitem__, keys)) for keys in terms.values()
    ]
    *rows, (*Xty, yty) = compute_gram_matrix([*Xt, y])
    XtX, X = [row[:-1] for row in rows], transpose_matrix(Xt)
    for k, pivot in enumerate(iter_pivots(XtX)):
        if not pivot:
            raise make_collinearity_error(names, k, XtX[k][k], "Leave that predictor out.")
    return ExactProblem(
        target, names, intercept, XtX, Xty, yty, n, new_row, level, X, y, dropped_count
    )


def build_integer_problem(y: Any, *columns: Any, new_row: Any = None) -> ExactProblem:
    """Return the problem for integer `y` and `columns`, with an intercept and no validation."""
    table: Any = [list(map(int, column)) for column in ([1] * len(y), *columns, y)]
    *rows, (*Xty, _) = compute_gram_matrix(table)
    names = ["Intercept", *(f"X{j}" for j in range(1, len(columns) + 1))]
    row = None if new_row is None else [Fraction(int(x)) for x in (1, *new_row)]
    return ExactProblem("y", names, True, [r[:-1] for r in rows], Xty, None, len(y), row, 0.95)


def multiply_columns(left: Vector, right: Vector) -> Vector:
    return list(map(mul, left, right, strict=True))


def make_collinearity_error(
    names: list[str], index: int, sum_sq: Fraction, advice: str
) -> CollinearityError:
    """Return the error for the column `index` of X, whose sum of squares is `sum_sq`."""
    cause = f"a linear combination of {format_list(names[:index])}" if sum_sq else "all zeros"
    error = CollinearityError(
        f"XᵀX is singular, so it has no inverse: the column {names[index]!r} is {cause}. {advice}"
    )
    error.term = names[index]
    return error


def check_limit(limit: int, count: int, unit: str) -> None:
    if count > limit:
        raise LimitError(
            f"The worked steps support up to {limit:,} {unit}, and this model has {count:,}. "
            "Use mlr.fit, which gives the same coefficients for a table of any size."
        )


def check_digit_limit(columns: Mapping[Any, Vector], factors: Iterable[Hashable]) -> None:
    """Limit the digits per row, which set the running time. A column counts once per factor."""
    digit_count = 0.0
    for label, count in Counter(factors).items():
        max_magnitude = max(1, *(abs(x.numerator) // x.denominator for x in columns[label]))
        denominator = 1
        for divisor in {x.denominator for x in columns[label]}:
            denominator = lcm(denominator, divisor)
            if denominator.bit_length() > 4 * MAX_ROW_DIGITS:
                break
        digit_count += count * log10(denominator * max_magnitude)
        if digit_count > MAX_ROW_DIGITS:
            raise LimitError(
                f"The numbers are too long to work exactly: with {label!r}, one row takes more "
                f"than {MAX_ROW_DIGITS} digits. Round or rescale the columns, or use mlr.fit."
            )
