"""The lasso by hand."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part


def generate(draw: Draw) -> Part:
    sxx, threshold = draw.pick([20, 25, 50]), draw.integer(10, 30)
    penalty = 2 * threshold
    positive, negative = threshold + draw.integer(5, 90), -threshold - draw.integer(5, 90)
    weak = draw.pick([-1, 1]) * draw.integer(3, threshold - 3)
    sxy = np.array(draw.shuffled([positive, negative, weak]))

    def apply_soft_threshold(amount: float) -> np.ndarray:
        return np.sign(sxy) * np.maximum(np.abs(sxy) - amount, 0) / sxx

    question = Numbers(
        "lasso",
        "The lasso by hand",
        marks=2,
        key=dict(zip(["b1", "b2", "b3"], apply_soft_threshold(threshold), strict=True)),
        decimals=2,
        mistakes=[
            ("Move each Σxy by half of λ, not by all of it.", apply_soft_threshold(penalty)),
            (
                "A slope that reaches zero stays there. It does not change sign.",
                (sxy - np.sign(sxy) * threshold) / sxx,
            ),
            (
                "A negative Σxy moves towards zero too. Shrink its size, and keep its sign.",
                np.maximum(sxy - threshold, 0) / sxx,
            ),
            (
                "The lasso also shrinks the slopes that it keeps. Yours are those of OLS.",
                np.where(np.abs(sxy) > threshold, sxy / sxx, 0),
            ),
            ("That is ridge. The lasso changes the numerator.", sxy / (sxx + penalty)),
        ],
    )
    table = {"predictor": ["X1", "X2", "X3"], "Σx²": [sxx] * 3, "Σxy": sxy}
    return Part([question], {"sums": table}, {"lasso": {"penalty": penalty}})


# %% [markdown] question="lasso"
# The lasso minimises $\text{RSS} + \lambda\,(|b_1| + |b_2| + |b_3|)$, where $\lambda$ is the
# `penalty` below. These three predictors are uncorrelated, so each slope follows from its own
# corrected sums, by the lesson's rule for one predictor. Give the three slopes to {{decimals}}.

# %%
sums, lasso = sheet.table("sums"), sheet.given("lasso")
display(sums, lasso)

# %% tags=["answer"]
### BEGIN SOLUTION
magnitudes = (sums["Σxy"].abs() - lasso.penalty / 2).clip(lower=0)
b1, b2, b3 = np.sign(sums["Σxy"]) * magnitudes / sums["Σx²"]
print(f"b1 = {b1:z.2f}, b2 = {b2:z.2f}, b3 = {b3:z.2f}")
### END SOLUTION
sheet.check("lasso", [b1, b2, b3])

# %% [markdown] tags=["working"]
# Move each $\Sigma xy$ towards zero by $\lambda / 2 = {{lasso.penalty / 2}}$, stopping at zero.
# Then divide by $\Sigma x^2$.
#
# {{pd.DataFrame({"predictor": sums["predictor"], r"$\Sigma xy$": sums["Σxy"],
# "after the move": np.sign(sums["Σxy"]) * magnitudes, r"$\Sigma x^2$": sums["Σx²"],
# "slope": [f"{b:z.2f}" for b in (b1, b2, b3)]})}}

# %% [markdown] tags=["explanation"]
# Soft thresholding moves each $\Sigma xy$ towards zero by half the penalty, and stops at zero. The
# weakest predictor is dropped, and the others are shrunk. Ridge would shrink all three and drop
# none.
