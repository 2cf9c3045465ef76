"""Three learning rates."""

import numpy as np

from mlr_helpers.teach.exercises import Choice, Draw, Part, require
from mlr_helpers.teach.exercises.bank.reference import add_intercept_column
from mlr_helpers.teach.exercises.bank.sampling import shuffle_panels


def generate(draw: Draw) -> Part:
    X1, X2 = draw.normal(40), draw.normal(40)
    X, y = add_intercept_column(X1, X2), 2 + 3 * X1 - 2 * X2 + draw.normal(40)
    max_rate = 2 / np.linalg.eigvalsh(X.T @ X / 40).max()  # larger rates diverge

    def run_gradient_descent(rate: float) -> np.ndarray:
        theta, rss = np.zeros(3), []
        for _ in range(31):
            e = y - X @ theta
            rss.append(e @ e)
            theta = theta + rate * X.T @ e / 40
        return np.round(rss, 1)

    rates = {"slow": max_rate / 110, "good": max_rate / 6, "divergent": 1.04 * max_rate}
    runs = {name: run_gradient_descent(rate) for name, rate in rates.items()}
    require(runs["divergent"][-1] > 3 * runs["divergent"][0])
    require(runs["slow"][-1] > 3 * runs["good"][-1])
    panels, panel_numbers = shuffle_panels(draw, runs)
    slow, good, divergent = (panel_numbers[name] for name in runs)
    format_option = "From the smallest rate to the largest: panels {}, {}, {}.".format
    rise_hint = "One run diverges: its RSS grows. Is its learning rate too small or too large?"
    fall_hint = "Compare the two runs that end lower than they began. Which takes the longer steps?"
    question = Choice(
        "plot",
        "Three learning rates",
        marks=1,
        right=format_option(slow, good, divergent),
        wrong={
            format_option(good, slow, divergent): fall_hint,
            format_option(divergent, slow, good): rise_hint,
            format_option(divergent, good, slow): rise_hint,
            format_option(slow, divergent, good): rise_hint,
            format_option(good, divergent, slow): rise_hint,
        },
    )
    return Part([question], {"runs": {"step": np.arange(31), **panels}})


# %% [markdown] question="plot"
# Gradient descent was run three times on one table, from one start, with three different learning
# rates. Each panel shows the RSS, which is a multiple of the cost function. Put the rates in order.

# %% alt="Three panels of the residual sum of squares, on a log scale, against the iteration. In some order, one curve falls slowly, one falls fast and levels off, and one ends higher than it began."
runs = sheet.table("runs").set_index("step")
fig, axes = plt.subplots(1, 3, figsize=(9, 3.4), sharey=True)
for ax, name in zip(axes, runs, strict=True):
    ax.semilogy(runs[name])
    ax.set(title=name, xlabel="Iteration")
axes[0].set_ylabel("RSS (log scale)")
plt.show()

# %% tags=["answer"]
### BEGIN SOLUTION
converged, slow, divergent = runs.iloc[-1].argsort() + 1  # sorted by final RSS
choice = sheet.letter("plot", f"{slow}, {converged}, {divergent}")
print(choice)
### END SOLUTION
sheet.check("plot", choice)

# %% [markdown] tags=["explanation"]
# With the smallest rate the RSS falls slowly, and is still falling at the end. The middle rate
# converges. With the largest, each step overshoots the minimum by more than the last, so sooner or
# later the RSS grows: the method diverges. More iterations would make up for too small a learning
# rate, but never for too large a one.
