"""Small files that are easy to misread. `cases.json` gives each fit, or a refusal's words."""

import json
from pathlib import Path

import pytest

from .interfaces import RefusalError, extract_advice

CASE_DIRECTORY = Path(__file__).parent / "cases"
CASES = json.loads((CASE_DIRECTORY / "cases.json").read_text(encoding="utf-8"))


def is_expected(result, expected):
    return all(result[key] == pytest.approx(value, rel=1e-9) for key, value in expected.items())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case_is_fitted_or_refused_with_advice_that_works(case, fit_file):
    options = {"missing": case["options"][1:]} if "options" in case else {}
    arguments = CASE_DIRECTORY / case["file"], case["target"], case["predictors"], options
    try:
        result = fit_file(*arguments)
    except RefusalError as refusal:
        words = case.get("refuse", case.get("or_refuse"))
        spellings = [(word, word.removeprefix("--").replace("-", "_")) for word in words or ()]
        assert words and all(a in str(refusal) or b in str(refusal) for a, b in spellings), refusal
        if "expect" in case and "Retype" not in str(refusal):
            results = [fit_file(*arguments, [advice]) for advice in extract_advice(refusal)]
            assert sum(is_expected(result, case["expect"]) for result in results) == 1
            # The first advice never leaves out a real row.
            assert results[0]["n_used"] >= case["expect"]["n_used"]
    else:
        assert is_expected(result, case["expect"])
