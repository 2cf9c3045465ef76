"""A partial F for any X."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank.builders import build_function_part
from mlr_helpers.teach.exercises.bank.hints import NO_DIVISION_BY_Q, REDUCED_MSE
from mlr_helpers.teach.exercises.bank.reference import (
    ReferenceFit,
    add_intercept_column,
    solve_least_squares,
)
from mlr_helpers.teach.exercises.bank.sampling import sample_regression_data


def generate(draw: Draw) -> Part:
    def sample_case(n: int, k: int, q: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        table, y = sample_regression_data(draw, n, k)
        X = add_intercept_column(*table.T)
        require(np.linalg.cond(X) < 1000, ReferenceFit(y, *table.T).s > 0.5)
        return X[:, :-q], X, y

    def compute_mse(X: np.ndarray, y: np.ndarray) -> float:
        residuals = y - X @ solve_least_squares(X, y)
        return residuals @ residuals / (len(y) - X.shape[1])

    def compute_partial_f(reduced: np.ndarray, full: np.ndarray, y: np.ndarray) -> float:
        change = full @ solve_least_squares(full, y) - reduced @ solve_least_squares(reduced, y)
        return change @ change / (full.shape[1] - reduced.shape[1]) / compute_mse(full, y)

    def omit_q(reduced: np.ndarray, full: np.ndarray, y: np.ndarray) -> float:
        return compute_partial_f(reduced, full, y) * (full.shape[1] - reduced.shape[1])

    def use_reduced_mse(reduced: np.ndarray, full: np.ndarray, y: np.ndarray) -> float:
        return compute_partial_f(reduced, full, y) * compute_mse(full, y) / compute_mse(reduced, y)

    def subtract_intercept_twice(reduced: np.ndarray, full: np.ndarray, y: np.ndarray) -> float:
        df = len(y) - full.shape[1]
        return compute_partial_f(reduced, full, y) * (df - 1) / df

    cases = {
        "two restrictions": sample_case(14, 3, 2),
        "one restriction": sample_case(12, 4, 1),
        "a reduced model with only an intercept": sample_case(16, 3, 3),
    }
    mistakes = [
        (NO_DIVISION_BY_Q, omit_q),
        (REDUCED_MSE, use_reduced_mse),
        (
            "The columns of X_full include the intercept. Do not subtract it a second time.",
            subtract_intercept_twice,
        ),
    ]
    return build_function_part("A partial F for any X", cases, mistakes, key=compute_partial_f)


# %% [markdown] question="function"
# Write `compute_partial_f(X_reduced, X_full, y)`, which returns the partial $F$ statistic, with
# NumPy alone. The two design matrices are nested, and each already has its column of ones.


# %% tags=["answer"]
def compute_partial_f(X_reduced, X_full, y):
    ### BEGIN SOLUTION
    def compute_rss(X):
        residuals = y - X @ np.linalg.lstsq(X, y)[0]
        return residuals @ residuals

    n, p = X_full.shape
    extra_ss = compute_rss(X_reduced) - compute_rss(X_full)
    return (extra_ss / (p - X_reduced.shape[1])) / (compute_rss(X_full) / (n - p))
    ### END SOLUTION


sheet.check("function", compute_partial_f)

# %% [markdown] tags=["explanation"]
# Both df come from the shapes of the matrices. The same function gives $t^2$ when one column is
# dropped, and the overall $F$ when only the column of ones is left.
