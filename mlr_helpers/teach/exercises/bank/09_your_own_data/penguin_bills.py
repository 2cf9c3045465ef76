"""A slope that changes sign in a sample of penguins, and its written interpretation."""

from mlr_helpers.datasets import load
from mlr_helpers.teach.exercises import Draw, Numbers, Part, Written, require

PENGUINS = load("penguins")[["bill_depth_mm", "flipper_length_mm", "body_mass_g"]].dropna()


def generate(draw: Draw) -> Part:
    sample = draw.rows(PENGUINS, 40).to_numpy()
    X1, X2, y = (sample - sample.mean(axis=0)).T
    pairs = [(X1, X1), (X2, X2), (X1, X2), (X1, y), (X2, y)]
    # The offset keeps an exact tie from rounding by floating-point error.
    s11, s22, s12, s1y, s2y = (round(float(a @ b) + 1e-6) for a, b in pairs)
    D = s11 * s22 - s12**2
    simple, partial = s1y / s11, (s22 * s1y - s12 * s2y) / D
    require(simple < -50, partial > 10)
    slopes = Numbers(
        "bills",
        "Bill depth and body mass",
        marks=2,
        key={"slope alone": simple, "slope with flipper length": partial},
        decimals=1,
        mistakes=[
            ("Adding a correlated predictor changes the slope.", [simple, simple]),
            ("Σx₁x₂ is negative. Keep its sign.", [simple, (s22 * s1y + s12 * s2y) / D]),
            ("That is the slope of flipper length.", [simple, (s11 * s2y - s12 * s1y) / D]),
        ],
    )
    meaning = Written("interpretation", "Interpret the two slopes", marks=4, needs=["bills"])
    sums = {"sum": ["Σx₁²", "Σx₂²", "Σx₁x₂", "Σx₁y", "Σx₂y"], "value": [s11, s22, s12, s1y, s2y]}
    return Part([slopes, meaning], {"penguin_sums": sums})


# %% [markdown] question="bills"
# These corrected sums come from real measurements of forty Antarctic penguins, of mixed species.
# $X_1$ is bill depth in mm, $X_2$ is flipper length in mm, and $y$ is body mass in grams. Give the
# slope of bill depth when it is the only predictor, and then when flipper length is also in the
# model, each to {{decimals}}.

# %%
penguin_sums = sheet.table("penguin_sums").set_index("sum")
penguin_sums.T

# %% tags=["answer"]
### BEGIN SOLUTION
s11, s22, s12, s1y, s2y = penguin_sums["value"]
D = s11 * s22 - s12**2
alone = s1y / s11
with_flipper = (s22 * s1y - s12 * s2y) / D
print(f"{alone:.1f} alone, and {with_flipper:.1f} with flipper length")
### END SOLUTION
sheet.check("bills", [alone, with_flipper])

# %% [markdown] tags=["working"]
# - Alone, the slope is ${{s1y}} / {{s11}} = {{alone:.1f}}$.
# - $D = {{s11}} \times {{s22}} - {{s12:p}}^2 = {{D}}$
# - With flipper length, it is
#   $({{s22}} \times {{s1y:p}} - {{s12:p}} \times {{s2y}}) / {{D}} = {{with_flipper:.1f}}$.

# %% [markdown] tags=["explanation"]
# The two slopes would agree if $\Sigma x_1x_2$ were zero. Here it is far from zero, and even the
# sign changes.

# %% [markdown] question="interpretation"
# Write four or five sentences for a biologist who knows no regression. Say what each slope in
# question {{number bills}} means, with its units. Explain why they differ, and say whether either
# shows what a deeper bill does to a penguin's mass.

# %% [markdown] tags=["explanation"]
# Among all these penguins, those whose bills are one millimetre deeper are lighter on average, by
# the size of the first slope, in grams. Among penguins with the same flipper length, they are
# heavier on average, by the second slope, in grams. The two differ because deep bills go with short
# flippers, and birds with short flippers are light: the first slope mixes the two patterns. Neither
# slope shows an effect of bill depth. The birds were only observed, and species or sex could
# account for either.

# %% [markdown] tags=["rubric"]
# One mark for each of these. Mark the first two against the student's own slopes.
#
# - Reads the first slope as an average difference in grams per millimetre, with its direction.
# - Reads the second as a comparison of penguins with the same flipper length.
# - Explains the change by flipper length's link with both bill depth and mass.
# - Claims no cause, and gives a reason: the data are observational, or a variable is omitted.
