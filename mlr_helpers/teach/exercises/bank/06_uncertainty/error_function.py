"""Standard errors for any X."""

from collections.abc import Callable

import numpy as np

from mlr_helpers.derivation.mistakes import DF_MISTAKES, HINTS
from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.builders import build_function_part
from mlr_helpers.teach.exercises.bank.reference import (
    ReferenceFit,
    add_intercept_column,
    solve_least_squares,
)
from mlr_helpers.teach.exercises.bank.sampling import sample_regression_data


def generate(draw: Draw) -> Part:
    def sample_case(n: int, k: int) -> tuple[np.ndarray, np.ndarray]:
        table, y = sample_regression_data(draw, n, k)
        X = add_intercept_column(*table.T)
        require(np.linalg.cond(X) < 1000, ReferenceFit(y, *table.T).s > 0.5)
        return X, y

    def compute_standard_errors(X: np.ndarray, y: np.ndarray, df: int = 0) -> np.ndarray:
        e = y - X @ solve_least_squares(X, y)
        return np.sqrt(e @ e / (df or len(y) - X.shape[1]) * np.diag(np.linalg.inv(X.T @ X)))

    def use_wrong_df(code: str) -> tuple[str, Callable[..., np.ndarray]]:
        return HINTS[code], lambda X, y: compute_standard_errors(X, y, DF_MISTAKES[code](*X.shape))

    cases = {
        "two predictors": sample_case(10, 2),
        "four predictors": sample_case(16, 4),
        "a single degree of freedom": sample_case(4, 2),
    }
    mistakes = [
        *map(use_wrong_df, ["n_for_df", "intercept_df", "intercept_twice"]),
        (hints.NO_ROOT, lambda X, y: compute_standard_errors(X, y) ** 2),
    ]
    return build_function_part(
        "Standard errors for any X",
        cases,
        mistakes,
        key=compute_standard_errors,
    )


# %% [markdown] question="function"
# Write `compute_standard_errors(X, y)`, which returns the standard error of every coefficient, with
# NumPy alone. The design matrix `X` already has its column of ones. It may have any number of
# columns, and as little as one degree of freedom.


# %% tags=["answer"]
def compute_standard_errors(X, y):
    ### BEGIN SOLUTION
    inverse = np.linalg.inv(X.T @ X)
    e = y - X @ inverse @ X.T @ y
    n, p = X.shape
    return np.sqrt(e @ e / (n - p) * np.diag(inverse))
    ### END SOLUTION


sheet.check("function", compute_standard_errors)

# %% [markdown] tags=["explanation"]
# `X` has $k + 1$ columns, so its rows less its columns are the degrees of freedom. The formula
# still works with a single one, but $s$ is then a very rough estimate, and the critical value $t^*$
# grows to match.
