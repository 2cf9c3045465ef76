"""What Gauss–Markov promises."""

from mlr_helpers.teach.exercises import Choice, Draw, Part


def generate(_: Draw) -> Part:
    question = Choice(
        "markov",
        "What Gauss–Markov promises",
        marks=1,
        right="They are unbiased, but WLS with the correct weights would be more efficient.",
        wrong={
            "They are biased, and WLS with the correct weights would remove the bias.": (
                "Which one assumption makes OLS unbiased? Does it mention the variance?"
            ),
            "They are BLUE, because HC3 corrects them for the unequal variances.": (
                "HC3 changes the standard errors. Does it change the estimates?"
            ),
            "They are unbiased, and no estimator can be BLUE while the errors are skewed.": (
                "Is normality among the assumptions of the Gauss–Markov theorem?"
            ),
        },
    )
    return Part([question])


# %% [markdown] question="markov"
# A linear model's predictors are exogenous. Its errors are uncorrelated but skewed, and their
# variance grows with a predictor in a known way. An analyst fits it by OLS and reports HC3 standard
# errors. Which statement about the slopes is true?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("markov", "unbiased, but WLS")
print(choice)
### END SOLUTION
sheet.check("markov", choice)

# %% [markdown] tags=["explanation"]
# Exogeneity makes OLS unbiased. With unequal variances it is no longer the best linear unbiased
# estimator; WLS with the correct weights is, and skewness does not change that. HC3 reports the
# precision of OLS more truthfully, but does not improve it.
