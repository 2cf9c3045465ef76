"""Two slopes in one picture."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank.builders import (
    build_two_part_choice,
    get_sign_labels,
)
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit


def generate(draw: Draw) -> Part:
    # The signs of the slope of X1 within each group, and with the groups pooled.
    within, shift_sign = draw.pick([-1, 1]), draw.pick([-1, 1])
    pooled = within * draw.pick([-1, -1, 1])
    require(pooled != within or not draw.is_practice)  # practice shows a reversal
    X2 = np.repeat([1, 2, 3], 15)
    center, deviation = 6 * shift_sign * (X2 - 2), draw.normal(45, 0, 1.6)
    X1 = np.round(15 + center + deviation, 1)
    mean_y = 40 + 2.2 * pooled * center + 1.4 * within * deviation
    y = np.round(mean_y + draw.normal(45, 0, 0.9), 1)
    require(pooled * ReferenceFit(y, X1).theta[1] > 1)
    require(within * ReferenceFit(y, X1, X2).theta[1] > 1)
    question = build_two_part_choice(
        "plot",
        "Two slopes in one picture",
        "Alone, X1 has a {} slope. With X2 in the model, it has a {} slope.",
        (get_sign_labels(pooled), "For X1 alone, ignore the markers and follow all the points."),
        (get_sign_labels(within), "To hold X2 constant, look at one kind of marker at a time."),
    )
    return Part([question], {"groups": {"y": y, "X1": X1, "X2": X2}})


# %% [markdown] question="plot"
# In this table $X_2$ takes three values, each with its own marker. Without fitting anything, say
# what sign the slope of $X_1$ has, alone and with $X_2$ held constant.

# %% alt="A scatter plot of y against X1, with three clusters of points: circles, squares and triangles, one for each value of X2. Each cluster has a tilt, and so has the row of clusters."
groups = sheet.table("groups")
fig, ax = plt.subplots()
for (value, rows), marker in zip(groups.groupby("X2"), "os^", strict=True):
    ax.scatter(rows["X1"], rows["y"], marker=marker, label=f"X2 = {value}")
ax.set(xlabel="X1", ylabel="y", title="Three groups")
fig.legend(loc="outside right center")
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
X1_slopes = [mlr.fit(groups, "y", terms).coefficients["X1"] for terms in (["X1"], ["X1", "X2"])]
print(f"Alone {X1_slopes[0]:.1f}, with X2 {X1_slopes[1]:.1f}")
simple_sign, partial_sign = np.where(np.array(X1_slopes) > 0, "positive", "negative")
choice = sheet.letter("plot", f"{simple_sign} slope. With X2 in the model, it has a {partial_sign}")
print(choice)
### END SOLUTION
sheet.check("plot", choice)

# %% [markdown] tags=["explanation"]
# The simple regression on $X_1$ cannot see the markers, so it follows the row of clusters. With
# $X_2$ in the model, the partial slope compares points that share a marker, so it follows the tilt
# inside each cluster. Nothing forces the two to agree, in size or in sign. When the signs differ,
# it is Simpson's paradox.
