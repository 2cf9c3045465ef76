"""A confidence interval for a slope."""

from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank.reference import get_critical_t


def generate(draw: Draw) -> Part:
    n, b1, se = draw.integer(6, 14), draw.decimal(1, 9, 2), draw.decimal(0.8, 2.5, 2)
    dfs = list(range(n - 3, n + 1))
    one_sided = [round(get_critical_t(df, 0.90), 3) for df in dfs]
    two_sided = [round(get_critical_t(df, 0.95), 3) for df in dfs]

    def compute_interval(multiplier: float) -> list[float]:
        return [multiplier * se, b1 - multiplier * se, b1 + multiplier * se]

    question = Numbers(
        "interval",
        "A confidence interval",
        marks=3,
        key=dict(zip(["margin", "lower", "upper"], compute_interval(two_sided[1]), strict=True)),
        decimals=2,
        mistakes=[
            ("The SE is an estimate, so use t, not the normal curve.", compute_interval(1.96)),
            ("An interval leaves half of α in each tail.", compute_interval(one_sided[1])),
            ("A line has two coefficients, so there are n − 2 df.", compute_interval(two_sided[2])),
            ("Multiply the SE by the critical value.", compute_interval(1)),
        ],
        follows={"lower": lambda v: b1 - v["margin"], "upper": lambda v: b1 + v["margin"]},
    )
    table = {"df": dfs, "tail 0.05": one_sided, "tail 0.025": two_sided}
    return Part([question], {"critical_t": table}, {"study": {"n": n, "b1": b1, "se": se}})


# %% [markdown] question="interval"
# For `n` students, the slope of exam score on hours of revision is `b1`, with the standard error
# `se`. The table gives the values of the t distribution that leave the stated area in one tail.
# Find the margin of error of the 95% confidence interval for the slope, and then its lower and
# upper ends. Give all three to {{decimals}}.
# <!-- check: 95 -->

# %%
study = sheet.given("study")
study

# %%
critical_t = sheet.table("critical_t").set_index("df")
critical_t

# %% tags=["answer"]
### BEGIN SOLUTION
t_star = critical_t.loc[int(study.n) - 2, "tail 0.025"]
margin = t_star * study.se
lower, upper = study.b1 - margin, study.b1 + margin
print(f"margin {margin:.2f}, interval {lower:.2f} to {upper:.2f}")
### END SOLUTION
sheet.check("interval", [margin, lower, upper])

# %% [markdown] tags=["working"]
# - With {{study.n - 2}} df, $t^* = {{t_star:.3f}}$.
# - The margin is ${{t_star:.3f}} \times {{study.se}} = {{margin}}$.
# - The interval is ${{study.b1}} \pm {{margin}}$, from ${{lower:.2f}}$ to ${{upper:.2f}}$.

# %% [markdown] tags=["explanation"]
# The interval holds every slope that a two-sided test would not reject. So the slope is
# statistically significant exactly when zero lies outside it.
