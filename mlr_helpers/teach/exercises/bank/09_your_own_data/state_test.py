"""A two-sided t test in a multiple regression, from hypotheses to decision, on US states."""

from mlr_helpers.datasets import load
from mlr_helpers.teach.exercises import Choice, Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit, tabulate_critical_t

STATES = load("statecrime").query("state != 'District of Columbia'")
PREDICTORS = ["poverty", "single", "urban"]
REJECT = "Reject H₀. Poverty is linked to the murder rate, even given the other predictors."
FAIL_TO_REJECT = "Fail to reject H₀. The evidence of a link, given the other predictors, is weak."


def generate(draw: Draw) -> Part:
    states = draw.rows(STATES, draw.integer(20, 32))
    fit = ReferenceFit(states["murder"].to_numpy(), *(states[name] for name in PREDICTORS))
    estimates, errors = fit.theta.round(4).tolist(), fit.standard_errors.round(4).tolist()
    t, dfs = estimates[1] / errors[1], list(range(fit.n - 5, fit.n + 1))
    one_sided, two_sided = tabulate_critical_t(dfs)
    critical_value = two_sided[1]
    is_rejected = draw.pick([True, False])  # so that neither decision is a safe guess
    require(t > 0.3, t > critical_value + 0.1 if is_rejected else t < critical_value - 0.1)
    hypotheses = Choice(
        "hypotheses",
        "The hypotheses",
        marks=1,
        right="H₀: β₁ = 0. H₁: β₁ ≠ 0.",
        wrong={
            "H₀: b₁ = 0. H₁: b₁ ≠ 0.": "Hypotheses are about the true slope, not its estimate.",
            "H₀: β₁ = 0. H₁: β₁ > 0.": "The researcher named no direction.",
            "H₀: β₁ ≠ 0. H₁: β₁ = 0.": "The null hypothesis is the one with no link.",
            "H₀: β₁ = β₂ = β₃ = 0. H₁: at least one is not 0.": (
                "That is the F test of all three predictors. She asks about one."
            ),
        },
    )
    statistic = Numbers(
        "statistic",
        "The test statistic",
        marks=2,
        key={"critical value": critical_value, "t": t},
        decimals=(3, 2),
        mistakes=[
            ("This test is two-sided, so each tail has half of α.", [one_sided[1], t]),
            ("The intercept uses a degree of freedom too.", [two_sided[2], t]),
            ("n − 2 df is for one predictor. Subtract every coefficient.", [two_sided[3], t]),
            ("Divide the estimate by its standard error.", [critical_value, 1 / t]),
        ],
        needs=["hypotheses"],
    )
    right, opposite = (REJECT, FAIL_TO_REJECT) if is_rejected else (FAIL_TO_REJECT, REJECT)
    decision = Choice(
        "decision",
        "The decision",
        marks=1,
        right=right,
        wrong={
            opposite: "Compare the size of t with the critical value.",
            "Reject H₀. Reducing poverty in a state would reduce its murder rate.": (
                "The states were only observed. No test of these data shows a cause."
            ),
            "Fail to reject H₀. Given the other predictors, there is certainly no link.": (
                "A test never shows that its null hypothesis is true."
            ),
        },
        needs=["statistic"],
        follows={
            REJECT: lambda v: v["critical value"] < v["t"],
            FAIL_TO_REJECT: lambda v: v["t"] < v["critical value"],
        },
    )
    tables = {
        "state_fit": {"term": ["intercept", *PREDICTORS], "estimate": estimates, "SE": errors},
        "t_table": {"df": dfs, "tail 0.05": one_sided, "tail 0.025": two_sided},
    }
    return Part([hypotheses, statistic, decision], tables, {"state_sample": {"n": fit.n}})


# %% [markdown]
# ## Poverty and murder
#
# A researcher has real data on a sample of `n` US states. She regresses the murder rate on three
# percentages: `poverty` ($X_1$), `single` ($X_2$, families with no spouse present) and `urban`
# ($X_3$). She asks whether poverty has any link with the murder rate, once the other two are held
# constant. She will test at the 5% level.
# <!-- check: 5 -->

# %%
state_sample, state_fit = sheet.given("state_sample"), sheet.table("state_fit").set_index("term")
display(state_sample, state_fit)

# %% [markdown] question="hypotheses"
# Which hypotheses should the researcher test?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("hypotheses", "H₁: β₁ ≠ 0")
print(choice)
### END SOLUTION
sheet.check("hypotheses", choice)

# %% [markdown] tags=["explanation"]
# The question is about one true slope, $\beta_1$. The other slopes are free under both hypotheses.
# "Any link" names no direction, so the test is two-sided.

# %% [markdown] question="statistic"
# The table gives the values of the t distribution that leave the stated area in *one* tail. Give
# the critical value for her test, as the table prints it. Then give the test statistic, to
# {{decimals t}}.

# %%
t_table = sheet.table("t_table").set_index("df")
t_table.T.add_prefix("df = ")

# %% tags=["answer"]
### BEGIN SOLUTION
df = int(state_sample.n) - 4
critical_value = t_table.loc[df, "tail 0.025"]
b1, se = state_fit.loc["poverty"]
t = b1 / se
print(f"critical value {critical_value:.3f} on {df} df, t = {t:.2f}")
### END SOLUTION
sheet.check("statistic", [critical_value, t])

# %% [markdown] tags=["working"]
# - There are ${{state_sample.n}} - 4 = {{df}}$ df, and each tail has half of $\alpha$, so
#   $t^* = {{critical_value:.3f}}$.
# - $t = {{b1}} / {{se}} = {{t:.2f}}$

# %% [markdown] tags=["explanation"]
# The test is the same as with one predictor, except for the df: each coefficient uses one.

# %% [markdown] question="decision"
# What should the researcher conclude from question {{number statistic}}?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("decision", "is linked" if abs(t) > critical_value else "is weak")
print(choice)
### END SOLUTION
sheet.check("decision", choice)

# %% [markdown] tags=["explanation"]
# Reject if $|t| > t^*$. A rejection shows a link, not a cause. A failure to reject leaves the
# question open.
