"""Order the steps of the proof that cov(b, e) = 0."""

from mlr_helpers.teach.exercises import Draw, Order, Part

STEPS = {
    r"$b = \beta + C\varepsilon$": [],
    r"$e = M\varepsilon$": [],
    r"$\text{cov}(b, e) = C\,\text{var}(\varepsilon)\,M^\top$": [0, 1],
    r"$\text{cov}(b, e) = \sigma^2 CM$": [2],
    r"$X^\top M = 0$": [],
    r"$CM = 0$": [4],
    r"$\text{cov}(b, e) = 0$": [3, 5],
}
FALSE_LINES = {
    r"$e = \varepsilon$": "One of your lines takes the residuals for the errors.",
    r"$e = H\varepsilon$": "H gives the fitted values. Which matrix gives the residuals?",
    r"$b = \beta$": "An unbiased estimator is right on average, not in every sample.",
    r"$C = X^{-1}$": "X is not square, so it has no inverse.",
    r"$X^\top H = 0$": "H leaves the columns of X unchanged. It does not turn them into zero.",
}


def generate(draw: Draw) -> Part:
    wrong = dict(draw.shuffled(FALSE_LINES.items())[:2])
    return Part([Order("order", "Order the steps", 2, STEPS, wrong, is_markdown=True)])


# %% [markdown] question="order"
# In $y = X\beta + \varepsilon$, suppose that $\text{var}(\varepsilon) = \sigma^2 I$. As in the
# lesson, $C = (X^\top X)^{-1} X^\top$, $H = XC$ and $M = I - H$. Two of the lines below are false.
# The other seven prove that the coefficients $b$ are uncorrelated with the residuals $e$. Give
# their letters, so that each line comes after those that it uses. Several orders are valid, and any
# will do.

# %% tags=["answer"]
### BEGIN SOLUTION
lines = [
    r"\beta + C",
    "e = M",
    r"\text{var}",
    r"\sigma^2 CM",
    r"X^\top M",
    "CM = 0",
    "(b, e) = 0",
]
letters = [sheet.letter("order", line) for line in lines]
print(*letters)
### END SOLUTION
sheet.check("order", letters)

# %% [markdown] tags=["explanation"]
# The proof has two branches, which may come in either order, or be interleaved. One writes $b$ and
# $e$ in terms of the errors, and applies the covariance rule to reach $\sigma^2 CM$. The other
# goes from $X^\top M = 0$ to $CM = 0$, because $C$ ends in $X^\top$. The last line joins them.
# <!-- check: 0, 0 -->
