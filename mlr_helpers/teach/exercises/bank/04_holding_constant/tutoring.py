"""Does tutoring help?"""

import numpy as np

from mlr_helpers.teach.exercises import Choice, Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit
from mlr_helpers.teach.exercises.bank.sampling import round_to_int


def generate(draw: Draw) -> Part:
    earlier = round_to_int(draw.normal(40, 58, 11))
    hours = round_to_int(np.maximum(0, 31 - 0.33 * earlier + draw.normal(40, 0, 2.6)))
    travel = draw.integers(40, 5, 50)
    true_slope = draw.decimal(0.6, 1.1, 2)
    mark = round_to_int(-2 + 0.9 * earlier + true_slope * hours + draw.normal(40, 0, 2.8))
    require(earlier.min() > 20, earlier.max() < 95, mark.max() < 100)
    simple_slope, fit = ReferenceFit(mark, hours).theta[1], ReferenceFit(mark, hours, earlier)
    _, b1, b2 = fit.theta
    with_travel = ReferenceFit(mark, hours, travel).theta[1]
    d = ReferenceFit(earlier, hours).theta[1]
    require(simple_slope < -0.4, b1 > 0.4, b1 > fit.compute_margin_of_error(1))
    require(0.01 < abs(with_travel - simple_slope) < 0.15)
    hours_residual, mark_residual = (ReferenceFit(y, earlier).residuals[0] for y in (hours, mark))

    added = Numbers(
        "added",
        "An added-variable plot",
        marks=2,
        key={"across": hours_residual, "up": mark_residual, "slope": b1},
        decimals=2,
        mistakes=[
            (
                "You have only taken away the means. Remove all that the earlier mark predicts.",
                [hours[0] - hours.mean(), mark[0] - mark.mean(), simple_slope],
            ),
            (
                "You removed the wrong predictor. Remove the one that is to be held constant.",
                [*(ReferenceFit(y, hours).residuals[0] for y in (earlier, mark)), b2],
            ),
            (
                "Your height is the residual of the full model. Leave the hours out of that fit.",
                [hours_residual, fit.residuals[0], b1],
            ),
        ],
        media=["notebook", "site", "quiz"],
    )
    investigation = Numbers(
        "confounder",
        "Which predictor turns the slope?",
        marks=3,
        key={"alone": simple_slope, "with travel": with_travel, "b2": b2, "d": d},
        decimals=3,
        mistakes=[
            (
                "Your d is the wrong way round. The omitted predictor is the response of that fit.",
                [simple_slope, with_travel, b2, ReferenceFit(hours, earlier).theta[1]],
            ),
            (
                "Your b2 is the earlier mark's simple slope. The identity needs its partial slope.",
                [simple_slope, with_travel, ReferenceFit(mark, earlier).theta[1], d],
            ),
            (hints.SLOPES_SWAPPED, [simple_slope, with_travel, b1, d]),
        ],
        media=["notebook", "site", "quiz"],
    )
    cause = Choice(
        "cause",
        "What may the school claim?",
        marks=1,
        right="Among pupils with the same earlier mark, those with more tutoring tended to score "
        "higher, but something unmeasured could be the reason.",
        wrong={
            "With the earlier mark held constant the confounding is gone, so the partial slope is "
            "what an hour of tutoring would add for any pupil.": "A regression holds constant only "
            "what is in it. How else might the pupils who chose tutoring differ?",
            "Across the whole school, those with more tutoring tended to score lower, so cutting "
            "the hours would probably raise the marks.": "The first half is true. But who takes "
            "tutoring, and how would they have scored without it?",
            "The slope of tutoring changes sign from one model to the other, so at least one of "
            "the fits must be faulty, and neither should be reported.": "Both fits are computed "
            "rightly. Do they answer the same question?",
        },
        needs=["confounder"],
        media=["notebook", "site", "quiz"],
    )
    table = {"mark": mark, "hours": hours, "earlier": earlier, "travel": travel}
    return Part([added, investigation, cause], {"pupils": table})


# %% [markdown]
# ## Does tutoring help?
#
# A school has records of forty pupils: the `mark` in this year's exam, the `hours` of tutoring that
# each chose to take, the `earlier` mark from last year, and the minutes of `travel` to school.

# %% data=["pupils"]
pupils = sheet.table("pupils")
pupils.head()

# %% [markdown] question="added"
# Take the model of `mark` on `hours` and `earlier`. Work out the added-variable plot for `hours`
# yourself, from two sets of residuals. Where does the first pupil's point lie, across and up, and
# what is the slope of the least-squares line for all the points? Give all three to {{decimals}}.

# %% tags=["answer"]
### BEGIN SOLUTION
e_hours = mlr.fit(pupils, "hours", ["earlier"]).residuals
e_mark = mlr.fit(pupils, "mark", ["earlier"]).residuals
point_x, point_y = e_hours.iloc[0], e_mark.iloc[0]
slope = (e_hours @ e_mark) / (e_hours @ e_hours)
print(f"The first pupil is at ({point_x:.2f}, {point_y:.2f}), and the slope is {slope:.2f}")
### END SOLUTION
sheet.check("added", [point_x, point_y, slope])

# %% [markdown] tags=["explanation"]
# Across is how much more tutoring a pupil took than the earlier mark predicts. Up is how much
# better the pupil did than the earlier mark predicts. The slope of one on the other is exactly the
# slope of `hours` in the full model. That is what "controlling for `earlier`" means in a table
# where no two pupils need have the same earlier mark.

# %% [markdown] question="confounder"
# A governor has plotted `mark` against `hours`, and is alarmed. Find out what is going on.
#
# 1. Find the slope of `mark` on `hours` alone.
# 2. Find the slope of `hours` again, with `travel` as the only other predictor.
# 3. Now take `hours` as $X_1$ and `earlier` as $X_2$. Find the partial slope $b_2$ and the lesson's
#    $d$, and see for yourself that the simple slope equals $b_1 + b_2 d$.
#
# Give the four values to {{decimals}}.

# %% tags=["answer"]
### BEGIN SOLUTION
simple_slope = mlr.fit(pupils, "mark", ["hours"]).coefficients["hours"]
slope_with_travel = mlr.fit(pupils, "mark", ["hours", "travel"]).coefficients["hours"]
_, b1, b2 = mlr.fit(pupils, "mark", ["hours", "earlier"]).coefficients
d = mlr.fit(pupils, "earlier", ["hours"]).coefficients["hours"]
print(f"Alone {simple_slope:.3f}, with travel {slope_with_travel:.3f}, with earlier {b1:.3f}")
print(f"b2 = {b2:.3f} and d = {d:.3f}, so b1 + b2·d = {b1 + b2 * d:.3f}")
### END SOLUTION
sheet.check("confounder", [simple_slope, slope_with_travel, b2, d])

# %% [markdown] tags=["explanation"]
# To move a slope, a second predictor needs a partial slope of its own, and a correlation with the
# first predictor. Travel was simulated with neither, and the slope hardly changes. The earlier mark
# has both: it predicts this year's mark ($b_2$ is positive), and weaker pupils took more tutoring
# ($d$ is negative). Their product outweighs $b_1$, so on its own tutoring looks harmful. The
# earlier mark is a confounder.

# %% [markdown] question="cause"
# Which statement do these records support?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("cause", "something unmeasured")
print(choice)
### END SOLUTION
sheet.check("cause", choice)

# %% [markdown] tags=["explanation"]
# Both slopes describe the table correctly, and they answer different questions. Neither need be the
# effect of tutoring. The pupils chose their own hours, and those who chose more may also be keener,
# or have more help at home. These are observational data. A randomised experiment, handing out the
# hours by lottery, would remove all such confounding at once.
