"""The sampling distribution of two slopes."""

import numpy as np

from mlr_helpers.teach.exercises import Choice, Draw, Part, require


def generate(draw: Draw) -> Part:
    # A quantity is most precise when it is constant along the major axis of the scatter.
    directions = {"b1": (0, 1), "b2": (1, 0), "b1 + b2": (0.7, -0.7), "b1 − b2": (0.7, 0.7)}
    best = draw.pick(list(directions))
    require(best == "b1 + b2" or not draw.is_practice)  # typical of multicollinearity
    dx, dy = directions[best]
    major, minor = draw.normal(200, 0, 0.8).clip(-2.8, 2.8), draw.normal(200, 0, 0.13)
    b1 = np.round(draw.integer(3, 6) + dx * major - dy * minor, 2)
    b2 = np.round(draw.integer(3, 6) + dy * major + dx * minor, 2)
    hint_texts = {
        "b1": "Look at how far the points spread from left to right.",
        "b2": "Look at how far the points spread from bottom to top.",
        "b1 + b2": "Add the two coordinates at each end of the scatter. Do the sums agree?",
        "b1 − b2": "Subtract the two coordinates at each end of the scatter. Do the results agree?",
    }
    question = Choice(
        "plot",
        "The sampling distribution of two slopes",
        marks=1,
        right=f"The value of {best}.",
        wrong={f"The value of {name}.": hint for name, hint in hint_texts.items() if name != best},
    )
    return Part([question], {"cloud": {"b1": b1, "b2": b2}})


# %% [markdown] question="plot"
# Each point below stands for the slopes from one simulated repeat of the same study. The two axes
# have the same scale. Which quantity would a single study pin down best?

# %% alt="A long, thin scatter of points, with b1 across and b2 up, on axes of equal scale."
estimates = sheet.table("cloud")
fig, ax = plt.subplots(figsize=(5.2, 5))
ax.scatter(estimates["b1"], estimates["b2"], s=18, alpha=0.6)
offsets = np.array([-3.2, 3.2])
ax.set(xlim=estimates["b1"].mean() + offsets, ylim=estimates["b2"].mean() + offsets, aspect="equal")
ax.set(xlabel="b1", ylabel="b2", title="The slopes vary from study to study")
ax.grid()
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
b1, b2 = estimates["b1"], estimates["b2"]
sds = estimates.assign(**{"b1 + b2": b1 + b2, "b1 − b2": b1 - b2}).std()
print(sds.round(2).to_string())
choice = sheet.letter("plot", f"of {sds.idxmin()}.")
print(choice)
### END SOLUTION
sheet.check("plot", choice)

# %% [markdown] tags=["explanation"]
# A quantity is well known if it hardly changes from one end of the scatter to the other. An upright
# scatter fixes $b_1$, and a flat one $b_2$. One that falls along the diagonal fixes the sum: that
# is the mark of positively correlated predictors, so that either can take the credit. One that
# rises along the diagonal fixes the difference, and comes from negatively correlated predictors.
