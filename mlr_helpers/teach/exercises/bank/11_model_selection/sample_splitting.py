"""Split a sample."""

from math import log

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import compute_subset_rss, list_subsets


def generate(draw: Draw) -> Part:
    half, candidate_count = 25, 5
    table = np.round(draw.normal(2 * half * candidate_count, 10, 2), 1).reshape(2 * half, -1)
    y = np.round(draw.normal(2 * half, 50, 8), 1)
    first, second = slice(half), slice(half, None)

    def compute_f(subset: tuple[int, ...], rows: slice) -> float:
        tss, rss = compute_subset_rss(table[rows], y[rows], [(), subset])
        return (tss - rss) / len(subset) / (rss / (len(y[rows]) - len(subset) - 1))

    all_candidates = tuple(range(candidate_count))
    require(compute_f(all_candidates, first) > 1.2)  # rejects most samples before the search
    subsets = list_subsets(candidate_count, range(candidate_count + 1))
    rss = dict(zip(subsets, compute_subset_rss(table[first], y[first], subsets), strict=True))
    chosen = min(subsets, key=lambda subset: half * log(rss[subset]) + 2 * len(subset))  # AIC
    require(chosen)
    k, first_f, second_f = len(chosen), compute_f(chosen, first), compute_f(chosen, second)
    require(first_f > 4.3, 0.1 < second_f < 2)  # for any k, only first_f is significant at 5%
    question = Numbers(
        "split",
        "Split a sample",
        marks=3,
        key={"predictors": k, "first F": first_f, "second F": second_f},
        decimals=(0, 2, 2),
        mistakes=[
            ("Count only the predictors, without the intercept.", [k + 1, first_f, second_f]),
            (
                "Your last fit uses both halves, so it includes the observations that chose it.",
                [k, first_f, compute_f(chosen, slice(None))],
            ),
            (
                "Your last fit has all the candidates. Use only the chosen ones.",
                [k, first_f, compute_f(all_candidates, second)],
            ),
        ],
        media=["notebook", "site", "quiz"],
    )
    columns = {f"X{j}": column for j, column in enumerate(table.T, start=1)}
    return Part([question], {"survey": {"half": np.repeat([1, 2], half), "y": y, **columns}})


# %% [markdown] question="split"
# A survey has a response and five candidates. The column `half` splits its observations at random.
#
# 1. On the first half, choose the best subset of the candidates by AIC. How many predictors has it?
# 2. Find the overall $F$ of that model on the first half.
# 3. Fit the same predictors to the second half, and find the overall $F$ there.
#
# Give the number of predictors, then each $F$ to {{decimals first F}}. Which $F$ would you report?

# %% data=["survey"]
survey = sheet.table("survey")
candidates = ["X1", "X2", "X3", "X4", "X5"]
survey.head()

# %% tags=["answer"]
### BEGIN SOLUTION
first_half, second_half = survey[survey["half"] == 1], survey[survey["half"] == 2]
selection = mlr.select_predictors(first_half, "y", candidates, criterion="aic")
second_model = mlr.fit(second_half, "y", selection.predictors)
predictor_count = len(selection.predictors)
first_f, second_f = selection.model.f_statistic, second_model.f_statistic
print(f"Chosen: {', '.join(selection.predictors)}")
print(f"First half:  F {first_f:.2f}, p-value {selection.model.f_p_value:.3f}")
print(f"Second half: F {second_f:.2f}, p-value {second_model.f_p_value:.3f}")
### END SOLUTION
sheet.check("split", [predictor_count, first_f, second_f])

# %% [markdown] tags=["explanation"]
# Report the second. The response was simulated as pure noise, and we gave you one of the samples in
# which the search finds a "significant" model. Its predictors were chosen for matching the first
# half's accidents, and the second half has other accidents. Over all samples of noise, a test on
# the second half rejects only as often as its significance level says.
