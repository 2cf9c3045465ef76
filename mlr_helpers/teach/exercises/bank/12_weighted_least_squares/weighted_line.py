"""A weighted line."""

from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from mlr_helpers.derivation.formulas import build_hand_formulas
from mlr_helpers.derivation.problem import build_integer_problem
from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.follow_through import link_formulas


def solve_weighted_line(x: np.ndarray, y: np.ndarray, weights: Any) -> list[Fraction]:
    """Return the weighted means of the integer arrays `x` and `y`, the slope and the intercept."""

    def compute_mean(values: np.ndarray) -> Fraction:
        products = (w * value for w, value in zip(weights, values.tolist(), strict=True))
        return Fraction(sum(products), sum(weights))

    mean_x, mean_y = compute_mean(x), compute_mean(y)
    slope = (compute_mean(x * y) - mean_x * mean_y) / (compute_mean(x * x) - mean_x**2)
    return [mean_x, mean_y, slope, mean_y - slope * mean_x]


def generate(draw: Draw) -> Part:
    counts = draw.shuffled(draw.pick([(1, 2, 3, 4), (1, 1, 3, 5), (1, 2, 2, 5), (1, 1, 2, 6)]))
    x = np.array(sorted(draw.shuffled(range(1, 10))[:4]))
    y = draw.integer(5, 30) + draw.integer(2, 5) * x + draw.integers(4, -4, 4)
    # The counts sum to 10, so these two lines make both weighted means integers.
    require(x @ counts % 10 == 0)
    y[counts.index(1)] -= (y @ counts + 5) % 10 - 5
    solve = partial(solve_weighted_line, x, y)
    mean_x, mean_y, slope, intercept = solve(counts)
    ols = solve([1] * 4)
    key = {"mean of X1": mean_x, "mean of y": mean_y, "b1": slope, "b0": intercept}
    mistakes = [
        ("That is the OLS line. A mean of more measurements deserves more weight.", ols),
        (
            "You weighted by the variance. A weight is in proportion to 1/variance.",
            solve([Fraction(1, count) for count in counts]),
        ),
        (
            "You squared the weights. The variance of a mean is σ²/m, not σ²/m².",
            solve([count**2 for count in counts]),
        ),
        (
            "The line passes through the weighted means. Use those for the intercept.",
            [mean_x, mean_y, slope, ols[1] - slope * ols[0]],
        ),
    ]
    # A weight of m has the effect of m copies of the row.
    formulas = build_hand_formulas(build_integer_problem(y.repeat(counts), x.repeat(counts)))
    follows = link_formulas(
        formulas, dict(zip(key, ["mean_x1", "mean_y", "b1", "b0"], strict=True))
    )

    def compute_slope(v: Any) -> Any:
        """Return the slope from the deviations from the student's means."""
        rows = [
            (m, a - v["mean of X1"], b - v["mean of y"])
            for m, a, b in zip(counts, x, y, strict=True)
        ]
        return sum(m * a * b for m, a, b in rows) / sum(m * a**2 for m, a, _ in rows)

    follows["b1"] += [compute_slope]
    question = Numbers(
        "line", "A weighted line", marks=3, key=key, decimals=2, mistakes=mistakes, follows=follows
    )
    return Part([question], {"doses": {"X1": x, "y": y, "m": counts}})


# %% [markdown] question="line"
# At each of four doses $X_1$, a laboratory made $m$ independent measurements, all equally precise,
# and recorded only their mean, $y$. Choose the weights, and fit $\hat y = b_0 + b_1 X_1$ by
# weighted least squares. Give the weighted means of $X_1$ and of $y$, then $b_1$ and $b_0$, all to
# {{decimals}}. Round only at the end.

# %%
doses = sheet.table("doses")
doses

# %% tags=["answer"]
### BEGIN SOLUTION
w, X1, y = doses["m"], doses["X1"], doses["y"]
mean_X1, mean_y = (w * X1).sum() / w.sum(), (w * y).sum() / w.sum()
sxx, sxy = (w * (X1 - mean_X1) ** 2).sum(), (w * (X1 - mean_X1) * (y - mean_y)).sum()
b1 = sxy / sxx
b0 = mean_y - b1 * mean_X1
print(f"Weighted means {mean_X1:.2f} and {mean_y:.2f}")
print(f"b1 = {sxy:.0f} / {sxx:.0f} = {b1:.2f}, b0 = {b0:.2f}")
### END SOLUTION
sheet.check("line", [mean_X1, mean_y, b1, b0])

# %% [markdown] tags=["working"]
# The weights are $w = m$, and $\Sigma w = {{w.sum()}}$.
#
# - $\bar X_1 = ({{w * X1:sum}}) / {{w.sum()}} = {{mean_X1}}$
# - $\bar y = ({{w * y:sum}}) / {{w.sum()}} = {{mean_y}}$
# - $\Sigma w (X_1 - \bar X_1)^2 = {{w * (X1 - mean_X1) ** 2:sum}} = {{sxx}}$
# - $\Sigma w (X_1 - \bar X_1)(y - \bar y) = {{w * (X1 - mean_X1) * (y - mean_y):sum}} = {{sxy}}$
# - $b_1 = {{sxy}} / {{sxx}} = {{b1:.2f}}$
# - $b_0 = {{mean_y}} - ({{sxy}} / {{sxx}}) \times {{mean_X1}} = {{b0:.2f}}$

# %% [markdown] tags=["explanation"]
# A mean of $m$ measurements has the variance $\sigma^2/m$, so its weight is $m$. The rest is lesson
# 1 with a $w$ in every sum. The line passes through the weighted means, and it is the very line
# that OLS would give on the separate measurements.
