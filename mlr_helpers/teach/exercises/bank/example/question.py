"""A question file. After each edit, try it with `mlr question check`."""

import mlr_helpers as mlr
from mlr_helpers.teach import exercises

# To use a file of your own, beside this one: DATA = exercises.read_data("my_file.csv").dropna()
DATA = mlr.load("penguins").dropna()


# This runs once for each student. Take every random number from `draw`, so that grading repeats it.
def generate(draw: exercises.Draw) -> exercises.Part:
    sample = draw.rows(DATA, 6)[["flipper_length_mm", "body_mass_g"]]
    x, y = sample["flipper_length_mm"], sample["body_mass_g"]
    question = exercises.Numbers(
        "slope",  # its name in the cells below
        "A simple regression",
        marks=2,
        key={"slope": x.cov(y) / x.var()},  # a label and the right value of each number
        decimals=2,
        mistakes=[("You regressed the predictor on the response.", [x.cov(y) / y.var()])],
    )
    return exercises.Part([question], tables={"sample": sample})


# %% [markdown] question="slope"
# Here are six penguins. Find the least-squares slope of body mass, in grams, on flipper length, in
# millimetres. Give it to {{decimals}}.

# %%
sample = sheet.table("sample")
sample

# %% tags=["answer"]
### BEGIN SOLUTION
slope = mlr.fit(sample, "body_mass_g", ["flipper_length_mm"]).coefficients["flipper_length_mm"]
### END SOLUTION
sheet.check("slope", [slope])

# %% [markdown] tags=["explanation"]
# The slope is $\Sigma xy / \Sigma x^2$, where $x$ and $y$ are deviations from the means.
