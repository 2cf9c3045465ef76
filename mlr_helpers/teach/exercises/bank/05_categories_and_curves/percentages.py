"""Find the slip."""

from math import exp

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part
from mlr_helpers.teach.exercises.bank.builders import build_find_error_question


def generate(draw: Draw) -> Part:
    magnitudes = [draw.decimal(0.02, 0.09, 3), *(draw.decimal(0.2, 0.7, 3) for _ in range(4))]
    b = draw.shuffled(draw.pick([-1, 1]) * magnitude for magnitude in magnitudes)
    correct = [100 * (exp(slope) - 1) for slope in b]
    index = draw.pick([i for i, slope in enumerate(b) if abs(slope) >= 0.2])
    printed = [round(value, 1) for value in correct]
    # The error treats increases and decreases as symmetric, so only recalculation reveals it.
    printed[index] = round(100 * (1 - exp(-b[index])), 1)
    table = {"predictor": ["X1", "X2", "X3", "X4", "X5"], "b": b, "change in y (%)": printed}
    question = build_find_error_question(index + 1, correct[index], printed[index], 1)
    question.mistakes = [
        *question.mistakes,
        ("A hundred times b is close only when b is small.", [index + 1, 100 * b[index]]),
        (
            "That is the new y as a percentage of the old, not the change.",
            [index + 1, 100 + correct[index]],
        ),
    ]
    return Part([question], {"working": table})


# %% [markdown] question="slip"
# A model predicts the natural logarithm of $y$ from five predictors. A report turns each slope $b$
# into the percentage change in the prediction of $y$ for one unit more of that predictor. One line
# is wrong. Give its number, and the right percentage to {{decimals right value}}.

# %%
working = sheet.table("working")
working

# %% tags=["answer"]
### BEGIN SOLUTION
recomputed = 100 * (np.exp(working["b"]) - 1)
line = (recomputed - working["change in y (%)"]).abs().idxmax()
correct_value = recomputed[line]
print(f"Line {line} should be {correct_value:.1f}%")
### END SOLUTION
sheet.check("slip", [line, correct_value])

# %% [markdown] tags=["working"]
# Work out $100(\exp(b) - 1)$ for every line, and compare.
#
# {{pd.DataFrame({"line": working.index, "$b$": working["b"], r"$\exp(b)$": np.exp(working["b"]),
# "worked afresh": recomputed.round(1), "as printed": working["change in y (%)"]})}}
#
# Line {{line}} should be ${{correct_value:.1f}}$ per cent.

# %% [markdown] tags=["explanation"]
# Adding $b$ to the logarithm multiplies $y$ by $\exp(b)$, a change of $100(\exp(b) - 1)$ per cent.
# The writer worked out the change for one unit *less*, and turned its sign round. But rises and
# falls are not mirror images: a doubling is undone by a halving. The two nearly agree only when $b$
# is small.
# <!-- check: 100 -->
