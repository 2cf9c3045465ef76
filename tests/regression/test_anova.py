"""ANOVA tables and F tests, against statsmodels, NIST and exact arithmetic."""

import os

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from IPython.core.formatters import DisplayFormatter
from numpy.testing import assert_allclose
from statsmodels.stats.anova import anova_lm

import mlr_helpers as mlr
from tests.support.reference import (
    NIST_SETS,
    count_correct_digits,
    fit_with_fractions,
    read_nist,
    read_nist_anova,
)

# In the order in which statsmodels sorts the terms, which the partial table keeps.
FORMULAS = {
    "g + a + b": ["g", "a", "b"],
    "g + a + a:g + b": ["g", "a", ("a", "g"), "b"],
    "g + h + g:h + a": ["g", "h", ("g", "h"), "a"],
    "a + I(a**2) + b + a:b": ["a", ("a", "a"), "b", ("a", "b")],
    "g*h*a": ["g", "h", ("g", "h"), "a", ("g", "a"), ("h", "a"), ("g", "h", "a")],
    "g + a - 1": ["g", "a"],
}


@pytest.mark.parametrize("weights", [None, "weight"])
@pytest.mark.parametrize("formula", FORMULAS)
def test_anova_matches_statsmodels(table, formula, weights, route):
    model = mlr.fit(table, "y", FORMULAS[formula], "- 1" not in formula, weights)
    reference = smf.wls(f"y ~ {formula}", table, weights=table[weights] if weights else 1).fit()
    # patsy puts numeric terms last. R orders the terms by degree, and keeps the order of ties.
    X, description = reference.model.wexog, reference.model.data.model_spec
    terms = sorted(description.term_slices.items(), key=lambda item: len(item[0].factors))
    order = np.concatenate([np.arange(X.shape[1])[columns] for _, columns in terms])
    reference.effects = (np.linalg.qr(X[:, order]).Q.T @ reference.model.wendog)[order.argsort()]
    for kind, anova_type in [("sequential", 1), ("partial", 2)]:
        expected = anova_lm(reference, typ=anova_type)[["df", "sum_sq", "F", "PR(>F)"]]
        if kind == "sequential":
            expected = expected.loc[
                [term.name() for term, _ in terms if term.factors] + ["Residual"]
            ]
        actual = model.compute_anova(kind)
        assert_allclose(actual[["df", "sum_sq", "F", "p"]], expected, rtol=1e-7)
        assert_allclose(actual["mean_sq"], expected["sum_sq"] / expected["df"], rtol=1e-7)
    total = reference.centered_tss if model.intercept else reference.uncentered_tss
    expected = [total - reference.ssr, reference.ssr, total]
    assert_allclose(model.compute_anova()["sum_sq"], expected)


@pytest.mark.parametrize("name", NIST_SETS)
def test_nist_anova_tables_have_13_digits(name):
    directory = os.environ.get("MLR_NIST_DIR") or pytest.skip("MLR_NIST_DIR is not set")
    (data, *arguments), _, _ = read_nist(directory, name)
    for rows in [data, *(data.sample(frac=1, random_state=seed) for seed in range(3))]:
        model = mlr.fit(rows, *arguments)
        table, certified = model.compute_anova(), read_nist_anova(directory, name)
        for source, expected in certified.items():
            for actual, value in zip(table.loc[source], expected, strict=False):
                assert actual == value or count_correct_digits([actual], [value]) >= 13
        slopes = [{term: 1} for term in model.vif.index]
        sums = [model.compute_anova("sequential")["sum_sq"].iloc[:-1].sum()]
        sums.append(model.run_f_test(slopes).extra_sum_of_squares)
        assert count_correct_digits(sums, [certified["Regression"][1]] * 2) >= 13


def test_ill_conditioned_tests_match_exact_arithmetic():
    rng = np.random.default_rng(2)
    data = pd.DataFrame({"x": 1990.5 + np.arange(30), "y": rng.normal(size=30).round(3)})
    powers = [("x",) * k for k in range(1, 8)]

    def compute_rss(predictors):
        return (fit_with_fractions(data, "y", predictors)[2] ** 2).sum()

    full, rss = mlr.fit(data, "y", powers), compute_rss(powers)
    expected = [compute_rss([other for other in powers if other != one]) - rss for one in powers]
    assert_allclose(full.compute_anova("partial")["sum_sq"].iloc[:-1], expected, rtol=1e-11)
    for result in [
        mlr.compare_models(mlr.fit(data, "y", powers[:2]), full),
        full.run_f_test([{power: 1} for power in powers[2:]]),
    ]:
        assert_allclose(result.extra_sum_of_squares, compute_rss(powers[:2]) - rss, rtol=1e-11)


def test_anova_displays_rounded_and_escaped():
    data = {"<b>": [-0.1, -0.1, 0.1, 0.1] * 2, "c": [1, 2] * 4, "y": [1, 3, 1, 3, 2, 5, 2, 5]}
    table = mlr.fit(data, "y", ["<b>", "c"]).compute_anova("sequential")
    formats, _ = DisplayFormatter().format(table)
    assert formats["text/plain"] == str(table)
    assert [line.split() for line in str(table).splitlines()] == [
        ["df", "sum_sq", "mean_sq", "F", "p"],
        ["<b>", "1", "0", "0", "0", "1.0000"],
        ["c", "1", "12.5", "12.5", "12.5", "0.0166"],
        ["Residual", "5", "5", "1"],
    ]
    assert "<th>&lt;b&gt;</th>" in formats["text/html"]
    assert type(table.round(2)) is pd.DataFrame


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["overall", "sequential", "partial"])
@pytest.mark.parametrize(
    ("y", "predictors"), [([1, 2], "x"), ([1, 2, 3], "x"), ([4, 4, 4], "x"), ([1, 2, 4], [])]
)
def test_degenerate_fit_has_an_anova_table(y, predictors, kind):
    model = mlr.fit({"x": range(len(y)), "y": y}, "y", predictors)
    table = model.compute_anova(kind)
    assert_allclose(table["sum_sq"].drop("Total", errors="ignore").sum(), np.var(y) * len(y))
    assert "nan" not in str(table)


def test_unknown_kind_is_rejected(table):
    with pytest.raises(mlr.DataError, match="Did you mean 'sequential'"):
        mlr.fit(table, "y", ["a"]).compute_anova("sequental")


@pytest.mark.parametrize("weights", [None, "weight"])
def test_restrictions_match_statsmodels(table, weights, route):
    model = mlr.fit(table, "y", ["g", "a", "b"], weights=weights)
    reference = smf.wls("y ~ g + a + b", table, weights=table[weights] if weights else 1).fit()
    restrictions = [{"a": 1, "b": -2}, {"Intercept": -1, "g[w]": 0.5}]
    result = model.run_f_test(restrictions, values=[1, -2.5])
    expected = reference.f_test(([[0, 0, 0, 1, -2], [-1, 0, 0.5, 0, 0]], [1, -2.5]))
    assert_allclose([result.f_statistic, result.p_value], [expected.fvalue, expected.pvalue])
    assert result.hypothesis == "a - 2 * b = 1 and -Intercept + 0.5 * g[w] = -2.5"
    assert_allclose(model.run_f_test({"b": 3}).p_value, reference.pvalues["b"])


@pytest.mark.parametrize(
    ("restrictions", "values", "message"),
    [
        ([], None, "list of dicts"),
        ("a = b", None, "list of dicts"),
        ([{"g": 1}], None, "'g' is categorical"),
        ([{"a": 0}], None, "no nonzero"),
        ([{"a": np.nan}], None, "finite"),
        ([{"a": 1}], ["0"], "finite"),
        ([{"a": 1}], [0, 0], "one number for each"),
        ([{"a": 1, "b": -1}, {"a": 0.1}, {"b": 3}], None, "linearly dependent"),
    ],
)
def test_invalid_restrictions_are_rejected(table, restrictions, values, message):
    with pytest.raises(mlr.DataError, match=message):
        mlr.fit(table, "y", ["a", "b", "g"]).run_f_test(restrictions, values)


@pytest.mark.parametrize("weights", [None, "weight"])
@pytest.mark.parametrize(
    ("reduced", "full"),
    [
        ("1", "a"),
        ("a", "b + g + a"),
        ("a - 1", "a"),
        ("a", "g + a - 1"),
        ("total", "a + b"),
        ("dose", "dose_level"),
    ],
)
def test_compare_models_matches_statsmodels(table, reduced, full, weights, route):
    table["total"], table["dose"] = table["a"] + table["b"], table["a"] // 2
    table["dose_level"] = table["dose"].astype("category")
    models, references = [], []
    for formula in (reduced, full):
        predictors = [word for word in formula.split() if word in table]
        models.append(mlr.fit(table, "y", predictors, "- 1" not in formula, weights))
        references.append(
            smf.wls(f"y ~ {formula}", table, weights=table[weights] if weights else 1).fit()
        )
    result = mlr.compare_models(*models)
    expected = references[1].compare_f_test(references[0])
    assert_allclose([result.f_statistic, result.p_value, result.df], expected)


def test_compare_models_rejects_incomparable_models(table):
    full = mlr.fit(table, "y", ["a", "b", "h"])
    nearly_a = table["a"] + 1e-4 * table["weight"] / table["weight"].std()
    for reduced, message in [
        (mlr.fit(table, "y", ["g"]), "not nested"),
        (mlr.fit(table.assign(a=nearly_a), "y", ["a"]), "not nested"),
        (mlr.fit(table, "y", ["a", "b", "h", "g"]), "Swap them"),
        (mlr.fit(table, "y", ["h", "b", "a"]), "equivalent"),
        (mlr.fit(table[1:], "y", ["a"]), "same rows"),
        (mlr.fit(table.assign(y=table["y"] * 2), "y", ["a"]), "values of the response"),
        (mlr.fit(table, "y", ["a"], weights="weight"), "different weights"),
        (full.to_statsmodels(), "must each be a Model"),
    ]:
        with pytest.raises(mlr.DataError, match=message):
            mlr.compare_models(reduced, full)


def make_noise_table():
    values = np.random.default_rng(0).normal(size=(30, 4))
    return pd.DataFrame(values, columns=["y", "a", "b", "w"]).assign(g=list("pqr") * 10)


@pytest.mark.parametrize(
    ("key", "term"), [(("b", "a"), "a:b"), ("b:a", "a:b"), ("g[q]:a", "a:g[q]")]
)
def test_restriction_names_a_product_in_either_order(key, term):
    model = mlr.fit(make_noise_table(), "y", ["a", "b", "g", ("a", "b"), ("a", "g")])
    assert_allclose(model.run_f_test([{key: 1}]).f_statistic, model.t_values[term] ** 2)


@pytest.mark.parametrize("kind", ["sequential", "partial"])
def test_predictor_named_residual_keeps_its_own_row(kind):
    data = make_noise_table().rename(columns={"a": "Residual", "b": "Total"})
    table = mlr.fit(data, "y", ["Residual", "Total"]).compute_anova(kind)
    assert table["df"].to_dict() == {"Residual (predictor)": 1, "Total": 1, "Residual": 27}


def test_compare_models_accepts_the_same_rows_in_another_order():
    data = make_noise_table().assign(w=lambda table: table["w"].abs())
    reduced = mlr.fit(data.sort_values("a"), "y", ["a"], weights="w")
    result = mlr.compare_models(reduced, mlr.fit(data, "y", ["a", "g"], weights="w"))
    small, large = (smf.wls(f, data, weights=data["w"]).fit() for f in ("y ~ a", "y ~ a + g"))
    assert_allclose([result.f_statistic, result.p_value], large.compare_f_test(small)[:2])


@pytest.mark.parametrize("first_level", ["u", "z"])
def test_sequential_table_puts_an_interaction_after_its_parts(table, first_level, route):
    expected = anova_lm(smf.ols("y ~ g + a + g:a", table).fit())
    data = table.replace({"g": {"u": first_level}})
    actual = mlr.fit(data, "y", [("g", "a"), "g", "a"]).compute_anova("sequential")
    assert actual.index.tolist() == ["g", "a", "g:a", "Residual"]
    assert_allclose(actual[["df", "sum_sq", "p"]], expected[["df", "sum_sq", "PR(>F)"]], rtol=1e-7)
