"""AIC and BIC for any X."""

from collections.abc import Callable
from functools import partial
from math import log, pi

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part
from mlr_helpers.teach.exercises.bank.builders import build_function_part
from mlr_helpers.teach.exercises.bank.hints import (
    BASE_TEN_LOG,
    MSE_IN_LIKELIHOOD,
    NO_INTERCEPT_IN_P,
)
from mlr_helpers.teach.exercises.bank.reference import (
    add_intercept_column,
    solve_least_squares,
)
from mlr_helpers.teach.exercises.bank.sampling import sample_regression_data


def compute_rss(X: np.ndarray, y: np.ndarray) -> float:
    residuals = y - X @ solve_least_squares(X, y)
    return float(residuals @ residuals)


def generate(draw: Draw) -> Part:
    def sample_case(n: int, k: int) -> tuple[np.ndarray, np.ndarray]:
        table, y = sample_regression_data(draw, n, k)
        return add_intercept_column(*table.T), y

    def compute_criteria(
        X: np.ndarray,
        y: np.ndarray,
        *,
        p_offset: int = 0,
        use_mse: bool = False,
        constant: float = log(2 * pi) + 1,
        logarithm: Callable[[float], float] = log,
    ) -> list[float]:
        n, p = X.shape
        fit_term = n * (log(compute_rss(X, y) / (n - p if use_mse else n)) + constant)
        return [fit_term + (p + p_offset) * penalty for penalty in (2, logarithm(n))]

    cases = {
        "two predictors": sample_case(12, 2),
        "five predictors": sample_case(30, 5),
        "an intercept alone": (np.ones((9, 1)), np.round(draw.normal(9, 20, 4), 1)),
    }
    mistakes = [
        (NO_INTERCEPT_IN_P, partial(compute_criteria, p_offset=-1)),
        (
            "Your p is one too large. The columns of X already include the intercept.",
            partial(compute_criteria, p_offset=1),
        ),
        (MSE_IN_LIKELIHOOD, partial(compute_criteria, use_mse=True)),
        (
            "That is the short formula, which omits a constant. Use the whole log-likelihood.",
            partial(compute_criteria, constant=0),
        ),
        (BASE_TEN_LOG, partial(compute_criteria, logarithm=np.log10)),
    ]
    return build_function_part("AIC and BIC for any X", cases, mistakes, key=compute_criteria)


# %% [markdown] question="function"
# Write `compute_criteria(X, y)`, which returns the AIC and then the BIC of the least-squares fit,
# with NumPy alone. The array `X` already has its column of ones. Use the whole log-likelihood,
#
# $$\ln \hat L = -\frac{n}{2}\left(\ln\frac{2\pi\,\text{RSS}}{n} + 1\right).$$


# %% tags=["answer"]
def compute_criteria(X, y):
    ### BEGIN SOLUTION
    n, p = X.shape
    e = y - X @ np.linalg.lstsq(X, y)[0]
    log_likelihood = -n / 2 * (np.log(2 * np.pi * (e @ e) / n) + 1)
    return -2 * log_likelihood + 2 * p, -2 * log_likelihood + p * np.log(n)
    ### END SOLUTION


sheet.check("function", compute_criteria)

# %% [markdown] tags=["explanation"]
# The columns of `X` already count the intercept. The likelihood uses $\text{RSS}/n$, not the MSE.
# These are the values that statsmodels and `mlr.fit` report.
