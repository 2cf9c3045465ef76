"""A missing leverage, the variance of its residual, and the expected RSS."""

from fractions import Fraction

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit


def generate(draw: Draw) -> Part:
    n, sigma = draw.integer(6, 8), draw.integer(2, 9)
    y, *columns = (draw.integers(n, 1, 20) for _ in range(3))
    # The offset makes an exact tie round up on every machine.
    percents = [round(100 * h + 1e-6) for h in ReferenceFit(y, *columns).leverage]
    require(sum(percents) == 300, max(percents) < 90)
    h = Fraction(percents[-1], 100)
    variance, expected_rss = sigma**2 * (1 - h), sigma**2 * (n - 3)
    question = Numbers(
        "residual",
        "The variance of a residual",
        marks=3,
        key={"leverage": h, "variance": variance, "expected RSS": expected_rss},
        decimals=2,
        mistakes=[
            ("σ²h is the variance of the fitted value.", [h, sigma**2 * h, expected_rss]),
            ("A residual varies less than its error.", [h, sigma**2, sigma**2 * n]),
            ("The intercept is a coefficient too.", [h, variance, sigma**2 * (n - 2)]),
            ("A variance needs σ², not σ.", [h, variance / sigma, expected_rss / sigma]),
        ],
        follows={"variance": lambda v: sigma**2 * (1 - v["leverage"])},
    )
    leverages = {"observation": range(1, n), "leverage": [value / 100 for value in percents[:-1]]}
    return Part([question], {"leverages": leverages}, {"design": {"n": n, "sigma": sigma}})


# %% [markdown] question="residual"
# A model with an intercept and two predictors is fitted to `n` observations. Its errors are
# uncorrelated, with mean zero and standard deviation `sigma`. The table gives every leverage but
# the last. Find the last observation's leverage, the variance of its residual, and the expected
# value of the RSS, all to {{decimals}}.

# %%
design = sheet.given("design")
design

# %%
leverages = sheet.table("leverages").set_index("observation")
leverages

# %% tags=["answer"]
### BEGIN SOLUTION
h = 3 - leverages["leverage"].sum()
variance = design.sigma**2 * (1 - h)
expected_rss = design.sigma**2 * (design.n - 3)
print(f"leverage {h:.2f}, variance {variance:.2f}, expected RSS {expected_rss:.0f}")
### END SOLUTION
sheet.check("residual", [h, variance, expected_rss])

# %% [markdown] tags=["working"]
# - The leverages add up to $p = 3$, so $h = 3 - {{leverages["leverage"].sum()}} = {{h}}$.
# - $\text{var}(e) = {{design.sigma**2}} \times (1 - {{h}}) = {{variance}}$
# - $E(\text{RSS}) = {{design.sigma**2}} \times ({{design.n}} - 3) = {{expected_rss}}$

# %% [markdown] tags=["explanation"]
# The trace of the hat matrix is the number of coefficients. Each residual has the variance
# $\sigma^2 (1 - h)$, and those variances add up to $\sigma^2 (n - p)$.
