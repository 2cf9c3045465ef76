"""Two more tests."""

from mlr_helpers.teach.exercises import Draw, Part, require
from mlr_helpers.teach.exercises.bank.builders import build_two_part_choice
from mlr_helpers.teach.exercises.bank.reference import CHI_SQUARED_CRITICAL_VALUES

DURBIN_WATSON_BOUNDS = {40: (1.39, 1.60), 50: (1.46, 1.63), 60: (1.51, 1.65)}


def generate(draw: Draw) -> Part:
    n = draw.pick(list(DURBIN_WATSON_BOUNDS))
    lower, upper = DURBIN_WATSON_BOUNDS[n]
    d_ranges = {
        "finds positive autocorrelation": (0.6, lower - 0.05),
        "is inconclusive": (lower + 0.02, upper - 0.02),
        "finds no evidence of positive autocorrelation": (upper + 0.05, 2.2),
    }
    outcomes = draw.shuffled(d_ranges)[:2]
    d = draw.decimal(*d_ranges[outcomes[0]], places=2)
    skewness, kurtosis = draw.decimal(-1, 1, 1), draw.decimal(2.5, 4.8, 1)
    jarque_bera = n / 6 * (skewness**2 + (kurtosis - 3) ** 2 / 4)
    excess = jarque_bera - CHI_SQUARED_CRITICAL_VALUES[2]
    require(abs(excess) > 1)
    question = build_two_part_choice(
        "tests",
        "Two more tests",
        "Durbin–Watson {}. Jarque–Bera {} normal errors.",
        (outcomes, "A small d is the evidence. Is d below, between or above the bounds?"),
        (
            ["rejects", "does not reject"][:: 1 if excess > 0 else -1],
            "Normal errors are the null hypothesis, and a large JB is evidence against it.",
        ),
    )
    diagnostics = {"n": n, "d": d, "d_L": lower, "d_U": upper, "S": skewness, "K": kurtosis}
    return Part([question], givens={"diagnostics": diagnostics})


# %% [markdown] question="tests"
# The Jarque–Bera test is in an optional section of lesson 12, so its formula is given here. A fit
# to $n$ observations in time order has the Durbin–Watson statistic $d$, with the tabulated bounds
# $d_L$ and $d_U$ for a test of positive autocorrelation. Another fit, to $n$ independent
# observations, has residuals with skewness $S$ and kurtosis $K$. Its Jarque–Bera statistic is
# $\frac{n}{6}\left(S^2 + (K - 3)^2/4\right)$, and the critical value is 5.99. What do the two tests
# say?
# <!-- check: 6, -3, 4, -2 * np.log(0.05) -->

# %%
diagnostics = sheet.given("diagnostics")
diagnostics

# %% tags=["answer"]
### BEGIN SOLUTION
if diagnostics.d < diagnostics.d_L:
    outcome = "finds positive autocorrelation"
elif diagnostics.d > diagnostics.d_U:
    outcome = "finds no evidence of positive autocorrelation"
else:
    outcome = "is inconclusive"
jarque_bera = diagnostics.n / 6 * (diagnostics.S**2 + (diagnostics.K - 3) ** 2 / 4)
decision = "rejects" if jarque_bera > 5.99 else "does not reject"
choice = sheet.letter("tests", f"{outcome}. Jarque–Bera {decision}")
print(f"JB = {jarque_bera:.2f}, so the answer is {choice}")
### END SOLUTION
sheet.check("tests", choice)

# %% [markdown] tags=["working"]
# With $d = {{diagnostics.d}}$ and the bounds ${{diagnostics.d_L}}$ and ${{diagnostics.d_U}}$, the
# Durbin–Watson test {{outcome}}. The Jarque–Bera statistic is
#
# $$\frac{{{diagnostics.n}}}{6} \left({{diagnostics.S:p}}^2 +
# \frac{({{diagnostics.K}} - 3)^2}{4}\right) = {{jarque_bera:.2f}},$$
#
# so that test {{decision}} normality. The answer is {{choice}}.

# %% [markdown] tags=["explanation"]
# The two tests point in opposite directions: a *small* $d$ is evidence of positive autocorrelation,
# and a *large* JB is evidence against normal errors. The exact critical value of $d$ depends on the
# predictors. It lies between the two bounds, which is why a $d$ between them decides nothing.
