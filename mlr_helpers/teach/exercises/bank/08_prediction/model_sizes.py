"""How many predictors?"""

import numpy as np

from mlr_helpers.teach.exercises import Choice, Draw, Part, require
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit, add_intercept_column


def generate(draw: Draw) -> Part:
    true_size, max_size, n = draw.integer(3, 7), 14, 22
    columns = np.array([draw.normal(n + 100) for _ in range(max_size)])
    y = 2.5 * np.sum(columns[:true_size], axis=0) + draw.normal(n + 100, 0, 3)
    # The models are nested, so one QR factorization gives them all: column k - 1 is model k's θ.
    fit = ReferenceFit(y[:n], *columns[:, :n])
    thetas = np.cumsum(np.linalg.inv(fit.R) * (fit.Q.T @ y[:n]), axis=1)[:, 1:]
    squared_errors = (y[:, None] - add_intercept_column(*columns) @ thetas) ** 2
    training_rmse, test_rmse = (
        np.sqrt(rows.mean(axis=0)) for rows in np.split(squared_errors, [n])
    )
    best_size = int(np.round(test_rmse, 2).argmin()) + 1  # rounded like the plotted values
    require(3 <= best_size <= 8, max(test_rmse) < 11)
    small, large = draw.integer(1, best_size - 1), draw.integer(best_size + 2, max_size - 1)
    require(all(test_rmse[size - 1] > 1.2 * min(test_rmse) for size in (small, large, max_size)))
    options = {k: f"The model with k = {k}." for k in (best_size, small, large, max_size)}
    question = Choice(
        "plot",
        "How many predictors?",
        marks=1,
        right=options[best_size],
        wrong={
            options[small]: "That model underfits. Both curves go on to fall further.",
            options[large]: "That model's training error is low. What of its validation error?",
            options[max_size]: "One of the curves can never rise as predictors are added, so it "
            "always favours the largest model. Judge by the other.",
        },
    )
    table = {
        "k": np.arange(1, max_size + 1),
        "training": np.round(training_rmse, 2),
        "held out": np.round(test_rmse, 2),
    }
    return Part([question], {"sizes": table})


# %% [markdown] question="plot"
# Predictors were added to a model one at a time, and each model was scored on its training set and
# on a held-out validation set. Of the four models listed, which would you use to predict new
# observations?

# %% alt="RMSE against the number of predictors. The curve for the training set only ever falls. The curve for the validation set falls to a lowest point, and ends higher."
sizes = sheet.table("sizes").set_index("k")
fig, ax = plt.subplots()
ax.plot(sizes["training"], "o--", label="training set")
ax.plot(sizes["held out"], "s-", label="validation set (held out)")
ax.set(xlabel="Number of predictors, k", ylabel="RMSE", xticks=sizes.index)
ax.set_title("Two scores for each model")
ax.set_ylim(0, 1.1 * sizes.max(axis=None))
ax.grid()
ax.legend(loc="lower left")
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("plot", f"k = {sizes['held out'].idxmin()}.")
print(choice)
### END SOLUTION
sheet.check("plot", choice)

# %% [markdown] tags=["explanation"]
# Training error can never rise when a predictor is added, since the fit could always give it a
# slope of zero. So only the validation curve can choose. It falls while new predictors bring
# information, and climbs once they mostly fit noise, which is overfitting. Its lowest value is a
# little flattering, because we picked it for being lowest: a final score needs a fresh test set.
