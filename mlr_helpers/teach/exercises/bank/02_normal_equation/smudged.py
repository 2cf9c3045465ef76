"""Two missing residuals."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import add_intercept_column
from mlr_helpers.teach.exercises.bank.sampling import sample_zero_sum_integers


def generate(draw: Draw) -> Part:
    e = sample_zero_sum_integers(draw, 6, 9)

    def sample_orthogonal_column(low: int, high: int) -> np.ndarray:
        candidates = (draw.integers(6, low, high) for _ in range(300))
        column = next((x for x in candidates if x @ e == 0), np.zeros(6))
        require(len(set(column)) > 3)
        return column

    X1, X2 = sample_orthogonal_column(1, 9), sample_orthogonal_column(0, 6)
    first, second = sorted(draw.shuffled(range(6))[:2])
    require(X1[first] != X1[second], X2[first] != X2[second], e[first], e[second])
    require(np.linalg.matrix_rank(add_intercept_column(X1, X2)) == 3)
    mean, rss = (e[first] + e[second]) / 2, e @ e
    key = {"upper row": e[first], "lower row": e[second], "RSS": rss}
    known_rss = rss - e[first] ** 2 - e[second] ** 2
    mistakes = [
        (
            "Those make the residuals add up to zero, which is only the first row of Xᵀe = 0.",
            [mean, mean, known_rss + 2 * mean**2],
        ),
        (
            "Check the signs. The missing terms must cancel the known ones, not equal them.",
            [-e[first], -e[second], rss],
        ),
    ]
    follows = {
        "lower row": lambda v: e[first] + e[second] - v["upper row"],
        "RSS": lambda v: known_rss + v["upper row"] ** 2 + v["lower row"] ** 2,
    }
    question = Numbers(
        "smudged",
        "Two missing residuals",
        marks=2,
        key=key,
        decimals=0,
        mistakes=mistakes,
        follows=follows,
    )
    printed = [None if row in (first, second) else int(value) for row, value in enumerate(e)]
    return Part([question], {"smudged": {"X1": X1, "X2": X2, "e": printed}})


# %% [markdown] question="smudged"
# Below are the residuals $e$ of a least-squares fit on $X_1$ and $X_2$, with an intercept. Two of
# them are smudged, and show as `NaN`. Use $X^\top e = 0$ to find them, and then the residual sum of
# squares. Give the residual in the upper row first, then the one in the lower row. All three are
# whole numbers.
# <!-- check: 0 -->

# %%
residual_table = sheet.table("smudged")
residual_table

# %% tags=["answer"]
### BEGIN SOLUTION
known, missing = residual_table.dropna(), residual_table[residual_table["e"].isna()]
# The two missing residuals must cancel the known part of Σe, and of ΣX1·e.
known_sums = np.array([known["e"].sum(), known["X1"] @ known["e"]])
upper_row, lower_row = np.linalg.solve([[1, 1], missing["X1"]], -known_sums)
e = residual_table["e"].copy()
e[missing.index] = [upper_row, lower_row]
RSS = e @ e
print(f"The missing residuals are {upper_row:.0f} and {lower_row:.0f}, and RSS = {RSS:.0f}")
### END SOLUTION
sheet.check("smudged", [upper_row, lower_row, RSS])

# %% [markdown] tags=["working"]
# Call the upper residual $u$ and the lower one $v$. The known residuals give
# $\Sigma e = {{known["e"]:sum}} = {{known_sums[0]}}$ and
# $\Sigma X_1 e = {{known["X1"] * known["e"]:sum}} = {{known_sums[1]}}$. The whole sums are zero, so
#
# $$u + v = {{-known_sums[0]}}, \qquad
# {{missing["X1"].iloc[0]}} u + {{missing["X1"].iloc[1]}} v = {{-known_sums[1]}}.$$
#
# Subtract ${{missing["X1"].iloc[1]}}$ times the first equation from the second:
# ${{-missing["X1"].diff().iloc[1]:p}} \times u = {{-missing["X1"].diff().iloc[1] * upper_row}}$.
# So $u = {{upper_row}}$ and $v = {{lower_row}}$, and
# $\text{RSS} = {{e**2:sum}} = {{RSS}}$.

# %% [markdown] tags=["explanation"]
# $X^\top e = 0$ is three equations: $\Sigma e = 0$, $\Sigma X_1 e = 0$ and $\Sigma X_2 e = 0$. Two
# of them fix the two unknowns, and the third checks your answer. Each coefficient ties the
# residuals down in one way, which is why only $n - k - 1$ of them are free: the residual degrees of
# freedom.
# <!-- check: abs(residual_table.assign(e=1).T @ e).max(), e.sum(), residual_table["X1"] @ e,
# residual_table["X2"] @ e -->
