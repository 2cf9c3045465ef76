"""Standard errors of a logistic regression, by IRLS."""

from functools import partial

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.builders import build_function_part
from mlr_helpers.teach.exercises.bank.reference import add_intercept_column


def compute_reference_se(
    table: np.ndarray, y: np.ndarray, *, intercept: bool = True, iteration_count: int = 12
) -> np.ndarray:
    """Return the standard errors at the coefficients after `iteration_count` Newton steps."""
    X = add_intercept_column(*table.T) if intercept else table
    b = np.zeros(X.shape[1])
    for _ in range(iteration_count + 1):
        p = 1 / (1 + np.exp(-X @ b))
        covariance = np.linalg.inv((X.T * p * (1 - p)) @ X)
        b += covariance @ X.T @ (y - p)
    return np.sqrt(np.diag(covariance))


def generate(draw: Draw) -> Part:
    def sample_case(n: int, k: int, mean_eta: float = 0) -> tuple[np.ndarray, np.ndarray]:
        table = draw.integers(n * k, -20, 20).reshape(n, k) / 10
        y = (table[:, 0] + draw.normal(n, mean_eta, 1.5) > 0).astype(float)
        # k + 1 affinely independent rows occur with both outcomes, which rules out separation.
        table[: k + 1] = table[k + 1 : 2 * k + 2] = np.eye(k + 1, k)
        y[: k + 1], y[k + 1 : 2 * k + 2] = 0, 1
        require(y[table[:, 0] > 0].mean() > y[table[:, 0] < 0].mean() + 0.1)
        return table, y

    cases = {
        "two predictors": sample_case(30, 2),
        "one predictor": sample_case(20, 1),
        "three predictors and few ones": sample_case(40, 3, mean_eta=-1.5),
    }
    mistakes = [
        (hints.NO_ONES, partial(compute_reference_se, intercept=False)),
        (
            "Those come from the starting weights. Use the weights of the final fit.",
            partial(compute_reference_se, iteration_count=0),
        ),
        (
            "One iteration is not enough. Repeat until the coefficients settle.",
            partial(compute_reference_se, iteration_count=1),
        ),
        (hints.NO_ROOT, lambda table, y: compute_reference_se(table, y) ** 2),
    ]
    title = "Standard errors of a logistic fit"
    return build_function_part(title, cases, mistakes, key=compute_reference_se)


# %% [markdown] question="function"
# Write `compute_logistic_se(table, y)` with NumPy alone. It fits a logistic regression by
# iteratively reweighted least squares, and returns the standard errors of the coefficients, with
# the intercept's first. `table` is an array with a column for each predictor, but no column of
# ones, and `y` holds zeros and ones. Twenty iterations are plenty.


# %% tags=["answer"]
def compute_logistic_se(table, y):
    ### BEGIN SOLUTION
    X = np.column_stack([np.ones(len(y)), table])
    b = np.zeros(X.shape[1])
    for _ in range(20):
        eta = X @ b
        p = 1 / (1 + np.exp(-eta))
        w = p * (1 - p)
        b = np.linalg.solve(X.T @ np.diag(w) @ X, X.T @ (w * eta + y - p))
    return np.sqrt(np.diag(np.linalg.inv(X.T @ np.diag(w) @ X)))
    ### END SOLUTION


sheet.check("function", compute_logistic_se)

# %% [markdown] tags=["explanation"]
# The matrix that each iteration solves with, $X^\top W X$, gives the standard errors once the
# weights have settled. There is no $s^2$ to estimate, because the variance of each response follows
# from its probability.
