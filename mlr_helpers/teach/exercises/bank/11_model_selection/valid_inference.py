"""An honest test."""

from mlr_helpers.teach.exercises import Choice, Draw, Part


def generate(draw: Draw) -> Part:
    half = 10 * draw.integer(6, 20)
    n = 2 * half
    methods = draw.shuffled(["AIC", "BIC", "Mallows' Cp", "forward selection"])
    question = Choice(
        "inference",
        "An honest test",
        marks=1,
        right=f"Choose by {methods[0]} on a random {half} observations, then fit and test on the "
        f"other {half}.",
        wrong={
            f"Choose by {methods[1]} on a random {half} observations, then fit and test on all "
            f"{n} together.": "Half of the observations in that test also made the choice.",
            f"Choose by {methods[2]} on all {n} observations, then fit and test on a random {half} "
            "of them.": "Every observation in that test had already helped to make the choice.",
            f"Choose by {methods[3]} on all {n} observations, then test with robust standard "
            "errors.": "Robust standard errors allow for heteroscedasticity, not for a search.",
            f"Choose by the lasso on all {n} observations, then refit by OLS and test on all "
            f"{n}.": "The lasso selects too, and the refit does not know that it has.",
        },
    )
    return Part([question])


# %% [markdown] question="inference"
# An analyst wishes to choose a few predictors from many candidates, and then to test their slopes.
# The observations are independent. Which plan gives p-values that mean what they say?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("inference", "the other")
print(choice)
### END SOLUTION
sheet.check("inference", choice)

# %% [markdown] tags=["explanation"]
# The usual tests assume that the model was chosen without seeing the responses that test it. Only
# one plan keeps the two sets of observations apart. Another criterion, another search or another
# standard error does not undo the choice.
