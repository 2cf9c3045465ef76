"""The steps that every derivation shares: the legend, the fitted equation and a prediction."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from . import numerals
from .blocks import Block, convert_tex, render_aligned, render_formula, render_paragraph, wrap_terms
from .expressions import Expression, build_sum, render_derivation
from .formulas import FormulaSet
from .matrices import Vector, compute_dot_product, get_diagonal, transpose_matrix
from .problem import ExactProblem, format_subscript
from .steps import Derivation, render_step


def build_derivation(
    problem: ExactProblem,
    symbol: str,
    steps: dict[str, list[Block]],
    inference_steps: dict[str, list[Block]],
    build_formulas: Callable[[ExactProblem], FormulaSet],
) -> Derivation:
    """Join `steps`, the equation, any prediction and `inference_steps`.

    Steps map titles to blocks. `symbol` is the TeX for a coefficient, without its subscript.
    """
    definition, prediction = rf"\hat{{y}} = {format_linear_formula(problem, symbol)}", None
    equation = [render_formula(definition), render_equation(problem), *render_legend(problem)]
    steps = steps | {"The equation": equation}
    if problem.new_row is not None:
        total = build_prediction(problem, problem.new_row)
        introduction = render_predictor_values(problem, problem.new_row, "At")
        steps["A prediction"] = [*introduction, *render_derivation(definition, total)]
        prediction = total.value
    steps |= inference_steps
    blocks = [render_step(number, *step) for number, step in enumerate(steps.items(), 1)]
    coefficients = dict(zip(problem.names, problem.theta, strict=True))
    return Derivation(blocks, coefficients, prediction, problem, build_formulas)


def format_linear_formula(problem: ExactProblem, symbol: str) -> str:
    """Return TeX such as b0 + b1·X1 + b2·X2."""
    terms = [
        format_subscript(symbol, j) + rf"\,{format_subscript('X', j)}" * (j > 0)
        for j in problem.indices
    ]
    return " + ".join(terms if len(terms) <= 6 else [*terms[:3], r"\cdots", terms[-1]])


def render_legend(problem: ExactProblem) -> list[Block]:
    """Render the column name of each symbol, unless all names equal their symbols."""
    names = [problem.target, *problem.names[problem.intercept :]]
    pairs = list(zip(["y", *problem.symbols], names, strict=True))
    if all(convert_tex(symbol) == name for symbol, name in pairs):
        return []
    legend = {f"${symbol}$ is %s": name for symbol, name in pairs if symbol != name}
    return [render_paragraph(f"Here {', '.join(legend)}.", *legend.values())]


def render_preamble(problem: ExactProblem) -> list[Block]:
    """Render the legend and the number of dropped observations."""
    if not (count := problem.dropped_count):
        return render_legend(problem)
    subject = "1 observation was" if count == 1 else f"{count:,} observations were"
    note = f"{subject} left out for a missing value; {problem.n:,} remain."
    return [*render_legend(problem), render_paragraph(note)]


def render_equation(problem: ExactProblem) -> Block:
    """Render, for example, ŷ ≈ −6.867 + 3.148·X1 − 1.656·X2."""
    rounded, theta, terms = round_coefficients(problem), list(problem.theta), []
    symbols = [""] * problem.intercept + problem.symbols
    for number, value, symbol in zip(rounded, theta, symbols, strict=True):
        tex = numerals.format_decimal(number.copy_abs(), Fraction(number) == value)
        tex = rf"({tex})\,{symbol}" if "10^" in tex and symbol else rf"{tex}\,{symbol}"
        terms.append(("- " if number < 0 else "+ ") + tex.removesuffix(r"\,"))
    relation = numerals.get_relation_symbol(list(map(Fraction, rounded)) == theta)
    terms[0] = f"{relation} {'-' * (rounded[0] < 0)}{terms[0][2:]}"
    first, *rest = wrap_terms(terms)
    return render_aligned(r"\hat{y}", [first, *(rf"\quad {line}" for line in rest)])


def round_coefficients(problem: ExactProblem) -> list[Decimal]:
    """Round to the fewest digits that change the fitted values by at most 0.1% of their spread."""
    theta = problem.theta
    if all(map(numerals.is_exact, theta)):
        return list(map(numerals.round_for_display, theta))
    if problem.X is not None and problem.y is not None:
        column_scales = [max(map(abs, column)) for column in transpose_matrix(problem.X)]
        spread = max(problem.y) - min(problem.y) or abs(problem.y[0])
    else:  # sums give norms instead of ranges
        column_scales = list(map(numerals.compute_square_root, get_diagonal(problem.XtX)))
        fitted_sum_sq = compute_dot_product(theta, problem.Xty)
        correction = problem.Xty[0] ** 2 / problem.XtX[0][0] * problem.intercept
        spread = 4 * numerals.compute_square_root(fitted_sum_sq - correction or fitted_sum_sq)
    for digits in range(4, numerals.MAX_DIGITS + 1):
        rounded = [numerals.round_for_display(value, digits) for value in theta]
        errors = [abs(Fraction(a) - b) for a, b in zip(rounded, theta, strict=True)]
        if compute_dot_product(column_scales, errors) <= spread / 1000:
            break
    return rounded


def build_prediction(problem: ExactProblem, row: Vector) -> Expression:
    """Return the fitted equation with `row` of X substituted."""
    terms = [
        Expression(b) * Expression(x) if j else Expression(b)
        for j, b, x in zip(problem.indices, problem.theta, row, strict=True)
    ]
    return build_sum(terms, min_visible=5)


def render_predictor_values(problem: ExactProblem, row: Vector, prefix: str) -> list[Block]:
    """Render `prefix` and the value of each predictor in `row` of X, if there is a predictor."""
    values = row[problem.intercept :]
    relations = (numerals.format_with_relation(x, numerals.FLOAT_DIGITS) for x in values)
    inputs = ", ".join(map("${} {}$".format, problem.symbols, relations, strict=True))
    return [render_paragraph(f"{prefix} {inputs}:")] if inputs else []
