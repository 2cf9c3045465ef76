"""The Breusch–Pagan test."""

from fractions import Fraction

from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank.reference import (
    CHI_SQUARED_CRITICAL_VALUES,
)


def generate(draw: Draw) -> Part:
    n, k = 10 * draw.integer(5, 20), draw.integer(2, 5)
    model_r_squared = Fraction(draw.integer(400, 900), 1000)
    auxiliary_r_squared = Fraction(draw.integer(20, 190), 1000)
    statistic, critical_values = n * auxiliary_r_squared, CHI_SQUARED_CRITICAL_VALUES
    critical_value = critical_values[k]
    mistakes = [
        (
            "That is the model's own R². The test uses the auxiliary regression's.",
            [n * model_r_squared, critical_value],
        ),
        (
            "The residuals are orthogonal to the predictors in every fit. Use their squares.",
            [0, critical_value],
        ),
        (
            "Multiply by the number of observations, not by the residual degrees of freedom.",
            [(n - k - 1) * auxiliary_r_squared, critical_value],
        ),
        ("R² is already a square. Use it as it is.", [n * auxiliary_r_squared**2, critical_value]),
        (
            "The degrees of freedom count the slopes, without the intercept.",
            [statistic, critical_values[k + 1]],
        ),
        ("There is one degree of freedom for each slope.", [statistic, critical_values[1]]),
    ]
    key = {"statistic": statistic, "critical value": critical_value}
    title = "The Breusch–Pagan test"
    question = Numbers("pagan", title, marks=2, key=key, decimals=2, mistakes=mistakes)
    regressions = {
        "response": ["y", "residual", "squared residual"],
        "n": [n] * 3,
        "k": [k] * 3,
        "R²": [float(model_r_squared), 0.0, float(auxiliary_r_squared)],
    }
    chi_squared = {"df": list(critical_values), "critical value": list(critical_values.values())}
    return Part([question], {"regressions": regressions, "chi_squared": chi_squared})


# %% [markdown] question="pagan"
# A model with $k$ slopes was fitted to $n$ observations. Its residuals, and then its squared
# residuals, were regressed on the same predictors. The first table gives each regression's $R^2$,
# and the second gives critical values of $\chi^2$ at the 5% level. Find the Breusch–Pagan statistic
# and the critical value to compare it with, both to {{decimals}}.
# <!-- check: 5 -->

# %%
regressions = sheet.table("regressions").set_index("response")
regressions

# %%
chi_squared = sheet.table("chi_squared").set_index("df")
chi_squared

# %% tags=["answer"]
### BEGIN SOLUTION
n, k, r_squared = regressions.loc["squared residual", ["n", "k", "R²"]]
statistic = n * r_squared
critical_value = chi_squared.loc[int(k), "critical value"]
decision = "reject" if statistic > critical_value else "do not reject"
print(f"nR² = {statistic:.2f} against {critical_value:.2f}: {decision} homoscedasticity")
### END SOLUTION
sheet.check("pagan", [statistic, critical_value])

# %% [markdown] tags=["working"]
# Use the regression of the squared residuals:
# $n R^2 = {{n}} \times {{r_squared}} = {{statistic:.2f}}$. With $k = {{k}}$ degrees of freedom, the
# critical value is ${{critical_value:.2f}}$. So we {{decision}} homoscedasticity.

# %% [markdown] tags=["explanation"]
# The test asks whether the predictors explain the *size* of the residuals, so it uses their
# squares. The residuals themselves are orthogonal to every predictor, and their $R^2$ is always
# zero. There is one degree of freedom for each slope. A statistic below the critical value would
# not prove that the variance is constant.
