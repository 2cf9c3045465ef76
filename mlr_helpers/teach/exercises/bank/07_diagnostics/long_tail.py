"""A normal Q-Q plot."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part
from mlr_helpers.teach.exercises.bank.builders import build_two_part_choice


def generate(draw: Draw) -> Part:
    n, skew_sign = 300, draw.pick([-1, 1])
    X1, X2 = np.round(draw.normal(n, 20, 4), 1), np.round(draw.normal(n, 10, 3), 1)
    errors = draw.normal(n) ** 2 + draw.normal(n) ** 2 + draw.normal(n) ** 2 - 3
    y = np.round(30 + 2 * X1 + X2 + skew_sign * errors, 1)
    question = build_two_part_choice(
        "normal",
        "A normal Q-Q plot",
        "The residuals have a long {} tail. That matters most for {}.",
        (
            ["upper", "lower"][::skew_sign],
            "At which end are the residuals further from zero than the line expects?",
        ),
        (
            ["prediction intervals for single rows", "confidence intervals for the slopes"],
            "A slope sums hundreds of errors. What does the central limit theorem say of it?",
        ),
    )
    return Part([question], {"skewed": {"y": y, "X1": X1, "X2": X2}})


# %% [markdown] question="normal"
# This fit has three hundred independent observations, and its other diagnostic plots show no
# nonlinearity and no heteroscedasticity. What does its normal Q-Q plot say?

# %% alt="A normal Q-Q plot. The points form a bow, and leave the straight line on the same side at both ends."
skewed_model = mlr.fit(sheet.table("skewed"), "y", ["X1", "X2"])
mlr.plot_normal_quantiles(skewed_model)
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
tail = "upper" if skewed_model.residuals.skew() > 0 else "lower"
choice = sheet.letter("normal", f"{tail} tail. That matters most for prediction")
print(choice)
### END SOLUTION
sheet.check("normal", choice)

# %% [markdown] tags=["explanation"]
# At one end the residuals reach much further from zero than normal ones would, and at the other
# they stop short. A slope is a weighted sum over many observations, so by the central limit theorem
# it is close to normal all the same, and its interval holds up. One new observation gets no such
# averaging. Its symmetric interval is too short on the side of the long tail, and too long on the
# other, however large the sample.
