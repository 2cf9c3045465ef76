"""Which could be least squares?"""

import numpy as np

from mlr_helpers.teach.exercises import Choice, Draw, Part
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit
from mlr_helpers.teach.exercises.bank.sampling import shuffle_panels


def generate(draw: Draw) -> Part:
    X1 = np.round(np.linspace(1, 12, 30) + draw.normal(30, 0, 0.1), 1)
    x = X1 - X1.mean()
    curvature = draw.pick([-0.1, 0.1]) * x**2

    def sample_residuals() -> np.ndarray:
        return ReferenceFit(curvature + draw.normal(30, 0, 0.6), X1).residuals

    slope, offset = draw.pick([-0.55, 0.55]), draw.pick([-2.2, 2.2])
    candidates = {
        "fitted": sample_residuals(),
        "offset": sample_residuals() + offset,
        "sloped": sample_residuals() + slope * x,
        "both": sample_residuals() - offset - slope * x,
    }
    panels, numbers = shuffle_panels(draw, {name: np.round(e, 2) for name, e in candidates.items()})
    question = Choice(
        "plot",
        "Which could be least squares?",
        marks=1,
        right=f"Panel {numbers['fitted']}.",
        wrong={
            f"Panel {numbers['offset']}.": "Would those residuals add up to zero?",
            f"Panel {numbers['sloped']}.": "Those add up to zero. Would ΣX1·e be zero as well?",
            f"Panel {numbers['both']}.": "Picture the best straight line through those points. "
            "Least squares would already have added it to the fit.",
        },
    )
    return Part([question], {"panels": {"X1": X1, **panels}})


# %% [markdown] question="plot"
# Four people each fitted a straight line, $\hat y = b_0 + b_1 X_1$, to some data of their own. Only
# one of them used least squares. Which panel shows that person's residuals?

# %% alt="Four panels of residuals against X1, each with a line at zero. All four sets of points bend; they differ in height and in tilt."
panels = sheet.table("panels").set_index("X1")
fig, axes = plt.subplots(2, 2, figsize=(8, 5.6), sharex=True, sharey=True)
for ax, name in zip(axes.flat, panels, strict=True):
    ax.axhline(0, color="C6", linewidth=1.2)
    ax.scatter(panels.index, panels[name], s=25)
    ax.set(title=name, xlabel="X1", ylabel="Residual")
    ax.label_outer()
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
sums = panels.apply(lambda e: [e.sum(), e @ panels.index]).set_axis(["Σe", "ΣX1·e"])
print(sums.round().astype(int))  # the residuals are rounded, so the sums are only near zero
choice = sheet.letter("plot", sums.abs().sum().idxmin())
print(choice)
### END SOLUTION
sheet.check("plot", choice)

# %% [markdown] tags=["explanation"]
# Least-squares residuals are orthogonal to the ones, so they average zero. They are orthogonal
# to $X_1$ too, so they have no overall tilt. They may still bend: $X_1^2$ is not a column of
# $X$, so the equation asks nothing of it. The best straight line need not be a good model.
