"""Read statsmodels' summary of a fit to a sample of penguins."""

import numpy as np
from scipy.special import fdtrc, stdtr

from mlr_helpers.datasets import load
from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit, get_critical_t

PENGUINS = load("penguins").dropna()
# A fixed layout, so that a release of statsmodels cannot change a student's data.
LAYOUT = """\
                            OLS Regression Results
==============================================================================
Dep. Variable:                   mass   R-squared:                  {r2:10.3f}
Model:                            OLS   Adj. R-squared:                      ?
Method:                 Least Squares   F-statistic:                {f:#10.4g}
Date:                             ...   Prob (F-statistic):         {p:#10.3g}
Time:                             ...   Log-Likelihood:             {llf:#10.5g}
No. Observations:          {n:10}   AIC:                        {aic:#10.4g}
Df Residuals:              {df:10}   BIC:                        {bic:#10.4g}
Df Model:                           2
Covariance Type:            nonrobust
==============================================================================
                 coef    std err          t      P>|t|      [0.025      0.975]
------------------------------------------------------------------------------
{rows}
=============================================================================="""


def format_printout(fit: ReferenceFit, r2: float) -> str:
    """Return the first two tables of `summary()`, with adjusted R² and one interval hidden."""
    n, df, rows = fit.n, fit.n - fit.p, []
    for index, term in enumerate(["Intercept", "flipper", "male"]):
        b, se = fit.theta[index], fit.standard_errors[index]
        margin, p = fit.compute_margin_of_error(index), 2 * stdtr(df, -abs(b / se))
        require(abs(b) + margin < 1e4)  # statsmodels prints larger values with an exponent
        ends = ["?" if term == "male" else f"{end:.3f}" for end in (b - margin, b + margin)]
        rows.append(
            f"{term:10}{b:11.4f}{se:11.3f}{b / se:11.3f}{p:11.3f}{ends[0]:>12}{ends[1]:>12}"
        )
    f, llf = r2 / 2 / ((1 - r2) / df), -n / 2 * (np.log(2 * np.pi * fit.sse / n) + 1)
    values = {"llf": llf, "aic": 6 - 2 * llf, "bic": 3 * np.log(n) - 2 * llf, "p": fdtrc(2, df, f)}
    return LAYOUT.format(n=n, df=df, r2=r2, f=f, rows="\n".join(rows), **values)


def generate(draw: Draw) -> Part:
    birds, length = draw.rows(PENGUINS, draw.integer(18, 30)), 5 * draw.integer(38, 43)
    y = birds["body_mass_g"].to_numpy()
    fit = ReferenceFit(y, birds["flipper_length_mm"], birds["sex"] == "male")
    n, df, exact_r2 = fit.n, fit.n - fit.p, float(1 - fit.sse / (y.var() * fit.n))
    b0, b1, b2 = (round(float(b), 4) for b in fit.theta)
    r2, se = round(exact_r2, 3), round(float(fit.standard_errors[2]), 3)
    critical_t = round(get_critical_t(df), 4)
    # The rounded ends must agree for t from a table of three or four decimals, or from software.
    multipliers = [critical_t, round(get_critical_t(df), 3), get_critical_t(df)]
    require(len({(round(b2 - t * se), round(b2 + t * se)) for t in multipliers}) == 1)
    mass, adjusted = b0 + b1 * length + b2, 1 - (1 - r2) * (n - 1) / df
    summary = Numbers(
        "summary",
        "Read a statsmodels printout",
        marks=2,
        key={"mass": mass, "adjusted R²": adjusted},
        decimals=(0, 3),
        mistakes=[
            ("That is a female's mass. For a male, the dummy is 1.", [mass - b2, adjusted]),
            ("Include the intercept.", [mass - b0, adjusted]),
            ("The TSS has n − 1 df, not n.", [mass, 1 - (1 - r2) * n / df]),
            ("The RSS has the residual df, not n − 2.", [mass, 1 - (1 - r2) * (n - 1) / (n - 2)]),
        ],
    )
    interval = Numbers(
        "gap",
        "The hidden interval",
        marks=2,
        key={"lower end": b2 - critical_t * se, "upper end": b2 + critical_t * se},
        decimals=0,
        mistakes=[
            ("Use t with the residual df, not the normal.", [b2 - 1.96 * se, b2 + 1.96 * se]),
            ("Multiply the standard error by the critical value.", [b2 - se, b2 + se]),
        ],
        needs=["summary"],
        critical_values=[(0.975, df)],
    )
    files = {"ols_summary.txt": format_printout(fit, exact_r2)}
    return Part([summary, interval], givens={"new_bird": {"flipper": length}}, files=files)


# %% [markdown] question="summary"
# This is the top of a statsmodels summary, for a sample of real penguins. `mass` is in grams,
# `flipper` is flipper length in mm, and `male` is one for a male and zero for a female. Predict the
# mass of a male with the flipper length below the printout, to {{decimals mass}}. Then work out
# the hidden adjusted $R^2$ from the printed $R^2$, to {{decimals adjusted R²}}.

# %%
ols_summary, new_bird = sheet.file("ols_summary.txt").read_text(), sheet.given("new_bird")
print(ols_summary)
new_bird

# %% tags=["answer"]
### BEGIN SOLUTION
# Typing the numbers from the printout is just as good.
labels = ["\nIntercept", "\nflipper", "\nmale", "R-squared:", "Observations:", "Residuals:"]
b0, b1, b2, r2, n, df = (float(ols_summary.split(label)[1].split()[0]) for label in labels)
mass = b0 + b1 * new_bird.flipper + b2
adjusted = 1 - (1 - r2) * (n - 1) / df
print(f"{mass:.0f} g, and adjusted R² = {adjusted:.3f}")
### END SOLUTION
sheet.check("summary", [mass, adjusted])

# %% [markdown] tags=["working"]
# - $\hat y = {{b0}} + {{b1}} \times {{new_bird.flipper}} + {{b2:p}} = {{mass:.0f}}$
# - Adjusted $R^2 = 1 - (1 - {{r2}}) \times {{n - 1}} / {{df}} = {{adjusted:.3f}}$

# %% [markdown] tags=["explanation"]
# The column `coef` is the fitted equation. `Df Residuals` is $n - k - 1$, and `Df Model` is $k$,
# which does not count the intercept.

# %% [markdown] question="gap"
# Give the two hidden ends of the interval for `male` in question {{number summary}}, each to
# {{decimals}}.

# %% tags=["answer"]
### BEGIN SOLUTION
se = float(ols_summary.split("\nmale")[1].split()[1])
critical_t = round(stats.t.ppf(0.975, df), 4)
lower, upper = b2 - critical_t * se, b2 + critical_t * se
print(f"{lower:.0f} to {upper:.0f} g")
### END SOLUTION
sheet.check("gap", [lower, upper])

# %% [markdown] tags=["working"]
# On ${{df}}$ df, $t^* = {{critical_t}}$. The interval is ${{b2}} \pm {{critical_t}} \times {{se}}$,
# from ${{lower:.0f}}$ to ${{upper:.0f}}$.

# %% [markdown] tags=["explanation"]
# The last two columns are the confidence interval. This one is for the difference in mean mass
# between males and females with the same flipper length.
