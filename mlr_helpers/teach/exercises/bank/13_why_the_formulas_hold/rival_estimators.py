"""Two rivals of the OLS slope: one unbiased and one biased."""

from fractions import Fraction
from typing import Any

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require


def generate(draw: Draw) -> Part:
    outer, inner = draw.pick([(2, 1), (3, 1), (4, 2)])
    x: Any = np.array([-outer, -inner, inner, outer])
    X, sigma = x + draw.integer(5, 8), draw.integer(2, 12)
    beta0, beta1 = draw.integer(2, 9), draw.integer(2, 6)
    c = x * Fraction(1, int(x @ x))
    # Both vectors are orthogonal to the ones and to x, so c + d is unbiased.
    d: Any = draw.pick([-3, -2, -1, 1, 2, 3]) * np.array([1, -1, -1, 1])
    d = (d + draw.integer(-1, 1) * np.array([-inner, outer, -outer, inner])) * Fraction(1, 10)
    ols_variance, rival_variance = sigma**2 * (c @ c), sigma**2 * ((c + d) @ (c + d))
    unbiased = Numbers(
        "unbiased",
        "An unbiased rival",
        marks=3,
        key={"Σd²": d @ d, "variance of OLS": ols_variance, "variance of A": rival_variance},
        decimals=3,
        mistakes=[
            (
                "The variance rule multiplies by σ², not by σ.",
                [d @ d, ols_variance / sigma, rival_variance / sigma],
            ),
            (
                "σ²Σd² is only the extra variance. Add that of OLS.",
                [d @ d, ols_variance, sigma**2 * (d @ d)],
            ),
            (
                "d is the rival's constant minus that of OLS.",
                [(c + d) @ (c + d), ols_variance, rival_variance],
            ),
        ],
        follows={"variance of A": lambda v: v["variance of OLS"] + sigma**2 * v["Σd²"]},
    )
    a = np.array([*draw.integers(2, -2, 0), *draw.integers(2, 0, 2)]) * Fraction(1, 10)
    mean, variance = a @ (beta0 + beta1 * X), sigma**2 * (a @ a)
    bias = mean - beta1
    require(np.count_nonzero(a) >= 3, a.sum() != 0, a @ X > 0, 0 < abs(bias) < 5)
    biased = Numbers(
        "biased",
        "A biased rival",
        marks=3,
        key={"bias": bias, "variance": variance, "mean squared error": variance + bias**2},
        decimals=2,
        mistakes=[
            ("That is B's mean. Subtract the true slope.", [mean, variance, variance + mean**2]),
            (
                "These constants do not add up to zero, so the intercept stays in the mean.",
                [bias - beta0 * a.sum(), variance, variance + (bias - beta0 * a.sum()) ** 2],
            ),
            ("Square the bias before you add it.", [bias, variance, variance + bias]),
        ],
        follows={"mean squared error": lambda v: v["variance"] + v["bias"] ** 2},
    )
    table = {"X": X, "A": (c + d).astype(float), "B": a.astype(float)}
    population = {"beta0": beta0, "beta1": beta1, "sigma": sigma}
    return Part([unbiased, biased], {"rivals": table}, {"population": population})


# %% [markdown]
# Four observations follow $y = \beta_0 + \beta_1 X + \varepsilon$, with uncorrelated errors of mean
# zero and standard deviation $\sigma$. Two linear estimators of the slope, A and B, multiply the
# responses by the constants in their columns, and add up.

# %%
rivals = sheet.table("rivals")
rivals

# %%
population = sheet.given("population")
population

# %% [markdown] question="unbiased"
# Estimator A is unbiased. Find the constants $c$ of the OLS slope, and write A's as $c + d$. Give
# $\Sigma d^2$, the variance of the OLS slope, and the variance of A, all to {{decimals}}.

# %% tags=["answer"]
### BEGIN SOLUTION
x = rivals["X"] - rivals["X"].mean()
c = x / (x**2).sum()
d = rivals["A"] - c
sum_d_squared = (d**2).sum()
ols_variance = population.sigma**2 * (c**2).sum()
rival_variance = population.sigma**2 * (rivals["A"] ** 2).sum()
print(f"Σd² {sum_d_squared:.3f}, OLS {ols_variance:.3f}, A {rival_variance:.3f}")
### END SOLUTION
sheet.check("unbiased", [sum_d_squared, ols_variance, rival_variance])

# %% [markdown] tags=["working"]
# With $\Sigma x^2 = {{x @ x}}$ and $c = x / \Sigma x^2$:
#
# {{pd.DataFrame({"x": x, "c": c, "d": d, "d²": d**2})}}
#
# - $\Sigma d^2 = {{d @ d}}$
# - OLS: $\sigma^2 / \Sigma x^2 = {{population.sigma**2}} / {{x @ x}} = {{ols_variance}}$
# - A: ${{ols_variance}} + {{population.sigma**2}} \times {{d @ d}} = {{rival_variance}}$

# %% [markdown] tags=["explanation"]
# You can find A's variance in two ways: from its own squared constants, or as the variance of OLS
# plus $\sigma^2 \Sigma d^2$. They agree because $\Sigma cd$ is zero, as the Gauss–Markov proof says
# it must be for an unbiased rival.

# %% [markdown] question="biased"
# Find the bias of estimator B, which is its mean minus the true slope. Then find its variance and
# its mean squared error. Give all three to {{decimals}}.

# %% tags=["answer"]
### BEGIN SOLUTION
a = rivals["B"]
mean = population.beta0 * a.sum() + population.beta1 * (a * rivals["X"]).sum()
bias = mean - population.beta1
variance = population.sigma**2 * (a**2).sum()
mse = variance + bias**2
print(f"bias {bias:z.2f}, variance {variance:.2f}, mean squared error {mse:.2f}")
### END SOLUTION
sheet.check("biased", [bias, variance, mse])

# %% [markdown] tags=["working"]
# Call B's constants $a$. Then $\Sigma a = {{a.sum()}}$, $\Sigma aX = {{a @ rivals["X"]}}$ and
# $\Sigma a^2 = {{a @ a}}$.
#
# - Mean: ${{population.beta0}} \times {{a.sum():p}} + {{population.beta1}} \times
#   {{a @ rivals["X"]}} = {{mean}}$
# - Bias: ${{mean}} - {{population.beta1}} = {{bias}}$
# - Variance: ${{population.sigma**2}} \times {{a @ a}} = {{variance}}$
# - Mean squared error: ${{variance}} + {{bias:p}}^2 = {{mse}}$

# %% [markdown] tags=["explanation"]
# By the mean rule, B averages $\beta_0 \Sigma a + \beta_1 \Sigma aX$. That equals $\beta_1$ in
# every population only if the first sum is zero and the second is one. The Gauss–Markov theorem
# says nothing about B, whose variance may be above or below that of OLS.
