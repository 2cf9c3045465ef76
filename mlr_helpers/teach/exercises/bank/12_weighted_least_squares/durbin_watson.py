"""The Durbin–Watson statistic."""

from fractions import Fraction

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.sampling import (
    sample_zero_sum_integers,
)


def generate(draw: Draw) -> Part:
    e = sample_zero_sum_integers(draw, 8, 6)
    differences = np.diff(e)
    numerator, rss = int(differences @ differences), int(e @ e)
    d = Fraction(numerator, rss)
    require(abs(d - 2) > Fraction(1, 2))

    def compute_answer(d: Fraction) -> list[Fraction]:
        return [d, 1 - d / 2]

    mistakes = [
        ("The ratio is inverted. The RSS is the denominator.", compute_answer(1 / d)),
        (
            "The first residual has no predecessor, so the differences start at the second.",
            compute_answer(Fraction(numerator + int(e[0]) ** 2, rss)),
        ),
        (
            "The denominator is the whole RSS, with the first residual included.",
            compute_answer(Fraction(numerator, int(e[1:] @ e[1:]))),
        ),
        (
            "That is the autocorrelation computed directly. Find the one that d implies.",
            [d, Fraction(int(e[1:] @ e[:-1]), rss)],
        ),
    ]
    key = dict(zip(["d", "autocorrelation"], compute_answer(d), strict=True))
    title = "The Durbin–Watson statistic"
    question = Numbers(
        "watson",
        title,
        marks=2,
        key=key,
        decimals=2,
        mistakes=mistakes,
        follows={"autocorrelation": lambda v: compute_answer(v["d"])[1]},
    )
    return Part([question], {"series": {"t": np.arange(1, len(e) + 1), "e": e}})


# %% [markdown] question="watson"
# These are a model's residuals, in time order. Find the Durbin–Watson statistic $d$, and the
# autocorrelation that it implies through $d \approx 2(1 - \hat\rho)$. Give both to {{decimals}}.

# %%
series = sheet.table("series").set_index("t")
series

# %% tags=["answer"]
### BEGIN SOLUTION
e = series["e"].to_numpy()
numerator, rss = (np.diff(e) ** 2).sum(), (e**2).sum()
d = numerator / rss
rho = 1 - d / 2
print(f"d = {numerator} / {rss} = {d:.2f}, autocorrelation about {rho:.2f}")
### END SOLUTION
sheet.check("watson", [d, rho])

# %% [markdown] tags=["working"]
# - The squared differences of neighbours add up to ${{np.diff(e) ** 2:sum}} = {{numerator}}$.
# - The squared residuals add up to ${{e**2:sum}} = {{rss}}$.
# - $d = {{numerator}} / {{rss}} = {{d:.2f}}$
# - $\hat\rho \approx 1 - d / 2 = 1 - {{d}} / 2 = {{rho:.2f}}$

# %% [markdown] tags=["explanation"]
# Similar neighbours make the differences small, and so $d$ is small. The numerator has one term
# fewer than the denominator. That is why the link with $\hat\rho$ is only approximate, and rough in
# a series as short as this.
