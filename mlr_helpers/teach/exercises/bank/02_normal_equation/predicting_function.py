"""Fit, then predict."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.builders import build_function_part
from mlr_helpers.teach.exercises.bank.reference import (
    ReferenceFit,
    add_intercept_column,
    solve_least_squares,
)
from mlr_helpers.teach.exercises.bank.sampling import sample_predictors, sample_regression_data


def generate(draw: Draw) -> Part:
    def sample_case(n: int, k: int, new_count: int) -> tuple[np.ndarray, ...]:
        features, y = sample_regression_data(draw, n, k)
        require(np.linalg.cond(add_intercept_column(*features.T)) < 1000)
        return features, y, sample_predictors(draw, new_count, k)

    cases = {
        "two predictors": sample_case(9, 2, 3),
        "four predictors": sample_case(12, 4, 2),
        "one predictor and a single new row": sample_case(6, 1, 1),
        "as many rows as coefficients": sample_case(3, 2, 2),
    }
    mistakes = [
        (hints.NO_ONES, lambda table, y, new_rows: new_rows @ solve_least_squares(table, y)),
        (
            "The predictions leave out the intercept. The new rows need their ones too.",
            lambda table, y, new_rows: new_rows @ ReferenceFit(y, *table.T).theta[1:],
        ),
        (
            "That is θ. Go one step further, and use it on the new rows.",
            lambda table, y, new_rows: ReferenceFit(y, *table.T).theta,
        ),
        (
            "Those are the fitted values, not the predictions for the new observations.",
            lambda table, y, new_rows: ReferenceFit(y, *table.T).predict(*table.T),
        ),
    ]
    return build_function_part(
        "Fit, then predict",
        cases,
        mistakes,
        key=lambda table, y, new_rows: ReferenceFit(y, *table.T).predict(*new_rows.T),
    )


# %% [markdown] question="function"
# Write `fit_and_predict(table, y, new)` with the normal equation. `table` and `new` are NumPy
# arrays with a row for each ride and a column for each predictor, but no column of ones. Fit `y` on
# `table`, with an intercept, and return a prediction for each row of `new`. It must work for any
# number of predictors, and for a single new row.


# %% tags=["answer"]
def fit_and_predict(table, y, new):
    ### BEGIN SOLUTION
    X = np.column_stack([np.ones(len(table)), table])
    theta = np.linalg.solve(X.T @ X, X.T @ y)
    return theta[0] + new @ theta[1:]
    ### END SOLUTION


sheet.check("function", fit_and_predict)

# %% [markdown] tags=["explanation"]
# The first two lines are the `fit` of the lesson's class, and the last is its `predict`. The new
# rides need the intercept as much as the old ones did: add `theta[0]`, or give them a column of
# ones too.
