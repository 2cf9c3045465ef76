"""The usual mistakes, each as the wrong formulas that replace correct ones.

`check_values` tries them on a learner's values. The exercises name the codes that they take wrong
answers from, and sample data until those answers differ. So a new code changes no student's data,
but a change to the first formulas listed for an existing code does.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from .decimals import list_entries
from .distributions import NORMAL_DF, compute_critical_t
from .formulas import (
    Formula,
    Formulas,
    FormulaSet,
    Values,
    build_two_slope_formulas,
    compute_mean_terms,
    compute_root,
    get_coefficients,
    get_total_df,
    map_coefficients,
    map_corrected_sums,
    round_formula,
)
from .matrices import (
    Matrix,
    Vector,
    compute_dot_product,
    invert_matrix,
    multiply_vector,
    scale_matrix,
)

HINTS = {
    "raw_sums": "Those come from raw sums. A corrected sum is the raw sum less ΣA·ΣB/n.",
    "correction_added": "The term ΣA·ΣB/n is subtracted from the raw sum, not added to it.",
    "correction_not_divided": "The product ΣA·ΣB must be divided by n.",
    "sums_divided": "That is a variance or a covariance. A corrected sum is not divided by n or "
    "n − 1.",
    "cross_sum_sign": "Check the sign of the cross term, Σx1x2.",
    "cross_sign": "Check the sign of the cross term. Its product is subtracted, whatever its own "
    "sign.",
    "sum_sign": "Check the signs of the corrected sums with y: one of them is reversed.",
    "determinant_sign": "Check the sign of the cross term in D: its square is subtracted.",
    "slopes_swapped": "The two slopes are swapped. Check which predictor each one belongs to.",
    "separate_fits": "Those slopes come from two simple regressions. They leave out the cross "
    "term.",
    "intercept_sign": "To find b0, each slope times its mean is taken away from ȳ, not added.",
    "prediction_without_intercept": "Your prediction leaves out the intercept.",
    "squared_sums": "On the diagonal, square each value and then add, not the reverse.",
    "no_ones": "There is no column of ones in your X, so the model has lost its intercept.",
    "ones_last": "Your column of ones comes last. Put it first, so that the intercept comes first.",
    "not_solved": "That is Xᵀy, the right-hand side. The equations are still to be solved.",
    "cofactor_signs": "Check the signs of the cofactors. They alternate, like a chessboard.",
    "determinant_omitted": "The cofactors must be divided by the determinant.",
    "raw_total": "That uses the raw sum Σy². TSS is Σy² less (Σy)²/n.",
    "sums_of_squares_swapped": "RSS and ESS are swapped. Books use SSR and SSE for either one.",
    "correlation_not_squared": "That is the correlation R. Square it to get R².",
    "n_for_df": "You used n for the degrees of freedom. Each fitted coefficient uses one of "
    "them up.",
    "intercept_df": "Count the degrees of freedom again: the intercept is a coefficient too.",
    "slopes_df": "n − 1 allows for the intercept alone. The slopes count too.",
    "intercept_twice": "You counted the intercept twice. The columns of X already include the "
    "ones.",
    "total_df": "TSS has n − 1 degrees of freedom, not n.",
    "regression_df": "The regression has k degrees of freedom, one for each slope.",
    "no_root": "That is still in squared units. Take the square root.",
    "no_diagonal_root": "The diagonal entry needs a square root of its own.",
    "one_sided_p": "That p-value is one-sided. A two-sided test adds up both tails.",
    "normal_critical_value": "You used the normal critical value, such as 1.96. With s estimated, "
    "it comes from t.",
    "one_tail": "That critical value is one-sided. An interval puts α/2 in each tail.",
    "intervals_swapped": "The two intervals are swapped. The mean response takes h, and a new "
    "observation takes 1 + h.",
    "rounded_early": "You rounded too early. Carry the slopes as fractions, or with every digit.",
    "rounded_inverse": "You rounded too early. Keep every digit of the inverse, or use "
    "np.linalg.solve.",
    "sign": "The size is right, but the sign is not. Go back over the minus signs.",
    "decimal_point": "The digits are right, but the decimal point is misplaced.",
    "truncated": "You cut the digits off. Round the last one instead.",
    "close": "That is close. Look for a slip in one digit, here or in an earlier step.",
    "unknown": "That is not one of the usual mistakes. Compare your arithmetic with the step.",
    "undefined": "This fit has no such value. The steps with inference=True give the reason.",
}
CORRECTED_SUM_MISTAKES: dict[str, Callable[..., Any]] = {  # functions of ΣAB, ΣA, ΣB and n
    "raw_sums": lambda raw, a, b, n: raw,
    "correction_added": lambda raw, a, b, n: raw + a * b / n,
    "correction_not_divided": lambda raw, a, b, n: raw - a * b,
}
DF_MISTAKES: dict[str, Callable[..., Any]] = {  # functions of n and p
    "n_for_df": lambda n, p: n,
    "intercept_df": lambda n, p: n - p + 1,
    "slopes_df": lambda n, p: n - 1,
    "intercept_twice": lambda n, p: max(n - p - 1, 1),
}


class Mistake(NamedTuple):
    code: str  # a key of HINTS
    formulas: Formulas


def list_mistakes(formula_set: FormulaSet) -> list[Mistake]:
    """Return the mistakes that apply to `formula_set`, other than early rounding."""
    formulas = formula_set.formulas
    candidates = [
        *(iter_hand_mistakes(formula_set) if "s11" in formulas else ()),
        *(iter_matrix_mistakes(formula_set) if "xtx" in formulas else ()),
        *iter_inference_mistakes(formula_set),
    ]
    if 0 in formula_set.indices:
        slope_terms = {
            "prediction": lambda v: compute_dot_product(v["new_row"][1:], get_coefficients(v)[1:])
        }
        candidates.append(Mistake("prediction_without_intercept", slope_terms))
    return [mistake for mistake in candidates if mistake.formulas.keys() <= formulas.keys()]


def iter_hand_mistakes(formula_set: FormulaSet) -> Iterator[Mistake]:
    correct, k = formula_set.formulas, len(formula_set.indices) - 1
    for code, compute_sum in CORRECTED_SUM_MISTAKES.items():
        yield Mistake(code, map_corrected_sums(k, compute_sum))
    yield Mistake("sums_divided", map_corrected_sums(k, lambda raw, a, b, n: (raw - a * b / n) / n))
    covariances = map_corrected_sums(k, lambda raw, a, b, n: (raw - a * b / n) / (n - 1))
    yield Mistake("sums_divided", covariances)
    yield Mistake("intercept_sign", {"b0": lambda v: v["mean_y"] + compute_mean_terms(v)})
    if k == 2:
        yield Mistake("cross_sign", build_two_slope_formulas(lambda v: -v["s12"]))
        yield Mistake("cross_sum_sign", {"s12": negate_formula(correct["s12"])})
        yield Mistake("determinant_sign", {"D": lambda v: v["s11"] * v["s22"] + v["s12"] ** 2})
        yield Mistake("slopes_swapped", {"b1": correct["b2"], "b2": correct["b1"]})
        simple_slopes = map_coefficients("b", (1, 2), lambda v, j: v[f"s{j}y"] / v[f"s{j}{j}"])
        yield Mistake("separate_fits", simple_slopes)
    for name in (f"s{j}y" for j in range(1, k + 1)):
        yield Mistake("sum_sign", {name: negate_formula(correct[name])})


def iter_matrix_mistakes(formula_set: FormulaSet) -> Iterator[Mistake]:
    correct, p = formula_set.formulas, len(formula_set.indices)

    def square_sums(v: Values) -> Matrix:
        matrix = list(map(list, correct["xtx"](v)))
        for j in range(1, p):
            matrix[j][j] = matrix[0][j] ** 2
        return matrix

    def solve_without_ones(v: Values) -> Vector:
        inverse = invert_matrix([row[1:] for row in v["xtx"][1:]])
        return [Fraction(0), *multiply_vector(inverse, v["xty"][1:])]

    def omit_cofactor_signs(v: Values) -> Matrix:
        inverse = correct["inverse"](v)
        return [[(-1) ** (i + j) * inverse[i][j] for j in range(p)] for i in range(p)]

    if 0 in formula_set.indices and p > 1:
        yield Mistake("no_ones", {"theta": solve_without_ones})
        ones_last: Formulas = {
            "xtx": lambda v: rotate_left([*map(rotate_left, correct["xtx"](v))]),
            "xty": lambda v: rotate_left(correct["xty"](v)),
        }
        yield Mistake("ones_last", ones_last)
        yield Mistake("squared_sums", {"xtx": square_sums})
    if formula_set.indices[-1] == 2:
        order = [*range(p - 2), p - 1, p - 2]
        yield Mistake(
            "slopes_swapped", {"theta": lambda v: [correct["theta"](v)[j] for j in order]}
        )
    yield Mistake("not_solved", {"theta": lambda v: v["xty"]})
    if "det" in correct:
        yield Mistake("cofactor_signs", {"inverse": omit_cofactor_signs})
        yield Mistake(
            "determinant_omitted",
            {"inverse": lambda v: scale_matrix(correct["inverse"](v), v["det"])},
        )


def iter_inference_mistakes(formula_set: FormulaSet) -> Iterator[Mistake]:
    correct, indices = formula_set.formulas, formula_set.indices

    def make_df_formula(compute_df: Callable[..., Any]) -> Formula:
        return lambda v: Fraction(compute_df(v["n"], v["p"]))

    def adjust_with_n(v: Values) -> Fraction:
        return 1 - v["rss"] / v["df"] / (v["tss"] / (get_total_df(v) + 1))

    for code, compute_df in DF_MISTAKES.items():
        if 0 in indices or code == "n_for_df":
            yield Mistake(code, {"df": make_df_formula(compute_df)})
    yield Mistake("raw_total", {"tss": lambda v: v["yty"]})
    yield Mistake("sums_of_squares_swapped", {"rss": lambda v: v["tss"] - correct["rss"](v)})
    if 0 in indices:
        yield Mistake("total_df", {"adjusted_r_squared": adjust_with_n})
    yield Mistake("regression_df", {"msr": lambda v: v["ess"] / v["p"]})
    yield Mistake("regression_df", {"msr": lambda v: v["ess"]})
    yield Mistake("no_root", {"s": lambda v: v["mse"]})
    variances = map_coefficients("se_b", indices, lambda v, j: v["mse"] * v[f"c{j}{j}"])
    yield Mistake("no_root", variances)
    unrooted = map_coefficients("se_b", indices, lambda v, j: v["s"] * v[f"c{j}{j}"])
    yield Mistake("no_diagonal_root", unrooted)
    halved = map_coefficients("p_b", indices, lambda v, j: correct[f"p_b{j}"](v) / 2)
    yield Mistake("one_sided_p", halved)
    for decimals in (2, 3, 12):  # 1.96, 1.645 and a library's value
        z = round_formula(lambda v: compute_critical_t(v["level"], NORMAL_DF), decimals)
        yield Mistake("normal_critical_value", {"t_critical": z})
    if formula_set.inputs["level"] > 0.5:
        level = 2 * formula_set.inputs["level"] - 1
        yield Mistake("one_tail", {"t_critical": lambda v: compute_critical_t(level, v["df"])})
    swapped: Formulas = {
        "se_mean": lambda v: v["s"] * compute_root(1 + v["h"]),
        "se_new": lambda v: v["s"] * compute_root(v["h"]),
    }
    yield Mistake("intervals_swapped", swapped)
    correlation: Formulas = {"r_squared": lambda v: compute_root(correct["r_squared"](v))}
    yield Mistake("correlation_not_squared", correlation)


def rotate_left(items: list[Any]) -> list[Any]:
    return items[1:] + items[:1]


def negate_formula(formula: Formula) -> Formula:
    return lambda v: -formula(v)


def round_early(formula_set: FormulaSet, code: str, names: Iterable[str], decimals: int) -> Mistake:
    """Return the mistake of rounding the values `names` to `decimals` before using them."""
    formulas = formula_set.formulas
    return Mistake(code, {name: round_formula(formulas[name], decimals) for name in names})


def compute_wrong_answers(
    formula_set: FormulaSet, names: Sequence[str], mistakes: Iterable[str | Mistake]
) -> list[tuple[str, list[Any]]]:
    """Return the hint of each of `mistakes`, and the values of `names` that it leads to.

    A code stands for its first mistake in `list_mistakes`. Matrices are flattened.
    """
    by_code = {mistake.code: mistake for mistake in reversed(list_mistakes(formula_set))}
    answers = []
    for item in mistakes:
        mistake = by_code[item] if isinstance(item, str) else item
        values = formula_set.evaluate(mistake.formulas)
        answers.append((HINTS[mistake.code], list_entries([values[name] for name in names])))
    return answers
