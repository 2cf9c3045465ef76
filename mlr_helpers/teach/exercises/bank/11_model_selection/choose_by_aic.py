"""Choose by AIC."""

from math import log
from typing import Any

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.hints import (
    BASE_TEN_LOG,
    MSE_IN_LIKELIHOOD,
    NO_INTERCEPT_IN_P,
)


def generate(draw: Draw) -> Part:
    n, k = draw.integer(25, 60), np.cumsum(draw.integers(3, 1, 2))
    rss = draw.integer(400, 900) - np.cumsum([0, draw.integer(10, 130), draw.integer(5, 60)])
    p = k + 1

    def append_choice(values: np.ndarray) -> list[float]:
        return [*values, int(values.argmin()) + 1]

    fit_terms = n * np.log(rss / n)
    aic = fit_terms + 2 * p
    require(np.diff(np.sort(aic)).min() > 0.5, aic.argmin() < 2)  # the lowest RSS must not win
    labels = ["AIC of model 1", "AIC of model 2", "AIC of model 3", "chosen model"]

    def choose_model(v: Any) -> Any:
        first, second, third = (v[label] for label in labels[:3])
        return 1 + (second < first) * (second < third) + 2 * (third < first) * (third < second)

    question = Numbers(
        "aic",
        "Choose by AIC",
        marks=2,
        key=dict(zip(labels, append_choice(aic), strict=True)),
        decimals=(1, 1, 1, 0),
        mistakes=[
            (NO_INTERCEPT_IN_P, append_choice(fit_terms + 2 * k)),
            (BASE_TEN_LOG, append_choice(n * np.log10(rss / n) + 2 * p)),
            (MSE_IN_LIKELIHOOD, append_choice(n * np.log(rss / (n - p)) + 2 * p)),
            ("That penalty is BIC's. AIC's is 2p.", append_choice(fit_terms + p * log(n))),
            ("You chose the highest AIC. Lower is better.", [*aic, aic.argmax() + 1]),
        ],
        follows={"chosen model": choose_model},
    )
    table = {"model": [1, 2, 3], "k": k, "RSS": rss}
    return Part([question], {"fits": table}, {"sample": {"n": n}})


# %% [markdown] question="aic"
# Three models were fitted to the same $n$ observations. Each has an intercept and $k$ slopes, and
# $p$ counts all its coefficients. Find each one's AIC to {{decimals AIC of model 1}}, as
#
# $$\text{AIC} = n \ln(\text{RSS}/n) + 2p.$$
#
# Then give the number of the model that AIC chooses.

# %%
fits, sample = sheet.table("fits").set_index("model"), sheet.given("sample")
display(fits, sample)

# %% tags=["answer"]
### BEGIN SOLUTION
aics = sample.n * np.log(fits["RSS"] / sample.n) + 2 * (fits["k"] + 1)
aic_1, aic_2, aic_3 = aics
chosen = aics.idxmin()
print(f"AIC {aic_1:.1f}, {aic_2:.1f} and {aic_3:.1f}: model {chosen}")
### END SOLUTION
sheet.check("aic", [aic_1, aic_2, aic_3, chosen])

# %% [markdown] tags=["working"]
# Each model has $p = k + 1$ coefficients.
#
# 1. ${{sample.n}} \ln({{fits["RSS"][1]}} / {{sample.n}}) + 2 \times {{fits["k"][1] + 1}}
#    = {{aic_1:.1f}}$
# 2. ${{sample.n}} \ln({{fits["RSS"][2]}} / {{sample.n}}) + 2 \times {{fits["k"][2] + 1}}
#    = {{aic_2:.1f}}$
# 3. ${{sample.n}} \ln({{fits["RSS"][3]}} / {{sample.n}}) + 2 \times {{fits["k"][3] + 1}}
#    = {{aic_3:.1f}}$
#
# Model {{chosen}} has the lowest AIC.

# %% [markdown] tags=["explanation"]
# The lowest AIC wins. The largest model has the lowest RSS, but a larger model is chosen only if
# the first term falls by more than the penalty rises. This short formula omits a constant, so a
# program may print other values, with the same differences between them.
