"""A one-sided t test of a claimed slope: hypotheses, statistic and decision."""

from mlr_helpers.teach.exercises import Choice, Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import tabulate_critical_t

REJECT = "Reject H₀. There is convincing evidence that the true slope is below the claim."
FAIL_TO_REJECT = (
    "Fail to reject H₀. There is too little evidence that the slope is below the claim."
)


def generate(draw: Draw) -> Part:
    n, claim, se = draw.integer(8, 24), draw.integer(5, 12), draw.decimal(0.4, 1.2, 2)
    # Sample each decision equally often, with |t| clear of the critical value.
    is_rejected = draw.pick([True, False])
    distance = draw.decimal(2.0, 3.2, 2) if is_rejected else draw.decimal(0.6, 1.6, 2)
    b1 = round(claim - distance * se, 2)
    t = (b1 - claim) / se
    dfs = list(range(n - 3, n + 1))
    one_sided, two_sided = tabulate_critical_t(dfs)
    critical_value = one_sided[1]
    require((t < -critical_value) == is_rejected)
    hypotheses = Choice(
        "hypotheses",
        "The hypotheses",
        marks=1,
        right="H₀: β₁ equals the claim. H₁: β₁ is below the claim.",
        wrong={
            "H₀: b₁ equals the claim. H₁: b₁ is below the claim.": (
                "We know the estimate. What is it that we do not know?"
            ),
            "H₀: β₁ is below the claim. H₁: β₁ equals the claim.": (
                "The suspicion for which we seek evidence is the alternative."
            ),
            "H₀: β₁ equals the claim. H₁: β₁ differs from the claim.": (
                "Would a gain above the claim support the farmer's suspicion?"
            ),
            "H₀: β₁ equals zero. H₁: β₁ is above zero.": (
                "That asks whether the feed works at all. What does the farmer doubt?"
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
            ("Count the standard errors from the claim, not from zero.", [critical_value, b1 / se]),
            ("The statistic is the estimate minus the claim, over the SE.", [critical_value, -t]),
            ("This test is one-sided, so all of α lies in one tail.", [two_sided[1], t]),
            ("A line has two coefficients, so there are n − 2 df.", [one_sided[2], t]),
            ("Look up n − 2 df, not n.", [one_sided[3], t]),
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
            opposite: "Is t further below zero than the critical value is above it?",
            "Reject H₀. The estimate is below the claim, so the true slope must be too.": (
                "Another sample would give another estimate. How far below is far enough?"
            ),
            "Fail to reject H₀. The trial has shown that the true slope equals the claim.": (
                "Can a test ever show that its null hypothesis is true?"
            ),
        },
        needs=["statistic"],
        follows={
            REJECT: lambda v: v["t"] < -v["critical value"],
            FAIL_TO_REJECT: lambda v: -v["critical value"] < v["t"],
        },
    )
    table = {"df": dfs, "tail 0.05": one_sided, "tail 0.025": two_sided}
    trial = {"n": n, "claim": claim, "b1": b1, "se": se}
    return Part([hypotheses, statistic, decision], {"t_table": table}, {"trial": trial})


# %% [markdown]
# A supplier claims that each sack of its feed adds, on average, a certain number of kilograms
# (`claim`) to a calf's weight. A farmer suspects that it adds *less*, and decides to test that at
# the 5% level. She then gives `n` calves different amounts, and regresses their weight gain on the
# number of sacks. The slope is `b1`, with the standard error `se`.
# <!-- check: 5 -->

# %%
trial = sheet.given("trial")
trial

# %% [markdown] question="hypotheses"
# Which hypotheses should the farmer test?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("hypotheses", "H₁: β₁ is below")
print(choice)
### END SOLUTION
sheet.check("hypotheses", choice)

# %% [markdown] tags=["explanation"]
# Hypotheses are about the parameter $\beta_1$. The null hypothesis is the claim, and the
# alternative is what the farmer suspects. She named its direction before she saw the data, so the
# test is one-sided.

# %% [markdown] question="statistic"
# The table gives the values of the t distribution that leave the stated area in *one* tail. Give
# the critical value for this test, as the table prints it. Then give the test statistic, with its
# sign, to {{decimals t}}.

# %%
t_table = sheet.table("t_table").set_index("df")
t_table

# %% tags=["answer"]
### BEGIN SOLUTION
df = int(trial.n) - 2
critical_value = t_table.loc[df, "tail 0.05"]
t = (trial.b1 - trial.claim) / trial.se
print(f"critical value {critical_value:.3f} on {df} df, t = {t:.2f}")
### END SOLUTION
sheet.check("statistic", [critical_value, t])

# %% [markdown] tags=["working"]
# - There are ${{trial.n}} - 2 = {{df}}$ df, and one tail holds all of $\alpha$, so
#   $t^* = {{critical_value:.3f}}$.
# - $t = ({{trial.b1}} - {{trial.claim}}) / {{trial.se}} = {{t:.2f}}$

# %% [markdown] tags=["explanation"]
# The statistic counts the standard errors from the null value, which here is not zero. It is
# negative because the estimate is below the claim.

# %% [markdown] question="decision"
# What should the farmer conclude from question {{number statistic}}?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("decision", "convincing" if t < -critical_value else "too little")
print(choice)
### END SOLUTION
sheet.check("decision", choice)

# %% [markdown] tags=["explanation"]
# The alternative lies on the low side, so reject if $t < -t^*$. Otherwise the shortfall could well
# be chance. That would not prove the claim: the trial may simply have too little power.
