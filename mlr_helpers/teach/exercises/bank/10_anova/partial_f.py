"""A partial F from two fits."""

lazy from scipy.special import fdtri

from mlr_helpers.teach.exercises import Choice, Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.hints import NO_DIVISION_BY_Q, NO_INTERCEPT_DF, REDUCED_MSE
from mlr_helpers.teach.exercises.bank.reference import (
    compute_f,
)


def build_conclusion_question(f: float, critical_f: float) -> Choice:
    rejection = "Reject H₀: at least one of the added predictors has a true slope other than zero."
    retention = "Do not reject H₀: the data are consistent with zero for all the added slopes."
    right, opposite = (rejection, retention) if f > critical_f else (retention, rejection)
    wrong = {
        opposite: "Compare F with the critical value. Only a larger F counts against H₀.",
        "Reject H₀: every one of the added predictors has a true slope other than zero.": (
            "H₀ says that all the added slopes are zero. How many must differ for it to be false?"
        ),
        "Do not reject H₀: the data show that the true slope of each added predictor is zero.": (
            "No test shows that H₀ is true. Slopes that are not zero can give a small F too."
        ),
    }
    return Choice(
        "conclusion",
        "State the conclusion",
        marks=1,
        right=right,
        wrong=wrong,
        needs=["partial"],
        follows={
            rejection: lambda v: critical_f < v["F"],
            retention: lambda v: v["F"] < critical_f,
        },
    )


def generate(draw: Draw) -> Part:
    n, reduced_k, q = draw.integer(20, 60), draw.integer(1, 3), draw.integer(2, 4)
    k, rss = reduced_k + q, draw.integer(200, 900)
    df = n - k - 1
    extra_ss = round(draw.decimal(0.8, 6, 2) * q * rss / df)
    f, critical_f = compute_f(extra_ss, q, rss, df), round(float(fdtri(q, df, 0.95)), 2)
    require(abs(f - critical_f) > 0.3, f > critical_f or not draw.is_practice)
    question = Numbers(
        "partial",
        "A partial F from two fits",
        marks=2,
        key={"numerator df": q, "denominator df": df, "F": f},
        decimals=(0, 0, 2),
        mistakes=[
            (NO_DIVISION_BY_Q, [q, df, f * q]),
            (REDUCED_MSE, [q, df + q, compute_f(extra_ss, q, rss + extra_ss, df + q)]),
            (NO_INTERCEPT_DF, [q, df + 1, compute_f(extra_ss, q, rss, df + 1)]),
            (
                "The numerator df counts only the slopes that the reduced model lacks.",
                [k, df, compute_f(extra_ss, k, rss, df)],
            ),
        ],
        follows={
            "denominator df": lambda v: n - reduced_k - v["numerator df"] - 1,
            "F": lambda v: compute_f(extra_ss, v["numerator df"], rss, v["denominator df"]),
        },
    )
    fits = {
        "model": ["reduced", "full"],
        "observations": [n, n],
        "slopes": [reduced_k, k],
        "RSS": [rss + extra_ss, rss],
    }
    return Part(
        [question, build_conclusion_question(f, critical_f)],
        {"fits": fits},
        {"test": {"critical_F": critical_f}},
    )


# %% [markdown] question="partial"
# Two nested models, each with an intercept, were fitted to the same observations. The null
# hypothesis $H_0$ says that the predictors added in the full model all have a true slope of zero.
# Give the numerator df and the denominator df of the partial F test, and $F$ to {{decimals F}}.

# %%
fits = sheet.table("fits").set_index("model")
fits

# %% tags=["answer"]
### BEGIN SOLUTION
reduced, full = fits.loc["reduced"], fits.loc["full"]
numerator_df = full["slopes"] - reduced["slopes"]
denominator_df = full["observations"] - full["slopes"] - 1
partial_f = ((reduced["RSS"] - full["RSS"]) / numerator_df) / (full["RSS"] / denominator_df)
print(f"F = {partial_f:.2f} on {numerator_df} and {denominator_df} df")
### END SOLUTION
sheet.check("partial", [numerator_df, denominator_df, partial_f])

# %% [markdown] tags=["working"]
# The numerator df is the number of added slopes,
# ${{full["slopes"]}} - {{reduced["slopes"]}} = {{numerator_df}}$. The denominator df is the full
# model's, ${{full["observations"]}} - {{full["slopes"]}} - 1 = {{denominator_df}}$.
#
# $$F = \frac{({{reduced["RSS"]}} - {{full["RSS"]}}) / {{numerator_df}}}
# {{{full["RSS"]}} / {{denominator_df}}} = {{partial_f:.2f}}$$

# %% [markdown] tags=["explanation"]
# The numerator is the extra sum of squares for each restriction. The denominator is the MSE of the
# full model, which estimates $\sigma^2$ whether or not $H_0$ is true. The reduced model's MSE tends
# to be too large when $H_0$ is false.

# %% [markdown] question="conclusion"
# Below is the critical value for the test in question {{number partial}}, at the 5% level. Which
# conclusion is right?
# <!-- check: 5 -->

# %%
test = sheet.given("test")
test

# %% tags=["answer"]
### BEGIN SOLUTION
phrase = "at least one" if partial_f > test.critical_F else "consistent with"
choice = sheet.letter("conclusion", phrase)
print(choice)
### END SOLUTION
sheet.check("conclusion", choice)

# %% [markdown] tags=["working"]
# $F = {{partial_f:.2f}}$ is {{"above" if partial_f > test.critical_F else "below"}} the critical
# value ${{test.critical_F}}$, so the answer is {{choice}}.

# %% [markdown] tags=["explanation"]
# Reject $H_0$ when $F$ exceeds the critical value. A rejection is evidence that at least one added
# slope is not zero, and does not say which. A smaller $F$ does not show that the slopes are zero:
# the sample may be too small to detect them.
