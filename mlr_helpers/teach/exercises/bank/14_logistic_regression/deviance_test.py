"""A likelihood-ratio test from two log-likelihoods."""

from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank.reference import CHI_SQUARED_CRITICAL_VALUES as CRITICAL


def generate(draw: Draw) -> Part:
    level_count, full = draw.integer(3, 5), draw.decimal(-120, -60, 2)
    gain = draw.decimal(1, 8, 2)
    critical_value = CRITICAL[level_count - 1]
    question = Numbers(
        "deviance",
        "A likelihood-ratio test",
        marks=2,
        key={"critical value": critical_value, "statistic": 2 * gain},
        decimals=2,
        mistakes=[
            ("The deviance is −2 times the log-likelihood.", [critical_value, gain]),
            ("The reference level has no dummy.", [CRITICAL[level_count], 2 * gain]),
            ("There is one df for each added coefficient.", [CRITICAL[1], 2 * gain]),
        ],
    )
    tables = {
        "fits": {"model": ["age", "age, hospital"], "log L": [round(full - gain, 2), full]},
        "chi_squared": {"df": list(CRITICAL), "critical value": list(CRITICAL.values())},
    }
    return Part([question], tables, {"study": {"hospitals": level_count}})


# %% [markdown] question="deviance"
# Two logistic regressions for recovery were fitted to the same patients. One uses age. The other
# adds dummies for the hospital, and you are given the number of hospitals. Test whether the
# hospital matters. Give the 5% critical value from the table of $\chi^2$, and then the
# likelihood-ratio statistic, both to {{decimals}}.
# <!-- check: 5 -->

# %%
study = sheet.given("study")
study

# %%
fits = sheet.table("fits").set_index("model")
fits

# %%
chi_squared = sheet.table("chi_squared").set_index("df")
chi_squared

# %% tags=["answer"]
### BEGIN SOLUTION
reduced_deviance, full_deviance = -2 * fits["log L"]
statistic = reduced_deviance - full_deviance
critical_value = chi_squared.loc[int(study.hospitals) - 1, "critical value"]
decision = "reject" if statistic > critical_value else "fail to reject"
print(f"{statistic:.2f} against {critical_value:.2f}: {decision}")
### END SOLUTION
sheet.check("deviance", [critical_value, statistic])

# %% [markdown] tags=["working"]
# - {{study.hospitals}} hospitals need {{study.hospitals - 1}} dummies, so the critical value is
#   {{critical_value:.2f}}.
# - The deviances are $-2 \log L$, and the drop is
#   ${{reduced_deviance}} - {{full_deviance}} = {{statistic:.2f}}$.
# - So we {{decision}} the null hypothesis.

# %% [markdown] tags=["explanation"]
# The null hypothesis is that every hospital's dummy has a coefficient of zero. Adding predictors
# never raises the deviance, so the question is whether it falls by more than chance would give.
