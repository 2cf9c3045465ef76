"""Ridge regression."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part
from mlr_helpers.teach.exercises.bank.builders import build_function_part
from mlr_helpers.teach.exercises.bank.reference import solve_least_squares
from mlr_helpers.teach.exercises.bank.sampling import sample_regression_data


def generate(draw: Draw) -> Part:
    def solve_penalized(Z: np.ndarray, y: np.ndarray, penalty: np.ndarray | float) -> np.ndarray:
        return solve_least_squares(Z.T @ Z + penalty, Z.T @ (y - y.mean()))

    def standardize_columns(table: np.ndarray, ddof: int = 1) -> np.ndarray:
        return (table - table.mean(axis=0)) / table.std(axis=0, ddof=ddof)

    def fit_ridge(Z: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
        return solve_penalized(Z, y, penalty * np.eye(Z.shape[1]))

    column, y = sample_regression_data(draw, 8, 1)
    cases = {
        "three predictors": (*sample_regression_data(draw, 12, 3), float(draw.integer(2, 9))),
        "no penalty": (*sample_regression_data(draw, 9, 2), 0.0),
        "two identical columns": (np.hstack([column, column]), y, 0.5),
        "more predictors than rows": (*sample_regression_data(draw, 4, 6), 2.0),
    }
    mistakes = [
        (
            "You added λ to every entry of ZᵀZ. It belongs on the diagonal alone.",
            lambda table, y, penalty: solve_penalized(standardize_columns(table), y, penalty),
        ),
        (
            "The columns are centred but not scaled, so the penalty depends on their units.",
            lambda table, y, penalty: fit_ridge(table - table.mean(axis=0), y, penalty),
        ),
        ("The columns have not been standardised.", fit_ridge),
        (
            "Your SD divides by n, as NumPy's does unless you give it ddof=1.",
            lambda table, y, penalty: fit_ridge(standardize_columns(table, ddof=0), y, penalty),
        ),
        (
            "Those are the OLS slopes. The penalty has not been used.",
            lambda table, y, penalty: fit_ridge(standardize_columns(table), y, 0),
        ),
    ]
    return build_function_part(
        "Ridge regression",
        cases,
        mistakes,
        key=lambda table, y, penalty: fit_ridge(standardize_columns(table), y, penalty),
    )


# %% [markdown] question="function"
# Write `fit_ridge(table, y, penalty)`, where `table` is an array of predictors and `penalty` is
# $\lambda$. Standardise the columns to make $Z$, with the lesson's SD, which divides by $n - 1$: in
# NumPy, that is `std(ddof=1)`. Return the slopes of the standardised columns,
#
# $$(Z^\top Z + \lambda I)^{-1} Z^\top (y - \bar y).$$
#
# The check includes tables that OLS cannot fit at all.


# %% tags=["answer"]
def fit_ridge(table, y, penalty):
    ### BEGIN SOLUTION
    Z = (table - table.mean(axis=0)) / table.std(axis=0, ddof=1)
    return np.linalg.solve(Z.T @ Z + penalty * np.eye(Z.shape[1]), Z.T @ (y - y.mean()))
    ### END SOLUTION


sheet.check("function", fit_ridge)

# %% [markdown] tags=["explanation"]
# With no penalty this is the normal equation. With any positive one the matrix has an inverse, even
# for identical columns, which then share their slope equally. Standardising makes the penalty treat
# all predictors alike, whatever their units. Centring takes care of the intercept, which is not
# shrunk.
