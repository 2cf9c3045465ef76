"""Lesson 1 inside XᵀX."""

from mlr_helpers.derivation.formulas import build_hand_formulas
from mlr_helpers.derivation.problem import build_integer_problem
from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.reference import add_intercept_column, compute_centered_sum
from mlr_helpers.teach.exercises.bank.sampling import round_to_int, sample_zero_sum_integers
from mlr_helpers.teach.exercises.follow_through import link_formulas


def generate(draw: Draw) -> Part:
    n = draw.pick([10, 20, 25])
    X1 = draw.integer(6, 15) + sample_zero_sum_integers(draw, n, 5)
    X2 = draw.integer(4, 9) + sample_zero_sum_integers(draw, n, 4)
    X = round_to_int(add_intercept_column(X1, X2))
    gram, mean = X.T @ X, int(X1.sum()) // n
    s11, s12 = compute_centered_sum(X1, X1), compute_centered_sum(X1, X2)
    key = {"n": n, "mean of X1": mean, "Σx1²": s11, "Σx1x2": s12}
    mistakes = [
        (hints.RAW_SUMS, [n, mean, gram[1, 1], gram[1, 2]]),
        ("The top row holds sums. A mean needs one more step.", [n, gram[0, 1], s11, s12]),
        ("Check the sign of the cross term: ΣX1·ΣX2/n is taken away.", [n, mean, s11, -s12]),
    ]
    formulas = build_hand_formulas(build_integer_problem(0 * X1, X1, X2))  # y is not used
    question = Numbers(
        "inside",
        "Lesson 1 inside XᵀX",
        marks=2,
        key=key,
        decimals=0,
        mistakes=mistakes,
        follows=link_formulas(
            formulas, dict(zip(key, ["n", "mean_x1", "s11", "s12"], strict=True))
        ),
    )
    names = ["ones", "X1", "X2"]
    return Part([question], {"lost": {"column": names, **dict(zip(names, gram, strict=True))}})


# %% [markdown] question="inside"
# A taxi firm has lost its table of rides, and kept only the matrix $X^\top X$ below. From it,
# recover the number of rides $n$, the mean of $X_1$, and lesson 1's corrected sums $\Sigma x_1^2$
# and $\Sigma x_1 x_2$. All four are whole numbers.

# %%
gram_matrix = sheet.table("lost").set_index("column")
gram_matrix

# %% tags=["answer"]
# s11 is Σx1² and s12 is Σx1x2.
### BEGIN SOLUTION
n, sum_X1, sum_X2 = gram_matrix.loc["ones"]
mean_X1 = sum_X1 / n
s11 = gram_matrix.loc["X1", "X1"] - sum_X1 * sum_X1 / n
s12 = gram_matrix.loc["X1", "X2"] - sum_X1 * sum_X2 / n
print(f"n = {n}, mean of X1 = {mean_X1:g}, Σx1² = {s11:g}, Σx1x2 = {s12:g}")
### END SOLUTION
sheet.check("inside", [n, mean_X1, s11, s12])

# %% [markdown] tags=["working"]
# The top row gives $n = {{n}}$, $\Sigma X_1 = {{sum_X1}}$ and $\Sigma X_2 = {{sum_X2}}$.
#
# - $\bar X_1 = {{sum_X1}} / {{n}} = {{mean_X1}}$
# - $\Sigma x_1^2 = {{gram_matrix.loc["X1", "X1"]}} - {{sum_X1}}^2 / {{n}} = {{s11}}$
# - $\Sigma x_1 x_2 = {{gram_matrix.loc["X1", "X2"]}} - {{sum_X1}} \times {{sum_X2}} / {{n}}
#   = {{s12}}$

# %% [markdown] tags=["explanation"]
# The ones times themselves count the observations, and the ones times a column add it up. The other
# entries are raw sums, so each needs lesson 1's correction,
# $\Sigma ab = \Sigma AB - \Sigma A \Sigma B / n$. For finding the coefficients, $X^\top X$ and
# $X^\top y$ are as good as the whole table.
