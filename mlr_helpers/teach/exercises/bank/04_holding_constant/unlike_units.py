"""Slopes on one scale."""

from fractions import Fraction

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank import hints


def generate(draw: Draw) -> Part:
    b1, b2 = Fraction(draw.integer(4, 12), 10), -draw.integer(3, 9)
    sd1, sd2, sd_y = draw.integer(20, 45), draw.integer(2, 4), draw.pick([40, 50])
    z1, z2 = b1 * sd1 / sd_y, Fraction(b2 * sd2, sd_y)
    require(z1 > Fraction(1, 10) - z2, z1 - z2 < 1)
    key = {"area": z1, "distance": z2}
    mistakes = [
        (
            "The ratio is upside down. How far does ŷ move when X1 rises by one SD?",
            [b1 * sd_y / sd1, Fraction(b2 * sd_y, sd2)],
        ),
        ("Those are still in the units of y. Measure them in SDs of y.", [b1 * sd1, b2 * sd2]),
        (hints.SLOPES_SWAPPED, [z2, z1]),
    ]
    question = Numbers(
        "standardised", "Slopes on one scale", marks=1, key=key, decimals=3, mistakes=mistakes
    )
    given = {"b1": float(b1), "b2": b2, "sd_X1": sd1, "sd_X2": sd2, "sd_y": sd_y}
    return Part([question], givens={"flats": given})


# %% [markdown] question="standardised"
# A model predicts the price of a flat, in thousands of euros, from its area $X_1$ in square metres
# and its distance $X_2$ from the station in kilometres. Its slopes and the standard deviations are
# below. Find the two standardised slopes, to {{decimals}}.

# %%
flats = sheet.given("flats")
flats

# %% tags=["answer"]
### BEGIN SOLUTION
area = flats.b1 * flats.sd_X1 / flats.sd_y
distance = flats.b2 * flats.sd_X2 / flats.sd_y
print(f"area {area:.3f}, distance {distance:.3f}")
### END SOLUTION
sheet.check("standardised", [area, distance])

# %% [markdown] tags=["working"]
# Multiply each slope by its predictor's standard deviation, and divide by that of $y$.
#
# - Area: ${{flats.b1}} \times {{flats.sd_X1}} / {{flats.sd_y}} = {{area:.3f}}$
# - Distance: ${{flats.b2}} \times {{flats.sd_X2}} / {{flats.sd_y}} = {{distance:.3f}}$

# %% [markdown] tags=["explanation"]
# One standard deviation of $X_j$ moves the prediction by $b_j \cdot \text{SD}(X_j)$, and dividing
# by $\text{SD}(y)$ removes the last unit. In size, distance has the larger raw slope, but area has
# the larger standardised one. The raw slopes differ mainly because a kilometre is a big step for
# these flats, and a square metre a small one.
