"""The normal equation from a printed XᵀX and Xᵀy, without the data."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from numbers import Integral
from typing import Any

from mlr_helpers.errors import (
    InvalidArgumentError,
    InvalidValueError,
    Suggestion,
    format_list,
)

from .blocks import Block, convert_tex, render_matrices, render_paragraph
from .decimals import (
    is_long_float,
    list_entries,
    map_entries,
    parse_number,
    remove_float_noise,
    to_nested_lists,
)
from .matrices import Matrix, Vector, compute_dot_product, compute_quadratic_form, iter_pivots
from .normal import XTX, XTY, format_matrix_equation, solve_normal_equation, to_column
from .numerals import FLOAT_DIGITS, format_rational, format_with_relation
from .problem import MAX_TERMS, ExactProblem, check_limit, make_collinearity_error
from .steps import Derivation

FLOAT_TOLERANCE = Fraction(1, 10**14)  # the relative error of a sum computed in float64
MIN_ROUNDED_INTEGER = 10_000  # books drop the decimals of long sums
IMPOSSIBLE_SUMS = "impossible_sums"
NO_INTERCEPT = Suggestion("If the model has no intercept", "intercept", False)


def derive_from_sums(
    xtx: Any,
    xty: Any,
    yty: Any = None,
    at: Any = None,
    intercept: bool = True,
    n: int | None = None,
    level: float = 0.95,
) -> Derivation:
    """Return the steps from given sums. `solve_from_sums` documents the parameters."""
    matrix, vector = to_nested_lists(xtx), list_entries(xty)
    rows = matrix if isinstance(matrix, list) else []
    if {len(row) if isinstance(row, list) else None for row in rows} != {len(rows)}:
        raise InvalidArgumentError("xtx must be a square matrix, such as [[4, 10], [10, 30]].")
    check_limit(MAX_TERMS, p := len(matrix), "coefficients")
    if len(vector) != p:
        raise InvalidArgumentError(
            f"xty must have {p} entries, as xtx has {p} rows, not {len(vector)}."
        )
    XtX, Xty = [parse_sums(row, "xtx") for row in matrix], parse_sums(vector, "xty")
    for i, j in combinations(range(p), 2):
        check_symmetry(XtX, i, j)
        XtX[j][i] = XtX[i][j]
    n = get_observation_count(XtX, intercept, n)
    names = ["Intercept"] * intercept + [f"X{j}" for j in range(1, p + 1 - intercept)]
    check_positive_definite(XtX, names, any(map(is_long_float, list_entries(matrix))))
    new_row = None if at is None else parse_new_row(at, names[intercept:], intercept)
    problem = ExactProblem("y", names, intercept, XtX, Xty, None, n, new_row, level)
    sums = {"xtx": matrix, "xty": vector}

    notes = []
    if yty is not None:
        if n is None:
            raise InvalidArgumentError(
                "With no intercept, xtx does not hold the number of observations, which the "
                "steps for yty need. Give it as n, such as n=20."
            )
        if len(entries := list_entries(yty)) != 1:
            raise InvalidArgumentError("yty must be one number, the sum of the squared responses.")
        (total,) = parse_sums(entries, "yty")
        sums["yty"] = entries[0]
        errors = estimate_sum_errors(sums)
        sizes = list(map(abs, problem.theta))
        rss_error = errors["yty"] + 2 * compute_dot_product(sizes, errors["xty"])
        rss_error += compute_quadratic_form(errors["xtx"], sizes)
        if is_residual_sum_possible(problem, total, rss_error):
            problem = replace(problem, yty=total)
        else:
            notes.append(
                render_paragraph(
                    "The fit is so close that rounding in these sums hides the residual sum of "
                    "squares, so the steps end with the coefficients. Give the sums to more digits."
                )
            )
    if not are_sums_exact(sums):
        problem = replace(problem, sum_errors=estimate_sum_errors(sums))
    steps = {"The given sums": [*render_given_sums(problem), *notes]}
    return solve_normal_equation(problem, steps, problem.yty is not None)


def parse_sum(entry: Any, name: str) -> Decimal | Fraction:
    number = parse_number(entry, name)
    return (
        parse_number(remove_float_noise([float(entry)])[0], name)
        if is_long_float(entry)
        else number
    )


def parse_sums(entries: list[Any], name: str) -> Vector:
    return [Fraction(parse_sum(entry, name)) for entry in entries]


def count_decimals(entry: Any) -> int:
    """Return the number of decimals in the valid sum `entry`, or 0 for an integer or a fraction."""
    number = parse_sum(entry, "A sum")
    if isinstance(number, Fraction) or not Fraction(number) % 1:
        return 0
    return -int(number.as_tuple().exponent)


def estimate_sum_errors(sums: dict[str, Any]) -> dict[str, Any]:
    """Return the largest rounding error in each entry of `sums`: half its last digit.

    An integer counts as exact, unless it is long and another sum has decimals.
    """
    has_decimals = any(map(count_decimals, list_entries([*sums.values()])))

    def estimate_error(entry: Any) -> Fraction:
        size, decimals = abs(Fraction(parse_sum(entry, "A sum"))), count_decimals(entry)
        is_rounded = decimals > 0 or (has_decimals and size >= MIN_ROUNDED_INTEGER)
        return size * FLOAT_TOLERANCE * is_long_float(entry) + Fraction(
            is_rounded, 2 * 10**decimals
        )

    return {name: map_entries(estimate_error, entries) for name, entries in sums.items()}


def are_sums_exact(sums: dict[str, Any]) -> bool:
    """Return whether the products have twice the decimals of the plain sums, as exact ones do."""
    plain_decimals = max(map(count_decimals, [*sums["xtx"][0], sums["xty"][0]]))
    return 2 * plain_decimals <= max(map(count_decimals, list_entries([*sums.values()])))


def format_sum(value: Fraction) -> str:
    return convert_tex(format_rational(value, FLOAT_DIGITS))


def check_symmetry(XtX: Matrix, i: int, j: int) -> None:
    if abs(XtX[i][j] - XtX[j][i]) > abs(XtX[i][j]) * FLOAT_TOLERANCE:
        raise InvalidValueError(
            f"xtx must be symmetric, but row {i + 1}, column {j + 1} is {format_sum(XtX[i][j])} "
            f"and row {j + 1}, column {i + 1} is {format_sum(XtX[j][i])}.",
            code=IMPOSSIBLE_SUMS,
        )


def get_observation_count(XtX: Matrix, intercept: bool, n: int | None) -> int | None:
    """Return n, which is the first entry of `XtX` if there is an intercept."""
    if n is not None and not (isinstance(n, Integral) and n > 0):
        raise InvalidArgumentError(f"n must be a positive integer, not {n!r}.")
    suggestions = [NO_INTERCEPT] * intercept
    if intercept:
        if (count := XtX[0][0]) <= 0 or count.denominator > 1 or n not in (None, count):
            raise InvalidValueError(
                "The first entry of xtx is the number of observations, so it must be "
                f"{n or 'a positive integer'}, not {format_sum(count)}.",
                suggestions=suggestions,
                code=IMPOSSIBLE_SUMS,
            )
        n = count.numerator
    if n is not None and n < len(XtX):
        raise InvalidValueError(
            f"{len(XtX)} coefficients need at least {len(XtX)} observations, but n is {n}.",
            suggestions=suggestions,
            code=IMPOSSIBLE_SUMS,
        )
    return None if n is None else int(n)


def check_positive_definite(XtX: Matrix, names: list[str], has_float_error: bool) -> None:
    for k, pivot in enumerate(iter_pivots(XtX)):
        if abs(pivot) <= abs(XtX[k][k]) * FLOAT_TOLERANCE * has_float_error:
            advice = "Check the sums, or leave that predictor out."
            raise make_collinearity_error(names, k, XtX[k][k], advice)
        if pivot < 0:
            earlier = format_list(names[:k])
            cause = f"too small for its products with {earlier}" if XtX[k][k] > 0 else "negative"
            raise InvalidValueError(
                f"No data could give this xtx, which is not positive definite: the sum of squares "
                f"{format_sum(XtX[k][k])} in row {k + 1} is {cause}. Look for a copying error, "
                "or give the sums to more digits.",
                code=IMPOSSIBLE_SUMS,
            )


def is_residual_sum_possible(problem: ExactProblem, yty: Fraction, max_error: Fraction) -> bool:
    """Return whether `yty` gives a possible RSS. Raise unless it is within `max_error` of one."""
    fitted_sum_sq = compute_dot_product(problem.theta, problem.Xty)
    rss, has_df = yty - fitted_sum_sq, problem.n != len(problem.names)
    if rss == 0 or (rss > 0 and has_df):
        return True
    if abs(rss) <= max_error and yty >= 0:
        return False
    bound = convert_tex(format_with_relation(fitted_sum_sq, 10))
    cause = (
        "the residual sum of squares would be negative"
        if rss < 0
        else "with as many coefficients as observations the residual sum of squares is zero"
    )
    raise InvalidValueError(
        f"No data could give yty = {format_sum(yty)}: {cause}. It must be "
        f"{'at least ' * has_df}θᵀXᵀy {bound}. yty is the raw sum Σy², not TSS.",
        code=IMPOSSIBLE_SUMS,
    )


def parse_new_row(at: Any, names: list[str], intercept: bool) -> Vector:
    """Return the row of X for `at`, which gives the predictors `names` by name or in order."""
    if isinstance(at, Mapping):
        at = [at[name] for name in names] if set(at.keys()) == set(names) else []
    if len(values := list_entries(at)) != len(names):
        raise InvalidArgumentError(f"at must give one value for each of {format_list(names)}.")
    return [Fraction(1)] * intercept + parse_sums(values, "at")


def render_given_sums(problem: ExactProblem) -> list[Block]:
    left = format_matrix_equation(XTX, problem.XtX, FLOAT_DIGITS)
    right = format_matrix_equation(rf"\quad {XTY}", to_column(problem.Xty), FLOAT_DIGITS)
    text = "The model has no intercept."
    if problem.intercept:
        sum_y = format_with_relation(problem.Xty[0], FLOAT_DIGITS)
        text = rf"The first row is the intercept's, so $n = {problem.n}$ and $\Sigma y {sum_y}$."
    if problem.yty is not None:
        text += rf" Also given: $y^\top y {format_with_relation(problem.yty, FLOAT_DIGITS)}$."
    return [render_matrices(*left, *right), render_paragraph(text)]
