"""Every value that a learner can check, as a function of the values before it.

`checking` re-evaluates these formulas with a learner's values, or a mistake's formulas, in place
of some of them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from numbers import Rational, Real
from operator import sub
from typing import Any

from .decimals import map_entries
from .distributions import compute_critical_t, compute_p_value
from .matrices import (
    Matrix,
    Vector,
    compute_determinant,
    compute_dot_product,
    compute_quadratic_form,
    invert_matrix,
    scale_matrix,
)
from .numerals import compute_square_root
from .problem import MAX_COFACTOR_SIZE, ExactProblem

MAX_RESIDUAL_ROWS = 100  # of a table whose fitted values and residuals can be checked

type Formula = Callable[[Values], Any]
type Formulas = dict[str, Formula]

R_SQUARED_ROUTE: Formulas = {"r_squared": lambda v: v["ess"] / v["tss"]}


class Values(dict[str, Any]):
    """Values by name. A name that is not in `known` is computed by its formula on first use."""

    def __init__(self, formulas: Formulas, known: Mapping[str, Any]) -> None:
        super().__init__(known)
        self.formulas = formulas

    def __missing__(self, name: str) -> Any:
        self[name] = value = self.formulas[name](self)
        return value

    def round_term(self, term: Any) -> Any:
        """Return an unnamed intermediate result. A `Replay` may round it, as a learner would."""
        return term

    def add_products(self, left: Iterable[Any], right: Iterable[Any]) -> Any:
        return sum(self.round_term(a * b) for a, b in zip(left, right, strict=True))


@dataclass
class FormulaSet:
    """The formulas of one method, in the order of its steps."""

    inputs: dict[str, Any]  # known values, which are not checked
    indices: Sequence[int]  # the subscripts of the coefficients
    formulas: Formulas = field(default_factory=dict)
    # Other correct routes. Their results differ when an earlier value is wrong or rounded.
    common_routes: list[Formulas] = field(default_factory=list)
    rare_routes: list[Formulas] = field(default_factory=list)

    def evaluate(self, replacements: Formulas | None = None, **known: Any) -> Values:
        return Values(self.formulas | (replacements or {}), self.inputs | known)


def make_constant(value: Any) -> Formula:
    return lambda v: value


def round_formula(formula: Formula, decimals: int) -> Formula:
    """Return `formula` with its value, or each of its entries, rounded to `decimals`."""
    return lambda v: map_entries(lambda value: round(value, decimals), formula(v))


def compute_root(value: Any) -> Any:
    if isinstance(value, Real) and value < 0:
        raise ArithmeticError("The square root of a negative value is undefined.")
    return compute_square_root(Fraction(value)) if isinstance(value, Rational) else value**0.5


def get_coefficients(v: Values) -> Vector:
    return [v[f"b{j}"] for j in v["indices"]]


def list_column_pairs(predictor_count: int) -> list[tuple[str, str]]:
    """Return the pairs of columns that have a corrected sum, in the order of the steps."""
    labels = list("12"[:predictor_count])
    return [*((j, j) for j in labels), *((j, "y") for j in labels), *combinations(labels, 2)]


def format_column_name(label: str) -> str:
    """Return "y" for "y", and "x1" for "1"."""
    return label if label == "y" else f"x{label}"


def map_corrected_sums(predictor_count: int, compute_sum: Callable[..., Any]) -> Formulas:
    """Return a formula for each of s11, s1y, ... that calls `compute_sum(ΣAB, ΣA, ΣB, n)`."""

    def make_formula(a: str, b: str) -> Formula:
        A, B = format_column_name(a), format_column_name(b)
        return lambda v: compute_sum(v[f"sum_{A}{B}"], v[f"sum_{A}"], v[f"sum_{B}"], v["n"])

    return {f"s{a}{b}": make_formula(a, b) for a, b in list_column_pairs(predictor_count)}


def map_coefficients(prefix: str, indices: Iterable[int], compute: Callable[..., Any]) -> Formulas:
    """Return a formula named like "se_b1" for each subscript j, that calls `compute(v, j)`."""
    return {f"{prefix}{j}": lambda v, j=j: compute(v, j) for j in indices}  # type: ignore[misc]


def build_two_slope_formulas(get_cross_sum: Formula = lambda v: v["s12"]) -> Formulas:
    def compute_slope(v: Values, j: int) -> Any:
        other = 3 - j
        product = v.round_term(v[f"s{other}{other}"] * v[f"s{j}y"])
        return (product - v.round_term(get_cross_sum(v) * v[f"s{other}y"])) / v["D"]

    return map_coefficients("b", (1, 2), compute_slope)


def add_slope_products(v: Values, template: str) -> Any:
    """Return the sum of each slope times the value named by `template` and its subscript."""
    return sum(v.round_term(v[f"b{j}"] * v[template.format(j)]) for j in v["indices"][1:])


def compute_mean_terms(v: Values) -> Any:
    """Return b1·mean(X1) + b2·mean(X2)."""
    return add_slope_products(v, "mean_x{}")


def create_formula_set(problem: ExactProblem) -> FormulaSet:
    inputs = {"problem": problem, "indices": problem.indices, "level": problem.level}
    inputs |= {"p": len(problem.names), "k": len(problem.symbols), "new_row": problem.new_row}
    formulas = {} if problem.n is None else {"n": make_constant(Fraction(problem.n))}
    return FormulaSet(inputs, problem.indices, formulas)


def build_hand_formulas(problem: ExactProblem) -> FormulaSet:
    """Return the formulas of `by_hand`."""
    formula_set, k = create_formula_set(problem), len(problem.symbols)
    formulas, slopes = formula_set.formulas, problem.indices[1:]
    sums = {"y": problem.Xty[0], **{f"x{j}": problem.XtX[0][j] for j in slopes}}
    formulas |= {f"sum_{name}": make_constant(total) for name, total in sums.items()}
    mean_forms: Formulas = {}  # the corrected sums as ΣAB − n·mean(A)·mean(B)
    for a, b in list_column_pairs(k):
        A, B = format_column_name(a), format_column_name(b)
        total = problem.Xty[int(a)] if b == "y" else problem.XtX[int(a)][int(b)]
        formulas[f"sum_{A}{B}"] = make_constant(total)
        mean_forms[f"s{a}{b}"] = make_mean_form(A, B)
    formulas |= {f"mean_{name}": make_mean(name) for name in sums}
    formulas |= map_corrected_sums(k, lambda raw, a, b, n: raw - a * b / n)
    if k == 1:
        formulas["b1"] = lambda v: v["s1y"] / v["s11"]
        factors: Formulas = {"c11": lambda v: 1 / v["s11"]}
    else:
        formulas["D"] = lambda v: v.round_term(v["s11"] * v["s22"]) - v.round_term(v["s12"] ** 2)
        formulas |= build_two_slope_formulas()
        factors = {
            "c11": lambda v: v["s22"] / v["D"],
            "c22": lambda v: v["s11"] / v["D"],
            "c12": lambda v: -v["s12"] / v["D"],
        }
    formulas["b0"] = lambda v: v["mean_y"] - compute_mean_terms(v)

    def compute_leverage(v: Values, row: Any) -> Fraction:
        x = {j: row[j] - v[f"mean_x{j}"] for j in slopes}
        pairs = combinations_with_replacement(slopes, 2)
        products = ((1 + (i < j)) * x[i] * x[j] * v[f"c{i}{j}"] for i, j in pairs)
        return v.round_term(1 / v["n"]) + sum(map(v.round_term, products))

    factors["c00"] = lambda v: compute_leverage(v, [0] * (k + 1))
    add_inference_formulas(formula_set, factors, lambda v: compute_leverage(v, v["new_row"]))
    formula_set.common_routes.append(mean_forms)
    add_ess_routes(formula_set, lambda v: add_slope_products(v, "s{}y"))

    def compute_early_intercept(v: Values) -> Any:
        """Return b0 from the slopes before they are rounded for the fitted equation."""
        return v["mean_y"] - sum(formulas[f"b{j}"](v) * v[f"mean_x{j}"] for j in slopes)

    formula_set.rare_routes += [
        {"b0": compute_early_intercept},
        {"b2": lambda v: (v["s2y"] - v.round_term(v["b1"] * v["s12"])) / v["s22"]},
    ]
    if k == 1:
        formula_set.common_routes.append({"se_b1": lambda v: v["s"] / compute_root(v["s11"])})
    return formula_set


def make_mean(name: str) -> Formula:
    return lambda v: v[f"sum_{name}"] / v["n"]


def make_mean_form(A: str, B: str) -> Formula:
    return lambda v: v[f"sum_{A}{B}"] - v["n"] * v[f"mean_{A}"] * v[f"mean_{B}"]


def add_ess_routes(formula_set: FormulaSet, compute_ess: Formula) -> None:
    """Add the routes that find ESS from the coefficients: with RSS from it, or separately."""
    formula_set.common_routes.append({"rss": lambda v: v["tss"] - v["ess"], "ess": compute_ess})
    formula_set.rare_routes.append({"ess": compute_ess})


def build_matrix_formulas(problem: ExactProblem) -> FormulaSet:
    """Return the formulas of `normal_equation` and `solve_from_sums`."""
    formula_set, first = create_formula_set(problem), problem.indices[0]
    formulas = formula_set.formulas
    invert_rows = lru_cache(invert_matrix)

    def divide_cofactors(v: Values) -> Matrix:
        """Return the cofactors of xtx divided by det, which may be a learner's value."""
        inverse = invert_rows(tuple(map(tuple, v["xtx"])))
        return scale_matrix(inverse, compute_determinant(v["xtx"]) / v["det"])

    def compute_fitted_sum_sq(v: Values) -> Any:
        return v.add_products(get_coefficients(v), v["xty"])

    formulas |= {"xtx": make_constant(problem.XtX), "xty": make_constant(problem.Xty)}
    if problem.intercept:
        formulas["sum_y"] = lambda v: v["xty"][0]
    formulas["det"] = lambda v: compute_determinant(v["xtx"])
    formulas["inverse"] = lambda v: invert_rows(tuple(map(tuple, v["xtx"])))
    if len(problem.names) > MAX_COFACTOR_SIZE:
        del formulas["det"]
    else:
        formula_set.common_routes.append({"inverse": divide_cofactors})
    formulas["theta"] = lambda v: [v.add_products(row, v["xty"]) for row in v["inverse"]]
    formulas |= map_coefficients("b", problem.indices, lambda v, j: v["theta"][j - first])
    diagonal = map_coefficients(
        "", problem.indices, lambda v, j: v["inverse"][j - first][j - first]
    )
    factors = {f"c{j}{j}": formula for j, formula in diagonal.items()}
    add_inference_formulas(
        formula_set, factors, lambda v: compute_quadratic_form(v["inverse"], v["new_row"])
    )
    add_ess_routes(formula_set, lambda v: compute_fitted_sum_sq(v) - compute_correction(v))
    formula_set.common_routes.append({"rss": lambda v: v["yty"] - compute_fitted_sum_sq(v)})
    return formula_set


def compute_correction(v: Values) -> Any:
    """Return (Σy)²/n, or 0 if there is no intercept."""
    return v.round_term(v["sum_y"] ** 2 / v["n"]) if 0 in v["indices"] else 0


def add_inference_formulas(formula_set: FormulaSet, factors: Formulas, leverage: Formula) -> None:
    """Add the values after the coefficients. `factors` are the entries c of (XᵀX)⁻¹."""
    formulas, problem = formula_set.formulas, formula_set.inputs["problem"]
    if problem.new_row is not None:
        formulas["prediction"] = lambda v: v.add_products(v["new_row"], get_coefficients(v))
    if problem.yty is None:
        return
    if problem.X is not None and problem.n <= MAX_RESIDUAL_ROWS:
        formulas["fitted"] = lambda v: [v.add_products(x, get_coefficients(v)) for x in problem.X]
        formulas["residuals"] = lambda v: list(map(sub, problem.y, v["fitted"], strict=True))
        formula_set.common_routes.append(
            {"rss": lambda v: v.add_products(v["residuals"], v["residuals"])}
        )

    def compute_rss(v: Values) -> Fraction:
        """Return Σe² for any coefficients, without computing the residuals."""
        b, sums = get_coefficients(v), (problem.XtX, problem.Xty, problem.yty)
        XtX, Xty, yty = (v["xtx"], v["xty"], v["yty"]) if problem.sum_errors else sums
        return yty - 2 * compute_dot_product(b, Xty) + compute_quadratic_form(XtX, b)

    formulas |= {
        "yty": make_constant(problem.yty),
        "tss": lambda v: v["yty"] - compute_correction(v),
        "rss": compute_rss,
    }
    formulas |= build_inference_formulas(problem.indices, factors)
    if problem.new_row is not None:
        formulas |= build_prediction_formulas(leverage)
    formula_set.rare_routes += [
        {"adjusted_r_squared": lambda v: 1 - v["mse"] / v.round_term(v["tss"] / get_total_df(v))},
        {"F": lambda v: v["r_squared"] / v["k"] / ((1 - v["r_squared"]) / v["df"])},
    ]
    formula_set.common_routes += [
        R_SQUARED_ROUTE,
        {"adjusted_r_squared": lambda v: 1 - (1 - v["r_squared"]) * get_total_df(v) / v["df"]},
        map_coefficients("se_b", problem.indices, lambda v, j: compute_error(v, v[f"c{j}{j}"]))
        | {
            "se_mean": lambda v: compute_error(v, v["h"]),
            "se_new": lambda v: compute_error(v, 1 + v["h"]),
        },
        {"t_critical": round_formula(formulas["t_critical"], 3)},  # from a printed table
    ]


def compute_error(v: Values, factor: Any) -> Any:
    """Return a standard error as √(MSE·factor), instead of s·√factor."""
    return compute_root(v.round_term(v["mse"] * factor))


def get_total_df(v: Values) -> Fraction:
    return v["n"] - v["p"] + v["k"]


def build_inference_formulas(indices: Sequence[int], factors: Formulas) -> Formulas:
    """Return the formulas from the sums of squares to the intervals for the coefficients."""
    formulas: Formulas = {
        "ess": lambda v: v["tss"] - v["rss"],
        "r_squared": lambda v: 1 - v["rss"] / v["tss"],
        "df": lambda v: v["n"] - v["p"],
        "adjusted_r_squared": lambda v: 1 - v["rss"] / v["df"] / (v["tss"] / get_total_df(v)),
        "mse": lambda v: v["rss"] / v["df"],
        "s": lambda v: compute_root(v["mse"]),
        **factors,
        **map_coefficients(
            "se_b", indices, lambda v, j: v["s"] * v.round_term(compute_root(v[f"c{j}{j}"]))
        ),
        **map_coefficients("t_b", indices, lambda v, j: v[f"b{j}"] / v[f"se_b{j}"]),
        **map_coefficients(
            "p_b", indices, lambda v, j: compute_p_value(v[f"t_b{j}"] ** 2, 1, v["df"])
        ),
        "msr": lambda v: v["ess"] / v["k"],
        "F": lambda v: v["msr"] / v["mse"],
        "p_value": lambda v: compute_p_value(v["F"], v["k"], v["df"]),
        "t_critical": lambda v: compute_critical_t(v["level"], v["df"]),
    }
    for j in indices:
        formulas |= build_interval_formulas(f"b{j}", f"b{j}")
    return formulas


def build_statistic_formulas(**inputs: Any) -> FormulaSet:
    """Return the inference formulas for a slope b1, to start from `inputs` instead of data."""
    return FormulaSet(inputs, [0, 1], build_inference_formulas([0, 1], {}), [R_SQUARED_ROUTE])


def build_prediction_formulas(leverage: Formula) -> Formulas:
    """Return the formulas of the intervals for the mean response and for a new observation."""
    return {
        "h": leverage,
        "se_mean": lambda v: v["s"] * v.round_term(compute_root(v["h"])),
        **build_interval_formulas("mean", "prediction"),
        "se_new": lambda v: v["s"] * v.round_term(compute_root(1 + v["h"])),
        **build_interval_formulas("new", "prediction"),
    }


def build_interval_formulas(label: str, center: str) -> Formulas:
    return {
        f"lower_{label}": lambda v: v[center] - v.round_term(v["t_critical"] * v[f"se_{label}"]),
        f"upper_{label}": lambda v: v[center] + v.round_term(v["t_critical"] * v[f"se_{label}"]),
    }
