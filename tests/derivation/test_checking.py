"""check_values on right values, and on wrong values that are worked out here independently."""

import math
import random
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import mlr_helpers as mlr
from mlr_helpers.derivation import solve_from_sums
from tests.support.students import count_outcomes, list_scenarios

from .test_derivation import POINTS, X1_X2, normalize_whitespace
from .test_sums import XTX, XTY, YTY

AT = {"X1": 70, "X2": 20}
HAND, MATRIX = mlr.by_hand(POINTS, "y", X1_X2, AT), mlr.normal_equation(POINTS, "y", X1_X2, AT)
SUMS = solve_from_sums(XTX, XTY, YTY, AT)
S11, S22, S12, S1Y, S2Y = 263.875, 194.875, -200.375, 1162.5, -953.5
RSS, TSS, B1, SE1, C11 = 203.44166, 5442, 3.1478931, 0.8386927, 194.875 / 11272.5
INVERSE = np.linalg.inv(XTX)


def solve_slopes(s11=S11, s22=S22, s12=S12, s1y=S1Y, s2y=S2Y):
    return np.linalg.solve([[s11, s12], [s12, s22]], [s1y, s2y])


def test_published_values_are_correct():
    sums = {"s11": S11, "s22": S22, "s12": S12, "s1y": S1Y, "s2y": S2Y, "sum_x1x2": 9859}
    result = HAND.check_values(**sums, D=11272.5, b1=3.148, b2=-1.656, b0=-6.867, mean_x2=18.125)
    assert (result.first_error, result.mistake, len(result.correct)) == (None, None, 11)
    assert "Every value is right" in repr(result)


@pytest.mark.parametrize(
    "value",
    [
        3,
        3.1,
        3.15,
        "3.1479",
        " 3.15 ",
        "315e-2",
        "283877/90180",
        Fraction(283877, 90180),
        Decimal("3.148"),
        np.float32(3.148),
        np.int64(3),
        solve_slopes()[0] * (1 + 1e-12),
    ],
)
def test_value_is_correct_to_its_digits(value):
    assert HAND.check_values(b1=value).correct == ["b1"]


@pytest.mark.parametrize("value", [3.0, "3.10", "3.150", 3.147, 3.14788, Fraction(63, 20), 4])
def test_value_is_wrong_to_its_digits(value):
    assert HAND.check_values(b1=value).first_error == "b1"


def test_tie_may_round_either_way():
    assert [HAND.check_values(s11=v).first_error for v in (263.87, 263.88)] == [None, None]
    assert HAND.check_values(b2="−1.66", R2="96.3%", s1y=None).correct == ["b2", "R2"]


def test_later_values_follow_from_first_error_in_any_argument_order():
    b1, b2 = solve_slopes(s1y=1152.5)
    b0 = 181.5 - b1 * 69.375 - b2 * 18.125
    result = HAND.check_values(b0=round(b0, 3), b2=round(b2, 3), b1=2.975, s1y=1152.5)
    assert (result.wrong, result.follows) == (["s1y"], ["b1", "b2", "b0"])
    text = normalize_whitespace(result)
    assert "first error is in s1y: you have 1152.5, and it should be 1162.5" in text
    assert "b1, b2 and b0 follow correctly from it" in text
    assert "| s1y | 1152.5 | 1162.5 | ✗ the first error |" in result._repr_markdown_()


def test_error_follows_through_a_value_that_is_correct_to_its_digits():
    b1, b2 = solve_slopes(s1y=1161.5)
    b0 = round(181.5 - b1 * 69.375 - b2 * 18.125, 3)
    result = HAND.check_values(s1y=1161.5, b1=round(b1, 1), b2=round(b2, 1), b0=b0)
    assert (result.correct, result.wrong, result.follows) == (["b1", "b2"], ["s1y"], ["b0"])


def test_independent_second_error_does_not_follow():
    result = HAND.check_values(s1y=1152.5, b1=2.975, b2=-1.9, tss=5432)
    assert (result.wrong, result.follows) == (["s1y", "b2", "tss"], ["b1"])


@pytest.mark.parametrize(
    ("derivation", "values", "mistake"),
    [
        (HAND, {"s11": 38767}, "raw_sums"),
        (HAND, {"s12": 9859 + 555 * 145 / 8}, "correction_added"),
        (HAND, {"s12": -S12}, "cross_sum_sign"),
        (HAND, {"D": S11 * S22 + S12**2}, "determinant_sign"),
        (HAND, {"b1": solve_slopes(38767, 2823, 9859, 101895, 25364)[0]}, "raw_sums"),
        (HAND, {"b1": solve_slopes(s12=-S12)[0]}, "cross_sign"),
        (HAND, {"b1": solve_slopes(s2y=-S2Y)[0]}, "cross_sign"),
        (HAND, {"b2": solve_slopes(s2y=-S2Y)[1]}, "sum_sign"),
        (HAND, {"b1": -1.656}, "slopes_swapped"),
        (HAND, {"b2": -4.8929}, "separate_fits"),
        (HAND, {"b2": 1.656}, "sign"),
        (HAND, {"b1": 31.48}, "decimal_point"),
        (HAND, {"b1": 3.1478}, "truncated"),
        (HAND, {"b1": 7.77}, "unknown"),
        (HAND, {"b0": 181.5 + 3.1478931 * 69.375 - 1.6561433 * 18.125}, "intercept_sign"),
        (HAND, {"prediction": 187.23}, "prediction_without_intercept"),
        (MATRIX, {"xtx": np.roll(XTX, -1, (0, 1))}, "ones_last"),
        (MATRIX, {"b1": solve_slopes(38767, 2823, 9859, 101895, 25364)[0]}, "no_ones"),
        (SUMS, {"inverse": INVERSE * 90180}, "determinant_omitted"),
        *(
            (derivation, values, mistake)
            for derivation in (HAND, MATRIX, SUMS)
            for values, mistake in [
                ({"tss": YTY}, "raw_total"),
                ({"rss": TSS - RSS}, "sums_of_squares_swapped"),
                ({"df": 8}, "n_for_df"),
                ({"s": (RSS / 8) ** 0.5}, "n_for_df"),
                ({"se_b1": (RSS / 6 * C11) ** 0.5}, "intercept_df"),
                ({"F": (TSS - RSS) / 2 / (RSS / 7)}, "slopes_df"),
                ({"F": (TSS - RSS) / 3 / (RSS / 5)}, "regression_df"),
                ({"s": RSS / 5}, "no_root"),
                ({"se_b1": SE1**2}, "no_root"),
                ({"t_b1": B1 / SE1**2}, "no_root"),
                ({"p_b1": 0.0066}, "one_sided_p"),
                ({"upper_b1": B1 + 1.96 * SE1}, "normal_critical_value"),
                ({"t_critical": stats.t.ppf(0.95, 5)}, "one_tail"),
                ({"lower_new": 172.0705}, "intervals_swapped"),
            ]
        ),
    ],
)
def test_mistake_is_diagnosed(derivation, values, mistake):
    ((name, value),) = values.items()
    result = derivation.check_values(**{name: np.round(value, 4)})
    assert (result.first_error, result.mistake) == (name, mistake)


@pytest.mark.parametrize(
    ("derivation", "values"),
    [
        (HAND, {"b0": -6.8775}),  # from slopes at three decimals
        (HAND, {"b0": 181.5 - 3.1478931 * 69.38 + 1.6561433 * 18.13}),
        (HAND, {"prediction": -6.867 + 3.148 * 70 - 1.656 * 20}),
        (HAND, {"ess": 3.1479 * S1Y - 1.6561 * S2Y}),
        (HAND, {"upper_b1": B1 + 2.571 * SE1}),
        (MATRIX, {"rss": YTY - np.dot([-6.8675, 3.1479, -1.6561], XTY)}),
        (SUMS, {"theta": INVERSE.round(4) @ XTY}),
    ],
)
def test_value_from_rounded_values_that_were_not_given_is_no_error(derivation, values):
    ((name, value),) = values.items()
    result = derivation.check_values(**{name: np.round(value, 4)})
    assert (result.first_error, result.hint, result.rounded) == (None, None, [name])
    assert "Your method is right." in repr(result)


def test_headline_skips_rounding_and_names_the_digits_to_keep():
    result = HAND.check_values(b1=3.1479, b2=-1.6561, b0=-6.8688, rss=203.44, s=5.043)
    assert (result.first_error, result.mistake, result.rounded) == ("s", "n_for_df", ["b0"])
    text = normalize_whitespace(result)
    assert text.startswith("The first error is in s: you have 5.043")
    digits = int(re.search(r"Keep (\d+) significant digits in b1 and b2", text)[1])
    b1, b2 = (float(f"{slope:.{digits}g}") for slope in solve_slopes())
    assert round(181.5 - b1 * 69.375 - b2 * 18.125, 4) == -6.8675


def test_value_from_a_rounded_value_is_rounded_too():
    result = HAND.check_values(b1=3.148, b2=-1.656, b0=-6.8775, prediction=180.3625)
    assert (result.correct, result.rounded) == (["b1", "b2"], ["b0", "prediction"])


@pytest.mark.parametrize("seed", range(10))
def test_slip_in_the_last_digit_is_not_named_as_a_mistake_of_method(seed):
    data = dict(
        zip(["y", *X1_X2], np.random.default_rng(seed).integers(1, 30, (3, 8)), strict=True)
    )
    fit = sm.OLS(data["y"], sm.add_constant(np.column_stack([data["X1"], data["X2"]]))).fit()
    derivation = mlr.by_hand(data, "y", X1_X2)
    for name, value in {"s": fit.scale**0.5, "b1": fit.params[1]}.items():
        for offset in (-0.01, 0.01):
            result = derivation.check_values(**{name: f"{value + offset:.2f}"})
            assert result.mistake in (None, "truncated", "close")


@pytest.mark.parametrize("derivation", [HAND, MATRIX, SUMS])
@pytest.mark.parametrize("names", [("ess", "rss"), ("rss", "ess")])
def test_sum_of_squares_that_was_given_first_is_the_error_and_both_are_named(derivation, names):
    values = {"ess": 5138.56, "rss": 303.44}
    result = derivation.check_values(tss=TSS, **{name: values[name] for name in names}, mse=60.69)
    assert (result.wrong, result.follows) == ([names[0]], [names[1], "mse"])
    assert f"if you found {names[1]} first, the error is there" in normalize_whitespace(result)
    assert "Your mse follows correctly" in normalize_whitespace(result)


def test_wrong_value_that_is_carried_with_more_digits_still_follows():
    s = (213.4437 / 5) ** 0.5
    result = HAND.check_values(rss=213.4, s=round(s, 5), t_b1=round(B1 / s / C11**0.5, 5))
    assert (result.wrong, result.follows) == (["rss"], ["s", "t_b1"])


@pytest.mark.parametrize("seed", range(4))
def test_answer_from_the_data_is_no_error_when_the_sums_were_printed_rounded(seed):
    rng = np.random.default_rng(seed)
    X = sm.add_constant(rng.normal(5, 2, (15, 2)))
    fit = sm.OLS(y := X @ [3, 2, -1] + rng.normal(0, 2, 15), X).fit()
    derivation = solve_from_sums(*(np.round(total, 2) for total in (X.T @ X, X.T @ y, y @ y)))
    values = {"theta": fit.params, "rss": fit.ssr, "se_b1": fit.bse[1], "F": fit.fvalue}
    result = derivation.check_values(**{name: np.round(x, 5) for name, x in values.items()})
    assert result.first_error is None
    assert "The given sums are rounded" in normalize_whitespace(result)
    assert derivation.check_values(b1=round(1.05 * fit.params[1], 5)).first_error == "b1"


def test_exact_decimal_sums_get_no_allowance_for_rounding():
    derivation = solve_from_sums([[4, 10.4], [10.4, 32.14]], [12.1, 38.53])  # b1 = 7.07/5.1
    assert derivation.check_values(b1=1.3863).correct == ["b1"]
    assert derivation.check_values(b1=1.3963).first_error == "b1"


def test_simulated_students_are_judged_rightly():
    """At a true rate of 97%, 60 students may have 3 misses. The benchmark has a larger sample."""
    counts = count_outcomes(list_scenarios([0])[::3])
    assert min(counts["accepted"], counts["found"]) >= 0.95 * counts["students"] > 0


def test_mistake_in_a_value_that_was_not_given_is_carried_forward():
    result = SUMS.check_values(rss=203.44, s=5.043, se_b1=0.663, t_b1=4.748, F=103.0)
    assert (result.wrong, result.follows) == (["s"], ["se_b1", "t_b1", "F"])


def test_value_follows_by_another_correct_formula():
    rss = TSS - 3.3345 * S1Y - (-1.6561433) * S2Y
    assert HAND.check_values(b1=3.3345, rss=round(rss, 2)).follows == ["rss"]
    assert SUMS.check_values(det=90000, b1=round(283877 / 90000, 4)).follows == ["b1"]


def test_wrong_matrix_entry_is_located():
    xty = [1452, 101985, None]
    theta = np.linalg.solve(XTX, [1452, 101985, 25364]).round(3)
    result = MATRIX.check_values(xtx=XTX, xty=xty, theta=theta[:, None])
    assert (result.correct, result.wrong, result.follows) == (["xtx"], ["xty"], ["theta"])
    assert "xty, row 2: you have 101985, and it should be 101895" in normalize_whitespace(result)


@pytest.mark.parametrize("values", [{"n": 0}, {"D": 0}, {"mse": -1}, {"df": -2}, {"s11": "1e300"}])
def test_extreme_value_does_not_break_later_checks(values):
    result = HAND.check_values(**values, upper_new=1.5, p_b1=0.5)
    assert result.first_error == next(iter(values))


@pytest.mark.parametrize("derivation", [HAND, MATRIX, SUMS])
def test_any_numbers_get_a_verdict(derivation):
    generator, quantities = random.Random(0), derivation.list_quantities()
    numbers = [None, 0, 1, -1, "2.50", "7/3", 0.1 + 0.2, "1e308", "-1e399", "1e-399", "99%"]
    for _ in range(5):
        values = {
            name: np.array(generator.choices(numbers, k=math.prod(shape)), object)
            .reshape(shape)
            .tolist()
            for name, _, _, shape in generator.sample(quantities, 4)
        }
        result = derivation.check_values(**values)
        assert result.verdicts.keys() == {name for name in values if values[name] is not None}
        assert result._repr_markdown_()


def test_one_predictor_accepts_textbook_names():
    result = mlr.by_hand(POINTS, "y", ["X1"]).check_values(Sxx=S11, Sxy=101895, b1=386.15)
    assert (result.first_error, result.mistake, result.follows) == ("Sxy", "raw_sums", ["b1"])


def test_no_values_lists_the_names():
    assert "s11, s22, s1y, s2y, s12, D, b1, b2, b0" in normalize_whitespace(HAND.check_values())


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"s1yy": 1}, "no value named 's1yy'. Did you mean 's1y'"),
        ({"SSR": 1}, "two different sums"),
        ({"lower_new": 1}, "give the derivation at="),
        ({"rss": 1, "RSS": 2}, "the same value"),
        ({"b1": [1, 2]}, "one number"),
        ({"residuals": [1, 2]}, "8 numbers"),
        *(({"b1": value}, "finite numbers") for value in ["x", "1/0", np.nan, True, "1e9999"]),
        ({"b1": "3,148"}, "decimal point"),
    ],
)
def test_invalid_argument_raises(values, message):
    with pytest.raises(mlr.DataError, match=message):
        mlr.by_hand(POINTS, "y", X1_X2).check_values(**values)


@pytest.mark.parametrize(
    ("values", "mistake"),
    [
        ({"s11": round(POINTS["X1"].var(), 3)}, "sums_divided"),
        ({"s21": round(S12 / 8, 3)}, "sums_divided"),
        ({"r_squared": round((1 - RSS / TSS) ** 0.5, 4)}, "correlation_not_squared"),
    ],
)
def test_related_statistic_is_recognized(values, mistake):
    assert HAND.check_values(**values).mistake == mistake


@pytest.mark.parametrize(
    ("derivation", "name", "advice"),
    [
        (HAND, "xtx", "mlr.normal_equation"),
        (MATRIX, "s11", "mlr.by_hand"),
        (HAND, "X2", "as b2"),
        (solve_from_sums(XTX, XTY), "rss", "need yty"),
    ],
)
def test_unavailable_name_error_gives_advice(derivation, name, advice):
    with pytest.raises(mlr.DataError, match=advice):
        derivation.check_values(**{name: 1})
