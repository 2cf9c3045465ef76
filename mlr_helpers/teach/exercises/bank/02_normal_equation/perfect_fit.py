"""What a perfect fit is worth."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.reference import (
    add_intercept_column,
    solve_least_squares,
)


def generate(draw: Draw) -> Part:
    X1, X2, X3 = draw.integers(20, 2, 15), draw.integers(20, 0, 12), draw.integers(20, 0, 4)
    y = np.round(4 + 2.2 * X1 + 0.6 * X2 + 1.2 * X3 + draw.normal(20, 0, 1.5), 1)
    X = add_intercept_column(X1, X2, X3)

    def compute_errors(n: int, columns: np.ndarray = X) -> np.ndarray:
        return y - columns @ solve_least_squares(columns[:n], y[:n])

    require(np.linalg.cond(X[:4]) < 300)
    mae_4, mae_15 = (np.abs(compute_errors(n)[15:]).mean() for n in (4, 15))
    require(2.03 * mae_15 < mae_4 < 19.97)
    # With four rows the value can be an exact rounding tie, so remove floating-point error.
    mae_4 = round(mae_4, 9)
    key = {"fit on 4 rides": mae_4, "fit on 15 rides": mae_15}
    mistakes = [
        (hints.NO_ONES, [np.abs(compute_errors(n, X[:, 1:])[15:]).mean() for n in (4, 15)]),
        (
            "Prediction errors of opposite sign have cancelled. Take absolute values first.",
            [round(compute_errors(n)[15:].mean(), 9) for n in (4, 15)],
        ),
        (
            "Those are the residuals of the rides that were fitted. Use the last five rides.",
            [0, np.abs(compute_errors(15)[:15]).mean()],
        ),
    ]
    question = Numbers(
        "perfect",
        "What a perfect fit is worth",
        marks=3,
        key=key,
        decimals=2,
        mistakes=mistakes,
        media=["notebook", "site", "quiz"],
    )
    return Part([question], {"rides": {"y": y, "X1": X1, "X2": X2, "X3": X3}})


# %% [markdown] question="perfect"
# Here are twenty taxi rides: $y$ is the fare in euros, $X_1$ the distance, $X_2$ the minutes spent
# waiting and $X_3$ the number of bags. One clerk fits all three predictors to the first four rides,
# and is delighted to match every fare. Another fits them to the first fifteen rides, and matches
# few fares or none.
#
# 1. Make both fits, each with an intercept.
# 2. Use each to predict the last five rides, which neither has seen.
# 3. For each fit, find the **mean absolute error**: the mean size of its five prediction errors,
#    $|y - \hat y|$.
#
# Give both in euros, to {{decimals}}. `rides.head(4)` is the first four rows, and
# `rides.tail(5)` the last five.

# %% data=["rides"]
rides = sheet.table("rides")
rides.head()

# %% tags=["answer"]
### BEGIN SOLUTION
X, y = np.column_stack([np.ones(len(rides)), rides[["X1", "X2", "X3"]]]), rides["y"].to_numpy()
thetas = [np.linalg.solve(X[:n].T @ X[:n], X[:n].T @ y[:n]) for n in (4, 15)]
mae_four_rides, mae_fifteen_rides = (np.abs(y[15:] - X[15:] @ theta).mean() for theta in thetas)
print(f"From four rides €{mae_four_rides:.2f}, from fifteen €{mae_fifteen_rides:.2f}")
### END SOLUTION
sheet.check("perfect", [mae_four_rides, mae_fifteen_rides])

# %% [markdown] tags=["explanation"]
# Four rides give four equations in four coefficients, so the first fit would have been perfect
# whatever the fares. It bends to the chance scatter in those rides, and here its prediction errors
# are more than twice as large. The second fit has degrees of freedom to spare, so much of the
# scatter averages out.
