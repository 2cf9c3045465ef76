"""Find the slip."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank.builders import build_find_error_question
from mlr_helpers.teach.exercises.bank.reference import get_critical_t


def generate(draw: Draw) -> Part:
    n, b1, se = draw.integer(9, 16), draw.decimal(2, 9, 1), draw.decimal(0.8, 2, 2)
    rss, tss = 10 * draw.integer(8, 30), 100 * draw.integer(6, 12)
    df, critical_t = n - 3, round(get_critical_t(n - 3), 3)
    f = (tss - rss) / 2 / (rss / df)
    require((b1 / se) ** 2 < 2 * f)  # one slope cannot explain more than the two together
    lines = {  # (correct value, plausible incorrect value)
        "s": ((rss / df) ** 0.5, (rss / n) ** 0.5),
        "t for b1": (b1 / se, b1 / se**2),
        "lower end for b1": (b1 - critical_t * se, b1 - 1.96 * se),
        "upper end for b1": (b1 + critical_t * se, b1 + 1.96 * se),
        "adjusted R²": (1 - rss / df / (tss / (n - 1)), 1 - rss / df / (tss / n)),
        "F": (f, f * n / df),
    }
    index = draw.integer(0, len(lines) - 1)
    printed = [round(correct, 3) for correct, _ in lines.values()]
    correct, incorrect = list(lines.values())[index]
    printed[index] = round(incorrect, 3)
    require(abs(correct - incorrect) > 0.012)
    given = {"n": n, "k": 2, "RSS": rss, "TSS": tss, "b1": b1, "SE": se, "multiplier": critical_t}
    return Part(
        [build_find_error_question(index + 1, correct, printed[index], 3)],
        {"working": {"quantity": list(lines), "value": printed}},
        {"summary": given},
    )


# %% [markdown] question="slip"
# From the figures of a fit, someone has worked out six lines. `SE` is the standard error of $b_1$,
# the ends are those of its 95% confidence interval, and `multiplier` is the right critical value
# $t^*$ for that interval. One line is wrong. Give its number, and its right value to
# {{decimals right value}}.
# <!-- check: 95 -->

# %%
summary, working = sheet.given("summary"), sheet.table("working")
display(summary, working)

# %% tags=["answer"]
### BEGIN SOLUTION
s_squared = summary.RSS / (summary.n - summary.k - 1)
margin = summary.multiplier * summary.SE
recomputed = [
    np.sqrt(s_squared),
    summary.b1 / summary.SE,
    summary.b1 - margin,
    summary.b1 + margin,
    1 - s_squared / (summary.TSS / (summary.n - 1)),
    (summary.TSS - summary.RSS) / summary.k / s_squared,
]
line = (working["value"] - recomputed).abs().idxmax()
correct_value = recomputed[line - 1]
print(f"Line {line} should be {correct_value:.3f}")
### END SOLUTION
sheet.check("slip", [line, correct_value])

# %% [markdown] tags=["working"]
# The MSE is $s^2 = {{summary.RSS}} / ({{summary.n}} - {{summary.k}} - 1) = {{s_squared}}$. Now work
# out every line.
#
# 1. $s = \sqrt{{{s_squared}}} = {{recomputed[0]:.3f}}$
# 2. $t = {{summary.b1}} / {{summary.SE}} = {{recomputed[1]:.3f}}$
# 3. The lower end is
#    ${{summary.b1}} - {{summary.multiplier}} \times {{summary.SE}} = {{recomputed[2]:.3f}}$.
# 4. The upper end is
#    ${{summary.b1}} + {{summary.multiplier}} \times {{summary.SE}} = {{recomputed[3]:.3f}}$.
# 5. Adjusted
#    $R^2 = 1 - {{s_squared}} / ({{summary.TSS}} / {{summary.n - 1}}) = {{recomputed[4]:.3f}}$
# 6. $F = (({{summary.TSS}} - {{summary.RSS}}) / {{summary.k}}) / {{s_squared}}
#    = {{recomputed[5]:.3f}}$
#
# Line {{line}} has ${{working["value"][line]}}$ in place of ${{correct_value:.3f}}$.

# %% [markdown] tags=["explanation"]
# Three of the lines rest on the MSE, $s^2$. Adjusted $R^2$ compares it with $\text{TSS}/(n - 1)$,
# and $F$ compares the variation explained per slope with it. The other three rest on the standard
# error. The usual slips are to divide by $n$, to confuse a standard error with its square, and to
# take the critical value from the normal distribution, which makes it too small for so few
# observations.
