"""Read R's summary of a fit to a sample of the stack loss data."""

import numpy as np
from scipy.special import fdtrc, stdtr

from mlr_helpers.datasets import load
from mlr_helpers.teach.exercises import Choice, Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit

PLANT = load("stackloss")
TERMS = ["(Intercept)", "air_flow", "water_temp", "acid_conc"]
LAYOUT = """\
Call:
lm(formula = stack_loss ~ air_flow + water_temp + acid_conc,
    data = plant)

Residuals:
    Min      1Q  Median      3Q     Max
{quartiles}

Coefficients:
            Estimate Std. Error t value Pr(>|t|)
{rows}
---
Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1

Residual standard error: {s:.4g} on {df} degrees of freedom
Multiple R-squared:  {r2:.4g},    Adjusted R-squared:  {adjusted:.4g}
F-statistic: {f:5.4g} on 3 and {df} DF,  p-value: {p:.4g}"""


def format_printout(fit: ReferenceFit, tss: float) -> str:
    """Return the text of `summary(lm(...))`, with the t value of water_temp hidden."""
    df, r2, rows = fit.n - fit.p, 1 - fit.sse / tss, []
    for term, b, se in zip(TERMS, fit.theta, fit.standard_errors, strict=True):
        p = 2 * stdtr(df, -abs(b / se))
        stars = "*" * sum(p < level for level in (0.05, 0.01, 0.001)) or "." * int(p < 0.1)
        t_text = "?" if term == "water_temp" else f"{b / se:.3f}"
        p_text = f"{p:.2e}" if p < 1e-4 else f"{p:.5f}"
        rows.append(f"{term:11} {b:8.4f} {se:10.4f} {t_text:>7} {p_text:>8} {stars}".rstrip())
    quartiles = " ".join(f"{e:7.4f}" for e in np.quantile(fit.residuals, [0, 0.25, 0.5, 0.75, 1]))
    f, adjusted = r2 / 3 / ((1 - r2) / df), 1 - (1 - r2) * (fit.n - 1) / df
    values = {"s": fit.s, "df": df, "r2": r2, "adjusted": adjusted, "f": f, "p": fdtrc(3, df, f)}
    return LAYOUT.format(quartiles=quartiles, rows="\n".join(rows), **values)


def generate(draw: Draw) -> Part:
    days = draw.rows(PLANT, draw.integer(15, 19))
    y = days["stack_loss"].to_numpy()
    fit = ReferenceFit(y, *(days[term] for term in TERMS[1:]))
    require(abs(fit.theta[3] / fit.standard_errors[3]) < 1.5, fit.theta[2] > 0.2)
    n, df, s = fit.n, fit.n - fit.p, float(f"{fit.s:.4g}")
    b, se = round(float(fit.theta[2]), 4), round(float(fit.standard_errors[2]), 4)
    printout = Numbers(
        "printout",
        "Read an R printout",
        marks=3,
        key={"n": n, "t": b / se, "RSS": s**2 * df},
        decimals=(0, 2, 1),
        mistakes=[
            ("The df are n minus the number of coefficients.", [df, b / se, s**2 * df]),
            ("The intercept uses a degree of freedom too.", [n - 1, b / se, s**2 * df]),
            ("Divide the estimate by its standard error.", [n, se / b, s**2 * df]),
            ("The residual standard error is s. Square it.", [n, b / se, s * df]),
            ("s² is the RSS over the residual df, not over n.", [n, b / se, s**2 * n]),
        ],
    )
    acid = Choice(
        "acid",
        "A row without stars",
        marks=1,
        right="With the other two in the model, there is little evidence that it adds anything.",
        wrong={
            "With the other two in the model, its true slope has been shown to be zero.": (
                "A large p-value does not prove the null hypothesis."
            ),
            "In a regression on this predictor alone, its slope would not be significant.": (
                "Each row tests a slope with the other predictors held constant."
            ),
            "The last column gives the probability that its true slope is zero.": (
                "A p-value is worked out by assuming that the true slope is zero."
            ),
        },
        needs=["printout"],
    )
    return Part([printout, acid], files={"r_summary.txt": format_printout(fit, y.var() * n)})


# %% [markdown] question="printout"
# R printed this for a sample of real days at a chemical plant. The response is the ammonia that
# was lost. Give the number of days $n$, the $t$ value that is hidden by `?`, to {{decimals t}}, and
# the residual sum of squares, to {{decimals RSS}}.

# %%
r_summary = sheet.file("r_summary.txt").read_text()
print(r_summary)

# %% tags=["answer"]
### BEGIN SOLUTION
# Typing the four numbers from the printout is just as good.
b, se = map(float, r_summary.split("\nwater_temp")[1].split()[:2])
s, df = map(float, r_summary.split("standard error:")[1].split()[:3:2])
n, t, rss = df + 4, b / se, s**2 * df
print(f"n = {n:.0f}, t = {t:.2f}, RSS = {rss:.1f}")
### END SOLUTION
sheet.check("printout", [n, t, rss])

# %% [markdown] tags=["working"]
# - There are four coefficients, so $n = {{df}} + 4 = {{n}}$.
# - $t = {{b}} / {{se}} = {{t:.2f}}$
# - $\text{RSS} = {{s}}^2 \times {{df}} = {{rss:.1f}}$

# %% [markdown] tags=["explanation"]
# R prints neither $n$ nor the RSS. Both come from one line: its "residual standard error" is
# $s = \sqrt{\text{RSS}/\text{df}}$, and the df are $n$ minus the number of coefficients.

# %% [markdown] question="acid"
# What does the printout in question {{number printout}} say about the predictor `acid_conc`?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("acid", "little evidence")
print(choice)
### END SOLUTION
sheet.check("acid", choice)

# %% [markdown] tags=["explanation"]
# Each row asks what one predictor adds to all the others. A large p-value means that the data are
# consistent with a slope of zero. They are consistent with other small slopes too.
