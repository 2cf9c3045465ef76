"""Heteroscedasticity."""

import numpy as np

from mlr_helpers.derivation.formulas import build_statistic_formulas
from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit, get_critical_t
from mlr_helpers.teach.exercises.bank.sampling import round_to_int
from mlr_helpers.teach.exercises.follow_through import link_formulas


def generate(draw: Draw) -> Part:
    n = 60
    area = round_to_int(30 + 45 * (draw.normal(n) ** 2 + draw.normal(n) ** 2))
    staff = draw.integers(n, 2, 9)
    slope = draw.integer(18, 30)
    revenue = round_to_int(400 + slope * area + 90 * staff + 4 * area * draw.normal(n))
    fit = ReferenceFit(revenue, area, staff)
    weights = (fit.inverse_gram @ fit.X.T)[1]
    classical_se, b1 = fit.standard_errors[1], fit.theta[1]
    robust_se = float(np.linalg.norm(weights * fit.residuals / (1 - fit.leverage)))
    require(1.5 < robust_se / classical_se < 2.6, fit.leverage.max() < 0.3)
    critical_t = get_critical_t(n - 3)

    def compute_answer(se: float, critical_t: float = critical_t) -> list[float]:
        return [classical_se, robust_se, b1 - critical_t * se, b1 + critical_t * se]

    labels = ["usual SE", "robust SE", "lower", "upper"]
    key = dict(zip(labels, compute_answer(robust_se), strict=True))
    mistakes = [
        ("That interval still rests on the usual standard error.", compute_answer(classical_se)),
        (
            "You used the normal critical value, 1.96. Take it from t.",
            compute_answer(robust_se, 1.96),
        ),
        (
            "That is one standard error each way. Multiply it by the critical value.",
            compute_answer(robust_se, 1),
        ),
    ]
    formulas = build_statistic_formulas(b1=b1, t_critical=critical_t)
    question = Numbers(
        "robust",
        "Heteroscedasticity",
        marks=2,
        key=key,
        decimals=2,
        mistakes=mistakes,
        media=["notebook", "site", "quiz"],
        critical_values=[(0.975, fit.n - fit.p)],
        follows=link_formulas(
            formulas, {"robust SE": "se_b1", "lower": "lower_b1", "upper": "upper_b1"}
        ),
    )
    return Part([question], {"shops": {"takings": revenue, "area": area, "staff": staff}})


# %% [markdown] question="robust"
# A chain models each shop's daily `takings`, in euros, from its `area` in square metres and its
# `staff`. For the slope of `area`, find the usual standard error and the robust one (HC3). Then
# find the ends of the 95% confidence interval that you would report, using the critical value $t^*$
# with $n - k - 1$ degrees of freedom. Give all four to {{decimals}}.
# <!-- check: 95 -->

# %% alt="Residuals of the shops against their fitted takings. The band is narrow on the left and widens to the right." data=["shops"]
shop_model = mlr.fit(sheet.table("shops"), "takings", ["area", "staff"])
critical_t = stats.t.ppf(0.975, shop_model.residual_df)
ax = mlr.plot_residuals(shop_model)
ax.set(xlabel="Fitted takings (€)", ylabel="Residual (€)", title="Sixty shops")
plt.show()

# %% tags=["answer"]
# shop_model is the fit, and critical_t is t*.
### BEGIN SOLUTION
classical_se = shop_model.standard_errors["area"]
robust_se = shop_model.robust_standard_errors["area"]
slope = shop_model.coefficients["area"]
lower, upper = slope - critical_t * robust_se, slope + critical_t * robust_se
print(f"Usual {classical_se:.2f}, robust {robust_se:.2f}; interval {lower:.2f} to {upper:.2f}")
### END SOLUTION
sheet.check("robust", [classical_se, robust_se, lower, upper])

# %% [markdown] tags=["explanation"]
# The usual formula gives every shop the same error variance. But the large shops scatter most, and
# they also have most say in the slope of `area`, so the formula claims too much. HC3 lets each
# observation's own residual stand for its error. The slope is unchanged; only our confidence in it
# changes.
