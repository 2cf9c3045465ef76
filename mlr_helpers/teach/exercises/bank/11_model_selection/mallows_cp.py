"""Mallows' Cp."""

from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank.hints import NO_INTERCEPT_IN_P


def generate(draw: Draw) -> Part:
    n, full_k, k = draw.integer(25, 60), draw.integer(6, 9), draw.integer(2, 4)
    mse, p = draw.integer(4, 25), k + 1
    full_rss = mse * (n - full_k - 1)
    rss = full_rss + draw.integer(mse, 20 * mse)

    def compute_answer(variance: float, count: int = p) -> list[float]:
        return [variance, rss / variance - n + 2 * count]

    question = Numbers(
        "cp",
        "Mallows' Cp",
        marks=2,
        key=dict(zip(["MSE", "Cp"], compute_answer(mse), strict=True)),
        decimals=1,
        mistakes=[
            (NO_INTERCEPT_IN_P, compute_answer(mse, k)),
            ("You used the subset's own MSE. Use the full model's.", compute_answer(rss / (n - p))),
            ("You used the full model's p. Use the subset's.", compute_answer(mse, full_k + 1)),
            ("An MSE divides by the residual df, not by n.", compute_answer(full_rss / n)),
            (
                "The full model's residual df is n − k − 1. Subtract the intercept too.",
                compute_answer(full_rss / (n - full_k)),
            ),
        ],
        follows={"Cp": lambda v: compute_answer(v["MSE"])[1]},
    )
    given = {"n": n, "k_full": full_k, "RSS_full": full_rss, "k_subset": k, "RSS_subset": rss}
    return Part([question], givens={"study": dict(given)})


# %% [markdown] question="cp"
# The model with all the candidates and a model with a subset of them were fitted to the same $n$
# observations. Each has an intercept and $k$ slopes, and $p$ counts all its coefficients. Find the
# full model's MSE, and the subset's $C_p = \text{RSS}/\text{MSE} - n + 2p$, both to {{decimals}}.
# Does the subset seem to omit something that matters?

# %%
study = sheet.given("study")
study

# %% tags=["answer"]
### BEGIN SOLUTION
mse = study.RSS_full / (study.n - study.k_full - 1)
p = study.k_subset + 1
cp = study.RSS_subset / mse - study.n + 2 * p
print(f"MSE {mse:.1f}, Cp {cp:.1f} against p = {p}")
### END SOLUTION
sheet.check("cp", [mse, cp])

# %% [markdown] tags=["working"]
# The full model has
# $\text{MSE} = {{study.RSS_full}} / ({{study.n}} - {{study.k_full}} - 1) = {{mse:.1f}}$. The subset
# has $p = {{study.k_subset}} + 1 = {{p}}$ coefficients, so
#
# $$C_p = \frac{{{study.RSS_subset}}}{{{mse}}} - {{study.n}} + 2 \times {{p}} = {{cp:.1f}}.$$

# %% [markdown] tags=["explanation"]
# A $C_p$ near or below $p$ gives no sign of bias. One well above $p$ says that the subset's RSS is
# too large to be error variance alone, but a gap of a few units, as here, can be chance. The MSE
# must be the full model's: with the subset's own, $C_p$ would equal $p$ for every subset.
