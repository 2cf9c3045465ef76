"""The normal equation, θ = (XᵀX)⁻¹Xᵀy, one matrix at a time."""

from functools import partial

from . import numerals
from .blocks import (
    Block,
    Grid,
    estimate_width,
    render_formula,
    render_matrices,
    render_paragraph,
    select_visible_indices,
)
from .decimals import map_entries
from .equation import build_derivation, render_preamble
from .expressions import build_dot_product, render_derivation
from .formulas import build_matrix_formulas
from .inference import derive_inference
from .matrices import (
    Matrix,
    Vector,
    compute_determinant,
    flatten_matrix,
    multiply_vector,
    scale_matrix,
    transpose_matrix,
)
from .numerals import DIGITS, FLOAT_DIGITS, format_rational, get_relation_symbol, is_exact
from .problem import MAX_COFACTOR_SIZE, ExactProblem
from .steps import Derivation

MAX_VISIBLE_ROWS = 16
MAX_MATRIX_WIDTH = 90  # characters
INVERSE, XTX, XTY = r"(X^\top X)^{-1}", r"X^\top X", r"X^\top y"

type Adjugate = tuple[str, Grid] | None


def derive_normal_equation(problem: ExactProblem, inference: bool = False) -> Derivation:
    """Return the steps for a table, from the design matrix on."""
    assert problem.X is not None and problem.y is not None
    X, y, p = problem.X, problem.y, len(problem.names)
    Xt, k = transpose_matrix(X), min(int(problem.intercept), p - 1)
    steps = {
        "The design matrix $X$ and the response vector $y$": [
            *render_preamble(problem),
            *render_design_matrix(X, y, problem.intercept),
        ],
        r"The transpose $X^\top$": [
            render_paragraph(r"Each column of $X$ becomes a row of $X^\top$."),
            render_matrices(*format_matrix_equation(r"X^\top", Xt, FLOAT_DIGITS)),
        ],
        f"The product ${XTX}$": [
            render_paragraph("Each entry multiplies two columns of $X$, row by row, and adds up:"),
            *render_dot_product(f"row {k + 1}, column {p}", Xt[k], Xt[-1]),
            render_matrices(*format_matrix_equation(XTX, problem.XtX)),
        ],
        f"The product ${XTY}$": [
            render_paragraph("Each entry does the same with one column of $X$ and $y$:"),
            *render_dot_product(f"row {k + 1}", Xt[k], y),
            render_matrices(*format_matrix_equation(XTY, to_column(problem.Xty))),
        ],
    }
    return solve_normal_equation(problem, steps, inference)


def solve_normal_equation(
    problem: ExactProblem, steps: dict[str, list[Block]], inference: bool
) -> Derivation:
    """Continue `steps`, which end with XᵀX and Xᵀy, from the inverse to the last step."""
    inverse, adjugate = problem.inverse, format_adjugate(problem.XtX, problem.inverse)
    steps = steps | {
        f"The inverse ${INVERSE}$": render_inverse(inverse, adjugate),
        r"The coefficients $\theta$": [
            render_formula(rf"\theta = {INVERSE} {XTY}"),
            render_product(r"\theta", inverse, adjugate, problem.Xty),
            render_coefficients(problem.theta),
        ],
    }
    inference_steps = {}
    if inference:
        text = r"The variance of $\theta_j$ is estimated by MSE times $c_{jj}$, its entry on the "
        text += f"diagonal of ${INVERSE}$."
        leverage_blocks = [] if problem.new_row is None else render_leverage(problem, adjugate)
        inference_steps = derive_inference(
            problem, r"\theta", [render_paragraph(text)], leverage_blocks
        )
    return build_derivation(problem, r"\theta", steps, inference_steps, build_matrix_formulas)


def render_leverage(problem: ExactProblem, adjugate: Adjugate) -> list[Block]:
    """Render h = xᵀ(XᵀX)⁻¹x for the row x of the new observation."""
    assert problem.new_row is not None
    x, v = problem.new_row, multiply_vector(problem.inverse, problem.new_row)
    return [
        render_paragraph(rf"With its row of $X$ as the column $x$, $h = x^\top {INVERSE} x$."),
        render_formula(f"v = {INVERSE} x"),
        render_product("v", problem.inverse, adjugate, x),
        render_matrices(*format_matrix_equation("v", to_column(v))),
        *render_derivation(r"h = x^\top v", build_dot_product(x, v), show_exact=False),
    ]


def to_column(vector: Vector) -> Matrix:
    return transpose_matrix([vector])


def format_adjugate(XtX: Matrix, inverse: Matrix) -> Adjugate:
    """Return TeX for the determinant and the adjugate, or None if they cannot be shown exactly."""
    if not 1 < len(XtX) <= MAX_COFACTOR_SIZE:
        return None
    determinant = compute_determinant(XtX)
    adjugate = scale_matrix(inverse, determinant)
    exact = all(map(is_exact, [determinant, *flatten_matrix(adjugate)]))
    return (format_rational(determinant), format_matrix(adjugate)) if exact else None


def render_design_matrix(X: Matrix, y: Vector, intercept: bool) -> list[Block]:
    n, p = len(X), len(X[0])
    text = f"$X$ is ${n} \\times {p}$: a row for each observation, a column for each coefficient."
    if intercept:
        text += " The first column, $X_0 = 1$, is for the intercept."
    left = format_matrix_equation("X", X, FLOAT_DIGITS)
    right = format_matrix_equation(r"\quad y", to_column(y), FLOAT_DIGITS)
    return [render_paragraph(text), render_matrices(*left, *right)]


def render_dot_product(label: str, left: Vector, right: Vector) -> list[Block]:
    """Render the calculation of one entry of a matrix product."""
    return render_derivation(rf"\text{{{label}}}", build_dot_product(left, right))


def render_inverse(inverse: Matrix, adjugate: Adjugate) -> list[Block]:
    decimals = render_matrices(*format_matrix_equation(INVERSE, inverse))
    if adjugate is None:
        return [render_paragraph(f"This matrix times ${XTX}$ is the identity."), decimals]
    determinant, cells = adjugate
    text = f"Divide the matrix of cofactors by the determinant, $\\det({XTX}) = {determinant}$."
    quotient = render_matrices(rf"{INVERSE} = \frac{{1}}{{{determinant}}}", cells)
    return [render_paragraph(text), quotient, decimals]


def render_product(name: str, inverse: Matrix, adjugate: Adjugate, vector: Vector) -> Block:
    """Render `name` = `inverse` × `vector`, with enough digits to reproduce its displayed value."""
    column = to_column(vector)
    if adjugate and all(map(is_exact, vector)):
        prefix = rf"{name} = \frac{{1}}{{{adjugate[0]}}}"
        return render_matrices(prefix, adjugate[1], format_matrix(column))
    product = multiply_vector(inverse, vector)
    for digits in range(DIGITS, numerals.MAX_DIGITS + 1):
        if r"\cdots" in (cells := format_matrix(inverse, digits))[0]:
            break
        round_entry = partial(numerals.to_displayed_fraction, digits=digits)
        left, right = map_entries(round_entry, [inverse, vector])
        if all(
            map(
                numerals.matches_displayed_digits,
                multiply_vector(left, right),
                product,
                strict=True,
            )
        ):
            relation = get_relation_symbol(left == inverse and right == vector)
            return render_matrices(f"{name} {relation}", cells, format_matrix(column, digits))
    return render_paragraph(
        "The factors of that product need more digits than fit here, so rounded entries will not "
        "give quite this result."
    )


def render_coefficients(theta: Vector) -> Block:
    """Render θ as decimals, preceded by short fractions if the decimals are rounded."""
    prefix, decimals = format_matrix_equation(r"\theta", to_column(theta))
    if all(map(is_exact, theta)) or not all(map(numerals.has_exact_form, theta)):
        return render_matrices(prefix, decimals)
    fractions = [[format_rational(b) if is_exact(b) else str(b)] for b in theta]
    return render_matrices(r"\theta =", fractions, r"\approx", decimals)


def format_matrix_equation(name: str, matrix: Matrix, digits: int = DIGITS) -> tuple[str, Grid]:
    """Return "name =" and the cells, or "name ≈" and DIGITS digits if `digits` is not exact."""
    for precision in (digits, DIGITS):
        rows, columns = select_visible_submatrix(matrix, precision)
        visible = [matrix[i][j] for i in rows for j in columns if i is not None and j is not None]
        if exact := all(is_exact(value, precision) for value in visible):
            break
    return f"{name} {get_relation_symbol(exact)}", format_matrix(matrix, precision)


def select_visible_submatrix(matrix: Matrix, digits: int) -> tuple[list, list]:
    """Return the row and column indices that fit on the page, with None for an ellipsis."""
    rows = select_visible_indices(len(matrix), MAX_VISIBLE_ROWS)
    all_columns = transpose_matrix([matrix[i] for i in rows if i is not None])
    for max_count in range(12, 2, -1):
        columns = select_visible_indices(len(all_columns), max_count)
        visible = [all_columns[j] for j in columns if j is not None]
        widths = (max(estimate_width(format_rational(x, digits)) for x in xs) for xs in visible)
        if sum(width + 2 for width in widths) <= MAX_MATRIX_WIDTH:
            break
    return rows, columns


def format_matrix(matrix: Matrix, digits: int = DIGITS) -> Grid:
    """Return the entries as TeX, with ellipses for omitted rows and columns."""

    def format_cell(i: int | None, j: int | None) -> str:
        if i is None:
            return r"\ddots" if j is None else r"\vdots"
        return r"\cdots" if j is None else format_rational(matrix[i][j], digits)

    rows, columns = select_visible_submatrix(matrix, digits)
    return [[format_cell(i, j) for j in columns] for i in rows]
