"""Recognise complete separation."""

from mlr_helpers.teach.exercises import Choice, Draw, Part


def generate(draw: Draw) -> Part:
    hours, fail_count = sorted(draw.shuffled(range(1, 21))[:8]), draw.integer(3, 5)
    rows = draw.shuffled((value, int(index >= fail_count)) for index, value in enumerate(hours))
    question = Choice(
        "separation",
        "A slope that keeps growing",
        marks=1,
        right="One cut in hours splits the outcomes, so no slope maximises the likelihood.",
        wrong={
            "The standard error is huge, so hours and passing are probably unrelated.": (
                "Sort the table by hours. Do they look unrelated?"
            ),
            "The program stopped too soon, and with more iterations the slope would settle.": (
                "Would a steeper curve fit any of these students worse?"
            ),
            "The hours are collinear with the intercept, so the design matrix is singular.": (
                "That would need every student to have the same hours."
            ),
        },
    )
    table = {"hours": [value for value, _ in rows], "passed": [passed for _, passed in rows]}
    return Part([question], {"students": table})


# %% [markdown] question="separation"
# A program fits a logistic regression of `passed` on `hours` of practice to this table. It stops at
# its limit of iterations, with a very large slope, a far larger standard error, and a p-value near
# one. Why?

# %%
students = sheet.table("students")
students

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("separation", "splits the outcomes")
print(choice)
### END SOLUTION
sheet.check("separation", choice)

# %% [markdown] tags=["explanation"]
# Everyone who passed practised longer than everyone who failed. That is complete separation: a
# steeper curve always fits better, so the slope grows for as long as the program runs. The Wald
# test means nothing here. The association is in fact as strong as it could be.
