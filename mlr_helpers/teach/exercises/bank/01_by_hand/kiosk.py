"""Five days at the kiosk."""

from typing import Any

from mlr_helpers.derivation.formulas import build_hand_formulas
from mlr_helpers.derivation.mistakes import compute_wrong_answers, round_early
from mlr_helpers.derivation.problem import build_integer_problem
from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import compute_corrected_sums, solve_two_slopes
from mlr_helpers.teach.exercises.bank.sampling import sample_zero_sum_integers
from mlr_helpers.teach.exercises.follow_through import link_formulas


def generate(draw: Draw) -> Part:
    x1, x2 = sample_zero_sum_integers(draw, 5, 4), sample_zero_sum_integers(draw, 5, 3)
    dy = draw.integer(1, 3) * x1 - draw.integer(1, 3) * x2 + sample_zero_sum_integers(draw, 5, 3)
    mean1, mean2, mean_y = draw.integer(12, 20), draw.integer(3, 5), draw.integer(26, 40)
    X1, X2, y = mean1 + x1, mean2 + x2, mean_y + dy
    s11, s22, s12, _, _ = sums = compute_corrected_sums(X1, X2, y)
    b1, b2 = solve_two_slopes(*sums)
    require(-0.8 < s12 / (s11 * s22) ** 0.5 < -0.2, b1 > 0.5, b2 < -0.5, s11 != s22)
    new1, new2 = mean1 + draw.pick([-2, -1, 1, 2]), mean2 + draw.pick([-1, 1])
    b0 = mean_y - b1 * mean1 - b2 * mean2
    prediction = b0 + b1 * new1 + b2 * new2

    formulas = build_hand_formulas(build_integer_problem(y, X1, X2, new_row=[new1, new2]))
    sum_mistakes = ["raw_sums", "correction_added", "cross_sum_sign"]
    slope_mistakes = [
        "raw_sums",
        "cross_sign",
        "slopes_swapped",
        "separate_fits",
        "determinant_sign",
    ]
    intercept_mistakes: list[Any] = [
        *(round_early(formulas, "rounded_early", ["b1", "b2"], decimals) for decimals in (1, 2, 3)),
        "slopes_swapped",
        "prediction_without_intercept",
        "intercept_sign",
    ]
    sum_names = {"Σx1²": "s11", "Σx2²": "s22", "Σx1x2": "s12", "Σx1y": "s1y", "Σx2y": "s2y"}
    later_names = {name: name for name in ["b1", "b2", "b0", "prediction"]}
    follows = link_formulas(formulas, sum_names | later_names)
    questions = [
        Numbers(
            "sums",
            "The corrected sums",
            marks=2,
            key=dict(zip(sum_names, sums, strict=True)),
            decimals=0,
            mistakes=compute_wrong_answers(formulas, [*sum_names.values()], sum_mistakes),
        ),
        Numbers(
            "slopes",
            "The two slopes",
            marks=2,
            key={"b1": b1, "b2": b2},
            decimals=3,
            terms=["X1", "X2"],
            mistakes=compute_wrong_answers(formulas, ["b1", "b2"], slope_mistakes),
            needs=["sums"],
            follows=follows,
        ),
        Numbers(
            "intercept",
            "The intercept and a prediction",
            marks=2,
            key={"b0": b0, "prediction": prediction},
            decimals=3,
            mistakes=compute_wrong_answers(formulas, ["b0", "prediction"], intercept_mistakes),
            needs=["sums", "slopes"],
            follows=follows,
        ),
    ]
    tables = {"kiosk": {"y": y, "X1": X1, "X2": X2}}
    return Part(questions, tables, givens={"new_day": {"X1": new1, "X2": new2}})


# %% [markdown]
# ## Five days at the kiosk
#
# Each observation is a day. The response $y$ is the number of drinks sold, and the predictors are
# $X_1$, the temperature in °C, and $X_2$, the hours of rain. The model is
# $\hat y = b_0 + b_1 X_1 + b_2 X_2$.

# %%
kiosk = sheet.table("kiosk")
kiosk

# %% [markdown] question="sums"
# With a pencil, find the five corrected sums of squares and products. Capitals are raw values and
# small letters are deviations from the mean, so for any two columns
#
# $$\Sigma ab = \Sigma AB - \frac{\Sigma A \Sigma B}{n}.$$
#
# Give $\Sigma x_1^2$, $\Sigma x_2^2$, $\Sigma x_1 x_2$, $\Sigma x_1 y$ and $\Sigma x_2 y$. All five
# are whole numbers.

# %% tags=["answer"]
# s11 is Σx1², s22 is Σx2², s12 is Σx1x2, s1y is Σx1y and s2y is Σx2y.
### BEGIN SOLUTION
y, X1, X2, n = kiosk["y"], kiosk["X1"], kiosk["X2"], len(kiosk)
s11 = (X1 * X1).sum() - X1.sum() * X1.sum() / n
s22 = (X2 * X2).sum() - X2.sum() * X2.sum() / n
s12 = (X1 * X2).sum() - X1.sum() * X2.sum() / n
s1y = (X1 * y).sum() - X1.sum() * y.sum() / n
s2y = (X2 * y).sum() - X2.sum() * y.sum() / n
print(f"Σx1² = {s11:g}, Σx2² = {s22:g}, Σx1x2 = {s12:g}, Σx1y = {s1y:g}, Σx2y = {s2y:g}")
### END SOLUTION
sheet.check("sums", [s11, s22, s12, s1y, s2y])

# %% [markdown] tags=["working"]
# Multiply along each row, then add down each column.
#
# {{pd.DataFrame({"$y$": y, "$X_1$": X1, "$X_2$": X2, "$X_1^2$": X1**2, "$X_2^2$": X2**2,
# "$X_1 X_2$": X1 * X2, "$X_1 y$": X1 * y, "$X_2 y$": X2 * y})}}
#
# With $n = {{n}}$, $\Sigma y = {{y.sum()}}$, $\Sigma X_1 = {{X1.sum()}}$ and
# $\Sigma X_2 = {{X2.sum()}}$:
#
# - $\Sigma x_1^2 = {{X1 @ X1}} - {{X1.sum()}}^2 / {{n}} = {{s11}}$
# - $\Sigma x_2^2 = {{X2 @ X2}} - {{X2.sum()}}^2 / {{n}} = {{s22}}$
# - $\Sigma x_1 x_2 = {{X1 @ X2}} - {{X1.sum()}} \times {{X2.sum()}} / {{n}} = {{s12}}$
# - $\Sigma x_1 y = {{X1 @ y}} - {{X1.sum()}} \times {{y.sum()}} / {{n}} = {{s1y}}$
# - $\Sigma x_2 y = {{X2 @ y}} - {{X2.sum()}} \times {{y.sum()}} / {{n}} = {{s2y}}$

# %% [markdown] tags=["explanation"]
# The means are whole numbers here, so subtracting them first and then multiplying is just as quick,
# and gives the same sums. The cross term $\Sigma x_1 x_2$ is negative, and so is the correlation of
# the predictors: the wetter days were cooler.

# %% [markdown] question="slopes"
# From your sums, find $b_1$ and $b_2$ to {{decimals}}. Keep them as fractions too, for the
# intercept.

# %% tags=["answer"]
### BEGIN SOLUTION
D = s11 * s22 - s12**2
b1 = (s22 * s1y - s12 * s2y) / D
b2 = (s11 * s2y - s12 * s1y) / D
print(f"D = {D:g}, b1 = {b1 * D:g}/{D:g} = {b1:.3f}, b2 = {b2 * D:g}/{D:g} = {b2:.3f}")
### END SOLUTION
sheet.check("slopes", [b1, b2])

# %% [markdown] tags=["working"]
# Both slopes have the same denominator:
#
# $$D = \Sigma x_1^2 \, \Sigma x_2^2 - (\Sigma x_1 x_2)^2
# = {{s11}} \times {{s22}} - {{s12:p}}^2 = {{D}}$$
#
# $$b_1 = \frac{\Sigma x_2^2 \, \Sigma x_1 y - \Sigma x_1 x_2 \, \Sigma x_2 y}{D}
# = \frac{{{s22}} \times {{s1y:p}} - {{s12:p}} \times {{s2y:p}}}{{{D}}}
# = \frac{{{b1 * D}}}{{{D}}} = {{b1:.3f}}$$
#
# $$b_2 = \frac{\Sigma x_1^2 \, \Sigma x_2 y - \Sigma x_1 x_2 \, \Sigma x_1 y}{D}
# = \frac{{{s11}} \times {{s2y:p}} - {{s12:p}} \times {{s1y:p}}}{{{D}}}
# = \frac{{{b2 * D}}}{{{D}}} = {{b2:.3f}}$$

# %% [markdown] tags=["explanation"]
# Each numerator has the cross term in it, times the *other* predictor's sum with $y$. That product
# takes out what the two predictors share. It is subtracted, whatever its own sign.

# %% [markdown] question="intercept"
# Find $b_0$, then predict the sales on a day with the weather below. Give both to {{decimals}}.

# %%
new_day = sheet.given("new_day")
new_day

# %% tags=["answer"]
# Copy the given values, or use them by name: new_day.X1.
### BEGIN SOLUTION
b0 = y.mean() - b1 * X1.mean() - b2 * X2.mean()
prediction = b0 + b1 * new_day.X1 + b2 * new_day.X2
print(f"b0 = {b0:.3f}, prediction = {prediction:.3f}")
### END SOLUTION
sheet.check("intercept", [b0, prediction])

# %% [markdown] tags=["working"]
# The means are $\bar y = {{y.mean()}}$, $\bar X_1 = {{X1.mean()}}$ and
# $\bar X_2 = {{X2.mean()}}$. Keep the slopes as fractions.
#
# $$b_0 = \bar y - b_1 \bar X_1 - b_2 \bar X_2
# = {{y.mean()}} - \frac{{{b1 * D}}}{{{D}}} \times {{X1.mean()}} -
# \frac{{{b2 * D}}}{{{D}}} \times {{X2.mean()}}
# = \frac{{{b0 * D}}}{{{D}}} = {{b0:.3f}}$$
#
# $$\hat y = b_0 + b_1 X_1 + b_2 X_2
# = \frac{{{b0 * D}} + {{b1 * D:p}} \times {{new_day.X1}} +
# {{b2 * D:p}} \times {{new_day.X2}}}{{{D}}} = {{prediction:.3f}}$$

# %% [markdown] tags=["explanation"]
# The slopes go in with every digit. Any rounding in $b_1$ is multiplied by the mean temperature, so
# slopes that are right to three decimals can give an intercept that is not.
