"""Standard errors of a weighted fit."""

from functools import partial

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.builders import build_function_part
from mlr_helpers.teach.exercises.bank.reference import (
    add_intercept_column,
    solve_least_squares,
)
from mlr_helpers.teach.exercises.bank.sampling import sample_regression_data


def compute_standard_errors(
    table: np.ndarray,
    y: np.ndarray,
    w: np.ndarray,
    *,
    intercept: bool = True,
    is_rss_weighted: bool = True,
) -> np.ndarray:
    X = add_intercept_column(*table.T) if intercept else table
    scaled_design = np.sqrt(w)[:, None] * X
    e = y - X @ solve_least_squares(scaled_design, np.sqrt(w) * y)
    mse = (w * e if is_rss_weighted else e) @ e / (len(y) - X.shape[1])
    return np.sqrt(mse) * np.linalg.norm(np.linalg.pinv(scaled_design), axis=1)


def generate(draw: Draw) -> Part:
    def sample_case(n: int, k: int, scale: float = 1) -> tuple[np.ndarray, ...]:
        table, y = sample_regression_data(draw, n, k)
        require(np.linalg.cond(add_intercept_column(*table.T)) < 1000)
        return table, y, scale * draw.integers(n, 1, 9).astype(float)

    cases = {
        "two predictors": sample_case(10, 2),
        "one predictor": sample_case(7, 1),
        "four predictors": sample_case(14, 4),
        "very small weights": sample_case(10, 2, scale=2**-20),
    }
    mistakes = [
        (hints.NO_ONES, partial(compute_standard_errors, intercept=False)),
        (
            "Those are the OLS standard errors. The weights are not used.",
            lambda table, y, w: compute_standard_errors(table, y, np.ones_like(w)),
        ),
        (
            "You multiplied the rows by w, which squares the weights. Multiply them by √w.",
            lambda table, y, w: compute_standard_errors(table, y, w**2),
        ),
        (
            "The RSS in s² must be weighted too: Σwe².",
            partial(compute_standard_errors, is_rss_weighted=False),
        ),
        (
            hints.N_FOR_DF,
            lambda table, y, w: (
                compute_standard_errors(table, y, w) * np.sqrt(1 - (table.shape[1] + 1) / len(y))
            ),
        ),
        (hints.NO_ROOT, lambda table, y, w: compute_standard_errors(table, y, w) ** 2),
    ]
    title = "Standard errors of a weighted fit"
    return build_function_part(title, cases, mistakes, key=compute_standard_errors)


# %% [markdown] question="function"
# Write `compute_weighted_se(table, y, w)` with NumPy alone. It returns the usual standard errors of
# the weighted least squares coefficients, with the intercept's first. `table` is an array with a
# column for each predictor, but no column of ones, and `w` holds the weights. What should happen if
# every weight is multiplied by the same number?


# %% tags=["answer"]
def compute_weighted_se(table, y, w):
    ### BEGIN SOLUTION
    X = np.column_stack([np.ones(len(y)), table])
    inverse = np.linalg.inv(X.T @ np.diag(w) @ X)
    e = y - X @ inverse @ X.T @ (w * y)
    mse = (w * e**2).sum() / (len(y) - X.shape[1])
    return np.sqrt(mse * np.diag(inverse))
    ### END SOLUTION


sheet.check("function", compute_weighted_se)

# %% [markdown] tags=["explanation"]
# The weights enter the coefficients, $s^2$ and the inverse. Doubling them all doubles $s^2$ and
# halves $(X^\top W X)^{-1}$, so the standard errors stay the same: only the weights' ratios matter.
