"""The answer keys of the primer and lessons 13 and 14, against statsmodels and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import metrics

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
