"""Keys and printouts of the questions on real data, against statsmodels on the same rows."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.outliers_influence import variance_inflation_factor

from mlr_helpers.teach.exercises import Draw
from mlr_helpers.teach.exercises.assignment import load_assignment

pytestmark = pytest.mark.parametrize("variant", list(map(str, range(10))))


@pytest.fixture
def generate_part(monkeypatch, variant):
    """Return a function that gives a question's part, its questions by name, and its sample."""
    samples, sample_rows = [], Draw.rows

    def record_rows(*arguments):
        samples.append(sample_rows(*arguments))
        return samples[-1]

    def generate(lesson, name):
        [section] = [item for item in load_assignment(lesson).sections if name in item.names]
        part = section.generate(variant)
        return part, {question.name: question for question in part.questions}, samples[-1]

    monkeypatch.setattr(Draw, "rows", record_rows)
    return generate


def test_vif_and_added_variable_slope(generate_part):
    _, questions, states = generate_part("04", "poverty")
    fit = ols("murder ~ poverty + single + urban", states).fit()
    vif = variance_inflation_factor(fit.model.exog, 1)
    expected = [1 - 1 / vif, vif, fit.params["poverty"]]
    assert questions["poverty"].get_expected_answer() == pytest.approx(expected, abs=0.004)


def test_simple_and_partial_slopes(generate_part):
    _, questions, birds = generate_part("09", "bills")
    formulas = ["body_mass_g ~ bill_depth_mm", "body_mass_g ~ bill_depth_mm + flipper_length_mm"]
    expected = [ols(formula, birds).fit().params["bill_depth_mm"] for formula in formulas]
    # The printed sums are rounded to integers.
    assert questions["bills"].get_expected_answer() == pytest.approx(expected, rel=0.015)


def test_r_printout(generate_part):
    part, questions, days = generate_part("09", "printout")
    fit = ols("stack_loss ~ air_flow + water_temp + acid_conc", days).fit()
    expected = [fit.nobs, fit.tvalues["water_temp"], fit.ssr]
    assert questions["printout"].get_expected_answer() == pytest.approx(expected, rel=0.001)
    assert fit.pvalues["acid_conc"] > 0.1

    lines = part.files["r_summary.txt"].splitlines()
    text = "\n".join([lines[6], *lines[10:14], *lines[-3:]])
    printed = list(map(float, re.findall(r"-?\d+(?:\.\d+)?(?:e-\d+)?", text)))
    table = np.delete(np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues]), 10)
    footer = [fit.scale**0.5, fit.df_resid, fit.rsquared, fit.rsquared_adj]
    footer += [fit.fvalue, 3, fit.df_resid, fit.f_pvalue]
    expected = [*np.percentile(fit.resid, [0, 25, 50, 75, 100]), *table, *footer]
    assert printed == pytest.approx(expected, rel=0.0005, abs=0.0005)


def test_statsmodels_printout(generate_part):
    part, questions, birds = generate_part("09", "summary")
    birds = birds.rename(columns={"body_mass_g": "mass", "flipper_length_mm": "flipper"})
    fit = ols("mass ~ flipper + male", birds.assign(male=(birds["sex"] == "male") * 1)).fit()
    mass = fit.predict(pd.DataFrame([part.givens["new_bird"] | {"male": 1}]))[0]
    assert questions["summary"].key["mass"] == pytest.approx(mass, abs=0.02)
    assert questions["summary"].key["adjusted R²"] == pytest.approx(fit.rsquared_adj, abs=0.0006)
    expected = fit.conf_int().loc["male"].tolist()
    assert questions["gap"].get_expected_answer() == pytest.approx(expected, abs=0.02)

    lines = part.files["ols_summary.txt"].splitlines()
    for line, real_line in zip(lines, str(fit.summary()).splitlines()[:18], strict=True):
        pattern = re.sub(r"(?:\\ )+(?:\\\?|(?:\\\.){3})", lambda _: ".+", re.escape(line))
        assert re.fullmatch(pattern, real_line.rstrip())
        assert len(line) == len(real_line.rstrip())


def test_t_test_and_decision(generate_part):
    _, questions, states = generate_part("09", "statistic")
    fit = ols("murder ~ poverty + single + urban", states).fit()
    expected = [stats.t.ppf(0.975, fit.df_resid), fit.tvalues["poverty"]]
    assert questions["statistic"].get_expected_answer() == pytest.approx(expected, rel=0.002)
    assert questions["decision"].right.startswith("Reject") == (fit.pvalues["poverty"] < 0.05)
