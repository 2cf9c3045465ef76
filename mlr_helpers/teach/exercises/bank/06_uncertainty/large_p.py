"""What a p-value says."""

from mlr_helpers.teach.exercises import Choice, Draw, Part


def generate(draw: Draw) -> Part:
    percent = draw.integer(12, 38)
    question = Choice(
        "p",
        "What a p-value says",
        marks=1,
        right=f"If β2 were zero, about {percent}% of samples would give a t at least this far "
        "from zero.",
        wrong={
            f"Given this sample, there is about a {percent}% chance that β2 is really zero.": (
                "What does the calculation suppose from the start? Can it then say how likely "
                "that is?"
            ),
            f"If the study were repeated, about {percent}% of samples would give b2 the opposite "
            "sign.": "That depends on the true β2, which nobody knows. What does the test suppose?",
            f"Since {percent}% is well above 5%, the sample shows that X2 has no link with y once "
            "X1 is known.": "Failing to reject the null hypothesis does not prove it. A wide "
            "interval holds large slopes too.",
        },
    )
    given = {"R_squared": draw.decimal(0.91, 0.98, 2), "p_for_b2": percent / 100}
    return Part([question], givens={"test": given})


# %% [markdown] question="p"
# A fit with two predictors has the $R^2$ and the p-value for $b_2$ below. Its assumptions hold, and
# $\beta_2$ is the true slope. Which statement is right?

# %%
sheet.given("test")

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("p", "were zero")
print(choice)
### END SOLUTION
sheet.check("p", choice)

# %% [markdown] tags=["explanation"]
# A p-value supposes the null hypothesis, that the true slope is zero, and asks how often chance
# alone would give a $t$ so far from zero. It is not the chance that the slope is zero. A large one
# means only that we fail to reject zero, which may be a type II error. The high $R^2$ is no
# contradiction: predictors can do well together while their separate shares stay in doubt.
