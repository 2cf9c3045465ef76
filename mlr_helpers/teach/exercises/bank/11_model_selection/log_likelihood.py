"""From a log-likelihood."""

from math import log

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank.hints import BASE_TEN_LOG, NO_INTERCEPT_IN_P


def generate(draw: Draw) -> Part:
    n, k, log_likelihood = draw.integer(30, 150), draw.integer(2, 7), draw.decimal(-320, -60, 1)
    p = k + 1

    def add_penalties(fit_term: float, count: int = p, log_n: float = log(n)) -> list[float]:
        return [fit_term + 2 * count, fit_term + count * log_n]

    fit_term = -2 * log_likelihood
    question = Numbers(
        "likelihood",
        "From a log-likelihood",
        marks=2,
        key=dict(zip(["AIC", "BIC"], add_penalties(fit_term), strict=True)),
        decimals=1,
        mistakes=[
            (NO_INTERCEPT_IN_P, add_penalties(fit_term, k)),
            (
                "You counted σ² as a parameter, as R does. Count only the coefficients.",
                add_penalties(fit_term, p + 1),
            ),
            (BASE_TEN_LOG, add_penalties(fit_term, log_n=log(n, 10))),
            (
                "The log-likelihood is negative, so −2 times it is positive.",
                add_penalties(-fit_term),
            ),
            ("Multiply the log-likelihood by −2, not by −1.", add_penalties(fit_term / 2)),
        ],
        follows={"BIC": lambda v: add_penalties(v["AIC"] - 2 * p)[1]},
    )
    return Part([question], givens={"output": {"n": n, "k": k, "log_likelihood": log_likelihood}})


# %% [markdown] question="likelihood"
# A program prints the maximised log-likelihood of a fit with $n$ observations, an intercept and $k$
# slopes. Find its AIC and its BIC to {{decimals}}. As in the lesson, do not count $\sigma^2$ as a
# parameter.

# %%
output = sheet.given("output")
output

# %% tags=["answer"]
### BEGIN SOLUTION
p = output.k + 1
aic = -2 * output.log_likelihood + 2 * p
bic = -2 * output.log_likelihood + p * np.log(output.n)
print(f"AIC {aic:.1f}, BIC {bic:.1f}")
### END SOLUTION
sheet.check("likelihood", [aic, bic])

# %% [markdown] tags=["working"]
# There are $p = {{output.k}} + 1 = {{p}}$ coefficients, and
# $-2 \ln \hat L = {{-2 * output.log_likelihood}}$.
#
# - $\text{AIC} = {{-2 * output.log_likelihood}} + 2 \times {{p}} = {{aic:.1f}}$
# - $\text{BIC} = {{-2 * output.log_likelihood}} + {{p}} \ln {{output.n}} = {{bic:.1f}}$

# %% [markdown] tags=["explanation"]
# A closer fit has a higher log-likelihood, and so a lower criterion. BIC has the heavier penalty in
# all but the smallest samples, so it favours smaller models. That the BIC is above the AIC says
# nothing of this model: compare AIC with AIC, and BIC with BIC.
