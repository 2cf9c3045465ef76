"""Leave a predictor out."""

from fractions import Fraction

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require


def generate(draw: Draw) -> Part:
    b1, b2 = draw.integer(2, 15), -draw.integer(2, 15)
    sign = draw.pick([-1, 1])
    d21, d12 = Fraction(sign * draw.integer(3, 6), 2), Fraction(sign * draw.integer(1, 5), 10)
    require(d21 * d12 < Fraction(9, 10))  # the product is the predictors' squared correlation
    key = {"X1 alone": b1 + b2 * d21, "X2 alone": b2 + b1 * d12}
    mistakes = [
        (
            "You took the wrong slope between the predictors. Each time, you need the slope "
            "of the omitted predictor on the one that stays.",
            [b1 + b2 * d12, b2 + b1 * d21],
        ),
        (
            "Check the sign. The omitted-variable bias is added, whatever its sign.",
            [b1 - b2 * d21, b2 - b1 * d12],
        ),
        ("Those are the partial slopes. Alone, each also stands in for the other.", [b1, b2]),
        (
            "That is only the change in each slope. Add it to the partial slope.",
            [b2 * d21, b1 * d12],
        ),
    ]
    question = Numbers(
        "omitted", "Leave a predictor out", marks=2, key=key, decimals=1, mistakes=mistakes
    )
    given = {"b1": b1, "b2": b2, "X2_on_X1": float(d21), "X1_on_X2": float(d12)}
    return Part([question], givens={"slopes": given})


# %% [markdown] question="omitted"
# In a study, $b_1$ and $b_2$ are the slopes of $y$ on $X_1$ and $X_2$ together. You also have
# the two slopes between the predictors: `X2_on_X1` is from the regression of $X_2$ on $X_1$, and
# `X1_on_X2` is from the reverse. What slope would $y$ have on $X_1$ alone, and on $X_2$ alone? Give
# both to {{decimals}}.

# %%
slopes = sheet.given("slopes")
slopes

# %% tags=["answer"]
### BEGIN SOLUTION
X1_alone = slopes.b1 + slopes.b2 * slopes.X2_on_X1
X2_alone = slopes.b2 + slopes.b1 * slopes.X1_on_X2
print(f"X1 alone {X1_alone:z.1f}, X2 alone {X2_alone:z.1f}")
### END SOLUTION
sheet.check("omitted", [X1_alone, X2_alone])

# %% [markdown] tags=["working"]
# To each partial slope, add the omitted predictor's slope times its slope on the one that stays.
#
# - $X_1$ alone: ${{slopes.b1}} + {{slopes.b2:p}} \times {{slopes.X2_on_X1:p}} = {{X1_alone:.1f}}$
# - $X_2$ alone: ${{slopes.b2}} + {{slopes.b1:p}} \times {{slopes.X1_on_X2:p}} = {{X2_alone:.1f}}$

# %% [markdown] tags=["explanation"]
# Go up one unit in $X_1$ with nothing held constant. On average $X_2$ comes along, by its slope $d$
# on $X_1$. So the prediction moves by $b_1$ for the first and $b_2 d$ for the second, and the
# simple regression on $X_1$ reports the total. The part $b_2 d$ is the omitted-variable bias. For
# $X_2$ alone the roles are exchanged, and $d$ is the slope of $X_1$ on $X_2$.
