"""Least squares by QR."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank.builders import build_function_part
from mlr_helpers.teach.exercises.bank.reference import add_intercept_column, solve_least_squares
from mlr_helpers.teach.exercises.bank.sampling import sample_regression_data


def generate(draw: Draw) -> Part:
    def sample_case(n: int, k: int) -> tuple[np.ndarray, np.ndarray]:
        table, y = sample_regression_data(draw, n, k)
        return add_intercept_column(*table.T), y

    # These columns and y are exact in float64, so the solution is integer. With κ near 10⁹, QR
    # keeps about seven digits and the normal equation none; the tolerance lies well between.
    X1, perturbation = draw.integers(12, -9, 9), draw.integers(12, -9, 9)
    X = add_intercept_column(X1, X1 + perturbation / 2**29)
    require(5e8 < np.linalg.cond(X) < 2e9)
    theta = [draw.integer(2, 9), draw.integer(11, 19), draw.integer(-9, -2)]
    cases = {
        "two predictors": sample_case(8, 2),
        "four predictors": sample_case(15, 4),
        "two columns so nearly equal that XᵀX cannot tell them apart": (X, X @ theta),
    }
    mistakes = [
        (
            "That is Qᵀy, the right-hand side. Rθ = Qᵀy is still to be solved.",
            lambda X, y: np.linalg.qr(X).Q.T @ y,
        ),
        (
            "Those are the fitted values. Return θ itself.",
            lambda X, y: X @ solve_least_squares(X, y),
        ),
    ]
    return build_function_part(
        "Least squares by QR",
        cases,
        mistakes,
        key=lambda X, y: np.round(solve_least_squares(X, y), 4),
        tolerance=1e-3,
    )


# %% [markdown] question="function"
# Write `solve_by_qr(X, y)`, which returns $\theta$ by way of `np.linalg.qr`. The design matrix `X`
# already has its column of ones. One of the check's tables has two columns that are nearly
# collinear, so a function that forms $X^\top X$ will not pass.


# %% tags=["answer"]
def solve_by_qr(X, y):
    ### BEGIN SOLUTION
    Q, R = np.linalg.qr(X)
    return np.linalg.solve(R, Q.T @ y)
    ### END SOLUTION


sheet.check("function", solve_by_qr)

# %% [markdown] tags=["explanation"]
# Put $X = QR$ into the normal equation. The columns of $Q$ have length one and are orthogonal, so
# multiplying by $Q^\top Q$ changes nothing. The equation becomes
# $R^\top R\,\theta = R^\top Q^\top y$, and so $R\,\theta = Q^\top y$. The cancelling is done on
# paper, where it costs nothing. $R$ has the same condition number as $X$, not its square.
