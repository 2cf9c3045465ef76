"""A VIF and a slope from the residuals of two auxiliary regressions, on a sample of states."""

from mlr_helpers.datasets import load
from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit

STATES = load("statecrime").query("state != 'District of Columbia'")


def generate(draw: Draw) -> Part:
    states = draw.rows(STATES, 30)
    poverty, others = states["poverty"].to_numpy(), [states["single"], states["urban"]]
    poverty_fit = ReferenceFit(poverty, *others)
    murder_fit = ReferenceFit(states["murder"].to_numpy(), *others)
    tss, rss = round(float(poverty.var() * len(poverty)), 1), round(poverty_fit.sse, 1)
    products = round(float(poverty_fit.residuals @ murder_fit.residuals), 1)
    r2 = 1 - rss / tss
    question = Numbers(
        "poverty",
        "Poverty and murder rates",
        marks=3,
        key={"R²": r2, "VIF": tss / rss, "slope": products / rss},
        decimals=(3, 1, 3),
        mistakes=[
            ("RSS/TSS is the share that is not explained.", [1 - r2, 1 / r2, products / rss]),
            ("R² is already a square. Do not square it.", [r2, 1 / (1 - r2**2), products / rss]),
            (
                "The slope uses only the variation in poverty that the others do not explain.",
                [r2, tss / rss, products / tss],
            ),
        ],
        follows={"VIF": lambda v: 1 / (1 - v["R²"])},
    )
    return Part([question], givens={"state_sums": {"TSS": tss, "RSS": rss, "products": products}})


# %% [markdown] question="poverty"
# These sums come from real data on a sample of thirty US states. The full model regresses the
# murder rate on three percentages: `poverty`, `single` (families with no spouse present) and
# `urban`.
#
# `TSS` and `RSS` belong to the regression of `poverty` on `single` and `urban`. The murder rate was
# also regressed on `single` and `urban`. `products` is the sum, over the states, of one
# regression's residual times the other's.
#
# Give the $R^2$ of the regression of `poverty`, to {{decimals R²}}, and the variance inflation
# factor of `poverty`, to {{decimals VIF}}. Then give the slope of `poverty` in the full model, to
# {{decimals slope}}.

# %%
state_sums = sheet.given("state_sums")
state_sums

# %% tags=["answer"]
### BEGIN SOLUTION
r_squared = 1 - state_sums.RSS / state_sums.TSS
vif = 1 / (1 - r_squared)
slope = state_sums.products / state_sums.RSS
print(f"R² = {r_squared:.3f}, VIF = {vif:.1f}, slope = {slope:.3f}")
### END SOLUTION
sheet.check("poverty", [r_squared, vif, slope])

# %% [markdown] tags=["working"]
# - $R^2 = 1 - {{state_sums.RSS}} / {{state_sums.TSS}} = {{r_squared:.3f}}$
# - $\text{VIF} = 1 / (1 - {{r_squared}}) = {{vif:.1f}}$
# - The slope is ${{state_sums.products}} / {{state_sums.RSS}} = {{slope:.3f}}$.

# %% [markdown] tags=["explanation"]
# The full model's slope is the slope of the added-variable plot, which sets one regression's
# residuals against the other's. Both have mean zero, so that slope is the sum of their products
# over the sum of the squared residuals of `poverty`, which is `RSS`.
