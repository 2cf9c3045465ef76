"""An odds ratio from a table of counts."""

from math import log, sqrt

from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank import hints


def generate(draw: Draw) -> Part:
    a, b = draw.integer(30, 70), draw.integer(8, 25)
    c, d = draw.integer(15, 35), draw.integer(25, 50)
    ratio, risk_ratio = a * d / (b * c), a * (c + d) / (c * (a + b))
    se = sqrt(1 / a + 1 / b + 1 / c + 1 / d)
    question = Numbers(
        "odds",
        "An odds ratio",
        marks=3,
        key={"odds ratio": ratio, "slope": log(ratio), "SE": se},
        decimals=2,
        mistakes=[
            (
                "That is a ratio of probabilities. Odds divide the yeses by the noes.",
                [risk_ratio, log(risk_ratio), se],
            ),
            ("Put the odds of the soaked seeds on top.", [1 / ratio, -log(ratio), se]),
            ("Use the natural logarithm, ln.", [ratio, log(ratio, 10), se]),
            (hints.NO_ROOT, [ratio, log(ratio), se**2]),
        ],
    )
    return Part(
        [question], {"seeds": {"seeds": ["soaked", "dry"], "sprouted": [a, c], "failed": [b, d]}}
    )


# %% [markdown] question="odds"
# Some seeds were soaked before sowing, and others sown dry. Find the odds ratio of sprouting, for
# soaked against dry. Then give the slope that a logistic regression of sprouting on a dummy for
# "soaked" would have, and its standard error. Give all three to {{decimals}}, and round only at the
# end.

# %%
seeds = sheet.table("seeds").set_index("seeds")
seeds

# %% tags=["answer"]
### BEGIN SOLUTION
odds = seeds["sprouted"] / seeds["failed"]
odds_ratio = odds["soaked"] / odds["dry"]
slope, se = np.log(odds_ratio), np.sqrt((1 / seeds).sum().sum())
print(f"odds ratio {odds_ratio:.2f}, slope {slope:.2f}, SE {se:.2f}")
### END SOLUTION
sheet.check("odds", [odds_ratio, slope, se])

# %% [markdown] tags=["working"]
# - Odds if soaked: ${{seeds.iat[0, 0]}} / {{seeds.iat[0, 1]}} = {{odds["soaked"]}}$
# - Odds if dry: ${{seeds.iat[1, 0]}} / {{seeds.iat[1, 1]}} = {{odds["dry"]}}$
# - Their ratio is {{odds_ratio}}, and its logarithm is {{slope:.2f}}.
# - $\text{SE} = \sqrt{ 1/{{seeds.iat[0, 0]}} + 1/{{seeds.iat[0, 1]}} + 1/{{seeds.iat[1, 0]}} +
#   1/{{seeds.iat[1, 1]}} } = {{se:.2f}}$

# %% [markdown] tags=["explanation"]
# A dummy's slope is the difference between two groups' log-odds, which is the log of their odds
# ratio. The smallest count adds the most to its standard error.
