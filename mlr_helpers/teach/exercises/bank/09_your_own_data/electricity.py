"""An electricity survey."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mlr_helpers.teach.exercises import Choice, Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.builders import build_two_part_choice
from mlr_helpers.teach.exercises.bank.reference import ReferenceFit
from mlr_helpers.teach.exercises.bank.sampling import round_to_int
from mlr_helpers.teach.exercises.questions import Question

MISSING_CODE = -999
CODE_AS_AGE = "The code for an unknown age has been read as an age. Tell read_table what it means."
NOT_CORRECTED = "The mistyped reading is still in your table. Put the right value in its place."
ROW_DROPPED = "You dropped the mistyped home. Its right reading is known, so mend it and keep it."


@dataclass
class Survey:
    """The true values for each home, with masks of missing values and one data-entry error."""

    home: np.ndarray
    kind: np.ndarray
    area: np.ndarray
    people: np.ndarray
    age: np.ndarray
    garden: np.ndarray
    kwh: np.ndarray
    area_missing: np.ndarray
    age_missing: np.ndarray
    garden_missing: np.ndarray
    typo_index: int

    @property
    def typed_kwh(self) -> np.ndarray:
        """`kwh`, with the first two digits at `typo_index` transposed."""
        typed, digits = self.kwh.copy(), str(self.kwh[self.typo_index])
        typed[self.typo_index] = int(digits[1] + digits[0] + digits[2:])
        return typed

    @property
    def is_complete(self) -> np.ndarray:
        return ~(self.area_missing | self.age_missing)

    def fit_model(self, kwh: np.ndarray, rows: np.ndarray) -> ReferenceFit:
        age = np.where(self.age_missing, MISSING_CODE, self.age)
        columns = [kwh, self.area, self.people, age, self.kind == "house"]
        return ReferenceFit(*(column[rows] for column in columns))

    def to_csv(self) -> str:
        """Return CSV text with a semicolon delimiter and a decimal comma."""
        columns = {
            "home": self.home,
            "kind": self.kind,
            "area": np.where(self.area_missing, "", [f"{area:.1f}" for area in self.area]),
            "people": self.people,
            "age": np.where(self.age_missing, MISSING_CODE, self.age),
            "garden": np.where(self.garden_missing, "n/a", self.garden.astype(str)),
            "bill": [f"{kwh / 4:.2f}" for kwh in self.kwh],
            "kwh": self.typed_kwh,
        }
        rows = [";".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
        lines = [";".join(columns), *rows]
        return "\n".join(lines).replace(".", ",") + "\n"


def sample_survey(draw: Draw) -> Survey:
    n = draw.integer(70, 110)
    house, people = draw.integers(n, 0, 1), draw.integers(n, 1, 5)
    area = np.round(45 + 35 * house + 7 * people + draw.normal(n, 0, 13), 1)
    age = draw.integers(n, 2, 90)
    kwh = 700 + draw.integer(9, 16) * area + 380 * people + 250 * house + draw.normal(n, 0, 260)

    def sample_mask(low: int, high: int) -> np.ndarray:
        return np.isin(np.arange(n), draw.shuffled(range(n))[: draw.integer(low, high)])

    area_missing, age_missing = sample_mask(2, 7), sample_mask(3, 9)
    garden_missing = sample_mask(25, 40)
    readings = round_to_int(kwh)
    # Transposing the first two digits must produce a large outlier in a complete row.
    is_candidate = (readings // 100 % 10 - readings // 1000 >= 4) & ~area_missing & ~age_missing
    is_candidate[:6] = False  # the notebook prints these rows
    require(is_candidate.any(), readings.min() >= 1000, area.min() > 20)
    return Survey(
        home=draw.integer(100, 800) + np.arange(n),
        kind=np.where(house, "house", "flat"),
        area=area,
        people=people,
        age=age,
        garden=house * 5 * draw.integers(n, 4, 60),
        kwh=readings,
        area_missing=area_missing,
        age_missing=age_missing,
        garden_missing=garden_missing,
        typo_index=draw.pick(np.flatnonzero(is_candidate).tolist()),
    )


def build_preparation_questions(survey: Survey) -> list[Question]:
    n, known_ages = len(survey.home), survey.age[~survey.age_missing]
    unknown_count, used_count = n - len(known_ages), int(survey.is_complete.sum())
    age_sum = int(known_ages.sum())
    mean = age_sum / len(known_ages)
    reading = Numbers(
        "reading",
        "Read the file",
        marks=2,
        key={"homes": n, "unknown ages": unknown_count, "mean age": mean},
        decimals=(0, 0, 2),
        mistakes=[
            (CODE_AS_AGE, [n, 0, (age_sum + MISSING_CODE * unknown_count) / n]),
            (
                "An unknown age is not an age of zero. Leave it out of the mean.",
                [n, unknown_count, age_sum / n],
            ),
        ],
        media=["notebook", "site"],
    )
    predictors = Choice(
        "predictors",
        "A column to leave out",
        marks=1,
        right="It is worked out from the reading, so it is not known until the reading is.",
        wrong={
            "It is in euros, and a model cannot mix columns that have different units.": (
                "Area and age have different units too. Each slope carries its own."
            ),
            "It overlaps with area, and predictors must be unrelated to each other.": (
                "Predictors may be correlated. That is why we hold one constant to study another."
            ),
            "It is nearly a multiple of the target, so XᵀX would be left with no inverse.": (
                "XᵀX is made from the predictors alone. Picture using the model on a new home."
            ),
        },
    )
    has_area, has_garden = ~survey.area_missing, ~survey.garden_missing
    with_garden = int((survey.is_complete & has_garden).sum())
    rows = Numbers(
        "rows",
        "Count the observations that are used",
        marks=1,
        key={"used": used_count, "used with garden": with_garden},
        decimals=0,
        mistakes=[
            (CODE_AS_AGE, [has_area.sum(), (has_area & has_garden).sum()]),
            (
                "Those are the homes left out. Count the ones that stay.",
                [n - used_count, n - with_garden],
            ),
            ("A missing value matters only in a column of the model.", [with_garden, with_garden]),
        ],
        needs=["reading", "predictors"],
        media=["notebook", "site"],
    )
    return [reading, predictors, rows]


def build_fitting_questions(survey: Survey) -> list[Question]:
    row, rows = survey.typo_index, survey.is_complete
    home, true_kwh = survey.home[row], survey.kwh[row]
    find_error = Numbers(
        "slip",
        "Find the slip",
        marks=2,
        key={"home": home, "right reading": true_kwh},
        decimals=0,
        mistakes=[
            ("That is the reading as typed. Work it out afresh.", [home, survey.typed_kwh[row]]),
            ("That is the row's label in the table. Look up its home number.", [row, true_kwh]),
        ],
        needs=["reading", "predictors"],
        media=["notebook", "site"],
    )

    def scale_by_ten(fit: ReferenceFit) -> np.ndarray:
        return 10 * (fit.theta[1] + np.array([0, -1, 1]) * fit.compute_margin_of_error(1))

    fit, typed_fit = survey.fit_model(survey.kwh, rows), survey.fit_model(survey.typed_kwh, rows)
    influence = typed_fit.residuals**2 * typed_fit.leverage / (1 - typed_fit.leverage) ** 2
    require(survey.home[rows][influence.argmax()] == home)
    require(np.sort(influence)[-2] < influence.max() / 3)
    # The conclusion assumes that the slopes of area and people are significant, and age's is not.
    require(all(fit.theta[j] > 1.5 * fit.compute_margin_of_error(j) for j in (1, 2)))
    require(abs(fit.theta[3]) < 0.8 * fit.compute_margin_of_error(3))
    other_rows = rows & (survey.home != home)

    def refit_with_reading(sign: int, v: Any) -> Any:
        """Return the estimate plus `sign` margins of error, with the student's own reading."""
        index, change = int(rows[:row].sum()), v["right reading"] - true_kwh
        slope = fit.theta[1] + (fit.inverse_gram @ fit.X[index])[1] * change
        rss = fit.sse + 2 * fit.residuals[index] * change + (1 - fit.leverage[index]) * change**2
        return 10 * (slope + sign * fit.compute_margin_of_error(1) * (rss / fit.sse) ** 0.5)

    slope = Numbers(
        "slope",
        "A slope worth quoting",
        marks=3,
        key=dict(zip(["estimate", "lower", "upper"], scale_by_ten(fit), strict=True)),
        decimals=1,
        mistakes=[
            (NOT_CORRECTED, scale_by_ten(typed_fit)),
            (ROW_DROPPED, scale_by_ten(survey.fit_model(survey.kwh, other_rows))),
            (CODE_AS_AGE, scale_by_ten(survey.fit_model(survey.kwh, ~survey.area_missing))),
            ("That is for one square metre. The question asks about ten.", scale_by_ten(fit) / 10),
        ],
        needs=["reading", "predictors", "slip"],
        media=["notebook", "site"],
        follows={
            label: partial(refit_with_reading, sign)
            for label, sign in [("estimate", 0), ("lower", -1), ("upper", 1)]
        },
    )
    conclusion = build_two_part_choice(
        "conclusion",
        "Write the conclusion",
        "{} {}",
        (
            [
                "With the other predictors alike, larger homes tended to use more electricity.",
                "With the other predictors alike, extending a home raises its electricity use.",
            ],
            "The survey compared different homes. Did it watch any home being extended?",
        ),
        (
            [
                "The data leave it open whether older homes use more or less.",
                "The data show that older homes use neither more nor less.",
            ],
            "Look at the interval for age. Is zero the only value in it?",
        ),
        needs=["reading", "predictors", "slip", "slope"],
        media=["notebook", "site"],
    )
    return [find_error, slope, conclusion]


def generate(draw: Draw) -> Part:
    survey = sample_survey(draw)
    questions = build_preparation_questions(survey) + build_fitting_questions(survey)
    return Part(questions, files={"survey.csv": survey.to_csv()})


# %% [markdown]
# ## An electricity survey
#
# A town wants to know what goes with a home's electricity use, and to predict it for homes that
# have no reading yet. The file came with these notes.
#
# | Column | Meaning |
# |---|---|
# | `home` | The home's number in the survey |
# | `kind` | Flat or house |
# | `area` | Floor area, in square metres |
# | `people` | How many live there |
# | `age` | The building's age in years; `-999` means unknown |
# | `garden` | The garden's area, in square metres; `n/a` means not recorded |
# | `bill` | The year's bill from the supplier, in euros: exactly one euro for every four kWh |
# | `kwh` | The year's meter reading, in kWh, typed in by hand |
#
# Always look at a file before you read it. Here are its first lines.

# %%
path = sheet.file("survey.csv")
print(*path.read_text(encoding="utf-8").splitlines()[:7], sep="\n")

# %% [markdown] question="reading" data=["survey.csv"]
# Read the file with `mlr.read_table`, taking account of the notes. How many homes are there, and
# for how many is the age unknown? What is the mean of the known ages, to {{decimals mean age}}?

# %% tags=["answer"]
### BEGIN SOLUTION
survey = mlr.read_table(path, missing=[-999])
home_count = len(survey)
unknown_count, mean_age = survey["age"].isna().sum(), survey["age"].mean()
print(f"{home_count} homes, {unknown_count} of unknown age; the mean age is {mean_age:.2f} years")
### END SOLUTION
sheet.check("reading", [home_count, unknown_count, mean_age])

# %% [markdown] tags=["explanation"]
# `read_table` works out the semicolons, the decimal commas and `n/a` from the file itself. It
# suspects that `-999` is a code, because it is far from the other ages, but only the notes can
# settle that. So it prints a note, and `mlr.fit` refuses the column until you say. A code among the
# real values, such as zero, would raise no doubt: always read a file's notes.

# %% [markdown] question="predictors"
# The model will predict `kwh` from `area`, `people`, `age` and `kind`. A colleague wants to add
# `bill`, which follows `kwh` more closely than any of them. Why should it stay out?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("predictors", "worked out from the reading")
print(choice)
### END SOLUTION
sheet.check("predictors", choice)

# %% [markdown] tags=["explanation"]
# The bill is the response in other units. With it the model would look superb, would say nothing
# about homes, and would be of no use for a home that has no reading yet. Choose predictors from
# what is known before the response is.

# %% [markdown] question="rows"
# How many homes does the model of question {{number predictors}} use, with its four predictors? How
# many would it use if `garden` were added?

# %% tags=["answer"]
### BEGIN SOLUTION
predictors = ["area", "people", "age", "kind"]
used_count = mlr.fit(survey, "kwh", predictors).n_used
count_with_garden = mlr.fit(survey, "kwh", [*predictors, "garden"]).n_used
print(f"Of {home_count} homes, {used_count} are used, or {count_with_garden} with garden")
### END SOLUTION
sheet.check("rows", [used_count, count_with_garden])

# %% [markdown] tags=["explanation"]
# Complete-case analysis leaves out an observation if it has a missing value in any column that the
# model uses. So a patchy predictor costs observations for every slope, not only for its own. Those
# that stay may also differ from those that go, which is why a report says how many were left out.
# We go on without `garden`.

# %% [markdown] question="slip"
# Fit the model with its four predictors, and look at `mlr.plot_diagnostics`. One reading was
# mistyped. Give that home's number, from the column `home`, and use the notes to work out its right
# reading.

# %% tags=["answer"] alt="Four diagnostic plots of the model. In each, one home stands far above all the others."
### BEGIN SOLUTION
predictors = ["area", "people", "age", "kind"]
uncorrected_model = mlr.fit(survey, "kwh", predictors)
mlr.plot_diagnostics(uncorrected_model)
plt.show()
row = uncorrected_model.cooks_distance.idxmax()
home, correct_reading = survey.loc[row, "home"], 4 * survey.loc[row, "bill"]
print(
    f"Row {row} is home {home}: typed as {survey.loc[row, 'kwh']}, billed for {correct_reading:.0f}"
)
### END SOLUTION
sheet.check("slip", [home, correct_reading])

# %% [markdown] tags=["explanation"]
# One home lies far above the rest in every panel. That makes it an outlier, which is not yet an
# error. The proof comes from outside the model: its bill shows that the first two digits of the
# reading were swapped. A column that is useless as a predictor can be a fine check.

# %% [markdown] question="slope"
# 1. Mend the mistyped reading in a copy of your table, and fit the same model again. To set one
#    cell, write `table.loc[row, "kwh"] = value`, where `row` is the row's label.
# 2. Look at the diagnostic plots once more.
# 3. Take two homes that differ by ten square metres, and are alike in the other predictors. How
#    much more electricity is the larger one predicted to use in a year?
#
# Give the estimate and the ends of its 95% confidence interval, from the usual standard error, in
# kWh to {{decimals}}.
# <!-- check: 95 -->

# %% tags=["answer"] alt="Four diagnostic plots of the mended model. The residuals form a band about zero, and the outlier has gone."
### BEGIN SOLUTION
corrected = survey.copy()
corrected.loc[row, "kwh"] = round(correct_reading)
model = mlr.fit(corrected, "kwh", predictors)
mlr.plot_diagnostics(model)
plt.show()
estimate = 10 * model.coefficients["area"]
lower, upper = 10 * model.confidence_intervals().loc["area"]
print(f"{estimate:.1f} kWh a year, from {lower:.1f} to {upper:.1f}")
print(model.confidence_intervals().round(1))
### END SOLUTION
sheet.check("slope", [estimate, lower, upper])

# %% [markdown] tags=["explanation"]
# The mend is made in code, on a copy, so the file stays as it came and anyone can see what was
# done. The one slip had swollen $s$, and with it every interval. It had also squashed the other
# homes into a thin strip in the plots, so only now can you judge their linearity and variance.
# Since the right reading is known, mending the observation is better than dropping it.

# %% [markdown] question="conclusion"
# Look at the intervals for `area` and `age` in your mended model. Which conclusion says no more
# than the survey shows? Then, for no marks, write the whole conclusion in the lesson's five parts.

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("conclusion", "tended to use more electricity. The data leave")
print(choice)
### END SOLUTION
sheet.check("conclusion", choice)

# %% [markdown] tags=["explanation"]
# The survey compared different homes and changed none, so it shows what goes together, not what an
# extension would do. The interval for age holds zero, but also slopes of both signs. Check your
# own conclusion for the five parts:
#
# 1. **The data:** how many homes were used, and how many left out for an unknown area or age.
# 2. **The finding:** question {{number slope}}'s estimate and interval, in kWh a year, and what is
#    held constant.
# 3. **The fit:** the leave-one-out RMSE, since the town wants to predict.
# 4. **The checks:** what the plots showed, and the one reading that you mended.
# 5. **The limits:** homes like this town's, within the areas surveyed, and no claim of cause.
