"""Batches at a plant."""

from typing import Any

import numpy as np

from mlr_helpers.teach.exercises import Choice, Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.reference import (
    ReferenceFit,
)
from mlr_helpers.teach.exercises.bank.sampling import round_to_int


def generate(draw: Draw) -> Part:
    n = 24
    heat, hours, errors = draw.normal(n, 70, 4), draw.normal(n, 6, 1), draw.normal(n, 0, 1.2)
    leverage_row, influential_row, outlier_row = unusual_rows = draw.shuffled(range(n))[:3]
    heat[unusual_rows] = 70, 70 + draw.pick([-14, 14]), 70
    hours[unusual_rows] = 11, 6, 6
    errors[unusual_rows] = 0, draw.pick([-7.5, 7.5]), draw.pick([-6.5, 6.5])
    heat, hours = round_to_int(heat), np.round(hours, 1)
    output = np.round(5 + draw.decimal(0.6, 1.2, 2) * heat + 2 * hours + errors, 1)
    fit = ReferenceFit(output, heat, hours)
    h, e = fit.leverage, fit.residuals
    D = e**2 * h / (3 * fit.s**2 * (1 - h) ** 2)  # Cook's distances
    for values, row in [(h, leverage_row), (np.abs(e), outlier_row), (D, influential_row)]:
        require(values[row] > 1.1 * np.delete(values, row).max())
    require(D[influential_row] > 1, D[leverage_row] < 0.2, D[outlier_row] < 0.3)

    def compute_slope_change(row: int) -> float:
        refit = ReferenceFit(*(np.delete(column, row) for column in (output, heat, hours)))
        return refit.theta[1] - fit.theta[1]

    def compute_chosen_change(v: Any) -> Any:
        """Return the change in the slope without the observation that the student chose."""
        changes = -(fit.inverse_gram @ fit.X.T)[1] * e / (1 - h)
        return sum(((v["Cook"] - i) ** 2 < 0.25) * change for i, change in enumerate(changes, 1))

    row_numbers = [leverage_row + 1, outlier_row + 1, influential_row + 1]
    slope_change = compute_slope_change(influential_row)
    labels = ["leverage", "residual", "Cook", "change"]
    investigation = Numbers(
        "influence",
        "Which observation matters?",
        marks=3,
        key=dict(zip(labels, [*row_numbers, slope_change], strict=True)),
        decimals=(0, 0, 0, 3),
        mistakes=[
            (hints.ZERO_BASED, [leverage_row, outlier_row, influential_row, slope_change]),
            (
                "You left out the batch of most leverage. Unusual need not mean influential.",
                [*row_numbers, compute_slope_change(leverage_row)],
            ),
            (
                "You left out the batch with the largest residual. Does it have the leverage to "
                "tilt the plane?",
                [*row_numbers, compute_slope_change(outlier_row)],
            ),
            (
                "That is the new slope. The question asks how much it changed.",
                [*row_numbers, fit.theta[1] + slope_change],
            ),
        ],
        media=["notebook", "site", "quiz"],
        follows={"change": compute_chosen_change},
    )
    action = Choice(
        "action",
        "What to do about it",
        marks=1,
        right="Keep the batch, and report the slope both with and without it, saying why.",
        wrong={
            "Drop the batch, since a Cook's distance this large shows that it is an error.": (
                "Cook's distance says that an observation matters. Can it say that it is wrong?"
            ),
            "Keep the batch, and say nothing of it, since the record has been checked.": (
                "Would a reader want to know how much of the slope rests on a single batch?"
            ),
            "Drop the batch, refit, and go on until no row has much influence left.": (
                "Some batch is always the most influential. What would all that trimming do to s "
                "and to the intervals?"
            ),
        },
    )
    table = {"output": output, "heat": heat, "hours": hours}
    return Part([investigation, action], {"batches": table})


# %% [markdown]
# ## Batches at a plant
#
# A plant models the `output` of a batch, in kilograms, from its `heat` in °C and its `hours` in the
# tank. The batches are numbered from one.

# %%
batches = sheet.table("batches")
batches.head()

# %% [markdown] question="influence" data=["batches"]
# 1. Fit the model. Find the observation with the greatest leverage, the observation whose residual
#    $e$ is largest in size, and the observation with the greatest Cook's distance. Give each
#    observation's number.
# 2. Leave out the one observation that has most influence on the fit, and fit again. Find the
#    change in the slope of `heat`, new less old, to {{decimals change}}.
#
# Try leaving out each of the other two as well.

# %% tags=["answer"]
### BEGIN SOLUTION
model = mlr.fit(batches, "output", ["heat", "hours"])
max_leverage_row = model.leverage.idxmax()
max_residual_row = model.residuals.abs().idxmax()
max_cook_row = model.cooks_distance.idxmax()
changes = {}
for i in [max_leverage_row, max_residual_row, max_cook_row]:
    refit = mlr.fit(batches.drop(i), "output", ["heat", "hours"])
    changes[i] = refit.coefficients["heat"] - model.coefficients["heat"]
    print(
        f"Batch {i:2}: h = {model.leverage[i]:.2f}, e = {model.residuals[i]:z5.1f}, "
        f"Cook {model.cooks_distance[i]:.2f}; the slope changes by {changes[i]:+z.3f}"
    )
change = changes[max_cook_row]
### END SOLUTION
sheet.check("influence", [max_leverage_row, max_residual_row, max_cook_row, change])

# %% [markdown] tags=["explanation"]
# They are three different observations. The one with most leverage ran for an unusual time, but
# agrees with the rest. The one with the largest residual lies in the middle of the predictors,
# where it can lift or lower the plane a little but hardly tilt it. The third is both unusual in
# heat and off the plane, and it takes both to move a slope far.

# %% [markdown] question="action"
# You look up the most influential batch. Its record is correct, and it was made by the same process
# as the others. What should your report do?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("action", "with and without")
print(choice)
### END SOLUTION
sheet.check("action", choice)

# %% [markdown] tags=["explanation"]
# Influence is a reason to look at an observation, not evidence that it is wrong. A true record
# belongs in the data, and it may be the only sign that the model fails at such a heat. But readers
# should know that the slope leans on it. More batches at that heat would settle the matter.
