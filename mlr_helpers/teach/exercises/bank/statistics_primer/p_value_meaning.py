"""What a p-value means."""

from mlr_helpers.teach.exercises import Choice, Draw, Part


def generate(draw: Draw) -> Part:
    percent = draw.integer(12, 38)
    question = Choice(
        "meaning",
        "What a p-value means",
        marks=1,
        right=f"If the true slope were zero, {percent}% of samples would give a t this far out.",
        wrong={
            f"Given a t this far out, there is a {percent}% chance that the true slope is zero.": (
                "Which does a p-value suppose, and which does it find the chance of?"
            ),
            f"If the study were repeated, {percent}% of samples would give a significant slope.": (
                "That is the power, which depends on the unknown true slope."
            ),
            f"If the true slope were zero, {percent}% of samples would give a type I error.": (
                "The chance of a type I error is α, which is chosen before the study."
            ),
        },
    )
    return Part([question], givens={"report": {"p_value": percent / 100}})


# %% [markdown] question="meaning"
# A study tests a slope against zero, and reports this two-sided p-value. Suppose that the model's
# assumptions hold. Which statement is true?

# %%
report = sheet.given("report")
report

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("meaning", "would give a t this far")
print(choice)
### END SOLUTION
sheet.check("meaning", choice)

# %% [markdown] tags=["explanation"]
# A p-value supposes that the null hypothesis is true, and gives the chance of a statistic at least
# as far from zero as the one observed. It is not the chance that the hypothesis is true.
