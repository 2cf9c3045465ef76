"""Give the reason for each step of the proof that var(ŷ) = σ²H."""

from mlr_helpers.teach.exercises import Draw, Matching, Part

MODEL = r"The model, $y = X\beta + \varepsilon$"
COLUMNS_UNCHANGED = "$HX = X$"
VARIANCE_RULE = "The variance rule"
SPHERICAL_ERRORS = "Equal variance and no correlation"
SYMMETRIC = "$H$ is symmetric"
IDEMPOTENT = "$H$ is idempotent"
PROJECTION = "$H$ is a projection matrix"
DECOYS = ["The errors are normal", "The errors have zero mean", "The mean rule"]
ROWS = {
    r"$\hat y = HX\beta + H\varepsilon$": [MODEL],
    r"$\hat y = X\beta + H\varepsilon$": [COLUMNS_UNCHANGED],
    r"$\text{var}(\hat y) = H\,\text{var}(\varepsilon)\,H^\top$": [VARIANCE_RULE],
    r"$\text{var}(\hat y) = \sigma^2 H H^\top$": [SPHERICAL_ERRORS],
    r"$\text{var}(\hat y) = \sigma^2 HH$": [SYMMETRIC, PROJECTION],
    r"$\text{var}(\hat y) = \sigma^2 H$": [IDEMPOTENT, PROJECTION],
}


def generate(_: Draw) -> Part:
    choices = [*dict.fromkeys(reason for reasons in ROWS.values() for reason in reasons), *DECOYS]
    hint = "For each row, ask what has changed since the row above, and what allows that change."
    hints = dict.fromkeys(ROWS, hint)
    return Part(
        [Matching("reasons", "Give the reasons", 2, ROWS, choices, hints, is_markdown=True)]
    )


# %% [markdown] question="reasons"
# The rows below start from $\hat y = Hy$, where $H$ is the hat matrix, and find the covariance
# matrix of the fitted values. For each row in turn, give the letter of a reason that takes you
# there from the row above. A reason may serve twice, or not at all.

# %% tags=["answer"]
### BEGIN SOLUTION
reasons = ["The model", "HX = X", "variance rule", "Equal variance", "symmetric", "idempotent"]
letters = [sheet.letter("reasons", reason) for reason in reasons]
print(*letters)
### END SOLUTION
sheet.check("reasons", letters)

# %% [markdown] tags=["explanation"]
# In order: the model; $HX = X$; the variance rule, in which the constant $X\beta$ drops out; equal
# variance and no correlation; symmetry; and idempotence. A projection matrix is both symmetric and
# idempotent, so that reason also serves for either of the last two rows. The proof uses neither
# normality nor zero mean.
