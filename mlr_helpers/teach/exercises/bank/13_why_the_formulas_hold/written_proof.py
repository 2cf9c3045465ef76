"""A written proof: the mean and variance of the slope through the origin."""

from mlr_helpers.teach.exercises import Draw, Part, Written


def generate(_: Draw) -> Part:
    return Part([Written("proof", "A proof of your own", marks=4)])


# %% [markdown] question="proof"
# Suppose that $y_i = \beta X_i + \varepsilon_i$, with no intercept. The $X_i$ are fixed, and not
# all zero. The errors have zero mean, equal variance $\sigma^2$ and no correlation. The
# least-squares slope is
#
# $$b = \frac{\Sigma X_i y_i}{\Sigma X_i^2}$$
#
# Prove that $b$ is unbiased, and derive its variance. Give a reason for every step, and say where
# each assumption is used.

# %% [markdown] tags=["explanation"]
# Write $c_i = X_i / \Sigma X^2$. These are constants, because the $X_i$ are fixed.
#
# 1. $b = \Sigma c_i (\beta X_i + \varepsilon_i)$, by the model.
# 2. $b = \beta + \Sigma c_i \varepsilon_i$, because $\Sigma c_i X_i = \Sigma X^2 / \Sigma X^2$ is
#    one.
# 3. $E(b) = \beta + \Sigma c_i E(\varepsilon_i)$, by the mean rule.
# 4. $E(b) = \beta$, by zero mean.
# 5. $\text{var}(b) = \Sigma c_i^2\,\text{var}(\varepsilon_i)$, by the variance rule on step 2, and
#    no correlation.
# 6. $\text{var}(b) = \sigma^2\,\Sigma c_i^2$, by equal variance.
# 7. $\text{var}(b) = \sigma^2 / \Sigma X^2$, because $\Sigma c_i^2 = \Sigma X^2 / (\Sigma X^2)^2$.

# %% [markdown] tags=["rubric"]
# One mark for each of these. A proof in matrices, or one that works with $y_i$ throughout, earns
# the same marks. A numerical example earns none.
#
# - Substitutes the model, and treats the $X_i$ as constants.
# - Reaches $E(b) = \beta$, citing zero mean.
# - Writes the variance as a sum with squared constants, citing no correlation.
# - Reaches $\sigma^2 / \Sigma X^2$, citing equal variance, with no appeal to normality.
