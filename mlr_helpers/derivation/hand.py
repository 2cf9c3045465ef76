"""The closed-form formulas for one or two predictors.

Uppercase X denotes raw values, and lowercase x denotes deviations from the mean.
"""

from fractions import Fraction
from itertools import chain, starmap

from mlr_helpers.errors import InvalidArgumentError, LimitError, format_list

from .blocks import Block, render_paragraph, render_table, select_visible_indices
from .equation import build_derivation, render_preamble
from .expressions import Expression, build_sum, render_derivation
from .formulas import build_hand_formulas
from .inference import derive_inference
from .matrices import Vector, transpose_matrix
from .numerals import DIGITS, FLOAT_DIGITS, format_table_number, format_with_relation, is_exact
from .problem import ExactProblem, multiply_columns
from .steps import Derivation

MAX_VISIBLE_ROWS = 20
PRODUCT_PAIRS = {
    1: [("X_1", "X_1"), ("X_1", "y")],
    2: [("X_1", "X_1"), ("X_2", "X_2"), ("X_1", "y"), ("X_2", "y"), ("X_1", "X_2")],
}

type SlopeSteps = tuple[list[Expression], list[Block], list[Block]]


def derive_by_hand(problem: ExactProblem, inference: bool = False) -> Derivation:
    """Return the steps for a table with one or two predictors and an intercept."""
    if not problem.intercept:
        raise InvalidArgumentError("The hand formulas need an intercept. Use the matrix method.")
    assert problem.X is not None and problem.y is not None
    terms, symbols = problem.names[1:], problem.symbols
    if not (pairs := PRODUCT_PAIRS.get(len(terms))):
        raise LimitError(
            f"The hand formulas are for one or two predictors, and this model has {len(terms)}"
            f"{': ' + format_list(terms) if terms else ''}. Use mlr.normal_equation or mlr.fit."
        )
    raw = {"y": problem.y, **dict(zip(symbols, transpose_matrix(problem.X)[1:], strict=True))}
    columns = raw | {format_product(a, b): multiply_columns(raw[a], raw[b]) for a, b in pairs}
    n = Expression(Fraction(len(problem.y)))

    totals = {name: build_sum(list(map(Expression, values))) for name, values in columns.items()}
    sums = {name: total.result for name, total in totals.items()}
    means = {name: sums[name] / n for name in raw}
    centered = {(a, b): sums[format_product(a, b)] - sums[a] * sums[b] / n for a, b in pairs}
    S = {format_product(*pair).lower(): centered[pair].result for pair in pairs}
    slopes, b1_blocks, b2_blocks = derive_two_slopes(S) if len(terms) == 2 else derive_one_slope(S)
    b0 = means["y"].result
    for slope, symbol in zip(slopes, symbols, strict=True):
        b0 -= slope.result * means[symbol].result

    b0_formula = " - ".join([r"\bar{y}", *(rf"b_{s[-1]}\,{format_mean(s)}" for s in symbols)])
    table = [*render_preamble(problem), *render_product_table(columns, raw)]
    sum_blocks, mean_blocks, centered_blocks = [], [], []
    for name, total in totals.items():
        sum_blocks += render_derivation(rf"\Sigma {name}", total)
    for name, mean in means.items():
        definition = rf"{format_mean(name)} = \frac{{\Sigma {name}}}{{n}}"
        mean_blocks += render_derivation(definition, mean)
    for pair in pairs:
        centered_blocks += render_centered_sum(*pair, centered[pair])
    steps = {
        "Five extra columns" if len(terms) == 2 else "Two extra columns": table,
        f"The column sums, with $n = {n.value}$": sum_blocks,
        "The means": mean_blocks,
        "The corrected sums of squares and products": centered_blocks,
        "The slope $b_1$": b1_blocks,
        "The slope $b_2$": b2_blocks,
        "The intercept $b_0$": render_derivation(f"b_0 = {b0_formula}", b0),
    }
    inference_steps = {}
    if inference:
        x_means = [means[symbol].result for symbol in symbols]
        variance_blocks, leverage_blocks = derive_variance_factors(S, n, x_means, problem.new_row)
        inference_steps = derive_inference(problem, "b", variance_blocks, leverage_blocks)
    return build_derivation(problem, "b", steps, inference_steps, build_hand_formulas)


def build_determinant(S: dict[str, Expression]) -> Expression:
    return S["x_1^2"] * S["x_2^2"] - S["x_1 x_2"] * S["x_1 x_2"]


def derive_two_slopes(S: dict[str, Expression]) -> SlopeSteps:
    """Return the slopes for the centered sums `S`, and the blocks of the steps for b1 and b2."""
    D = build_determinant(S)
    b1 = (S["x_2^2"] * S["x_1 y"] - S["x_1 x_2"] * S["x_2 y"]) / D.result
    b2 = (S["x_1^2"] * S["x_2 y"] - S["x_1 x_2"] * S["x_1 y"]) / D.result
    D_tex = r"D = \Sigma x_1^2 \cdot \Sigma x_2^2 - (\Sigma x_1 x_2)^2"
    tex = r"b_%d = \frac{\Sigma x_%d^2 \cdot \Sigma x_%d y - \Sigma x_1 x_2 \cdot \Sigma x_%d y}{D}"
    b1_blocks = [*render_derivation(D_tex, D), *render_derivation(tex % (1, 2, 1, 2), b1)]
    return [b1, b2], b1_blocks, render_derivation(tex % (2, 1, 2, 1), b2)


def derive_one_slope(S: dict[str, Expression]) -> SlopeSteps:
    b1 = S["x_1 y"] / S["x_1^2"]
    b1_blocks = render_derivation(r"b_1 = \frac{\Sigma x_1 y}{\Sigma x_1^2}", b1)
    return [b1], b1_blocks, [render_paragraph("With one predictor there is no $b_2$ to find.")]


def derive_variance_factors(
    S: dict[str, Expression], n: Expression, means: list[Expression], new_row: Vector | None
) -> tuple[list[Block], list[Block]]:
    """Return the blocks for the entries c of (XᵀX)⁻¹, and those for the leverage of `new_row`."""
    one, two = Expression(Fraction(1)), Expression(Fraction(2))
    if len(means) == 1:
        entries = {r"c_{11} = \frac{1}{\Sigma x_1^2}": one / S["x_1^2"]}
    else:
        D = build_determinant(S).result
        entries = {
            r"c_{11} = \frac{\Sigma x_2^2}{D}": S["x_2^2"] / D,
            r"c_{22} = \frac{\Sigma x_1^2}{D}": S["x_1^2"] / D,
            r"c_{12} = \frac{-\Sigma x_1 x_2}{D}": Expression(-S["x_1 x_2"].value) / D,
        }
    c = [entry.result for entry in entries.values()]

    def render_quadratic_form(name: str, symbol: str, x: list[Expression]) -> list[Block]:
        formula = rf"{name} = \frac{{1}}{{n}} + {symbol}_1^2\,c_{{11}}"
        total = one / n + x[0] * x[0] * c[0]
        if len(x) == 2:
            formula += rf" + {symbol}_2^2\,c_{{22}} + 2\,{symbol}_1\,{symbol}_2\,c_{{12}}"
            total = total + x[1] * x[1] * c[1] + two * x[0] * x[1] * c[2]
        return render_derivation(formula, total, show_exact=False)

    variance_blocks = [
        render_paragraph("The variance of $b_j$ is estimated by MSE times a factor $c_{jj}$."),
        *chain.from_iterable(starmap(render_derivation, entries.items())),
        *render_quadratic_form("c_{00}", r"\bar{X}", means),
    ]
    if new_row is None:
        return variance_blocks, []
    deviations = [Expression(x) - mean for x, mean in zip(new_row[1:], means, strict=True)]
    leverage_blocks = []
    for j, deviation in enumerate(deviations, 1):
        definition = rf"x_{j} = X_{j} - \bar{{X}}_{j}"
        leverage_blocks += render_derivation(definition, deviation, show_exact=False)
    leverage_blocks += render_quadratic_form("h", "x", [x.result for x in deviations])
    return variance_blocks, leverage_blocks


def format_product(a: str, b: str) -> str:
    return f"{a}^2" if a == b else f"{a} {b}"


def format_mean(name: str) -> str:
    return rf"\bar{{{name[0]}}}{name[1:]}"


def render_centered_sum(a: str, b: str, expression: Expression) -> list[Block]:
    """Render Σab = ΣAB − ΣA·ΣB/n for the columns `a` and `b`."""
    product = format_product(a, b)
    numerator = rf"(\Sigma {a})^2" if a == b else rf"\Sigma {a} \cdot \Sigma {b}"
    definition = rf"\Sigma {product.lower()} = \Sigma {product} - \frac{{{numerator}}}{{n}}"
    return render_derivation(definition, expression)


def render_product_table(columns: dict[str, Vector], raw: dict[str, Vector]) -> list[Block]:
    """Render `columns`. Those in `raw` keep all their digits, and the products may be rounded."""

    def format_cell(name: str, value: Fraction) -> str:
        digits = FLOAT_DIGITS if name in raw and is_exact(value, FLOAT_DIGITS) else DIGITS
        return format_table_number(value, digits)

    x, y, n = raw["X_1"][0], raw["y"][0], len(raw["y"])
    text = "Square or multiply along each row."
    if all(map(is_exact, (x, y, x * y))):
        product = (Expression(x) * Expression(y)).format_tex()
        text += f" In the first, $X_1 y = {product} {format_with_relation(x * y)}$."
    if None in (rows := select_visible_indices(n, MAX_VISIBLE_ROWS)):
        text += f" The sums use all {n:,} observations, though only {len(rows) - 1} are shown."
    cells = [
        [r"\vdots" if row is None else format_cell(name, columns[name][row]) for name in columns]
        for row in rows
    ]
    return [render_paragraph(text), render_table([list(columns), *cells])]
