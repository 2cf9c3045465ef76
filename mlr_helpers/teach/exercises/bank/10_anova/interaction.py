"""A categorical predictor and its interaction."""

from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank.hints import NO_INTERCEPT_DF
from mlr_helpers.teach.exercises.bank.reference import compute_f


def generate(draw: Draw) -> Part:
    n, level_count, rss = draw.integer(36, 90), draw.integer(3, 5), draw.integer(400, 990)
    interaction_ss, category_ss = draw.integer(30, 200), draw.integer(150, 600)
    q, df = level_count - 1, n - 2 * level_count
    additive_rss = rss + interaction_ss

    def run_tests(q: int, df: int) -> list[float]:
        category_f = compute_f(category_ss, q, additive_rss, df + q)
        return [q, category_f, df, compute_f(interaction_ss, q, rss, df)]

    values = run_tests(q, df)
    labels = ["numerator df", "F for region", "residual df of fit 3", "F for the interaction"]
    # A wrong count of dummies changes the df of fits 2 and 3 too.
    follows = {
        "F for region": [
            lambda v: compute_f(category_ss, v[labels[0]], additive_rss, n - 2 - v[labels[0]]),
            lambda v: compute_f(category_ss, v[labels[0]], additive_rss, df + q),
        ],
        "residual df of fit 3": lambda v: n - 2 - 2 * v[labels[0]],
        "F for the interaction": lambda v: compute_f(
            interaction_ss, v[labels[0]], rss, v[labels[2]]
        ),
    }
    question = Numbers(
        "interaction",
        "A categorical predictor and its interaction",
        marks=2,
        key=dict(zip(labels, values, strict=True)),
        decimals=(0, 2, 0, 2),
        mistakes=[
            (
                "The reference level has no dummy, so there is one dummy fewer than levels.",
                run_tests(level_count, df - 2),
            ),
            (
                "Count coefficients, not predictors. Region has several dummies.",
                run_tests(1, n - 4),
            ),
            (NO_INTERCEPT_DF, run_tests(q, df + 1)),
            (
                "To test the interaction alone, keep region in the reduced model: use fit 2.",
                [*values[:3], compute_f(category_ss + interaction_ss, 2 * q, rss, df)],
            ),
            (
                "The full model of the first test is fit 2. Use its MSE, not that of fit 3.",
                [q, compute_f(category_ss, q, rss, df), *values[2:]],
            ),
        ],
        follows=follows,
    )
    table = {
        "predictors": ["area", "area, region", "area, region, area × region"],
        "RSS": [additive_rss + category_ss, additive_rss, rss],
    }
    return Part([question], {"rents": table}, {"survey": {"n": n, "regions": level_count}})


# %% [markdown] question="interaction"
# The rents of $n$ flats are predicted from their floor area and their region, a categorical
# predictor. The number of regions and three fits, each with an intercept, are below. Give each $F$
# to {{decimals F for region}}.
#
# 1. Does region matter, given area? Compare the first two fits. Give the numerator df and $F$.
# 2. Does the slope of area differ between regions? Give the residual df of the third fit, and $F$
#    for the interaction.

# %%
survey, rents = sheet.given("survey"), sheet.table("rents")
display(survey, rents)

# %% tags=["answer"]
### BEGIN SOLUTION
line_rss, additive_rss, interaction_rss = rents["RSS"]
numerator_df = survey.regions - 1
additive_df = survey.n - 2 - numerator_df
region_f = ((line_rss - additive_rss) / numerator_df) / (additive_rss / additive_df)
residual_df = additive_df - numerator_df
interaction_f = ((additive_rss - interaction_rss) / numerator_df) / (interaction_rss / residual_df)
print(f"Region: F = {region_f:.2f} on {numerator_df} and {additive_df} df")
print(f"Interaction: F = {interaction_f:.2f} on {numerator_df} and {residual_df} df")
### END SOLUTION
sheet.check("interaction", [numerator_df, region_f, residual_df, interaction_f])

# %% [markdown] tags=["working"]
# Region adds ${{survey.regions}} - 1 = {{numerator_df}}$ dummies, so the second fit has
# ${{survey.n}} - 2 - {{numerator_df}} = {{additive_df}}$ residual df. For region,
#
# $$F = \frac{({{line_rss}} - {{additive_rss}}) / {{numerator_df}}}
# {{{additive_rss}} / {{additive_df}}} = {{region_f:.2f}}.$$
#
# The interaction adds {{numerator_df}} products, which leaves
# ${{additive_df}} - {{numerator_df}} = {{residual_df}}$ residual df. For the interaction,
#
# $$F = \frac{({{additive_rss}} - {{interaction_rss}}) / {{numerator_df}}}
# {{{interaction_rss}} / {{residual_df}}} = {{interaction_f:.2f}}.$$

# %% [markdown] tags=["explanation"]
# Region adds a dummy for every level but the reference level, and the interaction adds a product
# for every dummy. So both tests have the same numerator df. As a check, the third fit has an
# intercept and a slope for each region, so its residual df is $n$ minus twice the number of
# regions.
