"""Leverages for any table."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.builders import build_function_part
from mlr_helpers.teach.exercises.bank.reference import add_intercept_column, compute_hat_diagonal
from mlr_helpers.teach.exercises.bank.sampling import sample_predictors


def generate(draw: Draw) -> Part:
    def sample_case(n: int, k: int) -> tuple[np.ndarray]:
        table = sample_predictors(draw, n, k)
        require(np.linalg.cond(add_intercept_column(*table.T)) < 1000)
        return (table,)

    def compute_hat_matrix(table: np.ndarray) -> np.ndarray:
        X = add_intercept_column(*table.T)
        return X @ np.linalg.pinv(X)

    cases = {
        "two predictors": sample_case(9, 2),
        "four predictors": sample_case(12, 4),
        "one predictor": sample_case(6, 1),
        "as many rows as coefficients": sample_case(3, 2),
    }
    mistakes = [
        (hints.NO_ONES, lambda table: compute_hat_diagonal(table, intercept=False)),
        ("That is the whole hat matrix. The leverages are its diagonal.", compute_hat_matrix),
        (
            "Centring has taken the intercept's share out of every leverage. Keep the ones.",
            lambda table: compute_hat_diagonal(table) - 1 / len(table),
        ),
    ]
    return build_function_part("Leverages for any table", cases, mistakes, key=compute_hat_diagonal)


# %% [markdown] question="function"
# The leverages are the diagonal of the hat matrix, $X (X^\top X)^{-1} X^\top$. Write
# `compute_leverages(table)` with NumPy alone, for a model with an intercept. `table` is an array
# with a column for each predictor, but no column of ones. One of the check's tables has as many
# observations as coefficients: what do you expect there?


# %% tags=["answer"]
def compute_leverages(table):
    ### BEGIN SOLUTION
    X = np.column_stack([np.ones(len(table)), table])
    return np.diag(X @ np.linalg.solve(X.T @ X, X.T))
    ### END SOLUTION


sheet.check("function", compute_leverages)

# %% [markdown] tags=["explanation"]
# The hat matrix turns $y$ into $\hat y$, so an observation's leverage is the weight of its own $y$
# in its own fitted value. With as many observations as coefficients every leverage is one: each
# fitted value simply copies its $y$. That is lesson 2's perfect fit.
