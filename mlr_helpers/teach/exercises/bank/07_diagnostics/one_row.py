"""One observation's influence."""

from fractions import Fraction

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank.hints import K_FOR_COEFFICIENTS


def generate(draw: Draw) -> Part:
    sd_factor, s, k = Fraction(draw.integer(5, 9), 10), draw.integer(2, 9), draw.integer(2, 5)
    r = draw.pick([-1, 1]) * Fraction(draw.integer(11, 30), 10)
    h, e = 1 - sd_factor**2, r * s * sd_factor

    def compute_answer(r: Fraction, p: int = k + 1) -> list[Fraction]:
        return [r, r**2 * h / (p * (1 - h))]

    key = dict(zip(["r", "Cook's distance"], compute_answer(r), strict=True))
    mistakes = [
        ("Your r takes no account of the leverage h.", compute_answer(e / s)),
        ("In r, the factor 1 − h is under a square root.", compute_answer(e / (s * (1 - h)))),
        (K_FOR_COEFFICIENTS, compute_answer(r, k)),
        ("Cook's distance uses the square of r.", [r, compute_answer(r)[1] / r]),
    ]
    question = Numbers(
        "cook",
        "One observation's influence",
        marks=2,
        key=key,
        decimals=3,
        mistakes=mistakes,
        follows={"Cook's distance": lambda v: compute_answer(v["r"])[1]},
    )
    return Part([question], givens={"row": {"e": float(e), "s": s, "h": float(h), "k": k}})


# %% [markdown] question="cook"
# In a fit with $k$ slopes and residual standard error $s$, one observation has the residual $e$ and
# leverage $h$ below. With a pencil, find its standardised (internally studentised) residual $r$ and
# its Cook's distance, to {{decimals}}.

# %%
row = sheet.given("row")
row

# %% tags=["answer"]
### BEGIN SOLUTION
r = row.e / (row.s * np.sqrt(1 - row.h))
cooks_distance = r**2 * row.h / ((row.k + 1) * (1 - row.h))
print(f"r = {r:.3f}, Cook's distance {cooks_distance:.3f}")
### END SOLUTION
sheet.check("cook", [r, cooks_distance])

# %% [markdown] tags=["working"]
# $$r = \frac{e}{s \sqrt{1 - h}} = \frac{{{row.e}}}{{{row.s}} \times \sqrt{{{1 - row.h}}}}
# = {{r:.3f}}$$
#
# Cook's distance is
#
# $$\frac{r^2}{k + 1} \times \frac{h}{1 - h}
# = \frac{{{r**2}}}{{{row.k + 1}}} \times \frac{{{row.h}}}{{{1 - row.h}}}
# = {{cooks_distance:.3f}}.$$

# %% [markdown] tags=["explanation"]
# An observation pulls the plane towards itself, which shrinks its own residual. Dividing by
# $s\sqrt{1 - h}$ allows for that. Cook's distance then multiplies how badly the observation fits,
# $r^2$, by how hard it can pull, $h/(1 - h)$. If either is near zero, leaving the observation out
# changes little.
