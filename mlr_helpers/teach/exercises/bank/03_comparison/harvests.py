"""Twenty harvests."""

from math import log10

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit, add_intercept_column
from mlr_helpers.teach.exercises.bank.sampling import round_to_int

STILL_STANDARDIZED = "Your b1 is still per standard deviation. Turn it back into a slope per year."


def generate(draw: Draw) -> Part:
    year = draw.integer(1900, 1965) + draw.integer(1, 3) * np.arange(20)
    area = round_to_int(draw.integer(20, 90) * (np.arange(20) + draw.normal(20, 40, 5)))
    y = np.round(draw.integer(8, 30) * np.arange(20) + 0.4 * area + draw.normal(20, 200, 25))
    require(np.corrcoef(year, area)[0, 1] > 0.5)
    table = np.column_stack([year, area])
    centered = table - table.mean(axis=0)

    def compute_kappa(columns: np.ndarray) -> float:
        return float(np.linalg.cond(add_intercept_column(*columns.T)))

    def compute_answer(log_kappa: float) -> dict[str, float]:
        return {"log10 κ": log_kappa, "normal equation": 16 - 2 * log_kappa, "QR": 16 - log_kappa}

    log_kappa, b1 = log10(compute_kappa(table)), ReferenceFit(y, year, area).theta[1]
    condition = Numbers(
        "condition",
        "A budget of digits",
        marks=2,
        key=compute_answer(log_kappa),
        decimals=(3, 1, 1),
        mistakes=[
            (hints.NO_ONES, [*compute_answer(log10(np.linalg.cond(table))).values()]),
            (
                "Those are the digits lost. How many are left?",
                [log_kappa, 2 * log_kappa, log_kappa],
            ),
            (
                "The two methods do not lose the same. What is the condition number of XᵀX?",
                [log_kappa, 16 - log_kappa, 16 - log_kappa],
            ),
        ],
        media=["notebook", "site", "quiz"],
        follows={
            "normal equation": lambda v: compute_answer(v["log10 κ"])["normal equation"],
            "QR": lambda v: compute_answer(v["log10 κ"])["QR"],
        },
    )
    # Standardized, the intercept's singular value is the middle one, so ddof does not alter κ.
    kappas = [compute_kappa(centered), compute_kappa(centered / table.std(axis=0))]
    investigation = Numbers(
        "scaling",
        "Centre, then scale",
        marks=3,
        key={"κ centred": kappas[0], "κ standardised": kappas[1], "b1": b1},
        decimals=(1, 2, 2),
        mistakes=[
            *((STILL_STANDARDIZED, [*kappas, b1 * year.std(ddof=ddof)]) for ddof in (0, 1)),
            (
                "Your first κ leaves out the column of ones. Keep it in X, just as it is.",
                [np.linalg.cond(centered), kappas[1], b1],
            ),
            (
                "Those are condition numbers of XᵀX. The question asks for those of X.",
                [kappas[0] ** 2, kappas[1] ** 2, b1],
            ),
        ],
        needs=["condition"],
        media=["notebook", "site", "quiz"],
    )
    tables = {"harvests": {"y": round_to_int(y), "X1": year, "X2": area}}
    return Part([condition, investigation], tables)


# %% [markdown]
# ## Twenty harvests
#
# Each observation is one harvest in a valley: $y$ is the crop in tonnes, $X_1$ the year and $X_2$
# the area sown, in hectares. The model is $\hat y = b_0 + b_1 X_1 + b_2 X_2$.

# %% data=["harvests"]
harvests = sheet.table("harvests")
harvests.head()

# %% [markdown] question="condition"
# Build the design matrix $X$, and find $\log_{10} \kappa$ to {{decimals log10 κ}} with
# `np.linalg.cond`. A float starts with about 16 digits. By the rule of thumb, how many are left
# after forming $X^\top X$ for the normal equation, and how many after QR? Give those two to
# {{decimals normal equation}}.
# <!-- check: 16 -->

# %% tags=["answer"]
### BEGIN SOLUTION
ones, columns = np.ones(len(harvests)), harvests[["X1", "X2"]].to_numpy()
log_kappa = np.log10(np.linalg.cond(np.column_stack([ones, columns])))
normal_digits, qr_digits = 16 - 2 * log_kappa, 16 - log_kappa
print(f"log10 κ = {log_kappa:.3f}, which leaves {normal_digits:.1f} and {qr_digits:.1f} digits")
### END SOLUTION
sheet.check("condition", [log_kappa, normal_digits, qr_digits])

# %% [markdown] tags=["explanation"]
# The years differ little beside their size, so their column is nearly a multiple of the ones. That
# is why $X$ is ill-conditioned, and why you miss the trouble if you leave the ones out. The rule is
# a cautious guide, and a real fit often keeps a few digits more.

# %% [markdown] question="scaling"
# How much of that $\kappa$ comes only from the units? Throughout, keep the column of ones as it is.
#
# 1. Subtract its mean from each predictor, and find $\kappa$ to {{decimals κ centred}}.
# 2. Also divide each by its standard deviation, and find $\kappa$ to {{decimals κ standardised}}.
# 3. Fit $y$ on those standardised columns. The first slope is then in tonnes per standard deviation
#    of $X_1$. Turn it back into $b_1$, in tonnes per year, to {{decimals b1}}.

# %% tags=["answer"]
### BEGIN SOLUTION
centered, sds = columns - columns.mean(axis=0), columns.std(axis=0)
Z = np.column_stack([ones, centered / sds])
kappa_centered = np.linalg.cond(np.column_stack([ones, centered]))
kappa_standardized = np.linalg.cond(Z)
b1 = np.linalg.lstsq(Z, harvests["y"])[0][1] / sds[0]
print(f"κ centred {kappa_centered:.1f}, standardised {kappa_standardized:.2f}; b1 = {b1:.2f}")
print(f"From the raw table, b1 = {mlr.fit(harvests, 'y', ['X1', 'X2']).coefficients['X1']:.2f}")
### END SOLUTION
sheet.check("scaling", [kappa_centered, kappa_standardized, b1])

# %% [markdown] tags=["explanation"]
# Centring makes both predictors orthogonal to the ones. Scaling gives them equal lengths. What is
# left of $\kappa$ is real: the area sown is correlated with the year, and no change of units can
# undo that. The plane itself never moved. A slope per standard deviation, divided by that standard
# deviation, is the slope per year.
