"""Delivery rounds."""

import numpy as np

from mlr_helpers.derivation.mistakes import HINTS
from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit, get_critical_t
from mlr_helpers.teach.exercises.bank.sampling import round_to_int

RESAMPLE_COUNT = 200


def generate(draw: Draw) -> Part:
    n = 25
    km, stops = np.round(draw.normal(n, 20, 6), 1), draw.integers(n, 2, 14)
    minutes = round_to_int(12 + draw.decimal(1.4, 2.4, 1) * km + 4 * stops + draw.normal(n, 0, 9))
    require(km.min() > 3)
    fit = ReferenceFit(minutes, km, stops)
    new_route = {"km": draw.integer(16, 24), "stops": draw.integer(6, 10)}
    require(stops.min() < new_route["stops"] < stops.max(), km.min() < new_route["km"] < km.max())
    row = np.array([1, *new_route.values()])
    prediction, h = row @ fit.theta, row @ fit.inverse_gram @ row

    def compute_interval(factor: float, t: float = get_critical_t(n - 3)) -> list[float]:
        margin = t * fit.s * factor**0.5
        return [prediction - margin, prediction + margin]

    single, mean = compute_interval(1 + h), compute_interval(h)
    labels = ["driver's lower", "driver's upper", "manager's lower", "manager's upper"]
    intervals = Numbers(
        "intervals",
        "Two intervals",
        marks=2,
        key=dict(zip(labels, single + mean, strict=True)),
        decimals=1,
        mistakes=[
            ("The driver needs a prediction interval, with one day's own scatter.", 2 * mean),
            ("The manager asks about the mean response, so the scatter averages out.", 2 * single),
            (
                "The intervals are swapped. Which of the two people faces one day's own scatter?",
                mean + single,
            ),
            (
                HINTS["normal_critical_value"],
                compute_interval(1 + h, 1.96) + compute_interval(h, 1.96),
            ),
        ],
        media=["notebook", "site", "quiz"],
    )

    indices = draw.integers(RESAMPLE_COUNT * n, 0, n - 1).reshape(RESAMPLE_COUNT, n)
    counts = (indices[:, :, None] == np.arange(n)).sum(axis=1)

    def refit_slopes(weights: np.ndarray) -> np.ndarray:
        weighted = fit.X.T * weights[:, None, :]
        return np.linalg.solve(weighted @ fit.X, weighted @ minutes[:, None])[:, 1, 0]

    def summarize_slopes(slopes: np.ndarray) -> list[float]:
        return [slopes.std(ddof=1), *np.percentile(slopes, [2.5, 97.5])]

    slopes = refit_slopes(counts)
    bootstrap_se, lower, upper = summarize_slopes(slopes)
    require(round(bootstrap_se, 2) == round(slopes.std(), 2))  # accept ddof 0 or 1
    require(0.75 < bootstrap_se / fit.standard_errors[1] < 1.3, lower > 0)
    bootstrap = Numbers(
        "bootstrap",
        "Bootstrap a slope",
        marks=3,
        key={"standard error": bootstrap_se, "lower": lower, "upper": upper},
        decimals=2,
        mistakes=[
            (
                "Do not divide by the root of the number of resamples. The spread of the slopes is "
                "itself the standard error.",
                [bootstrap_se / RESAMPLE_COUNT**0.5, lower, upper],
            ),
            (
                "An observation that is picked twice must count twice. Yours count once.",
                summarize_slopes(refit_slopes(counts > 0)),
            ),
            (
                "Those ends hold the middle 90%. Share the 5% that is left between the two tails.",
                [bootstrap_se, *np.percentile(slopes, [5, 95])],
            ),
        ],
        media=["notebook", "site"],
    )
    tables = {
        "rounds": {"minutes": minutes, "km": km, "stops": stops},
        "resamples": {f"pick {j}": column + 1 for j, column in enumerate(indices.T, start=1)},
    }
    return Part([intervals, bootstrap], tables, {"route": dict(new_route)})


# %% [markdown]
# ## Delivery rounds
#
# A firm has timed twenty-five delivery rounds. It models the `minutes` that a round takes from its
# length in `km` and its number of `stops`.

# %% data=["rounds"]
rounds = sheet.table("rounds")
rounds.head()

# %% [markdown] question="intervals"
# A new route has the length and stops below. Its driver asks how long it will take tomorrow. The
# manager asks how long such rounds take on average. Give each of them the right 95% interval, as
# `[lower, upper]` in minutes, to {{decimals}}.
# <!-- check: 95 -->

# %%
route = sheet.given("route")
new_data = pd.DataFrame({"km": [route.km], "stops": [route.stops]})
new_data

# %% tags=["answer"]
### BEGIN SOLUTION
model = mlr.fit(rounds, "minutes", ["km", "stops"])
driver_interval = model.predict_interval(new_data).iloc[0][["lower", "upper"]]
manager_interval = model.mean_interval(new_data).iloc[0][["lower", "upper"]]
template = "Driver: {:.1f} to {:.1f}. Manager: {:.1f} to {:.1f}."
print(template.format(*driver_interval, *manager_interval))
### END SOLUTION
sheet.check("intervals", [driver_interval, manager_interval])

# %% [markdown] tags=["explanation"]
# Both intervals are centred on the same prediction. The manager's is a confidence interval for the
# mean response. It allows only for doubt about the plane, and more data would shrink it towards
# nothing. The driver's is a prediction interval. It also allows for one day's own scatter about the
# plane, which no amount of data removes.

# %% [markdown] question="bootstrap"
# This draws on an optional section of lesson 6. How sure is the slope of `km`, if we do not lean on
# the formula? So that your answer can be checked, the resamples are already drawn. Each row of
# `resamples` lists twenty-five rounds, picked with replacement, and `rounds.loc[row_numbers]` makes
# the table for one such list.
#
# 1. Fit the model to each of the two hundred resamples, and keep the slope of `km`.
# 2. Find the standard deviation of those slopes: the bootstrap standard error.
# 3. Find the ends of the middle 95% of the slopes: the bootstrap's percentile interval. Use
#    `np.percentile`; for example, `np.percentile(slopes, 10)` is the value with a tenth of the
#    slopes below it.
#
# Give all three to {{decimals}}. How do they compare with the regression table's?
# <!-- check: 95 -->

# %% data=["resamples"]
resamples = sheet.table("resamples").to_numpy()
print(resamples[:3], "...", sep="\n")

# %% tags=["answer"]
### BEGIN SOLUTION
slopes = [
    mlr.fit(rounds.loc[row_numbers], "minutes", ["km", "stops"]).coefficients["km"]
    for row_numbers in resamples
]
bootstrap_se = np.std(slopes, ddof=1)
lower, upper = np.percentile(slopes, [2.5, 97.5])
model = mlr.fit(rounds, "minutes", ["km", "stops"])
t_lower, t_upper = model.confidence_intervals().loc["km"]
print(f"Bootstrap: {bootstrap_se:.2f}, from {lower:.2f} to {upper:.2f}")
print(f"Formula:   {model.standard_errors['km']:.2f}, from {t_lower:.2f} to {t_upper:.2f}")
### END SOLUTION
sheet.check("bootstrap", [bootstrap_se, lower, upper])

# %% [markdown] tags=["explanation"]
# The sample stands in for the population of all possible rounds, and each resample for a new study.
# Whole observations are picked, so each time stays with its own length and stops. The two standard
# errors are of much the same size, as they should be when the formula's assumptions hold. In real
# work, take thousands of resamples: here each end of the interval rests on only a handful of
# slopes.
