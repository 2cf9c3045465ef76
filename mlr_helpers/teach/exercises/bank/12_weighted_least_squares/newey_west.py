"""A shop's weekly sales."""

from itertools import accumulate

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit
from mlr_helpers.teach.exercises.bank.sampling import round_to_int

LAG_COUNT = 6


def sample_autoregressive_series(draw: Draw, n: int, rho: float, noise_sd: float) -> np.ndarray:
    noise = draw.normal(n, 0, noise_sd)
    return np.array(list(accumulate(noise, lambda previous, value: rho * previous + value)))


def generate(draw: Draw) -> Part:
    n = 104
    price = np.round(20 + sample_autoregressive_series(draw, n, 0.9, 0.8), 1)
    advertising = draw.integers(n, 10, 40)
    errors = sample_autoregressive_series(draw, n, 0.8, 25)
    sales = round_to_int(900 - draw.integer(10, 20) * price + 3 * advertising + errors)
    fit = ReferenceFit(sales, price, advertising)
    e, slope, usual_se = fit.residuals, fit.theta[1], fit.standard_errors[1]
    d = np.sum(np.diff(e) ** 2) / fit.sse
    u = (fit.inverse_gram @ fit.X.T)[1] * e
    lags = np.abs(np.subtract.outer(np.arange(n), np.arange(n)))
    newey_west_se = np.sqrt(u @ np.maximum(1 - lags / (LAG_COUNT + 1), 0) @ u)
    require(d < 0.9, newey_west_se > 1.5 * usual_se, slope < -5)

    def compute_answer(se: float) -> list[float]:
        return [d, usual_se, se, slope / se]

    mistakes = [
        (
            "That is HC3, which assumes uncorrelated errors.",
            compute_answer(float(np.linalg.norm(u / (1 - fit.leverage)))),
        ),
        (
            "That t still rests on the usual standard error. What does d say about it?",
            [d, usual_se, newey_west_se, slope / usual_se],
        ),
        (
            "That has the small-sample correction n/(n − k − 1). Leave it out.",
            compute_answer(newey_west_se * np.sqrt(n / (n - 3))),
        ),
    ]
    labels = ["d", "usual SE", "Newey–West SE", "t"]
    key = dict(zip(labels, compute_answer(newey_west_se), strict=True))
    title = "A shop's weekly sales"
    question = Numbers(
        "sales",
        title,
        marks=3,
        key=key,
        decimals=2,
        mistakes=mistakes,
        media=["notebook", "site", "quiz"],
        follows={"t": lambda v: compute_answer(v["Newey–West SE"])[3]},
    )
    return Part([question], {"weeks": {"sales": sales, "price": price, "advertising": advertising}})


# %% [markdown] question="sales"
# A shop models its weekly `sales` from its `price` and its `advertising`. The rows are in time
# order. Fit the model by OLS, and give its Durbin–Watson statistic. For the slope of `price`, give
# the usual standard error, and the Newey–West one with 6 lags and no small-sample correction, as in
# the lesson. Last, give the $t$ statistic that you would report for that slope. Give all four to
# {{decimals}}.
# <!-- check: 6 -->

# %% data=["weeks"]
weeks = sheet.table("weeks")
weeks.head()

# %% tags=["answer"]
### BEGIN SOLUTION
model = mlr.fit(weeks, "sales", ["price", "advertising"])
sales_d = (np.diff(model.residuals) ** 2).sum() / model.residual_sum_of_squares
usual_se = model.standard_errors["price"]
newey_west_se = model.to_statsmodels().get_robustcov_results("HAC", maxlags=6).bse[1]
t = model.coefficients["price"] / newey_west_se
print(f"d {sales_d:.2f}; usual SE {usual_se:.2f}, Newey–West {newey_west_se:.2f}; t {t:.2f}")
### END SOLUTION
sheet.check("sales", [sales_d, usual_se, newey_west_se, t])

# %% [markdown] tags=["explanation"]
# The small $d$ shows positive autocorrelation. The price drifts slowly too, so neighbouring weeks
# partly repeat each other, and the usual standard error is too small. Newey–West corrects much of
# that. It could not correct a bias, which would arise if the shop raised its price whenever demand
# was high.
