"""Read an interaction."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank.builders import build_two_part_choice, get_sign_labels


def generate(draw: Draw) -> Part:
    b2, b3 = draw.pick([-1, 1]) * draw.integer(8, 11), draw.pick([-1, 1]) * 2.2
    require(b2 * b3 < 0 or not draw.is_practice)  # the practice variant shows lines that cross
    x = np.round(np.tile(np.linspace(0.3, 10, 20), 2) + draw.normal(40, 0, 0.08), 1)
    group = np.repeat([0, 1], 20)
    y = np.round(25 + 3.4 * x + group * (b2 + b3 * x) + draw.normal(40, 0, 1.3), 1)
    question = build_two_part_choice(
        "plot",
        "Read an interaction",
        "b2 is {}, and b3 is {}.",
        (get_sign_labels(b2), "For b2, put X1 = 0 into the equation of each line, and look there."),
        (get_sign_labels(b3), "For b3, compare how steep the lines are, not how high they lie."),
    )
    return Part([question], {"lines": {"y": y, "X1": x, "G": group}})


# %% [markdown] question="plot"
# $G$ is a dummy, and the two lines below are the fitted model
#
# $$\hat y = b_0 + b_1 X_1 + b_2 G + b_3 G X_1.$$
#
# From the picture alone, what are the signs of $b_2$ and $b_3$?

# %% alt="Points of y against X1 in two groups, circles for G = 0 and triangles for G = 1. Each group has a rising fitted line, drawn from X1 = 0. The lines differ in height and in steepness."
lines = sheet.table("lines")
model = mlr.fit(lines, "y", ["X1", "G", ("G", "X1")])
fig, ax = plt.subplots()
for (G, rows), marker in zip(lines.groupby("G"), "o^", strict=True):
    endpoints = rows.head(2).assign(X1=np.array([0, 10.5]))
    ax.scatter(rows["X1"], rows["y"], marker=marker, label=f"G = {G}")
    ax.plot(endpoints["X1"], model.predict(endpoints))
ax.set(xlabel="X1", ylabel="y", xlim=(0, 10.5), title="A line for each group")
ax.legend()
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
b2, b3 = np.where(model.coefficients.iloc[2:] > 0, "positive", "negative")
choice = sheet.letter("plot", f"b2 is {b2}, and b3 is {b3}")
print(choice)
### END SOLUTION
sheet.check("plot", choice)

# %% [markdown] tags=["explanation"]
# Where $G$ is zero, the line is $b_0 + b_1 X_1$. Where it is one, the line is
# $(b_0 + b_2) + (b_1 + b_3) X_1$. So $b_3$ is the difference in slope, and the main effect $b_2$ is
# the gap at the left edge, where $X_1$ is zero, and only there. Elsewhere the gap is
# $b_2 + b_3 X_1$, which may even have the other sign.
