"""Find the slip."""

from fractions import Fraction

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank.builders import build_find_error_question


def generate(draw: Draw) -> Part:
    X1, X2, y = draw.integers(5, -3, 3), draw.integers(5, -3, 3), draw.integers(5, 2, 30)
    theta = [draw.integer(5, 12), draw.integer(2, 4), draw.pick([-3, -2, 2, 3])]
    require(len(set(X1)) > 2, len(set(X2)) > 2)
    e = y - (theta[0] + theta[1] * X1 + theta[2] * X2)
    terms = [e, X1 * e, X2 * e]
    rate = Fraction(1, 10)

    def compute_lines(sums: list[int]) -> list[Fraction]:
        new_theta = [b + rate * total / 5 for b, total in zip(theta, sums, strict=True)]
        return [*map(Fraction, sums), *new_theta]

    sums = [int(term.sum()) for term in terms]
    correct, index = compute_lines(sums), draw.integer(0, 5)
    if index < 3:  # one term has the wrong sign, and the error propagates
        sums[index] -= 2 * int(draw.pick(terms[index].tolist()))
        printed = compute_lines(sums)
    else:  # the step has the wrong sign, or is not divided by n
        step = correct[index] - theta[index - 3]
        printed = correct.copy()
        printed[index] = theta[index - 3] + draw.pick([-1, 5]) * step
    require(abs(printed[index] - correct[index]) > Fraction(1, 5))
    table = {
        "quantity": ["Σe", "ΣX1·e", "ΣX2·e", "new b0", "new b1", "new b2"],
        "value": [float(value) for value in printed],
    }
    return Part(
        [build_find_error_question(index + 1, correct[index], printed[index], 2)],
        {"step": {"y": y, "X1": X1, "X2": X2}, "working": table},
        {"start": {"b0": theta[0], "b1": theta[1], "b2": theta[2], "rate": float(rate)}},
    )


# %% [markdown] question="slip"
# Someone has taken one step of gradient descent by hand, on the five observations below, from the
# starting values that follow them. With $e = y - (b_0 + b_1 X_1 + b_2 X_2)$, and the learning rate
# $\alpha$ given as `rate`, the step is
#
# $$\text{new } \theta = \theta + \alpha\,X^\top e / n.$$
#
# Their working comes last. It has one slip, which later lines may carry on. Give the number of the
# first wrong line, and its right value to {{decimals right value}}.

# %%
step, start, working = sheet.table("step"), sheet.given("start"), sheet.table("working")
display(step, start, working)

# %% tags=["answer"]
### BEGIN SOLUTION
X = np.column_stack([np.ones(len(step)), step["X1"], step["X2"]])
theta = np.array([start.b0, start.b1, start.b2])
sums = X.T @ (step["y"].to_numpy() - X @ theta)
recomputed = np.concatenate([sums, theta + start.rate * sums / len(step)])
line = working.index[~np.isclose(recomputed, working["value"])][0]
correct_value = recomputed[line - 1]
print(f"Line {line} should be {correct_value:z.2f}")
### END SOLUTION
sheet.check("slip", [line, correct_value])

# %% [markdown] tags=["working"]
# Find each residual from the starting values, and then its products with the predictors.
#
# {{pd.DataFrame({r"$\hat y$": X @ theta, "$e$": (e := step["y"] - X @ theta),
# "$X_1 e$": step["X1"] * e, "$X_2 e$": step["X2"] * e})}}
#
# 1. $\Sigma e = {{sums[0]}}$
# 2. $\Sigma X_1 e = {{sums[1]}}$
# 3. $\Sigma X_2 e = {{sums[2]}}$
# 4. New $b_0 = {{start.b0}} + {{start.rate}} \times {{sums[0]:p}} / {{len(X)}} = {{recomputed[3]}}$
# 5. New $b_1 = {{start.b1}} + {{start.rate}} \times {{sums[1]:p}} / {{len(X)}} = {{recomputed[4]}}$
# 6. New $b_2 = {{start.b2}} + {{start.rate}} \times {{sums[2]:p}} / {{len(X)}} = {{recomputed[5]}}$
#
# The first line to differ is line {{line}}, which has ${{working["value"][line]}}$ in place of
# ${{correct_value:.2f}}$.

# %% [markdown] tags=["explanation"]
# The first three lines are $X^\top e$. Each coefficient then moves the way its own sum points, by
# the learning rate times that sum over $n$. At the least-squares answer all three sums are zero, so
# the gradient is zero and the method has converged: that is the normal equation again.
