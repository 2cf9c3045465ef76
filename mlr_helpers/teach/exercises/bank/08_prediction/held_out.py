"""Error on a test set."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.reference import (
    compute_rms,
)


def generate(draw: Draw) -> Part:
    mean = draw.integer(40, 70)
    predicted = mean + draw.integers(5, -15, 15)
    y = predicted + draw.integers(5, -7, 7)
    errors = [y - predicted, y - mean]
    sums_of_squares = [int(e @ e) for e in errors]
    require(20 < sums_of_squares[0] < sums_of_squares[1] // 3)
    key = {"model": compute_rms(errors[0]), "training mean": compute_rms(errors[1])}
    mistakes = [
        (hints.NO_ROOT, [rss / 5 for rss in sums_of_squares]),
        ("Take the mean of the squares before the root.", [rss**0.5 for rss in sums_of_squares]),
        (
            "That is the mean size of the errors. RMSE squares them first.",
            [np.abs(e).mean() for e in errors],
        ),
        (
            "This RMSE divides by the number of observations, with nothing taken off.",
            [(rss / 4) ** 0.5 for rss in sums_of_squares],
        ),
        (
            "You used the test set's own mean, which nobody knew in advance.",
            [compute_rms(errors[0]), y.std()],
        ),
    ]
    question = Numbers(
        "rmse", "Error on a test set", marks=2, key=key, decimals=2, mistakes=mistakes
    )
    table = {"y": y, "predicted": predicted}
    return Part([question], {"held_out": table}, {"training": {"mean": mean}})


# %% [markdown] question="rmse"
# A model predicted a test set of five observations, which were kept out of its fit. With a pencil,
# find its RMSE on them. For comparison, find the RMSE of predicting every observation by the
# training set's mean of $y$, given after the table. Give both to {{decimals}}.

# %%
test_set, training = sheet.table("held_out"), sheet.given("training")
display(test_set, training)


# %% tags=["answer"]
### BEGIN SOLUTION
def compute_rmse(errors):
    return np.sqrt(np.mean(errors**2))


model_rmse = compute_rmse(test_set["y"] - test_set["predicted"])
baseline_rmse = compute_rmse(test_set["y"] - training.mean)
print(f"The model {model_rmse:.2f}, the training mean {baseline_rmse:.2f}")
### END SOLUTION
sheet.check("rmse", [model_rmse, baseline_rmse])

# %% [markdown] tags=["working"]
# Find each prediction error, $y$ less the prediction.
#
# {{pd.DataFrame({"$y$": test_set["y"],
# "model's error": (e := test_set["y"] - test_set["predicted"]),
# "mean's error": (e_mean := test_set["y"] - training.mean)})}}
#
# - The model: $\sqrt{({{e**2:sum}}) / {{len(e)}}} = {{model_rmse:.2f}}$
# - The training mean: $\sqrt{({{e_mean**2:sum}}) / {{len(e)}}} = {{baseline_rmse:.2f}}$

# %% [markdown] tags=["explanation"]
# Read the name backwards: errors, squared, their mean, its root. The mean divides by all five
# observations: unlike $s$, this RMSE takes nothing off for the coefficients. An RMSE is in the
# units of $y$, and is easiest to judge beside a simple rival. Here the model beats the mean by a
# wide margin.
