"""A slope for any step."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part
from mlr_helpers.teach.exercises.bank.builders import build_function_part
from mlr_helpers.teach.exercises.bank.reference import get_critical_t


def generate(draw: Draw) -> Part:
    def sample_case(sign: int, step: float) -> tuple[float, float, int, float]:
        return sign * draw.decimal(2, 9, 2), draw.decimal(0.3, 1.5, 2), draw.integer(8, 40), step

    def scale_slope(b: float, se: float, step: float, critical_t: float) -> list[float]:
        margin = abs(step) * critical_t * se
        return [step * b, step * b - margin, step * b + margin]

    cases = {
        "a positive slope": sample_case(1, 10.0),
        "a negative slope": sample_case(-1, 0.5),
        "a step downwards": sample_case(1, -5.0),
    }
    mistakes = [
        (
            "You used the normal critical value, 1.96. Take it from t, with these df.",
            lambda b, se, df, step: scale_slope(b, se, step, 1.96),
        ),
        (
            "The margin must be scaled by the step, just as the slope is.",
            lambda b, se, df, step: scale_slope(b, se / abs(step), step, get_critical_t(df)),
        ),
        (
            "That is a 90% interval. Leave 2.5% in each tail.",
            lambda b, se, df, step: scale_slope(b, se, step, get_critical_t(df, 0.9)),
        ),
        (
            "After a step downwards, your lower end lies above your upper end.",
            lambda b, se, df, step: scale_slope(b, se * np.sign(step), step, get_critical_t(df)),
        ),
    ]
    return build_function_part(
        "A slope for any step",
        cases,
        mistakes,
        key=lambda b, se, df, step: scale_slope(b, se, step, get_critical_t(df)),
        tolerance=1e-4,
    )


# %% [markdown] question="function"
# One unit of a predictor is often too small or too large a step to talk about. Write
# `scale_slope(b, se, df, step)`, for a slope `b` with standard error `se` on `df` degrees of
# freedom. Return the change in $\hat y$ for that `step` in the predictor, then the lower and upper
# ends of its 95% confidence interval. The step may be negative.
#
# For the critical value $t^*$, use `stats.t.ppf(q, df)`: the value that has a share `q` of the t
# distribution below it. Here is an example.
# <!-- check: 95 -->

# %%
print(f"With 20 degrees of freedom, 90% of the t distribution is below {stats.t.ppf(0.9, 20):.3f}")


# %% tags=["answer"]
def scale_slope(b, se, df, step):
    ### BEGIN SOLUTION
    margin = stats.t.ppf(0.975, df) * se * abs(step)
    return b * step, b * step - margin, b * step + margin
    ### END SOLUTION


sheet.check("function", scale_slope)

# %% [markdown] tags=["explanation"]
# A step scales the slope and its whole interval alike, so it changes the wording and not the
# evidence. A negative step turns the interval round, which is why the margin takes the step's size.
