"""Find the slip."""

from fractions import Fraction

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part
from mlr_helpers.teach.exercises.bank.builders import build_find_error_question
from mlr_helpers.teach.exercises.bank.reference import compute_corrected_sums, solve_two_slopes
from mlr_helpers.teach.exercises.bank.sampling import sample_zero_sum_integers


def generate(draw: Draw) -> Part:
    """Ask which of the products of steps 5 to 7 is incorrect.

    The practice variant uses eight_points itself, with a fixed error in the first product.
    """
    X1, X2 = np.array([60, 62, 67, 70, 71, 72, 75, 78]), np.array([22, 25, 24, 20, 15, 14, 14, 11])
    y = np.array([140, 155, 159, 179, 192, 200, 212, 215])
    if not draw.is_practice:
        X1, X2 = X1 + draw.integers(8, -2, 2), X2 + draw.integers(8, -2, 2)
        y = y + sample_zero_sum_integers(draw, 8, 9)
    s11, s22, s12, s1y, s2y = sums = compute_corrected_sums(X1, X2, y)
    b1, b2 = (round(b, 3) for b in solve_two_slopes(*sums))
    factors = {
        "Σx2² · Σx1y": (s22, s1y),
        "Σx1x2 · Σx2y": (s12, s2y),
        "Σx1² · Σx2y": (s11, s2y),
        "Σx1x2 · Σx1y": (s12, s1y),
        "b1 · mean of X1": (b1, Fraction(int(X1.sum()), 8)),
        "b2 · mean of X2": (b2, Fraction(int(X2.sum()), 8)),
    }
    correct = [a * b for a, b in factors.values()]
    printed = [float(round(value, 4)) for value in correct]
    if draw.is_practice:
        index, printed[0] = 0, 226545.9375
    else:
        index = draw.integer(0, 5)
        offset = Fraction(draw.pick([-1, 1]) * draw.integer(1, 9), 1 if index < 4 else 100)
        printed[index] = float(round(correct[index] + offset, 4))
    table = {
        "term": list(factors),
        "first": [float(a) for a, _ in factors.values()],
        "second": [float(b) for _, b in factors.values()],
        "product": printed,
    }
    question = build_find_error_question(index + 1, correct[index], printed[index], 4)
    return Part([question], {"working": table})


# %% [markdown] question="slip"
# Someone has worked out the slopes and the intercept for a table of eight observations. In each
# line below, `product` should be `first` times `second`, to {{decimals right value}}. An exact tie
# may be rounded either way, and is no slip. One product is wrong. Give the number of its line and
# the right value.

# %%
working = sheet.table("working")
working

# %% tags=["answer"]
### BEGIN SOLUTION
recomputed = working["first"] * working["second"]
line = (recomputed - working["product"]).abs().idxmax()
correct_value = recomputed[line]
print(f"Line {line} should be {correct_value:.4f}")
### END SOLUTION
sheet.check("slip", [line, correct_value])

# %% [markdown] tags=["working"]
# Multiply out every line, keeping every digit, and compare.
#
# {{pd.DataFrame({"line": working.index, "as printed": working["product"].map("{:.4f}".format),
# "worked afresh": recomputed.map("{:.6f}".format)})}}
#
# Only line {{line}} differs by more than rounding:
# it should be ${{correct_value:.4f}}$.

# %% [markdown] tags=["explanation"]
# A slip this small hardly shows in the coefficients, so a plausible final answer proves little.
# Work each line afresh, or reach the answer by a second method.

# %% [markdown] tags=["explanation", "self-study"]
# In the first practice set the table is the lesson's own, so you can compare each line with the
# lesson's working.
