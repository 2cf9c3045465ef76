"""by_hand and normal_equation on the course's examples, on long tables and on invalid input."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import mlr_helpers as mlr
from mlr_helpers.derivation import adapter, derive_model, problem
from mlr_helpers.errors import InvalidArgumentError, LimitError

parametrize_methods = pytest.mark.parametrize("method", [mlr.by_hand, mlr.normal_equation])
POINTS, HOUSES = mlr.load("eight_points"), mlr.load("houses")
X1_X2, FEATURES = ["X1", "X2"], ["area", "rooms", "age"]


def normalize_whitespace(steps):
    """Return the plain text of `steps` on one line."""
    return " ".join(repr(steps).split())


def make_integer_problem(row_count, predictor_count):
    table = np.random.default_rng(0).integers(1, 100, (row_count, predictor_count + 1))
    names = [f"X{j}" for j in range(1, predictor_count + 1)]
    return pd.DataFrame(table, columns=["y", *names]), "y", names


@parametrize_methods
def test_eight_points_give_exact_fractions(method):
    derivation = method(POINTS, "y", X1_X2, at={"X2": 20, "X1": 70})
    assert list(derivation.coefficients.items()) == [
        ("Intercept", Fraction(-61931, 9018)),
        ("X1", Fraction(283877, 90180)),
        ("X2", Fraction(-149351, 90180)),
    ]
    assert derivation.prediction == Fraction(813253, 4509)
    assert "ŷ ≈ -6.867 + 3.148·X1 - 1.656·X2" in normalize_whitespace(derivation)


@pytest.mark.parametrize(
    ("step", "fragments"),
    [
        (1, ["y X1 X2 X1² X2² X1y X2y X1X2 140 60 22 3600 484 8400 3080 1320"]),
        (2, ["n = 8", "= 1452 ΣX1 =", "= 555 ΣX2 =", "= 145 ΣX1² =", "= 38767 ΣX2² ="]),
        (2, ["= 2823 ΣX1y =", "= 101895 ΣX2y =", "= 25364 ΣX1X2 =", "= 9859"]),
        (3, ["ȳ = Σy/n = 1452/8 = 181.5", "555/8 = 69.375", "145/8 = 18.125"]),
        (4, ["= 263.875 Σx2²", "= 194.875 Σx1y", "= 1162.5 Σx2y", "= -953.5 Σx1x2", "= -200.375"]),
        (5, ["(226542.1875 - 191057.5625)/11272.5 = 35484.625/11272.5 = 283877/90180 ≈ 3.14789"]),
        (6, ["(-251604.8125 - (-232935.9375))/11272.5 = -18668.875/", "-149351/90180 ≈ -1.65614"]),
        (7, ["≈ -6.86749", "b0 = -61931/9018 exactly"]),
        (8, ["ŷ = b0 + b1·X1 + b2·X2"]),
        (9, ["At X1 = 70, X2 = 20", "≈ 180.362", "ŷ = 813253/4509 exactly"]),
    ],
)
def test_steps_match_published_example(step, fragments):
    text = normalize_whitespace(mlr.by_hand(POINTS, "y", X1_X2, at={"X1": 70, "X2": 20}).step(step))
    assert [fragment for fragment in fragments if fragment not in text] == []


@pytest.mark.parametrize(("name", "slope"), [("X1", 4.4055), ("X2", -4.8929)])
def test_by_hand_supports_one_predictor(name, slope):
    derivation = mlr.by_hand(POINTS, "y", [name])
    assert round(float(derivation.coefficients[name]), 4) == slope
    assert "b1 = Σx1y/Σx1²" in normalize_whitespace(derivation.step(5))
    assert "no b2" in normalize_whitespace(derivation.step(6))


@pytest.mark.parametrize(
    ("row_count", "theta"),
    [
        (4, [305.33333333, 236.85714286, -4.76190476, 102.9047619]),
        (6, [-63.4273475, 255.53666895, -57.18882796, 124.95921864]),
    ],
)
def test_normal_equation_matches_published_house_coefficients(row_count, theta):
    derivation = mlr.normal_equation(HOUSES[:row_count], "price", FEATURES)
    assert list(map(float, derivation.coefficients)) == pytest.approx(theta, abs=1e-8)
    assert f"X is {row_count} × 4" in normalize_whitespace(derivation)
    assert "Here y is price, X1 is area, X2 is rooms, X3 is age." in repr(derivation.step(1))
    assert "ŷ = θ0 + θ1·X1 + θ2·X2 + θ3·X3" in normalize_whitespace(derivation.step(7))


@pytest.mark.parametrize(("row", "price"), [(4, 8232), (5, 7241.52380952)])
def test_prediction_matches_published_house_prices(row, price):
    derivation = mlr.normal_equation(HOUSES[:4], "price", FEATURES, at=HOUSES.iloc[row])
    assert float(derivation.prediction) == pytest.approx(price, abs=1e-8)


@parametrize_methods
@pytest.mark.parametrize(("x1", "x2", "y"), [(12, 32, "170.4"), (2, 40, "194.4")])
def test_decimal_inputs_are_exact(method, x1, x2, y):
    data = mlr.load("exact_plane")
    names = list(data.columns.drop("y"))
    derivation = method(data, "y", names, at=dict(zip(names, [x1, x2], strict=True)))
    assert list(derivation.coefficients) == [12, Fraction("1.2"), Fraction("4.5")]
    assert derivation.prediction == Fraction(y)
    assert "ŷ = 12 + 1.2·X1 + 4.5·X2" in normalize_whitespace(derivation)


@parametrize_methods
def test_powers_and_categories_are_expanded(method):
    data = pd.DataFrame({"x": [0.1, 0.2, 0.3, 0.7], "kind": list("abab")})
    data["y"] = [1.03, 3.12, 1.27, 4.47]  # 1 + 3x² + 2 for b
    derivation = method(data, "y", [("x", "x"), "kind"], at={"x": 2, "kind": "b"})
    assert derivation.coefficients.to_dict() == {"Intercept": 1, "x^2": 3, "kind[b]": 2}
    assert derivation.prediction == 15


@parametrize_methods
def test_incomplete_row_is_dropped_and_counted(method):
    derivation = method(pd.concat([POINTS, pd.DataFrame({"y": [1], "X1": [2]})]), "y", X1_X2)
    assert "1 observation was left out for a missing value; 8 remain." in normalize_whitespace(
        derivation
    )
    assert derivation.coefficients["X1"] == Fraction(283877, 90180)


def test_long_table_is_truncated_but_fully_summed():
    data, target, names = make_integer_problem(problem.MAX_ROWS, 2)
    derivation = mlr.by_hand(data, target, names)
    assert len(repr(derivation).splitlines()) < 100
    assert "The sums use all 5,000 observations, though only 8 are shown." in normalize_whitespace(
        derivation
    )
    y = data["y"]
    assert re.search(
        rf"Σy = {y[0]} \+ [\d +]+⋯ \+ {y.iloc[-1]} = {y.sum()} ", normalize_whitespace(derivation)
    )


def test_large_matrix_truncates_rows_and_columns():
    text = repr(mlr.normal_equation(*make_integer_problem(200, problem.MAX_TERMS - 1)))
    assert all(ellipsis in text for ellipsis in "⋮⋯⋱")
    assert len(text.splitlines()) < 200
    assert max(map(len, text.splitlines())) < 120


def test_step_selects_by_number():
    derivation = mlr.by_hand(POINTS, "y", X1_X2)
    assert re.findall(r"#### Step (\d)", derivation.step(3, 5)._repr_markdown_()) == ["3", "5"]
    with pytest.raises(InvalidArgumentError, match=r"no step 9: the steps are 1 to 8\. Give at="):
        derivation.step(9)


@parametrize_methods
@pytest.mark.parametrize(
    ("data", "predictors", "message"),
    [
        (POINTS.assign(X2=2 * POINTS["X1"] + 1), X1_X2, "'X2'.*'X1'|'X1'.*'X2'"),
        (POINTS.assign(X1=POINTS["X2"] / 7 * 1.8 + 32), X1_X2, "'X2'.*'X1'|'X1'.*'X2'"),
        (POINTS.assign(X2=3.5), X1_X2, "'X2' is constant"),
        (POINTS[:2], X1_X2, "Too few rows: 3 coefficients"),
        (POINTS, ["X1", "x2"], "no column named 'x2'. Did you mean 'X2'"),
        (POINTS.replace(62, np.inf), X1_X2, "'X1' is infinite in row 1"),
        (POINTS.assign(X1=[1e-300, 1e305, 3, 4, 5, 6, 7, 8]), X1_X2, "too long.*mlr.fit"),
        (POINTS.assign(X1=POINTS["X1"] / 69), [("X1",) * 50], "too long.*mlr.fit"),
    ],
)
def test_invalid_data_raises(method, data, predictors, message):
    with pytest.raises(mlr.DataError, match=message):
        method(data, "y", predictors)


@parametrize_methods
@pytest.mark.parametrize(
    ("size", "limit"),
    [((problem.MAX_ROWS + 1, 2), "5,000 rows"), ((99, problem.MAX_TERMS), "16 coefficients")],
)
def test_size_limit_raises_before_arithmetic(method, size, limit, monkeypatch):
    for name in ("solve_least_squares", "convert_columns", "build_problem"):
        monkeypatch.delattr(adapter, name)
    with pytest.raises(LimitError, match=rf"up to {limit}.*Use mlr\.fit"):
        method(*make_integer_problem(*size))


def test_by_hand_rejects_three_predictors():
    with pytest.raises(LimitError, match=r"has 3: .* Use mlr\.normal_equation"):
        mlr.by_hand(HOUSES, "price", FEATURES)


@parametrize_methods
@pytest.mark.parametrize(
    ("at", "message"),
    [
        ([70, 20], "one value for each predictor"),
        (POINTS, "one value for each predictor"),
        ({"X1": 70}, "one value for each predictor"),
        ({"X1": 70, "X2": np.nan}, "missing value"),
        ({"X1": 70, "X2": np.inf}, "infinite"),
    ],
)
def test_invalid_at_argument_raises(method, at, message):
    with pytest.raises(mlr.DataError, match=message):
        method(POINTS, "y", X1_X2, at=at)


def test_at_takes_columns_of_one_value_and_its_error_names_the_predictors():
    data = {"y": [1, 2, 4], "hours": [1, 2, 3]}
    assert mlr.by_hand(data, "y", ["hours"], {"hours": [4]}).prediction * 3 == 16
    for at in (4, {"Hours": 4}, {"hours": [4, 5]}):
        with pytest.raises(mlr.DataError, match=r"at=\{'hours': 1\}"):
            mlr.by_hand(data, "y", ["hours"], at)


@pytest.mark.parametrize(
    ("predictors", "intercept", "title"),
    [
        (FEATURES[:2], True, "Five extra"),
        (FEATURES, True, "The design"),
        (["age"], False, "The design"),
    ],
)
def test_model_is_derived_by_hand_where_that_applies(predictors, intercept, title):
    model = mlr.fit(HOUSES, "price", predictors, intercept)
    assert repr(derive_model(model)).startswith(f"Step 1. {title}")


def test_weighted_steps_match_statsmodels():
    weights = [1, 2, 0.5, 0, 3, 1, 1, 4]
    text = normalize_whitespace(derive_model(mlr.fit(POINTS, "y", X1_X2, weights=weights)))
    expected = smf.wls("y ~ X1 + X2", POINTS, weights=weights).fit().params
    assert [value for value in expected if f"{value:#.10g}" not in text] == []
    assert f"{POINTS['X1'] @ (POINTS['y'] * weights):.1f}" in text
