"""Twelve more days."""

from typing import Any

import numpy as np

from mlr_helpers.teach.exercises import Choice, Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit


def generate(draw: Draw) -> Part:
    rain = draw.integers(12, 0, 8)
    temperature = np.round(23 - 1.1 * rain + draw.normal(12, 0, 2.2))
    sales = np.round(14 + 1.6 * temperature - 1.8 * rain + draw.normal(12, 0, 3.5))
    fit = ReferenceFit(sales, temperature, rain)
    _, b1, b2 = fit.theta
    simple_slopes = [ReferenceFit(sales, temperature).theta[1], ReferenceFit(sales, rain).theta[1]]
    e = sales - sales.mean() - simple_slopes[0] * (temperature - temperature.mean())
    e -= simple_slopes[1] * (rain - rain.mean())
    # Round first: the residuals of identical rows differ by floating-point error alone.
    order = np.argsort(fit.residuals.round(6), kind="stable")
    lowest, median, second_highest, highest = order[[0, 6, -2, -1]]
    max_sales_day = int(sales.argmax())
    require(b1 > 0.5, b2 < -0.5, simple_slopes[0] > b1 + 0.3, simple_slopes[1] < b2 - 0.3)
    require(fit.residuals[highest] > fit.residuals[second_highest] + 1)
    require(max_sales_day not in (lowest, median, highest))

    decrease = f"{-b2:.1f}"
    meaning = Choice(
        "meaning",
        "What a slope says",
        marks=1,
        right="Of two days with the same temperature, the one with an hour more rain is predicted "
        f"to sell {decrease} fewer drinks.",
        wrong={
            f"Of any two days, the one with an hour more rain is predicted to sell {decrease} "
            "fewer drinks, whatever their temperatures.": "The equation has a term for temperature "
            "too. What happens to the prediction if that differs as well?",
            f"Every extra hour of rain lowers the day's sales by exactly {decrease} drinks.": (
                "The plane describes predictions. Real days scatter around it."
            ),
            f"A day with one hour of rain is predicted to sell {decrease} drinks in all.": (
                "A slope is a difference between two predictions, not a prediction."
            ),
        },
    )
    plot = Choice(
        "plot",
        "Read the residuals",
        marks=1,
        right=f"Day {highest + 1}.",
        wrong={
            f"Day {lowest + 1}.": "That day fell short of its prediction. A residual is y − ŷ.",
            f"Day {max_sales_day + 1}.": "That day sold most, but much was predicted for it too.",
            f"Day {median + 1}.": "Another day lies further above the line at zero.",
        },
    )

    def compute_ratio(v: Any) -> Any:
        """Return the RSS with the student's slopes, over the least RSS."""
        x1, x2 = temperature - temperature.mean(), rain - rain.mean()
        d1, d2 = v["X1 alone"] - b1, v["X2 alone"] - b2
        return 1 + (d1**2 * (x1 @ x1) + 2 * d1 * d2 * (x1 @ x2) + d2**2 * (x2 @ x2)) / fit.sse

    investigation = Numbers(
        "separate",
        "Two simple regressions",
        marks=3,
        key={"X1 alone": simple_slopes[0], "X2 alone": simple_slopes[1], "ratio": e @ e / fit.sse},
        decimals=2,
        mistakes=[
            (
                "Those are the plane's slopes. Fit each predictor with the other left out.",
                [b1, b2, 1],
            ),
            (
                "The ratio is upside down. No plane can beat the least sum of squares.",
                [*simple_slopes, fit.sse / (e @ e)],
            ),
        ],
        media=["notebook", "site", "quiz"],
        follows={"ratio": compute_ratio},
    )
    table = {"y": sales.astype(int), "X1": temperature.astype(int), "X2": rain}
    return Part([meaning, plot, investigation], {"season": table})


# %% [markdown]
# ## Twelve more days
#
# Later in the season the kiosk kept a longer record of the drinks sold, $y$, the temperature in °C,
# $X_1$, and the hours of rain, $X_2$. This time the computer fits the plane.

# %%
season = sheet.table("season")
model = mlr.fit(season, "y", ["X1", "X2"])
model.coefficients.round(1).to_frame("coefficient")

# %% [markdown] question="meaning"
# Which statement reads the slope for rain correctly?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("meaning", "same temperature")
print(choice)
### END SOLUTION
sheet.check("meaning", choice)

# %% [markdown] tags=["explanation"]
# A slope is the difference between two predictions that differ by one unit in that predictor and
# agree in the other. It makes no promise about any single day.

# %% [markdown] question="plot"
# The plot shows each day's residual against its fitted value, the predicted sales, labelled with
# the day's number. Which day beat its prediction by the most?

# %% alt="Residuals of the twelve days against their predicted sales, scattered about a line at zero. Each point is labelled with its day."
ax = mlr.plot_residuals(model)
for day in season.index:
    point = (model.fitted[day], model.residuals[day])
    ax.annotate(day, point, xytext=(6, 3), textcoords="offset points")
ax.set(xlabel="Predicted sales (drinks)", ylabel="Residual (drinks)", title="The twelve days")
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("plot", f"Day {model.residuals.idxmax()}.")
print(choice)
### END SOLUTION
sheet.check("plot", choice)

# %% [markdown] tags=["explanation"]
# A residual is $y - \hat y$, so the day that beat its prediction by most is the highest point. The
# day that sold most is another one: much was expected of it.

# %% [markdown] question="separate"
# The owner would like a shortcut: fit one simple regression for temperature and another for rain,
# then put their slopes in one equation. Use the twelve days, in `season`, to find out what that
# costs.
#
# 1. Find the slope of $y$ on $X_1$ alone, and the slope of $y$ on $X_2$ alone.
# 2. Put those slopes in place of $b_1$ and $b_2$, and find the intercept from the means as usual.
# 3. Find that equation's residual sum of squares, $\Sigma (y - \hat y)^2$, and divide it by the
#    plane's residual sum of squares, which is below.
#
# Give the two slopes and the ratio to {{decimals}}.

# %% data=["season"]
print(f"The plane's RSS is {model.residual_sum_of_squares:.4f}")

# %% tags=["answer"]
### BEGIN SOLUTION
y, X1, X2 = season["y"], season["X1"], season["X2"]
x1, x2 = X1 - X1.mean(), X2 - X2.mean()
X1_alone, X2_alone = (x1 * y).sum() / (x1**2).sum(), (x2 * y).sum() / (x2**2).sum()
separate_fitted = y.mean() + X1_alone * x1 + X2_alone * x2
ratio = ((y - separate_fitted) ** 2).sum() / model.residual_sum_of_squares
print(f"X1 alone {X1_alone:.2f}, X2 alone {X2_alone:.2f}, ratio {ratio:.2f}")
### END SOLUTION
sheet.check("separate", [X1_alone, X2_alone, ratio])

# %% [markdown] tags=["explanation"]
# Both simple slopes are steeper than the plane's. Warm days tend to be dry, so each line also takes
# credit for the other predictor, and the shortcut counts the same fine weather twice. The ratio can
# never be below one, because least squares has the smallest RSS of any plane.
