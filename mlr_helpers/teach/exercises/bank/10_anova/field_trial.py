"""Three tests on a field trial."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import (
    ReferenceFit,
    compute_f,
)


def compare_fits(reduced: ReferenceFit, full: ReferenceFit) -> float:
    """Return the partial F statistic of `reduced` against `full`."""
    return compute_f(reduced.sse - full.sse, full.p - reduced.p, full.sse, full.n - full.p)


def generate(draw: Draw) -> Part:
    n = 45
    level = np.array(draw.shuffled(np.arange(n) % 3))
    autumn, spring = draw.integers(n, 10, 60), draw.integers(n, 40, 120)
    intercepts, slopes = draw.integers(3, 25, 36), draw.integers(3, 14, 30) / 100
    mean_response = intercepts[level] + 0.12 * autumn + slopes[level] * spring
    harvest = np.round(mean_response + draw.normal(n, 0, 3.5), 1)
    dummies = [level == 1, level == 2]
    products = [spring * dummy for dummy in dummies]

    def fit_columns(*columns: np.ndarray) -> ReferenceFit:
        return ReferenceFit(harvest, *columns)

    common, additive = fit_columns(autumn, spring), fit_columns(autumn, spring, *dummies)
    interaction = fit_columns(autumn, spring, *dummies, *products)
    variety_f, interaction_f = compare_fits(common, additive), compare_fits(additive, interaction)
    equal_f = compare_fits(fit_columns(autumn + spring, *dummies), additive)
    one_way, tss = fit_columns(*dummies), float(n * harvest.var())
    one_way_f = compute_f(tss - one_way.sse, 2, one_way.sse, n - 3)
    require(variety_f > 4, interaction_f > 0.2, equal_f > 0.2)
    question = Numbers(
        "trial",
        "Three tests on a field trial",
        marks=3,
        key={"variety": variety_f, "equal slopes": equal_f, "interaction": interaction_f},
        decimals=2,
        mistakes=[
            (
                "That is one-way ANOVA. Keep autumn and spring in both models.",
                [one_way_f, equal_f, interaction_f],
            ),
            (
                "Test variety in the main model, whose MSE differs from the interaction model's.",
                [variety_f * (additive.s / interaction.s) ** 2, equal_f, interaction_f],
            ),
            (
                "You tested that both slopes are zero. That they are equal is one restriction.",
                [variety_f, compare_fits(one_way, additive), interaction_f],
            ),
            (
                "You tested that the slopes add up to zero. Equal slopes have a zero difference.",
                [
                    variety_f,
                    compare_fits(fit_columns(autumn - spring, *dummies), additive),
                    interaction_f,
                ],
            ),
            (
                "To test the interaction alone, keep variety in the reduced model.",
                [variety_f, equal_f, compare_fits(common, interaction)],
            ),
        ],
        media=["notebook", "site", "quiz"],
    )
    table = {
        "harvest": harvest,
        "autumn": autumn,
        "spring": spring,
        "variety": ["ABC"[index] for index in level],
    }
    return Part([question], {"fields": table})


# %% [markdown] question="trial"
# Each field was sown with one `variety` of wheat, and given nitrogen in `autumn` and in `spring`
# (kg per hectare). The main model predicts `harvest` (hundreds of kg per hectare) from all three,
# with no interaction. Find $F$, to {{decimals}}, for each null hypothesis:
#
# 1. In the main model, variety does not matter.
# 2. In the main model, autumn and spring nitrogen have equal slopes.
# 3. The slope of spring nitrogen is the same for every variety. Add that interaction to the main
#    model.

# %% data=["fields"]
fields = sheet.table("fields")
fields.head()

# %% tags=["answer"]
### BEGIN SOLUTION
predictors = ["autumn", "spring", "variety"]
main_model = mlr.fit(fields, "harvest", predictors)
interaction_model = mlr.fit(fields, "harvest", [*predictors, ("spring", "variety")])
results = {
    "Variety": mlr.compare_models(mlr.fit(fields, "harvest", ["autumn", "spring"]), main_model),
    "Equal slopes": main_model.run_f_test([{"autumn": 1, "spring": -1}]),
    "Interaction": mlr.compare_models(main_model, interaction_model),
}
for name, result in results.items():
    print(f"{name}: F = {result.f_statistic:.2f}, p = {result.p_value:.4f}")
variety_f, equal_slopes_f, interaction_f = (result.f_statistic for result in results.values())
### END SOLUTION
sheet.check("trial", [variety_f, equal_slopes_f, interaction_f])

# %% [markdown] tags=["explanation"]
# Each test compares two models that differ only by its null hypothesis. For equal slopes, the
# reduced model has the total nitrogen in place of the two columns. In a report, give the
# interaction's test first: if it rejects, no one spring slope suits every variety, and the other
# two tests describe a model that is too simple.
