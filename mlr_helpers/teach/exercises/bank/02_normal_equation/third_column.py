"""A column too many."""

from mlr_helpers.teach.exercises import Choice, Draw, Part


def generate(draw: Draw) -> Part:
    a, b, c = draw.shuffled(range(2, 10))[:3]
    question = Choice(
        "dependent",
        "A column too many",
        marks=1,
        right=f"X3 = {a}·X1 + {b}·X2 + {c}",
        wrong={
            f"X3 = {a}·X1·X2 + {b}·X2": "A product of two columns is not a sum of multiples of "
            "them, so it brings something new.",
            f"X3 = {a}·X1² + {b}·X2 + {c}": "No multiple of X1 follows the bend of its square, so "
            "that column brings something new.",
            f"X3 = {a}·X2 + {b}·√X1": "Being computed from the others is not enough. Can a root "
            "be made by adding multiples of the columns?",
        },
    )
    return Part([question])


# %% [markdown] question="dependent"
# A table holds hundreds of varied taxi rides, and the model has an intercept, $X_1$ and $X_2$.
# Which third predictor would make $X^\top X$ singular, with no inverse?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("dependent", "·X1 + ")
print(choice)
### END SOLUTION
sheet.check("dependent", choice)

# %% [markdown] tags=["explanation"]
# This is perfect multicollinearity: one column is a linear combination of the others. A constant
# counts, because it is a multiple of the column of ones. A product, a square and a root are also
# computed from $X_1$ and $X_2$, but not as linear combinations, so each brings something new.
