"""The best dose for each variety."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.hints import NO_FACTOR_2
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit


def generate(draw: Draw) -> Part:
    dose, tall = np.tile(np.repeat(np.arange(0, 21, 2), 2), 2), np.repeat([0, 1], 22)
    optimal_dose = draw.decimal(8, 11, 1) + tall * draw.pick([-1, 1]) * draw.decimal(2, 3.5, 1)
    crop = np.round(70 + 4 * tall - 0.17 * (dose - optimal_dose) ** 2 + draw.normal(44, 0, 1.5), 1)
    theta = ReferenceFit(crop, dose, dose**2, tall, dose * tall).theta
    additive_theta = ReferenceFit(crop, dose, dose**2, tall).theta

    def predict_tall(b: np.ndarray, dose: float) -> float:
        return b[0] + b[3] + (b[1] + b[4]) * dose + b[2] * dose**2

    def compute_optima(b: np.ndarray) -> list[float]:
        doses = [-b[1] / (2 * b[2]), -(b[1] + b[4]) / (2 * b[2])]
        return [*doses, predict_tall(b, doses[1])]

    short_dose, tall_dose, max_crop = compute_optima(theta)
    require(3 < tall_dose < 17)
    key = {"dose for Short": short_dose, "dose for Tall": tall_dose, "crop for Tall": max_crop}
    mistakes = [
        (
            "Your two curves are parallel, so they peak together. Add the interaction.",
            compute_optima(np.append(additive_theta, 0)),
        ),
        (NO_FACTOR_2, [2 * short_dose, 2 * tall_dose, theta[0] + theta[3]]),
        ("Your crop leaves out the dummy for Tall.", [short_dose, tall_dose, max_crop - theta[3]]),
        (
            "You rounded too early. The square's coefficient is small, so keep every digit.",
            compute_optima(np.round(np.round(theta, 9), 2)),
        ),
    ]
    question = Numbers(
        "trial",
        "The best dose for each variety",
        marks=3,
        key=key,
        decimals=2,
        mistakes=mistakes,
        media=["notebook", "site", "quiz"],
        follows={"crop for Tall": lambda v: predict_tall(theta, v["dose for Tall"])},
    )
    table = {"crop": crop, "dose": dose, "variety": np.where(tall, "Tall", "Short")}
    return Part([question], {"trial": table})


# %% [markdown] question="trial"
# Two varieties of wheat, Short and Tall, were grown on small plots. Each plot had a `dose` of
# fertiliser in grams per square metre, and gave a `crop` in kilograms. Too much fertiliser does
# harm, and the varieties may differ in how much they want.
#
# 1. Fit one model for `crop`, with the dose, its square, the variety, and the interaction of dose
#    with variety. The two varieties share the square's coefficient.
# 2. Find the dose at which each variety's predicted crop is greatest.
# 3. Predict the crop of Tall at its own best dose.
#
# Give all three to {{decimals}}.

# %% alt="Crop against dose for two varieties, as circles and triangles. Both rise to a top and then fall, and the tops are at different doses." data=["trial"]
trial = sheet.table("trial")
fig, ax = plt.subplots()
for (variety, rows), marker in zip(trial.groupby("variety"), "o^", strict=True):
    ax.scatter(rows["dose"], rows["crop"], marker=marker, label=variety)
ax.set(xlabel="Dose (g/m²)", ylabel="Crop (kg)", xticks=range(0, 21, 4))
ax.set_title("Each variety has a best dose")
ax.legend(loc="lower center", ncols=2)
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
model = mlr.fit(trial, "crop", ["dose", ("dose", "dose"), "variety", ("dose", "variety")])
b0, b_dose, b_square, b_tall, b_interaction = model.coefficients
dose_for_short = -b_dose / (2 * b_square)
dose_for_tall = -(b_dose + b_interaction) / (2 * b_square)
crop_for_tall = b0 + b_tall + (b_dose + b_interaction) * dose_for_tall + b_square * dose_for_tall**2
print(f"Short: {dose_for_short:.2f} g/m². Tall: {dose_for_tall:.2f} g/m², {crop_for_tall:.2f} kg")
### END SOLUTION
sheet.check("trial", [dose_for_short, dose_for_tall, crop_for_tall])

# %% [markdown] tags=["explanation"]
# Write out each variety's own curve. For Tall, the dummy joins the intercept and the interaction
# joins the slope of dose. The dummy alone would only lift the curve; it is the interaction that
# moves the maximum sideways. Both best doses lie among those that were tried, so neither is an
# extrapolation. Check that before you advise anyone.
