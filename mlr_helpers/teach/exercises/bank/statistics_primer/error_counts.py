"""The expected counts of type I and type II errors."""

from fractions import Fraction

from mlr_helpers.teach.exercises import Draw, Numbers, Part


def generate(draw: Draw) -> Part:
    useless_count, useful_count = 100 * draw.integer(4, 19), 20 * draw.integer(2, 10)
    alpha = Fraction(draw.pick([1, 5, 10]), 100)
    power = Fraction(draw.pick([30, 40, 60, 70, 80, 90]), 100)
    type_1_count, detected_count = alpha * useless_count, power * useful_count
    type_2_count = useful_count - detected_count
    percent = 100 * type_1_count / (type_1_count + detected_count)
    question = Numbers(
        "errors",
        "Two ways to be wrong",
        marks=3,
        key={"type I": type_1_count, "type II": type_2_count, "percentage": percent},
        decimals=(0, 0, 1),
        mistakes=[
            (
                "The power is the chance of detecting an effect. A type II error misses it.",
                [type_1_count, detected_count, percent],
            ),
            (
                "α is a share of the useless drugs. We want a share of the significant results.",
                [type_1_count, type_2_count, 100 * alpha],
            ),
            (
                "A type I error is a false alarm, and a type II error is a missed effect.",
                [type_2_count, type_1_count, percent],
            ),
        ],
        follows={
            "percentage": lambda v: 100 * v["type I"] / (v["type I"] + useful_count - v["type II"])
        },
    )
    drugs = {"useless": useless_count, "useful": useful_count}
    return Part(
        [question], givens={"drugs": drugs | {"alpha": float(alpha), "power": float(power)}}
    )


# %% [markdown] question="errors"
# A laboratory tests many drugs, each against the null hypothesis that it has no effect. You are
# given how many are really `useless` and how many `useful`, the significance level, and the power
# for a useful drug. How many type I errors should it expect, and how many type II errors? With
# those counts, what percentage of its significant results are false alarms? Give that to
# {{decimals percentage}}.

# %%
drugs = sheet.given("drugs")
drugs

# %% tags=["answer"]
### BEGIN SOLUTION
type_1_count = drugs.alpha * drugs.useless
type_2_count = (1 - drugs.power) * drugs.useful
significant_count = type_1_count + drugs.power * drugs.useful
percentage = 100 * type_1_count / significant_count
print(f"type I {type_1_count:.0f}, type II {type_2_count:.0f}, false alarms {percentage:.1f}%")
### END SOLUTION
sheet.check("errors", [type_1_count, type_2_count, percentage])

# %% [markdown] tags=["working"]
# - Type I errors: ${{drugs.alpha}} \times {{drugs.useless}} = {{type_1_count}}$
# - Type II errors: $(1 - {{drugs.power}}) \times {{drugs.useful}} = {{type_2_count}}$
# - Significant results: ${{type_1_count}} + {{drugs.power * drugs.useful}} = {{significant_count}}$
# - Percentage false: $100 \times {{type_1_count}} / {{significant_count}} = {{percentage:.1f}}$

# %% [markdown] tags=["explanation"]
# Only a useless drug can give a type I error, and only a useful one a type II error. The share of
# significant results that are false is not $\alpha$. It also depends on the power, and on how many
# of the drugs were useless to begin with.
