"""A simple regression and the standard error of its slope, from six observations."""

from math import sqrt

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank import hints

DEVIATIONS = [(-2, -2, 0, 0, 2, 2), (-3, -1, 0, 0, 1, 3), (-2, -1, 0, 0, 1, 2)]


def generate(draw: Draw) -> Part:
    x = np.array(draw.pick(DEVIATIONS))
    # The last two residuals are solved from Σxe = 0 and Σe = 0, so that all values are integers.
    e = draw.integers(6, -4, 4)
    e[5] = -(x[:5] @ e[:5]) // x[5]
    e[2] -= e.sum()
    require(x @ e == 0, abs(e).max() <= 5, np.count_nonzero(e) >= 4)
    b0, b1, X = draw.integer(8, 30), draw.integer(2, 5), x + draw.integer(4, 9)
    y, rss, sxx = b0 + b1 * X + e, int(e @ e), int(x @ x)
    line = Numbers(
        "line",
        "The line and its RSS",
        marks=3,
        key={"b1": b1, "b0": b0, "RSS": rss},
        decimals=0,
        mistakes=[
            ("The intercept is ȳ − b1 × X̄, not ȳ itself.", [b1, y.mean(), rss]),
            ("Square each residual before you add them up.", [b1, b0, abs(e).sum()]),
            (
                "That is the TSS. A residual is measured from the line, not from ȳ.",
                [b1, b0, rss + b1**2 * sxx],
            ),
        ],
        follows={
            "b0": lambda v: y.mean() - v["b1"] * X.mean(),
            "RSS": lambda v: sum(
                (y_i - v["b0"] - v["b1"] * X_i) ** 2
                for X_i, y_i in zip(X.tolist(), y.tolist(), strict=True)
            ),
        },
    )
    s = sqrt(rss / 4)
    standard_error = Numbers(
        "se",
        "The standard error",
        marks=2,
        key={"s": s, "SE": s / sqrt(sxx)},
        decimals=2,
        mistakes=[
            ("Divide the RSS by n − 2, not by n.", [sqrt(rss / 6), sqrt(rss / 6 / sxx)]),
            ("Divide the RSS by n − 2, not by n − 1.", [sqrt(rss / 5), sqrt(rss / 5 / sxx)]),
            (hints.NO_ROOT, [s**2, s**2 / sxx]),
            ("Divide s by the root of Σx², not by Σx² itself.", [s, s / sxx]),
            ("A slope's SE divides s by the root of Σx², not of n.", [s, s / sqrt(6)]),
        ],
        needs=["line"],
        follows={"s": lambda v: (v["RSS"] / 4) ** 0.5, "SE": lambda v: v["s"] / sqrt(sxx)},
    )
    return Part([line, standard_error], {"seedlings": {"X": X, "y": y}})


# %% [markdown]
# Six seedlings were each given $X$ hours of light a day, and grew to a height of $y$ millimetres.

# %%
seedlings = sheet.table("seedlings")
seedlings

# %% [markdown] question="line"
# Fit $\hat y = b_0 + b_1 X$ by least squares. Give $b_1$, $b_0$ and the residual sum of squares.
# All three are whole numbers.

# %% tags=["answer"]
### BEGIN SOLUTION
X, y = seedlings["X"], seedlings["y"]
x = X - X.mean()
sxx, sxy = (x**2).sum(), (x * y).sum()
b1 = sxy / sxx
b0 = y.mean() - b1 * X.mean()
e = y - (b0 + b1 * X)
rss = (e**2).sum()
print(f"b1 = {sxy:.0f} / {sxx:.0f} = {b1:.0f}, b0 = {b0:.0f}, RSS = {rss:.0f}")
### END SOLUTION
sheet.check("line", [b1, b0, rss])

# %% [markdown] tags=["working"]
# The means are $\bar X = {{X.mean()}}$ and $\bar y = {{y.mean()}}$, and $x = X - \bar X$. Fill in
# the columns $\hat y$ and $e$ last, once you have the line.
#
# {{pd.DataFrame({"x": x, "x²": x**2, "xy": x * y, "ŷ": y - e, "e": e})}}
#
# - $b_1 = \Sigma xy / \Sigma x^2 = {{sxy}} / {{sxx}} = {{b1}}$
# - $b_0 = {{y.mean()}} - {{b1}} \times {{X.mean()}} = {{b0}}$
# - $\text{RSS} = {{e**2:sum}} = {{rss}}$

# %% [markdown] tags=["explanation"]
# The deviations $x$ give the slope, the means give the intercept, and the line gives the residuals.
# Check your work before you go on: the residuals must add up to zero.

# %% [markdown] question="se"
# From your sums in question {{number line}}, find the residual standard error $s$, and then the
# standard error of the slope. Give both to {{decimals}}.

# %% tags=["answer"]
### BEGIN SOLUTION
s = np.sqrt(rss / (len(y) - 2))
se = s / np.sqrt(sxx)
print(f"s = {s:.2f}, SE = {se:.2f}")
### END SOLUTION
sheet.check("se", [s, se])

# %% [markdown] tags=["working"]
# - $s = \sqrt{\text{RSS} / (n - 2)} = \sqrt{ {{rss}} / 4 } = {{s}}$
# - $\text{SE}(b_1) = s / \sqrt{\Sigma x^2} = {{s}} / \sqrt{ {{sxx}} } = {{se:.2f}}$

# %% [markdown] tags=["explanation"]
# $s$ is the typical distance of a seedling from the line, in millimetres. The SE is the typical
# distance of such a slope from the true one, in millimetres for each hour of light.
