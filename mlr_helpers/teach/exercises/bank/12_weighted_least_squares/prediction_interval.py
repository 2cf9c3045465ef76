"""A prediction interval that fans out."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank.reference import get_critical_t


def generate(draw: Draw) -> Part:
    income, s = 100 * draw.integer(8, 30), draw.decimal(0.05, 0.12, 2)
    prediction, mean_se = income // 2 + draw.integer(20, 90), draw.integer(20, 45)
    critical_t = round(get_critical_t(draw.pick([20, 30, 40, 60])), 2)

    def compute_answer(error_sd: float, prediction_se: float | None = None) -> list[float]:
        margin = critical_t * (prediction_se or (error_sd**2 + mean_se**2) ** 0.5)
        return [error_sd, prediction - margin, prediction + margin]

    error_sd = s * income
    key = dict(zip(["error SD", "lower", "upper"], compute_answer(error_sd), strict=True))
    mistakes = [
        (
            "That is the interval for the mean response. Add the household's own error.",
            compute_answer(error_sd, mean_se),
        ),
        ("s is the error SD at a weight of 1. What is this household's weight?", compute_answer(s)),
        (
            "The error SD is s/√w, and the weight has income squared in it.",
            compute_answer(s * float(np.sqrt(income))),
        ),
        (
            "The fitted line is uncertain too. Include the standard error of the mean response.",
            compute_answer(error_sd, error_sd),
        ),
        (
            "You added standard deviations. Add the variances, then take the square root.",
            compute_answer(error_sd, error_sd + mean_se),
        ),
    ]
    title = "A prediction interval that fans out"
    question = Numbers(
        "interval",
        title,
        marks=2,
        key=key,
        decimals=1,
        mistakes=mistakes,
        follows={
            "lower": lambda v: compute_answer(v["error SD"])[1],
            "upper": lambda v: compute_answer(v["error SD"])[2],
        },
    )
    household = {"s": s, "income": income, "prediction": prediction, "mean_se": mean_se}
    return Part([question], givens={"household": household | {"critical_t": critical_t}})


# %% [markdown] question="interval"
# A model of households' spending was fitted with the weights $w = 1/\text{income}^2$, and has the
# residual standard error $s$. For a new household you are given its `income`, its `prediction`, the
# standard error of the mean response there (`mean_se`) and the critical value $t^*$ (`critical_t`).
# Estimate the standard deviation of this household's error. Then find the lower and upper ends of
# its prediction interval. Give all three to {{decimals}}.

# %%
household = sheet.given("household")
household

# %% tags=["answer"]
### BEGIN SOLUTION
error_sd = household.s * household.income
margin = household.critical_t * np.sqrt(error_sd**2 + household.mean_se**2)
lower, upper = household.prediction - margin, household.prediction + margin
print(f"Error SD {error_sd:.1f}; interval {lower:.1f} to {upper:.1f}")
### END SOLUTION
sheet.check("interval", [error_sd, lower, upper])

# %% [markdown] tags=["working"]
# - The error's standard deviation is
#   $s / \sqrt{w} = {{household.s}} \times {{household.income}} = {{error_sd:.1f}}$.
# - The margin is
#   ${{household.critical_t}} \times \sqrt{{{error_sd}}^2 + {{household.mean_se}}^2} = {{margin}}$.
# - The interval is ${{household.prediction}} \pm {{margin}}$: from ${{lower:.1f}}$ to
#   ${{upper:.1f}}$.

# %% [markdown] tags=["explanation"]
# In a weighted fit, $s$ belongs to an observation of weight one. This household's error has the
# standard deviation $s/\sqrt{w}$, which is $s$ times its income. That error is independent of the
# error in the fitted line, so their variances add.
