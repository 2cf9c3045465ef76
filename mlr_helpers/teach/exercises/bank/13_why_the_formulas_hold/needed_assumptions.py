"""The assumptions that each result needs."""

from mlr_helpers.teach.exercises import Draw, Matching, Part

CHOICES = [
    "No assumption about the errors",
    "Zero mean only",
    "Zero mean, equal variance and no correlation",
    "Independent normal errors, with zero mean and equal variance",
]
# For each of CHOICES, the results that it suffices for and that no weaker choice does.
RESULTS = [
    ["The residuals add up to zero.", "The leverages add up to p.", "TSS = ESS + RSS."],
    ["The coefficients are unbiased.", "Each residual has an expected value of zero."],
    ["s² is unbiased for σ².", "OLS is the best linear unbiased estimator."],
    ["A slope's t interval has exactly its stated coverage.", "RSS/σ² has a χ² distribution."],
]


def generate(draw: Draw) -> Part:
    pairs = [
        (result, [choice])
        for choice, results in zip(CHOICES, RESULTS, strict=True)
        for result in results
    ]
    rows = dict(draw.shuffled(pairs)[:6])
    hint = "Is the result about one sample, a mean, a variance, or a whole distribution?"
    title = "What each result needs"
    return Part([Matching("assumptions", title, 2, rows, CHOICES, dict.fromkeys(rows, hint))])


# %% [markdown] question="assumptions"
# A model with an intercept and $p$ coefficients is fitted by OLS to a small sample, with fixed
# predictors. For each result, choose the *weakest* of the listed assumptions about the errors that
# guarantees it. A letter may serve several times, or not at all.


# %% tags=["answer"]
### BEGIN SOLUTION
def select_assumptions(result):
    if "add up" in result or "TSS" in result:
        return "No assumption"
    if "coverage" in result or "distribution" in result:
        return "normal errors"
    return "no correlation" if "s²" in result or "best" in result else "mean only"


letters = [
    sheet.letter("assumptions", select_assumptions(row)) for row in sheet.rows("assumptions")
]
print(*letters)
### END SOLUTION
sheet.check("assumptions", letters)

# %% [markdown] tags=["explanation"]
# What holds in every sample is algebra: the residuals' sum, the leverages' sum, and the split of
# the TSS. The means of $b$ and $e$ need only zero mean. The mean of $s^2$ and the Gauss–Markov
# theorem rest on variances, so they need equal variance and no correlation too. Only an exact
# distribution, t or $\chi^2$, needs normality.
