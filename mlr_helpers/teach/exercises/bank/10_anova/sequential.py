"""Use sequential sums of squares."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank.hints import NO_DIVISION_BY_Q
from mlr_helpers.teach.exercises.bank.reference import (
    compute_f,
)


def generate(draw: Draw) -> Part:
    df, rss = draw.integer(14, 40), draw.integer(150, 500)
    ss1, ss2, ss3 = draw.integer(200, 900), draw.integer(30, 200), draw.integer(20, 150)
    f = compute_f(ss2 + ss3, 2, rss, df)
    t, partial_r_squared = compute_f(ss3, 1, rss, df) ** 0.5, ss3 / (ss3 + rss)
    question = Numbers(
        "sequential",
        "Use sequential sums of squares",
        marks=3,
        key={"F": f, "size of t": t, "partial R²": partial_r_squared},
        decimals=(2, 2, 3),
        mistakes=[
            (NO_DIVISION_BY_Q, [2 * f, t, partial_r_squared]),
            (
                "That is the overall F. X1 stays in the reduced model, so leave out its row.",
                [compute_f(ss1 + ss2 + ss3, 3, rss, df), t, partial_r_squared],
            ),
            ("For one slope, F is t². Take the square root.", [f, t**2, partial_r_squared]),
            (
                "That is the rise in R². A partial R² divides by the reduced model's RSS, not by "
                "the TSS.",
                [f, t, ss3 / (ss1 + ss2 + ss3 + rss)],
            ),
            (
                "A partial R² divides by the RSS without X3, and you used the RSS with it.",
                [f, t, ss3 / rss],
            ),
        ],
    )
    table = {
        "source": ["X1", "X2", "X3", "Residual"],
        "df": [1, 1, 1, df],
        "sum of squares": [ss1, ss2, ss3, rss],
    }
    return Part([question], {"sequential": table})


# %% [markdown] question="sequential"
# The table holds sequential sums of squares, with the predictors entered in the order shown. Find
#
# 1. the partial $F$ for dropping both $X_2$ and $X_3$, to {{decimals F}};
# 2. the size of the $t$ statistic of $X_3$ in the full model, without its sign, to
#    {{decimals size of t}};
# 3. the partial $R^2$ of $X_3$, given $X_1$ and $X_2$, to {{decimals partial R²}}.

# %%
sequential = sheet.table("sequential").set_index("source")
sequential

# %% tags=["answer"]
### BEGIN SOLUTION
_, ss2, ss3, rss = sequential["sum of squares"]
mse = rss / sequential.loc["Residual", "df"]
F = ((ss2 + ss3) / 2) / mse
t = np.sqrt(ss3 / mse)
partial_r_squared = ss3 / (ss3 + rss)
print(f"F {F:.2f}, size of t {t:.2f}, partial R² {partial_r_squared:.3f}")
### END SOLUTION
sheet.check("sequential", [F, t, partial_r_squared])

# %% [markdown] tags=["working"]
# The MSE is ${{rss}} / {{sequential.loc["Residual", "df"]}} = {{mse}}$.
#
# 1. $F = (({{ss2}} + {{ss3}}) / 2) / {{mse}} = {{F:.2f}}$
# 2. $|t| = \sqrt{{{ss3}} / {{mse}}} = {{t:.2f}}$
# 3. The partial $R^2$ is ${{ss3}} / ({{ss3}} + {{rss}}) = {{partial_r_squared:.3f}}$.

# %% [markdown] tags=["explanation"]
# The last predictors' rows add up to their extra sum of squares, given those above. $X_3$ entered
# last, so its sequential sum of squares is also its partial one, and its $F$ is $t^2$. Without
# $X_3$, that sum of squares would return to the RSS, which gives the denominator of the partial
# $R^2$. The table cannot give the $t$ of $X_1$ or $X_2$: each would have to enter last.
