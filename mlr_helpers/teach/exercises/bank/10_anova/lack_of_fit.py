"""Lack of fit."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import (
    compute_f,
)


def generate(draw: Draw) -> Part:
    # Integer arithmetic: two replicates at each of four equally spaced values, with integer means.
    means = draw.integer(20, 40) + np.cumsum(draw.integers(4, 0, 12))
    deviations = draw.integers(4, 1, 4)
    pure_error = 2 * int(deviations @ deviations)
    # The line's residuals are the projections on the quadratic and cubic orthogonal contrasts.
    quadratic, cubic = int(means @ [1, -1, -1, 1]), int(means @ [-1, 3, -3, 1])
    rss = (5 * quadratic**2 + cubic**2 + 10 * pure_error) / 10
    lack_of_fit = rss - pure_error
    require(lack_of_fit > 5)
    question = Numbers(
        "lack",
        "Lack of fit",
        marks=2,
        key={"pure error": pure_error, "F": compute_f(lack_of_fit, 2, pure_error, 4)},
        decimals=(0, 2),
        mistakes=[
            (
                "The line's RSS includes the pure error. Subtract it to find the lack of fit.",
                [pure_error, compute_f(rss, 2, pure_error, 4)],
            ),
            (
                "The line has two coefficients. Subtract both from the number of means.",
                [pure_error, compute_f(lack_of_fit, 3, pure_error, 4)],
            ),
            (
                "Pure error loses one df for each mean, so it has fewer than the line's RSS.",
                [pure_error, compute_f(lack_of_fit, 2, pure_error, 6)],
            ),
            (
                "Square each replicate's deviation from its mean, not the difference of the pair.",
                [2 * pure_error, compute_f(rss - 2 * pure_error, 2, 2 * pure_error, 4)],
            ),
        ],
        follows={"F": lambda v: compute_f(rss - v["pure error"], 2, v["pure error"], 4)},
    )
    signs = np.array([draw.pick([-1, 1]) for _ in means])
    table = {
        "hours": [1, 2, 3, 4],
        "first strength": means + signs * deviations,
        "second strength": means - signs * deviations,
    }
    return Part([question], {"glue": table}, {"line": {"RSS": rss}})


# %% [markdown] question="lack"
# This draws on an optional section of lesson 10. Eight glued joints were tested for strength, two
# after each drying time. A straight line for strength against hours has the RSS below. Test the
# line against a full model with a separate mean for each drying time. Give the pure error sum of
# squares, which is that full model's RSS and a whole number, and the lack-of-fit $F$ to
# {{decimals F}}.

# %%
glue, line = sheet.table("glue").set_index("hours"), sheet.given("line")
display(glue, line)

# %% tags=["answer"]
### BEGIN SOLUTION
deviations = glue.sub(glue.mean(axis=1), axis=0).to_numpy()
pure_error = (deviations**2).sum()
n, m = glue.size, len(glue)
F = ((line.RSS - pure_error) / (m - 2)) / (pure_error / (n - m))
print(f"Pure error {pure_error:.0f}, F = {F:.2f} on {m - 2} and {n - m} df")
### END SOLUTION
sheet.check("lack", [pure_error, F])

# %% [markdown] tags=["working"]
# Subtract each drying time's mean from its two strengths.
#
# {{pd.DataFrame({"hours": glue.index, "mean": glue.mean(axis=1),
# "first less mean": deviations[:, 0], "second less mean": deviations[:, 1]})}}
#
# The pure error is ${{deviations**2:sum}} = {{pure_error}}$, on ${{n}} - {{m}} = {{n - m}}$ df. The
# lack of fit has ${{m}} - 2 = {{m - 2}}$ df.
#
# $$F = \frac{({{line.RSS}} - {{pure_error}}) / {{m - 2}}}{{{pure_error}} / {{n - m}}} = {{F:.2f}}$$

# %% [markdown] tags=["explanation"]
# Pure error is the scatter of the replicates about their own means. The rest of the line's RSS
# measures how far those means lie from the line. This is a partial F test like any other: the full
# model has a coefficient for each drying time, and the reduced model has an intercept and a slope.
