"""The answer keys of the primer and lessons 13 and 14, against statsmodels and scikit-learn."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, stats
from sklearn import metrics
from statsmodels.regression.linear_model import RegressionResults

from mlr_helpers.teach.exercises.assignment import load_assignment


def generate_parts(lesson_id, question_name):
    sections = load_assignment(lesson_id).sections
    [section] = [section for section in sections if question_name in section.names]
    return [section.generate(str(index)) for index in range(20)]


def get_key(part, name):
    return next(item for item in part.questions if item.name == name).get_expected_answer()


def expand_counts(counts):
    """Return the row and column indices of one observation for each count of a 2 × 2 table."""
    return np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], np.ravel(counts), axis=0).T


def test_line_and_standard_error_match_statsmodels():
    for part in generate_parts("primer", "line"):
        table = part.tables["seedlings"]
        fit = sm.OLS(table["y"], sm.add_constant(table["X"])).fit()
        assert_allclose(get_key(part, "line"), [*fit.params[::-1], fit.ssr])
        assert_allclose(get_key(part, "se"), [np.sqrt(fit.scale), fit.bse[1]])


def test_t_test_decision_matches_one_sided_p_value():
    decisions = set()
    for part in generate_parts("primer", "decision"):
        trial = part.givens["trial"]
        t, df = (trial["b1"] - trial["claim"]) / trial["se"], trial["n"] - 2
        assert_allclose(get_key(part, "statistic"), [stats.t.isf(0.05, df), t], atol=5e-4)
        is_rejected = part.questions[-1].right.startswith("Reject")
        assert is_rejected == (stats.t.cdf(t, df) < 0.05)
        decisions.add(is_rejected)
    assert decisions == {True, False}


def test_slope_interval_matches_scipy():
    for part in generate_parts("primer", "interval"):
        study = part.givens["study"]
        lower, upper = stats.t.interval(0.95, study["n"] - 2, study["b1"], study["se"])
        # The key uses the printed critical value, which has three decimals.
        expected = [(upper - lower) / 2, lower, upper]
        assert_allclose(get_key(part, "interval"), expected, atol=5e-4 * study["se"])


def test_rival_moments_match_enumerated_errors():
    """The 16 equally likely vectors of ±σ have zero mean, variance σ² and no correlation."""
    signs = 2 * np.indices((2,) * 4).reshape(4, -1).T - 1
    for part in generate_parts("13", "unbiased"):
        table, (beta0, beta1, sigma) = part.tables["rivals"], part.givens["population"].values()
        X = np.asarray(table["X"])
        samples = beta0 + beta1 * X + sigma * signs
        ols, a, b = np.polyfit(X, samples.T, 1)[0], samples @ table["A"], samples @ table["B"]
        assert a.mean() == pytest.approx(beta1)
        assert_allclose(get_key(part, "unbiased"), [(a - ols).var() / sigma**2, ols.var(), a.var()])
        expected = [b.mean() - beta1, b.var(), np.mean((b - beta1) ** 2)]
        assert_allclose(get_key(part, "biased"), expected)


def test_odds_ratio_matches_logit_on_a_dummy():
    for part in generate_parts("14", "odds"):
        is_dry, is_failed = expand_counts(pd.DataFrame(part.tables["seeds"]).set_index("seeds"))
        fit = sm.Logit(1 - is_failed, sm.add_constant(1 - is_dry)).fit(disp=False)
        assert_allclose(get_key(part, "odds"), [np.exp(fit.params[1]), fit.params[1], fit.bse[1]])


def test_probability_matches_logit_prediction():
    for part in generate_parts("14", "probability"):
        model = sm.Logit([0], [[1, *part.givens["borrower"].values()]], check_rank=False)
        [p] = model.predict(np.array(part.tables["loans"]["coefficient"]))
        assert_allclose(get_key(part, "probability"), [np.log(p / (1 - p)), p / (1 - p), p])


def test_classification_scores_match_scikit_learn():
    for part in generate_parts("14", "confusion"):
        is_sound, is_passed = expand_counts(pd.DataFrame(part.tables["parts"]).set_index("part"))
        recalls = metrics.recall_score(is_sound, is_passed, average=None)
        accuracies = [metrics.accuracy_score(is_sound, y) for y in (is_passed | 1, is_passed)]
        assert_allclose(get_key(part, "confusion"), 100 * np.array([*recalls, *accuracies]))


def test_logistic_standard_errors_match_statsmodels():
    for part in generate_parts("14", "function"):
        [question] = part.questions
        for table, y in question.cases.values():
            fit = sm.Logit(y, sm.add_constant(table)).fit(disp=False)
            assert_allclose(question.key(table, y), fit.bse, rtol=1e-8)


def test_separation_table_is_completely_separated():
    for part in generate_parts("14", "separation"):
        table = part.tables["students"]
        assert metrics.roc_auc_score(table["passed"], table["hours"]) == pytest.approx(1)


def test_error_counts_match_enumerated_z_tests():
    """100 copies of the laboratory's drugs, with evenly spread outcomes, give the exact means."""
    quantiles = (np.arange(100) + 0.5) / 100
    for part in generate_parts("primer", "errors"):
        drugs = part.givens["drugs"]
        is_useful = np.repeat([False, True], [drugs["useless"], drugs["useful"]])
        # One-sided z tests, with the effect size that has the stated power.
        critical_z = stats.norm.isf(drugs["alpha"])
        effect_size = critical_z + stats.norm.ppf(drugs["power"])
        z = effect_size * is_useful + stats.norm.ppf(quantiles)[:, None]
        is_significant = z > critical_z
        is_type_1, is_type_2 = is_significant & ~is_useful, ~is_significant & is_useful
        false_share = is_type_1[is_significant].mean()
        expected = [is_type_1.sum() / 100, is_type_2.sum() / 100, 100 * false_share]
        assert_allclose(get_key(part, "errors"), expected)


def compute_leverages(values):
    """Return the leverages of `values`, read as a design matrix with three columns."""
    return np.sum(np.linalg.qr(values.reshape(-1, 3)).Q ** 2, axis=1)


def test_residual_moments_match_enumerated_errors():
    """Fit every vector of ±σ on a design matrix that has the printed leverages."""
    for part in generate_parts("13", "residual"):
        n, sigma = part.givens["design"].values()
        values = optimize.least_squares(
            lambda values, printed: compute_leverages(values)[:-1] - printed,
            np.random.default_rng(0).normal(size=3 * n),
            args=[part.tables["leverages"]["leverage"]],
        ).x
        X, errors = values.reshape(n, 3), sigma * (2 * np.indices((2,) * n).reshape(n, -1) - 1)
        residuals = errors - X @ np.linalg.lstsq(X, errors)[0]
        mean_rss = np.sum(residuals**2, axis=0).mean()
        expected = [compute_leverages(values)[-1], residuals[-1].var(), mean_rss]
        assert_allclose(get_key(part, "residual"), expected, rtol=1e-5)


def predict_odds(coefficients, debt, years):
    [p] = sm.Logit([0], [[1, debt, years]], check_rank=False).predict(np.array(coefficients))
    return p / (1 - p)


def test_odds_ratios_match_two_logit_predictions():
    for part in generate_parts("14", "ratio"):
        (b0, b1, b2), se = part.tables["loans"]["coefficient"], part.tables["loans"]["SE"][1]
        debt = 20 + part.givens["change"]["increase"]
        expected = [
            predict_odds([b0, slope, b2], debt, 3) / predict_odds([b0, slope, b2], 20, 3)
            for slope in (b1, *stats.norm.interval(0.95, b1, se))
        ]
        assert_allclose(get_key(part, "ratio"), expected, rtol=2e-5)  # the key uses z = 1.96
        factor = predict_odds([b0, b1, b2], 20, 4) / predict_odds([b0, b1, b2], 20, 3)
        assert f" {factor:.2f} times the odds" in part.questions[-1].right


def test_likelihood_ratio_test_matches_statsmodels():
    for part in generate_parts("14", "deviance"):
        hospitals = pd.get_dummies(range(part.givens["study"]["hospitals"]), drop_first=True)
        reduced, full = part.tables["fits"]["log L"]
        fit = SimpleNamespace(llf=full, df_resid=100 - hospitals.shape[1])
        statistic, _, df = RegressionResults.compare_lr_test(
            fit, SimpleNamespace(llf=reduced, df_resid=100, cov_type="nonrobust")
        )
        critical_value, key_statistic = get_key(part, "deviance")
        assert critical_value == pytest.approx(stats.chi2.isf(0.05, df), abs=0.005)
        assert key_statistic == pytest.approx(statistic)
