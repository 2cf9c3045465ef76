"""Four residual plots."""

import numpy as np

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank.builders import build_two_part_choice
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit
from mlr_helpers.teach.exercises.bank.sampling import shuffle_panels


def generate(draw: Draw) -> Part:
    n = 90
    fitted = np.round(np.linspace(10, 50, n) + draw.normal(n, 0, 0.2), 1)
    x = (fitted - 30) / 20
    with_outlier = draw.normal(n, 0, 1.1)
    with_outlier[draw.integer(25, 65)] = draw.pick([-8, 8])
    errors = {
        "random": draw.normal(n, 0, 1.9),
        "curve": draw.pick([-6, 6]) * x**2 + draw.normal(n, 0, 1),
        "funnel": (2.1 + draw.pick([-1.9, 1.9]) * x) * draw.normal(n),
        "outlier": with_outlier,
    }
    residuals = {name: np.round(ReferenceFit(e, fitted).residuals, 2) for name, e in errors.items()}

    def compute_sd_ratio(name: str) -> float:
        end_sds = residuals[name][:30].std(), residuals[name][-30:].std()
        return float(max(end_sds) / min(end_sds))

    require(compute_sd_ratio("funnel") > 3.5, compute_sd_ratio("random") < 1.3)
    panels, panel_numbers = shuffle_panels(draw, residuals)
    question = build_two_part_choice(
        "patterns",
        "Four residual plots",
        "Add a squared term for panel {}, and use robust standard errors for panel {}.",
        (
            [panel_numbers["curve"], panel_numbers["random"]],
            "A squared term helps when the middle of the band bends away from zero.",
        ),
        (
            [panel_numbers["funnel"], panel_numbers["outlier"]],
            "One outlier is not heteroscedasticity. Where does the whole band change width?",
        ),
    )
    return Part([question], {"panels": {"fitted": fitted, **panels}})


# %% [markdown] question="patterns"
# These are the residuals of four different fits. Which advice suits them best?

# %% alt="Four panels of residuals against fitted values. In some order, they show an even band, a band that bends, a band that changes width, and a narrow band with one point far from it."
panels = sheet.table("panels").set_index("fitted")
fig, axes = plt.subplots(2, 2, figsize=(8, 5.6), sharex=True, sharey=True)
for ax, name in zip(axes.flat, panels, strict=True):
    ax.axhline(0, color="C6", linewidth=1.2)
    ax.scatter(panels.index, panels[name], s=16)
    ax.set(title=name, xlabel="Fitted value", ylabel="Residual")
    ax.label_outer()
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
left, middle, right = panels.iloc[:30], panels.iloc[30:60], panels.iloc[60:]
curved_panel = middle.mean().abs().argmax() + 1
funnel_panel = np.log(right.std() / left.std()).abs().argmax() + 1
choice = sheet.letter(
    "patterns", f"panel {curved_panel}, and use robust standard errors for panel {funnel_panel}"
)
print(choice)
### END SOLUTION
sheet.check("patterns", choice)

# %% [markdown] tags=["explanation"]
# A bend shows nonlinearity, so the model must change. A funnel shows heteroscedasticity, which
# leaves the slopes unbiased but spoils their usual standard errors, which robust ones mend. One
# outlier calls for a look at its record. An even band needs nothing.
