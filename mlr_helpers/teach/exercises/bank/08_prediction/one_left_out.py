"""Leave one observation out."""

from fractions import Fraction

from mlr_helpers.teach.exercises import Draw, Numbers, Part


def generate(draw: Draw) -> Part:
    h, y = Fraction(draw.pick([20, 25, 30, 40, 60, 70, 75, 80]), 100), draw.integer(30, 90)
    loo_error = draw.pick([-1, 1]) * draw.integer(3, 16)
    e = loo_error * (1 - h)

    def compute_answer(error: Fraction | float) -> list[Fraction | float]:
        return [error, y - error]

    key = {"prediction error": loo_error, "prediction": y - loo_error}
    mistakes = [
        ("The leave-one-out error is larger than the residual.", compute_answer(e * (1 - h))),
        ("That root belongs to the standardised residual.", compute_answer(e / (1 - h) ** 0.5)),
        (
            "The divisor is not h itself. With no leverage, nothing should change.",
            compute_answer(e / h),
        ),
        ("The error is y less the prediction. Check the sign.", [loo_error, y + loo_error]),
    ]
    question = Numbers(
        "loo",
        "Leave one observation out",
        marks=1,
        key=key,
        decimals=2,
        mistakes=mistakes,
        follows={"prediction": lambda v: compute_answer(v["prediction error"])[1]},
    )
    return Part([question], givens={"row": {"y": y, "fitted": float(y - e), "h": float(h)}})


# %% [markdown] question="loo"
# One observation of a fit has the $y$, fitted value and leverage below. Suppose that the model were
# fitted again without it. What would be the new fit's prediction error for this observation, as $y$
# less the prediction, and what would it predict? Give both to {{decimals}}.

# %%
row = sheet.given("row")
row

# %% tags=["answer"]
### BEGIN SOLUTION
loo_error = (row.y - row.fitted) / (1 - row.h)
prediction = row.y - loo_error
print(f"Prediction error {loo_error:.2f}, prediction {prediction:.2f}")
### END SOLUTION
sheet.check("loo", [loo_error, prediction])

# %% [markdown] tags=["working"]
# The residual is $e = y - \hat y = {{row.y}} - {{row.fitted}} = {{row.y - row.fitted}}$.
#
# - The prediction error is
#   $e / (1 - h) = {{row.y - row.fitted}} / {{1 - row.h}} = {{loo_error:.2f}}$.
# - The prediction is ${{row.y}} - {{loo_error:.2fp}} = {{prediction:.2f}}$.

# %% [markdown] tags=["explanation"]
# While the observation is in the fit, it pulls the plane a share $h$ of the way towards itself. The
# ordinary residual is what is left of the prediction error, so the whole error is $e/(1 - h)$. One
# fit therefore gives the leave-one-out error of every observation, and the sum of their squares is
# PRESS.
