"""A missing leverage."""

from fractions import Fraction

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.hints import K_FOR_COEFFICIENTS
from mlr_helpers.teach.exercises.bank.reference import (
    compute_hat_diagonal,
)
from mlr_helpers.teach.exercises.bank.sampling import (
    round_to_int,
    sample_predictors,
)


def generate(draw: Draw) -> Part:
    n, k = draw.pick([(5, 2), (6, 2), (8, 2), (8, 3), (10, 2), (10, 3)])
    table = sample_predictors(draw, n, k)
    thousandths, row_index = (
        round_to_int(1000 * compute_hat_diagonal(table)),
        draw.integer(0, n - 1),
    )
    require(thousandths.sum() == 1000 * (k + 1), thousandths.max() < 970)
    missing = Fraction(int(thousandths[row_index]), 1000)
    key = {"missing": missing, "mean": Fraction(k + 1, n)}
    mistakes = [
        (K_FOR_COEFFICIENTS, [missing - 1, Fraction(k, n)]),
        (
            "Leverages are not shares of one. Their total depends on the size of the model.",
            [missing - k, Fraction(1, n)],
        ),
    ]
    question = Numbers(
        "leverage", "A missing leverage", marks=1, key=key, decimals=3, mistakes=mistakes
    )
    printed = [None if i == row_index else int(value) / 1000 for i, value in enumerate(thousandths)]
    columns = {f"X{j}": column for j, column in enumerate(table.T, start=1)}
    return Part([question], {"leverages": {**columns, "h": printed}})


# %% [markdown] question="leverage"
# The table shows the predictors of a model with an intercept, and each observation's leverage $h$.
# One is missing, and shows as `NaN`. Without fitting anything, find it, and the mean leverage of
# all the observations. Give both to {{decimals}}.

# %%
leverage_table = sheet.table("leverages")
leverage_table

# %% tags=["answer"]
### BEGIN SOLUTION
k = len(leverage_table.columns) - 1
missing = k + 1 - leverage_table["h"].sum()
mean = (k + 1) / len(leverage_table)
print(f"They add up to {k + 1}, so the missing one is {missing:.3f} and the mean is {mean:.3f}")
### END SOLUTION
sheet.check("leverage", [missing, mean])

# %% [markdown] tags=["working"]
# With $k = {{k}}$ predictors, the leverages add up to $k + 1 = {{k + 1}}$. The known ones add up to
# ${{leverage_table["h"].sum():.3f}}$.
#
# - The missing one is ${{k + 1}} - {{leverage_table["h"].sum():.3f}} = {{missing:.3f}}$.
# - The mean is ${{k + 1}} / {{len(leverage_table)}} = {{mean:.3f}}$.

# %% [markdown] tags=["explanation"]
# The leverages add up to the number of coefficients, $k + 1$, whatever the data. So their mean is
# $(k + 1)/n$, and a leverage is large or small only beside that. No $y$ was needed: leverage is
# about where an observation's predictors lie.
