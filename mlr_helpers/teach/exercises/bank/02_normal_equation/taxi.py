"""Five taxi rides."""

from fractions import Fraction
from functools import partial
from itertools import batched
from typing import Any

import numpy as np

from mlr_helpers.derivation.formulas import build_matrix_formulas
from mlr_helpers.derivation.mistakes import compute_wrong_answers, round_early
from mlr_helpers.derivation.problem import build_integer_problem
from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.reference import (
    add_intercept_column,
)
from mlr_helpers.teach.exercises.bank.sampling import (
    round_to_int,
)


def compute_exact_inverse(matrix: np.ndarray) -> np.ndarray:
    """Return the inverse of a symmetric 3 × 3 integer `matrix`, as Fractions."""
    a, b, c = matrix
    cofactors = np.array([np.cross(b, c), np.cross(c, a), np.cross(a, b)])
    determinant = int(a @ cofactors[0])
    require(determinant != 0)
    return cofactors.astype(object) * Fraction(1, determinant)


def generate(draw: Draw) -> Part:
    X1, X2 = draw.integers(5, 1, 9), draw.integers(5, 0, 6)
    y = draw.integer(3, 6) + draw.integer(2, 3) * X1 + X2 + draw.integers(5, -1, 1)
    X = round_to_int(add_intercept_column(X1, X2))
    gram, moments = X.T @ X, (X.T @ y).tolist()
    inverse = compute_exact_inverse(gram)
    b0, b1, b2 = inverse @ moments
    require(len(set(X1)) > 3, b0 > 1, b1 > 1, b2 > 0.3)

    formulas = build_matrix_formulas(build_integer_problem(y, X1, X2))
    ones_last, squared_sums = compute_wrong_answers(
        formulas, ["xtx"], ["ones_last", "squared_sums"]
    )
    rounded = (round_early(formulas, "rounded_inverse", ["inverse"], d) for d in (2, 3))
    (no_ones_hint, without_ones), *theta_mistakes = compute_wrong_answers(
        formulas, ["theta"], ["no_ones", "ones_last", "slopes_swapped", "not_solved", *rounded]
    )
    products = Numbers(
        "products",
        "The matrix XᵀX",
        marks=2,
        key={f"row {i + 1} column {j + 1}": entry for (i, j), entry in np.ndenumerate(gram)},
        decimals=0,
        mistakes=[
            (hints.NO_ONES, gram[1:, 1:]),
            ones_last,
            ("That is XXᵀ. The transpose comes first, so columns meet columns.", X @ X.T),
            squared_sums,
        ],
    )

    def solve_from_products(name: str, v: Any) -> Any:
        xtx = [[v[label] for label in row] for row in batched(products.key, 3, strict=True)]
        return formulas.evaluate(xtx=xtx)[name]

    theta = Numbers(
        "theta",
        "Solve for θ",
        marks=2,
        key={"b0": b0, "b1": b1, "b2": b2},
        decimals=3,
        terms=["Intercept", "X1", "X2"],
        mistakes=[(no_ones_hint, without_ones[1:]), *theta_mistakes],
        needs=["products"],
        media=["notebook", "site", "quiz"],
        follows={name: partial(solve_from_products, name) for name in ["b0", "b1", "b2"]},
    )
    return Part([products, theta], {"taxi": {"y": y, "X1": X1, "X2": X2}})


# %% [markdown]
# ## Five taxi rides
#
# Each observation is a ride: $y$ is the fare in euros, $X_1$ the distance in kilometres and $X_2$
# the minutes spent waiting. The model is $\hat y = b_0 + b_1 X_1 + b_2 X_2$.

# %%
taxi = sheet.table("taxi")
taxi

# %% [markdown] question="products"
# With a pencil, write out the design matrix $X$ for this model, then find $X^\top X$.

# %% tags=["answer"]
# Give a list of rows, in the form [[a, b], [c, d]] but of the right size.
### BEGIN SOLUTION
X = np.column_stack([np.ones(len(taxi), dtype=int), taxi["X1"], taxi["X2"]])
XtX = X.T @ X
print(XtX)
### END SOLUTION
sheet.check("products", XtX)

# %% [markdown] tags=["working"]
# The design matrix $X$ has a column of ones, then the predictors.
#
# {{pd.DataFrame(X, columns=["ones", "$X_1$", "$X_2$"])}}
#
# - $n = {{XtX[0, 0]}}$
# - $\Sigma X_1 = {{X[:, 1]:sum}} = {{XtX[0, 1]}}$
# - $\Sigma X_2 = {{X[:, 2]:sum}} = {{XtX[0, 2]}}$
# - $\Sigma X_1^2 = {{X[:, 1] ** 2:sum}} = {{XtX[1, 1]}}$
# - $\Sigma X_1 X_2 = {{X[:, 1] * X[:, 2]:sum}} = {{XtX[1, 2]}}$
# - $\Sigma X_2^2 = {{X[:, 2] ** 2:sum}} = {{XtX[2, 2]}}$
#
# $$X^\top X = \begin{pmatrix} {{XtX[0, 0]}} & {{XtX[0, 1]}} & {{XtX[0, 2]}} \\
# {{XtX[1, 0]}} & {{XtX[1, 1]}} & {{XtX[1, 2]}} \\
# {{XtX[2, 0]}} & {{XtX[2, 1]}} & {{XtX[2, 2]}} \end{pmatrix}$$

# %% [markdown] tags=["explanation"]
# $X$ has three columns: the ones, $X_1$ and $X_2$. Each entry of $X^\top X$ multiplies two of them
# row by row and adds up, so the top row is $n$, $\Sigma X_1$ and $\Sigma X_2$. The order of the two
# columns makes no difference, so the matrix is symmetric and only six entries need working out.

# %% [markdown] question="theta"
# Find $X^\top y$ with a pencil. Then let NumPy solve $X^\top X\,\theta = X^\top y$, and give
# $\theta = (b_0, b_1, b_2)$ to {{decimals}}.

# %% tags=["answer"]
### BEGIN SOLUTION
Xty = X.T @ taxi["y"].to_numpy()
theta = np.linalg.solve(XtX, Xty)
print(f"Xᵀy = {Xty}, θ = {theta.round(3)}")
### END SOLUTION
sheet.check("theta", theta)

# %% [markdown] tags=["working"]
# - $\Sigma y = {{taxi["y"]:sum}} = {{Xty[0]}}$
# - $\Sigma X_1 y = {{taxi["X1"] * taxi["y"]:sum}} = {{Xty[1]}}$
# - $\Sigma X_2 y = {{taxi["X2"] * taxi["y"]:sum}} = {{Xty[2]}}$
#
# With those in `Xty`, `np.linalg.solve(XtX, Xty)` gives $b_0 = {{theta[0]:.3f}}$,
# $b_1 = {{theta[1]:.3f}}$ and $b_2 = {{theta[2]:.3f}}$.

# %% [markdown] tags=["explanation"]
# $X^\top y$ holds $\Sigma y$, $\Sigma X_1 y$ and $\Sigma X_2 y$, and $\theta$ comes out in the
# order of the columns. `np.linalg.solve` spares you the inverse. If you do write the inverse down,
# keep every digit: its entries are multiplied by large sums, and so is any rounding in them.
