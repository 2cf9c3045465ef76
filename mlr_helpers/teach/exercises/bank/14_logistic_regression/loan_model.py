"""A fitted logistic regression: a probability, an odds ratio and its meaning."""

from math import e, exp

from mlr_helpers.teach.exercises import Choice, Draw, Numbers, Part, require


def generate(draw: Draw) -> Part:
    b0, b1, b2 = draw.decimal(-4, -2, 2), draw.decimal(0.06, 0.14, 3), draw.decimal(-0.3, -0.1, 2)
    se = draw.decimal(0.012, 0.028, 3)
    debt, years, increase = draw.integer(15, 45), draw.integer(2, 9), draw.pick([5, 10])
    eta = b0 + b1 * debt + b2 * years
    require(0.3 < abs(eta) < 2)
    odds = exp(eta)
    probability = Numbers(
        "probability",
        "A fitted probability",
        marks=3,
        key={"log-odds": eta, "odds": odds, "probability": odds / (1 + odds)},
        decimals=3,
        mistakes=[
            ("That is the probability of not defaulting.", [eta, odds, 1 / (1 + odds)]),
            ("Undo a natural logarithm with exp.", [eta, 10**eta, 1 / (1 + 10**-eta)]),
            ("Include the intercept.", [eta - b0, exp(eta - b0), 1 / (1 + exp(b0 - eta))]),
        ],
        follows={
            "odds": lambda v: e ** v["log-odds"],
            "probability": lambda v: v["odds"] / (1 + v["odds"]),
        },
    )
    slopes = [b1, b1 - 1.96 * se, b1 + 1.96 * se]
    ratios = [exp(increase * slope) for slope in slopes]
    interval = Numbers(
        "ratio",
        "An interval for an odds ratio",
        marks=3,
        key=dict(zip(["odds ratio", "lower", "upper"], ratios, strict=True)),
        decimals=2,
        mistakes=[
            ("That is for one unit of debt. Multiply the slope first.", list(map(exp, slopes))),
            (
                "Odds ratios multiply. Scale the slope before you apply exp, not after.",
                [increase * exp(slope) for slope in slopes],
            ),
            ("Those are changes in log-odds. Apply exp.", [increase * slope for slope in slopes]),
            (
                "Multiply the margin of error by the increase too.",
                [exp(increase * b1 + z * se) for z in (0, -1.96, 1.96)],
            ),
        ],
        follows={
            "lower": lambda v: v["odds ratio"] / exp(increase * 1.96 * se),
            "upper": lambda v: v["odds ratio"] * exp(increase * 1.96 * se),
        },
    )
    factor = f"{exp(b2):.2f}"
    meaning = Choice(
        "meaning",
        "What a slope means",
        marks=1,
        right=f"At the same debt, one more year goes with {factor} times the odds of default.",
        wrong={
            f"At the same debt, one more year goes with {factor} times the chance of default.": (
                "The model is linear in the logarithm of what?"
            ),
            f"At the same debt, one more year goes with a chance of default {-b2:.2f} lower.": (
                "Is the change in probability the same all along the curve?"
            ),
            f"At the same debt, one more year goes with odds of default {-b2:.2f} lower.": (
                "The slope is added to the log-odds. What does that do to the odds?"
            ),
        },
    )
    table = {
        "term": ["Intercept", "debt", "years"],
        "coefficient": [b0, b1, b2],
        "SE": [draw.decimal(0.4, 0.8, 3), se, draw.decimal(0.03, 0.05, 3)],
    }
    givens = {"borrower": {"debt": debt, "years": years}, "change": {"increase": increase}}
    return Part([probability, interval, meaning], {"loans": table}, givens)


# %% [markdown]
# A bank fits a logistic regression for whether a borrower defaults, that is, fails to repay. The
# predictors are `debt`, as a percentage of income, and `years` in the present job.

# %%
loans = sheet.table("loans").set_index("term")
loans

# %% [markdown] question="probability"
# For this borrower, find the log-odds, the odds and the probability of default, all to
# {{decimals}}.

# %%
borrower = sheet.given("borrower")
borrower

# %% tags=["answer"]
### BEGIN SOLUTION
b0, b1, b2 = loans["coefficient"]
eta = b0 + b1 * borrower.debt + b2 * borrower.years
odds = np.exp(eta)
probability = odds / (1 + odds)
print(f"log-odds {eta:.3f}, odds {odds:.3f}, probability {probability:.3f}")
### END SOLUTION
sheet.check("probability", [eta, odds, probability])

# %% [markdown] tags=["working"]
# - $\eta = {{b0}} + {{b1}} \times {{borrower.debt}} - {{-b2}} \times {{borrower.years}} = {{eta}}$
# - $\text{odds} = \exp({{eta}}) = {{odds}}$
# - $p = {{odds}} / {{1 + odds}} = {{probability:.3f}}$

# %% [markdown] tags=["explanation"]
# The linear part gives the log-odds. As a check, negative log-odds go with odds below one, and with
# a probability below one half.

# %% [markdown] question="ratio"
# Two borrowers have been in their jobs equally long, and one's `debt` is higher by the `increase`
# below. Find the odds ratio of default, for the higher debt against the lower. Then find the lower
# and upper ends of its 95% Wald interval, using 1.96. Give all three to {{decimals}}.
# <!-- check: 95, 1.96 -->

# %%
change = sheet.given("change")
change

# %% tags=["answer"]
### BEGIN SOLUTION
slope, se = loans.loc["debt"]
log_ratios = change.increase * (slope + np.array([0, -1.96, 1.96]) * se)
ratios = np.exp(log_ratios)
print("odds ratio {:.2f}, from {:.2f} to {:.2f}".format(*ratios))
### END SOLUTION
sheet.check("ratio", ratios)

# %% [markdown] tags=["working"]
# - The slope's interval is ${{slope}} \pm 1.96 \times {{se}}$.
# - Multiply by {{change.increase}}. The log-odds rise by {{log_ratios[0]}}, with an interval from
#   {{log_ratios[1]}} to {{log_ratios[2]}}.
# - Apply $\exp$ to each. The odds ratio is {{ratios[0]:.2f}}, with an interval from
#   {{ratios[1]:.2f}} to {{ratios[2]:.2f}}.

# %% [markdown] tags=["explanation"]
# Do all the work in log-odds, and apply $\exp$ last. The interval is not symmetric about the odds
# ratio: it reaches further above than below.

# %% [markdown] question="meaning"
# Which statement reads the slope of `years` correctly?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("meaning", "times the odds")
print(choice)
### END SOLUTION
sheet.check("meaning", choice)

# %% [markdown] tags=["explanation"]
# A unit of a predictor adds its slope to the log-odds, so it multiplies the odds by $\exp$ of the
# slope. What it does to the probability depends on where the borrower starts.
