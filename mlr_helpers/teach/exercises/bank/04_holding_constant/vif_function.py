"""Variance inflation factors."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.builders import build_function_part
from mlr_helpers.teach.exercises.bank.reference import solve_least_squares
from mlr_helpers.teach.exercises.bank.sampling import sample_predictors


def compute_tolerances(table: np.ndarray, intercept: bool = True) -> np.ndarray:
    """Return 1 − R² (the reciprocal of the VIF) of each column regressed on the others."""
    centered = table - table.mean(axis=0)
    columns, tolerances = centered if intercept else table, []
    for j, column in enumerate(columns.T):
        others = np.delete(columns, j, axis=1)
        e = column - others @ solve_least_squares(others, column)
        tolerances.append(e @ e / (centered[:, j] @ centered[:, j]))
    return np.array(tolerances)


def generate(draw: Draw) -> Part:
    a, b = sample_predictors(draw, 14, 2).T
    low, high = draw.integer(1, 4), draw.integer(5, 9)
    grid = np.array([[low, low], [low, high], [high, low], [high, high]], dtype=float)
    cases = {
        "three predictors": (sample_predictors(draw, 12, 3),),
        "two predictors": (sample_predictors(draw, 9, 2),),
        "a column that is nearly the sum of two others": (
            np.column_stack([a, b, np.round(a + b + draw.normal(14, 0, 0.5), 1)]),
        ),
        "two uncorrelated predictors": (grid,),
    }
    mistakes = [
        (hints.NO_ONES, lambda table: 1 / compute_tolerances(table, intercept=False)),
        (
            "Those are the values of R². One step is left.",
            lambda table: 1 - compute_tolerances(table),
        ),
        ("That is the tolerance, 1 − R². A VIF rises with multicollinearity.", compute_tolerances),
        (
            "You have squared R² once more. It is a square already.",
            lambda table: 1 / (1 - (1 - compute_tolerances(table)) ** 2),
        ),
    ]
    return build_function_part(
        "Variance inflation factors",
        cases,
        mistakes,
        key=lambda table: 1 / compute_tolerances(table),
    )


# %% [markdown] question="function"
# Write `compute_vifs(table)`, which takes a NumPy array with a column for each of two or more
# predictors, and returns the VIF of every column. Regress each on all the others, with an
# intercept, and use that fit's $R^2$. Three tools will help: `table[:, j]` is column `j`,
# `np.delete(table, j, axis=1)` is the table without it, and
# `mlr.LinearRegression().fit(X, y).score(X, y)` is a fit's $R^2$.


# %% tags=["answer"]
def compute_vifs(table):
    ### BEGIN SOLUTION
    factors = []
    for j in range(table.shape[1]):
        column, others = table[:, j], np.delete(table, j, axis=1)
        r_squared = mlr.LinearRegression().fit(others, column).score(others, column)
        factors.append(1 / (1 - r_squared))
    return factors
    ### END SOLUTION


sheet.check("function", compute_vifs)

# %% [markdown] tags=["explanation"]
# The tolerance, $1 - R^2$, is the share of a predictor's variation that the others cannot explain,
# and its partial slope rests on that share alone. Uncorrelated predictors keep all of it, so their
# VIF is one, the least possible. Notice that the response plays no part.
