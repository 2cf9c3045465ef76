"""Read four intervals."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part
from mlr_helpers.teach.exercises.bank.builders import build_two_part_choice


def generate(draw: Draw) -> Part:
    features = draw.shuffled(["dishwasher", "freezer", "aquarium", "home office"])
    small, inconclusive, large, negligible = features
    sign = draw.pick([-1, 1])
    intervals = {  # (estimate, margin of error)
        small: (draw.integer(40, 55), draw.integer(18, 28)),
        inconclusive: (sign * draw.integer(5, 25), draw.integer(210, 270)),
        large: (draw.integer(240, 300), draw.integer(60, 100)),
        negligible: (-sign * draw.integer(8, 16), draw.integer(35, 55)),
    }
    names = sorted(intervals)
    estimate, margin = np.array([intervals[name] for name in names]).T
    question = build_two_part_choice(
        "plot",
        "Read four intervals",
        "The {} has a clear link that is too small to matter. For the {}, the data cannot tell "
        "whether the link matters.",
        (
            [small, large],
            "A link is too small to matter only if its whole interval is in the band.",
        ),
        (
            [inconclusive, negligible],
            "An interval can hold zero and still settle the matter. Which runs both inside and "
            "outside the band?",
        ),
    )
    table = {
        "feature": names,
        "estimate": estimate,
        "lower": estimate - margin,
        "upper": estimate + margin,
    }
    return Part([question], {"features": table})


# %% [markdown] question="plot"
# A large survey compared the electricity use of homes with and without each of four features,
# holding other things constant. The bars are 95% confidence intervals. It was agreed beforehand
# that a difference inside the grey band is too small to matter. Call a link *clear* if its interval
# rules out zero. Which statement is right?
# <!-- check: 95 -->

# %% alt="Four estimates with horizontal interval bars, one for each feature, over a grey band centred on zero. The bars differ in position and in length."
features = sheet.table("features").set_index("feature")
fig, ax = plt.subplots(figsize=(7.5, 3.4))
ax.axvspan(-100, 100, color="0.9")
ax.axvline(0, color="C6", linewidth=1.2)
ax.hlines(features.index, features["lower"], features["upper"], linewidth=3)
ax.plot(features["estimate"], features.index, "o", markersize=9)
ax.set(xlabel="Difference in use (kWh a year)", title="Homes with a feature, less those without")
ax.margins(y=0.15)
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
is_negligible = (features["lower"] > -100) & (features["upper"] < 100)
contains_zero = (features["lower"] < 0) & (features["upper"] > 0)
small = (is_negligible & ~contains_zero).idxmax()
inconclusive = (~is_negligible & contains_zero).idxmax()
choice = sheet.letter(
    "plot", f"{small} has a clear link that is too small to matter. For the {inconclusive}"
)
print(choice)
### END SOLUTION
sheet.check("plot", choice)

# %% [markdown] tags=["explanation"]
# Ask two things of each interval: does it rule out zero, and does it rule out a difference that
# matters? All four pairs of answers appear here. Two intervals hold zero, yet they say very
# different things: the short one that any link is small, and the long one that we do not know. A
# p-value alone would not tell them apart.
