"""The weighted normal equations, XᵀWX θ = XᵀWy."""

from dataclasses import replace

from .blocks import Block, render_formula, render_matrices, render_paragraph
from .equation import render_legend
from .matrices import Matrix, Vector, flatten_matrix, multiply_vector, transpose_matrix
from .normal import format_matrix, format_matrix_equation, render_design_matrix, to_column
from .numerals import FLOAT_DIGITS, get_relation_symbol, is_exact
from .problem import ExactProblem, multiply_columns
from .steps import Steps, render_step

DIGITS = 10
XTWX, XTWY = r"X^\top W X", r"X^\top W y"


def derive_weighted_fit(problem: ExactProblem, weights: Vector) -> Steps:
    """Return the steps for the table of `problem`, with a weight for each row."""
    assert problem.X is not None and problem.y is not None
    columns = transpose_matrix(problem.X)
    XtW = [multiply_columns(column, weights) for column in columns]
    XtWX, XtWy = [multiply_vector(XtW, x) for x in columns], multiply_vector(XtW, problem.y)
    steps = {
        "The data and the weights": [
            *render_legend(problem),
            *render_design_matrix(problem.X, problem.y, problem.intercept),
            render_paragraph("$W$ is the diagonal matrix of the weights $w$."),
            render_matrices(*format_matrix_equation("w", to_column(weights), FLOAT_DIGITS)),
        ],
        "The weighted sums": [
            render_paragraph(
                "In each sum of products, an observation is multiplied by its weight."
            ),
            render_result(XTWX, XtWX),
            render_result(XTWY, to_column(XtWy)),
        ],
        r"The coefficients $\theta$": [
            render_paragraph(rf"Solve the weighted normal equations, ${XTWX}\,\theta = {XTWY}$."),
            render_formula(rf"\theta = ({XTWX})^{{-1}} {XTWY}"),
            render_result(r"\theta", to_column(replace(problem, XtX=XtWX, Xty=XtWy).theta)),
        ],
    }
    return Steps([render_step(number, *step) for number, step in enumerate(steps.items(), 1)])


def render_result(name: str, matrix: Matrix) -> Block:
    relation = get_relation_symbol(all(is_exact(x, DIGITS) for x in flatten_matrix(matrix)))
    return render_matrices(f"{name} {relation}", format_matrix(matrix, DIGITS))
