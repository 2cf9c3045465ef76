"""Where the model has not been."""

import numpy as np

from mlr_helpers.teach.exercises import Choice, Draw, Part


def generate(draw: Draw) -> Part:
    slope, sign = draw.pick([-1, 1]), draw.pick([-1, 1])
    position = np.linspace(-20, 20, 70) + draw.normal(70, 0, 0.5)
    X1 = np.round(50 + position, 1)
    X2 = np.round(50 + slope * position + draw.normal(70, 0, 2.5), 1)
    offsets = {"outside": (10, -10), "middle": (1, 2), "end": (18, 17), "other end": (-16, -17)}
    order = draw.shuffled(offsets)
    options = {name: f"Point {number}." for number, name in enumerate(order, start=1)}
    end_hint = "That point is far from the centre, but the training set surrounds it."
    question = Choice(
        "outside",
        "Where the model has not been",
        marks=1,
        right=options["outside"],
        wrong={
            options["middle"]: "That point is near the means, where a fit is at its surest.",
            options["end"]: end_hint,
            options["other end"]: end_hint,
        },
    )
    new_points = {
        "X1": [50 + sign * offsets[name][0] for name in order],
        "X2": [50 + sign * slope * offsets[name][1] for name in order],
    }
    return Part([question], {"seen": {"X1": X1, "X2": X2}, "new": new_points})


# %% [markdown] question="outside"
# A model was fitted on $X_1$ and $X_2$, with the training set shown as dots. Each numbered point
# lies within the range of both predictors. At which one would you trust the prediction least?

# %% alt="The training set forms a narrow diagonal band in the plane of X1 and X2. Four numbered new points are marked as diamonds."
train_set, new_data = sheet.table("seen"), sheet.table("new")
fig, ax = plt.subplots(figsize=(5.6, 5))
ax.scatter(train_set["X1"], train_set["X2"], s=18, alpha=0.5)
ax.scatter(new_data["X1"], new_data["X2"], s=300, marker="D", color="C1", edgecolors="black")
for number, point in new_data.iterrows():
    ax.text(*point, number, ha="center", va="center_baseline", fontweight="bold")
ax.set(xlabel="X1", ylabel="X2", title="The training set and four new points")
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
X = np.column_stack([np.ones(len(train_set)), train_set])
X_new = np.column_stack([np.ones(len(new_data)), new_data])
h = np.diag(X_new @ np.linalg.solve(X.T @ X, X_new.T))
print(f"Leverages of the four points: {h.round(2)}")
choice = sheet.letter("outside", f"Point {h.argmax() + 1}.")
print(choice)
### END SOLUTION
sheet.check("outside", choice)

# %% [markdown] tags=["explanation"]
# The point off the band has an ordinary $X_1$ and an ordinary $X_2$, but no training observation
# has that *combination*. The plane is poorly pinned down across the band, and nothing shows that a
# plane is even the right shape out there. Checking each predictor's range would miss this hidden
# extrapolation; leverage does not.
