"""Leave-one-out statistics at extreme observations, against refits in exact arithmetic."""

from fractions import Fraction
from math import copysign, sqrt

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mlr_helpers as mlr
from mlr_helpers.teach.influence import explain_unit_leverage

X = [*range(1, 13)]
Y = [9, 11, 10, 12, 8, 10, 13, 9, 11, 10, 12, 14]


def fit_line(rows):
    """Return the prediction and the variance factor as functions of x, and the RSS."""
    total = sum(w for _, _, w in rows)
    x_mean, y_mean = (sum(row[k] * row[2] for row in rows) / total for k in (0, 1))
    sxx = sum(w * (x - x_mean) ** 2 for x, _, w in rows)
    slope = sum(w * (x - x_mean) * y for x, y, w in rows) / sxx

    def predict(x):
        return y_mean + slope * (x - x_mean)

    rss = sum(w * (y - predict(x)) ** 2 for x, y, w in rows)
    return predict, lambda x: 1 / total + (x - x_mean) ** 2 / sxx, rss


def compute_exact_statistics(rows):
    predict, _, rss = fit_line(rows)
    n, studentized, cooks, press, hc3 = len(rows), [], [], 0, np.zeros(2, dtype=object)
    for index, (x, y, w) in enumerate(rows):
        refit, variance, reduced_rss = fit_line(rows[:index] + rows[index + 1 :])
        error = y - refit(x)
        t_squared = error**2 / (1 / w + variance(x)) / (reduced_rss / (n - 3))
        studentized.append(copysign(sqrt(t_squared), error))
        cooks.append(sum(v * (predict(u) - refit(u)) ** 2 for u, _, v in rows) / 2 / rss * (n - 2))
        press += w * error**2
        shift = predict(0) - refit(0)
        hc3 += [shift**2, (predict(1) - refit(1) - shift) ** 2]
    return studentized, list(map(float, cooks)), float(press), list(map(sqrt, hc3))


@pytest.mark.parametrize("weights", [None, [1, 2, 3] * 4 + [2]], ids=["ols", "wls"])
@pytest.mark.parametrize(
    "extreme_row", [(13, 10**8), (13, 10**15), (10**6, 10), (10**8, 10), (10**6, 200_000), (7, 9)]
)
def test_statistics_match_exact_refits(extreme_row, weights):
    x, y = [*X, extreme_row[0]], [*Y, extreme_row[1]]
    model = mlr.fit({"x": x, "y": y}, "y", ["x"], weights=weights)
    rows = [tuple(map(Fraction, row)) for row in zip(x, y, weights or [1] * 13, strict=True)]
    studentized, cooks, press, hc3 = compute_exact_statistics(rows)
    assert_allclose(model.studentized_residuals, studentized, rtol=1e-6)
    assert_allclose(model.cooks_distance, cooks, rtol=1e-6)
    assert_allclose(model.press, press, rtol=1e-6)
    assert_allclose(model.robust_standard_errors, hc3, rtol=1e-6)
    assert explain_unit_leverage(model) == ""


@pytest.mark.parametrize("rare_level", ["a", "z"], ids=["reference", "dummy"])
def test_only_observation_of_a_level_has_no_statistics(table, rare_level, route):
    table["a"] += 1e5
    table.loc[140, "g"] = rare_level
    model = mlr.fit(table, "y", ["a", "b", "g"], weights="weight")
    assert model.cooks_distance.isna().tolist() == [True] + [False] * 69
    assert np.isnan(model.press)


def test_outlier_from_an_exact_line_is_infinitely_far():
    model = mlr.fit({"x": [1, 2, 3, 4, 5], "y": [2, 4, 7, 8, 10]}, "y", ["x"])
    assert model.studentized_residuals[2] == np.inf
