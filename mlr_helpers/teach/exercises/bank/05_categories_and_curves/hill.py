"""The top of a curve."""

from fractions import Fraction

from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank.hints import NO_FACTOR_2


def generate(draw: Draw) -> Part:
    vertex, b2 = draw.integer(14, 30), -Fraction(draw.integer(1, 12), 10)
    b0, b1, start = draw.integer(5, 40), -2 * b2 * vertex, draw.integer(4, 12)
    change = b1 + b2 * (2 * start + 1)
    key = {"turning point": vertex, "change": change}
    mistakes = [
        (NO_FACTOR_2, [2 * vertex, change]),
        ("X1 cannot rise while X1² stays as it is. Both terms change.", [vertex, b1]),
        ("X1² does not rise by one when X1 does. Work out both squares.", [vertex, b1 + b2]),
        (
            "That is the slope at the start, but the curve bends on the way. Subtract one "
            "prediction from the other.",
            [vertex, b1 + 2 * b2 * start],
        ),
    ]
    question = Numbers(
        "turning", "The top of a curve", marks=2, key=key, decimals=1, mistakes=mistakes
    )
    given = {"b0": b0, "b1": float(b1), "b2": float(b2), "start": start}
    return Part([question], givens={"curve": given})


# %% [markdown] question="turning"
# The growth of a seedling depends on the temperature $X_1$, in °C, as
# $\hat y = b_0 + b_1 X_1 + b_2 X_1^2$. With a pencil, find the temperature at which the predicted
# growth is greatest. Then find the change in $\hat y$ when $X_1$ rises by one degree from `start`.
# Give both to {{decimals}}.

# %%
curve = sheet.given("curve")
curve

# %% tags=["answer"]
### BEGIN SOLUTION
turning_point = -curve.b1 / (2 * curve.b2)
change = curve.b1 + curve.b2 * ((curve.start + 1) ** 2 - curve.start**2)
print(f"The top is at {turning_point:.1f} °C, and the change is {change:.1f}")
### END SOLUTION
sheet.check("turning", [turning_point, change])

# %% [markdown] tags=["working"]
# The top is at
#
# $$X_1 = -\frac{b_1}{2 b_2} = -\frac{{{curve.b1}}}{2 \times {{curve.b2:p}}}
# = {{turning_point:.1f}}.$$
#
# From ${{curve.start}}$ to ${{curve.start + 1}}$ degrees, the prediction changes by
#
# $${{curve.b1}} \times 1 + {{curve.b2:p}} \times ({{curve.start + 1}}^2 - {{curve.start}}^2)
# = {{change:.1f}}.$$

# %% [markdown] tags=["explanation"]
# The quadratic's slope at $X_1$ is $b_1 + 2 b_2 X_1$, which is zero at $-b_1 / (2 b_2)$. That is a
# maximum, since $b_2$ is negative. Do not read $b_1$ as the change for one degree: $X_1$ cannot
# move while $X_1^2$ is held constant, so the change depends on where you start.
