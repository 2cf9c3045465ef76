"""`fit` is accurate on every route."""

import os
import re
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlr_helpers as mlr
from mlr_helpers.regression import solvers
from tests.support.reference import (
    NIST_SETS,
    count_correct_digits,
    fit_with_fractions,
    make_correlated_data,
    read_nist,
)

PREDICTORS = ["x0", "x1", "x2"]


@pytest.fixture
def exact_route_disabled(monkeypatch):
    monkeypatch.setattr(solvers, "EXACT_BUDGET_SECONDS", 0)


def assert_digits(min_digits, data, predictors, intercept=True, weights=None):
    model = mlr.fit(data, "y", predictors, intercept, weights)
    coefficients, errors, residuals = fit_with_fractions(data, "y", predictors, intercept, weights)
    assert count_correct_digits(model.coefficients, coefficients) >= min_digits
    assert count_correct_digits(model.standard_errors, errors) >= min_digits
    np.testing.assert_allclose(model.residuals, residuals, atol=1e-6 * abs(residuals).max())
    return model


@pytest.mark.parametrize("name", NIST_SETS)
def test_nist_sets_have_13_digits_in_any_row_order(name):
    directory = os.environ.get("MLR_NIST_DIR") or pytest.skip("MLR_NIST_DIR is not set")
    (data, *arguments), coefficients, errors = read_nist(directory, name)
    for rows in [data, *(data.sample(frac=1, random_state=seed) for seed in range(5))]:
        model = mlr.fit(rows, *arguments)
        assert count_correct_digits(model.coefficients, coefficients) >= 13
        assert count_correct_digits(model.standard_errors, errors) >= 13


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 10**6),
    row_count=st.sampled_from([6, 30, 300]),
    collinearity=st.integers(0, 7),
    noise=st.integers(0, 8),
    offset=st.sampled_from([0, 10, 10**3, 10**6]),
    intercept=st.booleans(),
)
def test_selected_solver_meets_tolerance(seed, row_count, collinearity, noise, offset, intercept):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(row_count, 1)) + 10.0**-collinearity * rng.normal(size=(row_count, 3))
    y = x @ rng.normal(size=3) + 10.0**-noise * rng.normal(size=row_count)
    data = pd.DataFrame(x + offset, columns=PREDICTORS).assign(y=y).round(9)
    assert_digits(10 if row_count > 30 else 12.5, data, PREDICTORS, intercept)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 10**6),
    row_count=st.sampled_from([6, 30, 200]),
    collinearity=st.integers(0, 3),
    weight_range=st.integers(0, 8),
    offset=st.sampled_from([0, 10, 10**6]),
    intercept=st.booleans(),
)
def test_weighted_fit_meets_tolerance(
    seed, row_count, collinearity, weight_range, offset, intercept
):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(row_count, 1)) + 10.0**-collinearity * rng.normal(size=(row_count, 3))
    w = 10 ** rng.uniform(-weight_range, weight_range, row_count)
    y = x @ rng.normal(size=3) + rng.normal(size=row_count) / np.sqrt(w)
    data = pd.DataFrame(x + offset, columns=PREDICTORS).assign(y=y).round(9).assign(w=w)
    assert_digits(10 if row_count > 30 else 12.5, data, PREDICTORS, intercept, "w")


def test_degree_20_polynomial_is_solved_exactly():
    rng = np.random.default_rng(1)
    x = rng.integers(10, 100, 3000)
    # Each x occurs twice, with errors +1 and -1 that cancel, so the solution is known exactly.
    data = pd.DataFrame({"x": np.repeat(x[:1500], 2)})
    expected = [(-1) ** k * (k + 1) for k in range(21)]
    exact = [sum(c * int(v) ** k for k, c in enumerate(expected)) for v in data["x"]]
    data["y"] = pd.Series([v + (-1) ** i for i, v in enumerate(exact)], dtype=object)
    model = mlr.fit(data, "y", [("x",) * k for k in range(1, 21)])
    assert model.route == "exact"
    assert count_correct_digits(model.coefficients, expected) >= 14


def test_ill_conditioned_polynomial_is_full_rank():
    rng = np.random.default_rng(2)
    data = pd.DataFrame({"x": 1990.5 + np.arange(30), "y": rng.normal(size=30).round(3)})
    powers = [("x",) * k for k in range(1, 8)]
    model = assert_digits(14, data, powers)
    Q = np.linalg.qr(np.vander((data["x"] - 2005) / 15, 8))[0]
    np.testing.assert_allclose(model.predict(data), Q @ Q.T @ data["y"], atol=1e-12)
    np.testing.assert_allclose(model.leverage, (Q**2).sum(axis=1), rtol=1e-11)


@pytest.mark.parametrize("unit", ["1e-200", "1e-9", "1e12", "1e200"])
@pytest.mark.parametrize("budget", [0, 1])
def test_unit_change_rescales_only_its_slope(unit, budget, monkeypatch):
    monkeypatch.setattr(solvers, "EXACT_BUDGET_SECONDS", budget)
    data = make_correlated_data(40, 3).round(4)
    coefficients, errors, _ = fit_with_fractions(data, "y", PREDICTORS)
    data["x1"] = [float(Decimal(str(value)) * Decimal(unit)) for value in data["x1"]]
    model, scales = mlr.fit(data, "y", PREDICTORS), [1, 1, float(unit), 1]
    assert count_correct_digits(model.coefficients * scales, coefficients) >= 12.5
    assert count_correct_digits(model.standard_errors * scales, errors) >= 12.5


@pytest.mark.parametrize("budget", [0, 1])
@pytest.mark.parametrize(
    "add_offset",
    [
        lambda k: np.int64(1_767_225_600_000_000_000) + k,
        lambda k: np.uint64(2**63) + k.astype("uint64"),
        lambda k: [Decimal(10**20) + Decimal(int(v)) / 10 for v in k],
        lambda k: [10**30 + Fraction(int(v), 7) for v in k],
        lambda k: 1.767e15 + k,
    ],
)
def test_large_offset_preserves_precision(add_offset, budget, monkeypatch):
    monkeypatch.setattr(solvers, "EXACT_BUDGET_SECONDS", budget)
    data = make_correlated_data(40, 3).round(4)
    data["x1"] = add_offset(np.random.default_rng(3).integers(0, 50, 40))
    model = assert_digits(12, data, PREDICTORS)
    np.testing.assert_allclose(model.predict(data), model.fitted, atol=1e-9)


@pytest.mark.parametrize(
    "convert",
    [
        *(lambda c, t=t: c.astype(t) for t in ["int32", "uint32", "float32", "Int64", "Float32"]),
        *(lambda c, t=t: c.map(lambda v: t(int(v))).astype(object) for t in [Decimal, Fraction]),
        lambda c: c.astype(object),
        lambda c: c.astype(pd.SparseDtype(float)),
    ],
)
def test_result_is_independent_of_dtype(convert):
    data = mlr.load("longley").drop(columns="deflator").rename(columns={"employed": "y"})
    predictors = [*data.columns[1:], ("gnp", "gnp")]
    coefficients, errors, _ = fit_with_fractions(data, "y", predictors)
    model = mlr.fit(data.apply(convert), "y", predictors)
    assert count_correct_digits(model.coefficients, coefficients) >= 14
    assert count_correct_digits(model.standard_errors, errors) >= 14


@pytest.mark.parametrize("dtype", [bool, "boolean", object])
def test_boolean_column_is_one_term(dtype):
    data = make_correlated_data(20, 3).round(3).assign(x0=[1, 0, 0, 1] * 5)
    model = mlr.fit(data.astype({"x0": bool}).astype({"x0": dtype}), "y", PREDICTORS)
    assert list(model.coefficients.index) == ["Intercept", *PREDICTORS]
    assert (
        count_correct_digits(model.coefficients, fit_with_fractions(data, "y", PREDICTORS)[0]) >= 13
    )


def test_well_conditioned_data_uses_cholesky():
    data = make_correlated_data(1000, 3).round(6)
    assert assert_digits(11, data, PREDICTORS).route == "cholesky"
    data["y"] = (data["y"] + 10 * data["x2"]).round(6)
    assert assert_digits(10, data, PREDICTORS).route == "cholesky"


def test_large_ill_conditioned_data_uses_qr():
    small = make_correlated_data(60, 3)
    small["x1"] = small["x0"] + 1e-6 * small["x1"]
    small = small.round(10)
    model = mlr.fit(
        pd.concat([small] * 5000), "y", PREDICTORS
    )  # repeating every row changes no slope
    coefficients, errors, _ = fit_with_fractions(small, "y", PREDICTORS)
    assert model.route == "qr"
    # x1 differs from x0 from its fifth digit on and y is noisy, so floats keep about nine digits.
    assert count_correct_digits(model.coefficients, coefficients) >= 8
    assert count_correct_digits(model.standard_errors, errors * np.sqrt(56 / 299_996)) >= 8


def test_qr_reports_precision_loss(exact_route_disabled):
    data = pd.DataFrame({"x": 1990.1 + np.arange(30), "y": np.sin(np.arange(30)).round(3)})
    powers = [("x",) * k for k in range(1, 5)]
    model = mlr.fit(data, "y", powers)
    reported_digits = int(model.notes[-1].split("trust about ")[1].split()[0])
    digits = count_correct_digits(model.coefficients, fit_with_fractions(data, "y", powers)[0])
    assert 3 <= reported_digits <= digits + 1


def test_qr_prints_only_the_digits_that_it_trusts(exact_route_disabled):
    data = pd.DataFrame({"x": 1990.1 + np.arange(30), "y": np.sin(np.arange(30)).round(3)})
    model = mlr.fit(data, "y", [("x",) * k for k in range(1, 6)])
    reported_digits = int(model.notes[-1].split("trust about ")[1].split()[0])
    cells = [line.split()[1:3] for line in str(model).splitlines()[3:9]]
    numbers = [*model.equation().split()[3:4], *(cell for row in cells for cell in row)]
    lengths = [len(re.sub(r"e.*|\D", "", number).strip("0")) for number in numbers]
    assert max(lengths) == reported_digits < 6


def test_fit_does_not_copy_complete_table():
    data = make_correlated_data(200_000, 20)
    tracemalloc.start()
    errors = mlr.fit(data, "y", data.columns[:-1]).standard_errors
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert errors.notna().all()
    assert peak < data.memory_usage().sum() / 4


def test_statistics_need_memory_proportional_to_the_table():
    data, weights = make_correlated_data(200_000, 5), np.linspace(1, 9, 200_000)
    tracemalloc.start()
    full, reduced = (mlr.fit(data, "y", data.columns[:k], weights=weights) for k in (5, 2))
    assert np.isfinite([full.press, full.dffits.sum(), full.dfbetas.iloc[-1, -1]]).all()
    assert full.compute_anova("partial")["F"].iloc[:-1].notna().all()
    assert mlr.compare_models(reduced, full).df == 3
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * data.memory_usage().sum()
