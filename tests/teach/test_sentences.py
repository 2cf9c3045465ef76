"""Sentences for tables with a known equation."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from mlr_helpers import fit
from mlr_helpers.teach.sentences import describe_intercept, describe_slopes

GRID = pd.DataFrame(
    product([1, 2, 4, 7], [0, 3, 5], ["flat", "house"], [False, True]),
    columns=["area", "age", "kind", "garden"],
)
AREA, AGE, HOUSE, GARDEN = GRID["area"], GRID["age"], GRID["kind"] == "house", GRID["garden"]


def get_sentences(price, predictors, intercept=True):
    model = fit(GRID.assign(price=price), "price", predictors, intercept)
    return describe_slopes(model) | {"Intercept": describe_intercept(model)}


def test_single_predictor_sentence_holds_nothing_constant():
    assert get_sentences(10 - 2.5 * AREA, ["area"]) == {
        "area": "The predicted price is 2.5 lower for each extra unit of area.",
        "Intercept": "Where area is 0, the predicted price is 10.",
    }


def test_sentences_cover_numeric_categorical_and_boolean_terms():
    assert get_sentences(10 + 2 * AREA - 7 * HOUSE + 3 * GARDEN, ["area", "kind", "garden"]) == {
        "area": "Among observations with the same kind and garden, the predicted price is 2 "
        "higher for each extra unit of area.",
        "kind[house]": "Among observations with the same area and garden, the predicted price "
        "is 7 lower where kind is house than where it is flat.",
        "garden": "Among observations with the same area and kind, the predicted price is 3 "
        "higher where garden is True than where it is False.",
        "Intercept": "Where area is 0, kind is flat and garden is False, the predicted price "
        "is 10.",
    }


@pytest.mark.parametrize(
    ("price", "predictors", "expected"),
    [
        (
            1 + 2 * AREA + 5 * HOUSE + 3 * AREA * HOUSE,
            ["area", "kind", ("area", "kind")],
            [
                "Where kind is flat, the predicted price is 2 higher for each extra unit of area.",
                "Where area is 3, the predicted price is 14 higher where kind is house than",
                "The slope of area is 3 higher where kind is house than where it is flat.",
            ],
        ),
        (
            1 + 2 * AREA + 5 * AGE - 3 * AREA * AGE,
            ["area", "age", ("area", "age")],
            [
                "Where age is 0, the predicted price is 2 higher",
                "Where area is 3, the predicted price is 4 lower",
                "The slope of area is 3 lower for each extra unit of age.",
            ],
        ),
        (
            1 + 2 * AREA - 3 * AREA**2,
            ["area", ("area", "area")],
            [
                "Where area is 3, the curve of the predicted price has a slope of -16 per unit",
                "The curve of the predicted price bends down: its slope changes at a rate of -6 ",
            ],
        ),
        (
            1 + 2 * AREA**3,
            [("area", "area", "area")],
            ["This term cannot change while the others stay fixed, so read it with them: the pre"],
        ),
    ],
    ids=["number and label", "two numbers", "square", "cube"],
)
def test_product_sentences_state_their_conditions(price, predictors, expected):
    *slopes, _ = get_sentences(price, predictors).values()
    for sentence, prefix in zip(slopes, expected, strict=True):
        assert sentence.startswith(prefix)


def test_many_predictors_are_not_listed():
    data = GRID.assign(a=AREA**2, b=AGE**2, c=AREA * AGE, price=3 + 2 * AREA)
    numbers = ["area", "age", "a", "b", "c"]
    model = fit(data, "price", numbers)
    assert "same values of the other predictors, the" in describe_slopes(model)["area"]
    prefix = "Where every numeric predictor is 0"
    assert describe_intercept(model) == f"{prefix}, the predicted price is 3."
    assert describe_intercept(fit(data, "price", [*numbers, "kind"])) == (
        f"{prefix} and every category is at its reference level, the predicted price is 3."
    )


def test_levels_without_intercept_give_predicted_values():
    assert get_sentences(4 + 5 * HOUSE, ["kind"], intercept=False) == {
        "kind[flat]": "Where kind is flat, the predicted price is 4.",
        "kind[house]": "Where kind is house, the predicted price is 9.",
        "Intercept": "The model has no intercept.",
    }


def test_product_of_two_categories_is_a_difference_of_differences():
    predictors = ["kind", "garden", ("kind", "garden")]
    *_, sentence, _ = get_sentences(1 + 4 * (HOUSE & GARDEN), predictors).values()
    assert sentence == (
        "The difference in the predicted price (that where kind is house minus that where it is "
        "flat) is 4 higher where garden is True than where it is False."
    )


NUMBER = r"(-?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?)( lower| higher)?"
PREDICTOR_SETS = [
    ["area", "age"],
    ["area", ("area", "area"), "kind"],
    ["area", "age", ("area", "age"), "garden"],
    ["area", "kind", ("area", "kind")],
    ["kind", "garden", ("kind", "garden")],
    ["area", ("area", "area"), ("area", "area", "area")],
]


def parse_number(number, direction):
    return float(number.replace(",", "")) * (-1 if direction == " lower" else 1)


def parse_last_estimate(text):
    """Return the last number in `text` that is not an exponent in a term's name."""
    return parse_number(*re.findall(rf" {NUMBER}", text)[-1])


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("predictors", PREDICTOR_SETS, ids=str)
def test_printed_estimate_is_inside_printed_interval(predictors, intercept):
    rng = np.random.default_rng(0)
    X = fit(GRID.assign(price=0), "price", predictors, intercept).design_matrix()
    # A slope is quoted at the median area, 3, so it is a coefficient of the model centered there.
    X_with_ones = X if intercept or "kind[flat]" in X else X.assign(Intercept=1.0)
    centered = fit(
        GRID.assign(price=0, area=AREA - 3), "price", predictors, intercept
    ).design_matrix()
    centered = centered.reindex(columns=X_with_ones.columns, fill_value=1.0)
    centering = dict(zip(centered, np.linalg.lstsq(centered, X)[0], strict=True))
    for _ in range(25):
        noise = rng.normal(size=len(X)) * 10 ** rng.uniform(-6, 2)
        price = (X @ rng.normal(size=X.shape[1]) + noise) * 10 ** rng.uniform(-9, 12)
        model = fit(GRID.assign(price=price), "price", predictors, intercept)
        reference, sentences = sm.OLS(price, X).fit(), describe_slopes(model)
        if intercept:
            sentences["Intercept"] = describe_intercept(model)
        for term, sentence in sentences.items():
            claim, interval = sentence.split(" (95% confidence interval: ")
            (start, start_word), (end, end_word) = re.findall(NUMBER, interval)
            ends = [parse_number(start, start_word or end_word), parse_number(end, end_word)]
            assert min(ends) < parse_last_estimate(claim) < max(ends), sentence
            contrast = centering[term] if "here area is 3" in claim else 1.0 * (X.columns == term)
            expected = reference.t_test(contrast).conf_int()[0] * (2 if "rate" in claim else 1)
            assert sorted(ends) == pytest.approx(expected, abs=0.03 * np.ptp(expected)), sentence


@pytest.mark.parametrize(
    ("slope", "estimate", "interval"),
    [
        (2050, "2,050 higher", "1,790 to 2,310 higher"),
        (-2050, "2,050 lower", "1,790 to 2,310 lower"),
        (-60, "60 lower", "320 lower to 200 higher"),
        (1_234_567, "1,234,567 higher", "1,234,307 to 1,234,827 higher"),
    ],
)
def test_prices_are_written_in_full(slope, estimate, interval):
    noise = sm.OLS(np.sin(np.arange(len(GRID))), sm.add_constant(AREA)).fit()
    margin = noise.conf_int().loc["area"].diff().iloc[1] / 2
    assert get_sentences(slope * AREA + 260 / margin * noise.resid, ["area"])["area"] == (
        f"The predicted price is {estimate} for each extra unit of area "
        f"(95% confidence interval: {interval})."
    )


def test_contrast_of_separate_slopes_is_quoted_inside_the_data():
    price = 1 + 5 * HOUSE + AREA * np.where(HOUSE, 6, 2)
    sentence = get_sentences(price, ["kind", ("area", "kind")])["kind[house]"]
    assert sentence.startswith("Where area is 3, the predicted price is 17 higher where kind is h")


def test_logarithms_are_described_in_per_cent():
    data = GRID.assign(**{"log(area)": np.log(AREA)})
    data["price"] = 7 + 300 * data["log(area)"]
    data["log(price)"] = 2 * data["log(area)"] + AGE * np.log(1.25) + HOUSE * np.log(0.5)
    logarithms = {"log(area)": "area", "log(price)": "price"}
    model = fit(data, "log(price)", ["log(area)", "age", "kind"])
    assert [text.split(", ")[1] for text in describe_slopes(model, logarithms).values()] == [
        "the predicted price is 2.01% higher for each 1% increase in area.",  # 1.01² − 1
        "the predicted price is 25% higher for each extra unit of age.",
        "the predicted price is 50% lower where kind is house than where it is flat.",
    ]
    assert describe_slopes(fit(data, "price", ["log(area)"]), logarithms) == {
        "log(area)": "The predicted price is 2.985 higher for each 1% increase in area."
    }
    assert "%" not in "".join(describe_slopes(model).values())  # the base is not guessed


def test_interval_in_per_cent_is_the_transformed_interval():
    y = 0.3 * AGE + np.sin(np.arange(len(GRID)))
    sentence = describe_slopes(fit(GRID.assign(ln=y), "ln", ["age"]), {"ln": "price"})["age"]
    lower, upper = 100 * np.expm1(sm.OLS(y, sm.add_constant(AGE)).fit().conf_int().loc["age"])
    assert sentence.endswith(f"interval: {lower:.1f}% to {upper:.1f}% higher).")
