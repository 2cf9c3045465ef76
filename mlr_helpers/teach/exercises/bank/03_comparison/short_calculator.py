"""A calculator with five digits."""

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.sampling import sample_zero_sum_integers


def generate(draw: Draw) -> Part:
    x, mean = sample_zero_sum_integers(draw, 5, 6), draw.integer(500, 1400)
    exact, correction = int(x @ x), 5 * mean**2
    raw_sum = correction + exact
    # Both sums have seven digits, so five significant digits means the nearest hundred.
    rounded = [round(raw_sum, -2), round(correction, -2)]
    difference = rounded[0] - rounded[1]
    require(raw_sum % 100 != 50, correction % 100 != 50, abs(difference - exact) > 15)
    key = {"ΣX²": rounded[0], "(ΣX)²/n": rounded[1], "difference": difference, "Σx²": exact}
    mistakes = [
        (
            "The calculator has only the rounded sums. Its difference comes from those.",
            [*rounded, exact, exact],
        ),
        (
            "The calculator cannot hold those sums. Round each one before you subtract.",
            [raw_sum, correction, exact, exact],
        ),
    ]
    question = Numbers(
        "cancellation",
        "A calculator with five digits",
        marks=2,
        key=key,
        decimals=0,
        mistakes=mistakes,
        follows={"difference": lambda v: v["ΣX²"] - v["(ΣX)²/n"]},
    )
    return Part([question], {"readings": {"X": mean + x}})


# %% [markdown] question="cancellation"
# An old calculator can store only five significant digits, so it would store 1,234,567 as
# 1,234,600. It uses lesson 1's short cut on the readings below:
#
# $$\Sigma x^2 = \Sigma X^2 - \frac{(\Sigma X)^2}{n}.$$
#
# It works out each of the two terms on the right exactly, and only then rounds it to store it. Give
# the two stored terms, and the difference that it finds. Then find the
# true $\Sigma x^2$, by subtracting the mean from each reading first.
# <!-- check: 1234567, round(1234567, -2) -->

# %%
readings = sheet.table("readings")
readings

# %% tags=["answer"]
### BEGIN SOLUTION
X = readings["X"]
first_term = round((X**2).sum(), -2)  # both terms have seven digits, so the last two are lost
second_term = round(X.sum() ** 2 / len(X), -2)
difference = first_term - second_term
exact_sum = ((X - X.mean()) ** 2).sum()
print(f"{first_term:,.0f} − {second_term:,.0f} = {difference:.0f}, but Σx² = {exact_sum:.0f}")
### END SOLUTION
sheet.check("cancellation", [first_term, second_term, difference, exact_sum])

# %% [markdown] tags=["working"]
# - $\Sigma X^2 = {{X**2:sum}} = {{X @ X}}$, which is stored as ${{first_term}}$.
# - $(\Sigma X)^2 / n = {{X.sum()}}^2 / {{len(X)}} = {{X.sum() ** 2 / len(X)}}$, which is stored as
#   ${{second_term}}$.
# - The calculator finds ${{first_term}} - {{second_term}} = {{difference}}$.
# - The mean is ${{X.mean()}}$, and the squared deviations from it give
#   $\Sigma x^2 = {{(X - X.mean()) ** 2:sum}} = {{exact_sum}}$.

# %% [markdown] tags=["explanation"]
# Each term is right to five digits, yet their difference is badly wrong. The digits that were kept
# cancel, and the answer lay in those that were thrown away. With the mean subtracted first, the
# same calculator would be exact. A float has more digits to lose, and loses them in the same way.
