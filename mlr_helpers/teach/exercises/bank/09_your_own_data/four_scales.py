"""Choose a transformation from scatter plots on four pairs of scales."""

import numpy as np

from mlr_helpers.teach.exercises import Choice, Draw, Part, require

MODELS = {  # the option, by (is_log_x, is_log_y)
    (False, False): "Regress y on X, with no transformation.",
    (True, False): "Regress y on ln X.",
    (False, True): "Regress ln y on X.",
    (True, True): "Regress ln y on ln X.",
}
HINT = "Find that model's panel. Do its points follow a straight line, with an even spread?"


def generate(draw: Draw) -> Part:
    scales = is_log_x, is_log_y = draw.pick(list(MODELS)[1:])
    X = np.round(np.geomspace(2, 90, 60) * np.exp(draw.normal(60, 0, 0.05)), 1)
    predictor = np.log(X) if is_log_x else X
    response = (predictor - predictor.min()) / np.ptp(predictor) + draw.normal(60, 0, 0.025)
    # A decreasing power law is curved in all three other panels.
    y = np.round(np.exp(6 - 4 * response) if is_log_y else 6 + 120 * response, 1)
    require(y.min() > 1)
    wrong = {text: HINT for key, text in MODELS.items() if key != scales}
    question = Choice("scales", "Choose a transformation", 2, right=MODELS[scales], wrong=wrong)
    return Part([question], {"curved": {"X": X, "y": y}})


# %% [markdown] question="scales"
# The four panels show the same simulated observations, with and without logarithms. Which model
# best meets the assumptions of a linear regression?

# %% alt="Four scatter plots of the same data: y against X, y against ln X, ln y against X, and ln y against ln X."
curved = sheet.table("curved")
scaled = curved.assign(**{"ln X": np.log(curved["X"]), "ln y": np.log(curved["y"])})
panels = [("X", "y"), ("ln X", "y"), ("X", "ln y"), ("ln X", "ln y")]
figure, axes = plt.subplots(2, 2, figsize=(7, 4.6), layout="constrained")
for ax, (x_name, y_name) in zip(axes.flat, panels, strict=True):
    ax.scatter(scaled[x_name], scaled[y_name], s=12)
    ax.set(xlabel=x_name, ylabel=y_name)
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
# The eye is enough. Here the straightest panel also has the strongest correlation.
x_name, y_name = max(panels, key=lambda pair: abs(scaled[pair[0]].corr(scaled[pair[1]])))
choice = sheet.letter("scales", f"Regress {y_name} on {x_name}")
print(choice)
### END SOLUTION
sheet.check("scales", choice)

# %% [markdown] tags=["explanation"]
# Choose the scales on which the points follow a straight line with an even spread. A logarithm of
# $X$ changes only the bend. A logarithm of $y$ changes both the bend and the spread. Judge by the
# plots: $R^2$ for $y$ and $R^2$ for $\ln y$ measure different things.
