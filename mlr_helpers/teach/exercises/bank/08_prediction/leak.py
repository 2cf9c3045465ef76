"""Find the leak."""

from mlr_helpers.teach.exercises import Choice, Draw, Part


def generate(draw: Draw) -> Part:
    count = draw.integer(4, 9)
    leaks = [
        f"Keep the {count} predictors that best match the y of every customer.",
        f"Fit the y of every customer once, and remove the {count} rows that are missed by most.",
        "Add a predictor that holds the mean of the y of every customer in the same town.",
    ]
    question = Choice(
        "leak",
        "Find the leak",
        marks=1,
        right=draw.pick(leaks),
        wrong={
            "Turn the distance from the shop of every customer from miles into kilometres.": (
                "A fixed change of units learns nothing from the data."
            ),
            "Standardise all the rows, each time by the means and SDs of the training folds.": (
                "Those means and SDs were learnt without the validation fold, as they should be."
            ),
            "Shuffle the rows, keeping each y with its customer, before making folds.": (
                "For unrelated customers that is sound. It tells the model nothing of any y."
            ),
        },
    )
    return Part([question])


# %% [markdown] question="leak"
# A shop predicts each customer's spending, $y$, and scores its model by five-fold cross-validation.
# It prepares the data in the four steps below, listed in no special order. Which step makes the
# score look better than it should?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("leak", "y of every customer")
print(choice)
### END SOLUTION
sheet.check("leak", choice)

# %% [markdown] tags=["explanation"]
# Ask of each step: did it learn anything from the validation fold? The leaking step used their
# values of $y$, so the test is no longer one of unseen observations. Whatever is learnt from data,
# whether a choice of predictors or observations, a group's mean or a scaling, must be learnt again
# inside each fold, from the training set alone.
