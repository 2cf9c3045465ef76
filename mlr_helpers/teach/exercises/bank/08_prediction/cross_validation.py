"""Cross-validate two models."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.reference import (
    ReferenceFit,
    add_intercept_column,
    compute_rms,
    solve_least_squares,
)


def generate(draw: Draw) -> Part:
    n = 30
    table = np.round(np.column_stack([draw.normal(n, 10, 2) for _ in range(12)]), 1)
    y = np.round(5 + 3 * table[:, 0] + 2 * table[:, 1] + draw.normal(n, 0, draw.integer(3, 6)), 1)
    fold = np.array(draw.shuffled(list(range(1, 6)) * 6))

    def compute_scores(size: int) -> tuple[float, float, float, float]:
        """Return the training RMSE, pooled validation RMSE, mean fold RMSE and s."""
        X, errors = add_intercept_column(*table.T[:size]), []
        for number in range(1, 6):
            test = fold == number
            errors.append(y[test] - X[test] @ solve_least_squares(X[~test], y[~test]))
        fit = ReferenceFit(y, *table.T[:size])
        mean_fold_rmse = float(np.mean([compute_rms(e) for e in errors]))
        return compute_rms(fit.residuals), compute_rms(errors), mean_fold_rmse, fit.s

    small, large = compute_scores(2), compute_scores(12)
    require(large[1] > 1.2 * small[1], small[1] > small[0])

    def select_scores(training_index: int, validation_index: int) -> list[float]:
        return [scores[i] for i in (training_index, validation_index) for scores in (small, large)]

    labels = ["training, small", "training, large", "validated, small", "validated, large"]
    key = dict(zip(labels, select_scores(0, 1), strict=True))
    mistakes = [
        ("You averaged the folds' RMSEs. Pool all the errors, then take one.", select_scores(0, 2)),
        (
            "Each fold was predicted by a fit that had seen it. Refit without it.",
            select_scores(0, 0),
        ),
        ("Your training figure is s. RMSE divides by n, not n − k − 1.", select_scores(3, 1)),
        (hints.NO_ROOT, np.square(select_scores(0, 1))),
    ]
    question = Numbers(
        "folds",
        "Cross-validate two models",
        marks=3,
        key=key,
        decimals=2,
        mistakes=mistakes,
        media=["notebook", "site", "quiz"],
    )
    columns = {f"X{j}": column for j, column in enumerate(table.T, start=1)}
    return Part([question], {"study": {"fold": fold, "y": y, **columns}})


# %% [markdown] question="folds"
# This study has thirty observations and twelve predictors, and `fold` puts each observation in one
# of five folds. The small model uses $X_1$ and $X_2$. The large one uses all twelve. Both have an
# intercept.
#
# 1. Fit each model to all the observations, and find its training RMSE.
# 2. For each model, predict every fold from a fit to the other four. Pool the thirty prediction
#    errors, and find their RMSE.
#
# Give all four to {{decimals}}. Which model would you use?

# %% data=["study"]
study = sheet.table("study")
small, large = ["X1", "X2"], [f"X{j}" for j in range(1, 13)]
study.head()


# %% tags=["answer"]
### BEGIN SOLUTION
def cross_validate(predictors):
    errors = []
    for number, fold in study.groupby("fold"):
        model = mlr.fit(study[study["fold"] != number], "y", predictors)
        errors.extend(fold["y"] - model.predict(fold))
    return np.sqrt(np.mean(np.square(errors)))


training_small = np.sqrt((mlr.fit(study, "y", small).residuals ** 2).mean())
training_large = np.sqrt((mlr.fit(study, "y", large).residuals ** 2).mean())
validated_small, validated_large = cross_validate(small), cross_validate(large)
print(f"Small: training {training_small:.2f}, cross-validated {validated_small:.2f}")
print(f"Large: training {training_large:.2f}, cross-validated {validated_large:.2f}")
### END SOLUTION
sheet.check("folds", [training_small, training_large, validated_small, validated_large])

# %% [markdown] tags=["explanation"]
# The large model wins on the training set, as it must, and loses on observations that it has not
# seen. Only $X_1$ and $X_2$ were used to simulate $y$. The other ten slopes fit noise, and they
# carry that noise into every new prediction. Use the small model.
