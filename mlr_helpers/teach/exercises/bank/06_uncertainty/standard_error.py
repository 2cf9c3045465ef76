"""From RSS to a standard error."""

from fractions import Fraction

import numpy as np

from mlr_helpers.derivation.formulas import build_statistic_formulas
from mlr_helpers.derivation.mistakes import compute_wrong_answers
from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.follow_through import link_formulas


def generate(draw: Draw) -> Part:
    k, df = draw.integer(2, 4), draw.integer(6, 20)
    s, sqrt_diagonal = Fraction(draw.integer(3, 24), 2), Fraction(draw.integer(2, 19), 20)
    n, rss = df + k + 1, s**2 * df

    key = {"degrees of freedom": df, "s": s, "standard error": s * sqrt_diagonal}
    inputs = {"n": n, "p": k + 1, "rss": rss, "c11": sqrt_diagonal**2, "level": 0.95}
    formulas = build_statistic_formulas(**inputs)
    names = ["df", "s", "se_b1"]
    mistakes = compute_wrong_answers(
        formulas,
        names,
        ["n_for_df", "intercept_df", "slopes_df", "no_root", "no_diagonal_root"],
    )
    question = Numbers(
        "error",
        "From RSS to a standard error",
        marks=2,
        key=key,
        decimals=(0, 3, 3),
        mistakes=mistakes,
        follows=link_formulas(formulas, dict(zip(key, names, strict=True))),
    )
    given = {"n": n, "k": k, "RSS": float(rss), "diagonal": float(sqrt_diagonal**2)}
    return Part([question], givens={"fit": given})


# %% [markdown] question="error"
# A fit has $n$ observations, $k$ slopes and an intercept. `diagonal` is the entry for $b_1$ on the
# diagonal of $(X^\top X)^{-1}$. With a pencil, find the degrees of freedom, the residual standard
# error $s$, and the standard error of $b_1$. Give the last two to {{decimals s}}.

# %%
fit = sheet.given("fit")
fit

# %% tags=["answer"]
### BEGIN SOLUTION
df = fit.n - fit.k - 1
s = np.sqrt(fit.RSS / df)
standard_error = s * np.sqrt(fit.diagonal)
print(f"{df} degrees of freedom, s = {s:.3f}, standard error {standard_error:.3f}")
### END SOLUTION
sheet.check("error", [df, s, standard_error])

# %% [markdown] tags=["working"]
# - The degrees of freedom are $n - k - 1 = {{fit.n}} - {{fit.k}} - 1 = {{df}}$.
# - $s = \sqrt{\text{RSS} / (n - k - 1)} = \sqrt{{{fit.RSS}} / {{df}}} = {{s:.3f}}$
# - The standard error is
#   $s \sqrt{\text{diagonal}} = {{s}} \times \sqrt{{{fit.diagonal}}} = {{standard_error:.3f}}$.

# %% [markdown] tags=["explanation"]
# The fit was chosen to make the residuals small, so they understate the true scatter. Dividing RSS
# by $n - k - 1$ in place of $n$ makes up for that, and gives the MSE, $s^2$. The standard error
# then has two factors: $s$ says how noisy $y$ is, and the diagonal entry says how well these
# predictors pin down this slope.
