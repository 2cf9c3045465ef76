"""The requests that the page sends to Python."""

import ast
import json

import pytest

from mlr_helpers.teach.site.calculator.assets import PYTHON_FILES
from mlr_helpers.teach.site.calculator.session import handle_request

TEXT = "y x\n1 1\n3 2\n2 3\n6 4"  # ŷ = −0.5 + 1.4x, and R² = 0.7


def send_request(text=TEXT, entries=None, source="table", **model):
    defaults = {"response": "", "excluded": [], "products": [], "method": "hand", "intercept": True}
    state = {"source": source, "paste": {"text": text}, "model": defaults | model}
    state |= {"predictorCount": 1, "entries": entries or {}}
    return json.loads(handle_request(json.dumps(state)))


@pytest.mark.parametrize("path", PYTHON_FILES, ids=lambda path: path.name)
def test_shipped_file_parses_as_python_3_14(path):
    ast.parse(path.read_bytes(), feature_version=(3, 14))


@pytest.mark.parametrize("text", ["1.4", " 1,40 ", "7/5", "+1.4", "14e-1", "140%"])
def test_typed_value_is_read(text):
    assert (
        send_request(entries={"value:b1": text})["verdict"]["values"]["b1"]["status"] == "correct"
    )


@pytest.mark.parametrize("key", ["value:b1", "at:x", "level"])
@pytest.mark.parametrize("text", ["1,400", "abc", "1/0", "1e999", "nan", "1 4"])
def test_invalid_or_ambiguous_entry_is_reported_at_its_field(key, text):
    response = send_request(entries={key: text})
    assert list(response["errors"]) == [key] and "verdict" not in response


def test_entry_follows_the_decimal_comma_of_the_table():
    response = send_request(TEXT.replace("6", "6,0"), {"value:b1": "1,400"})
    assert response["verdict"]["values"]["b1"]["status"] == "correct"


@pytest.mark.parametrize("level", ["90", "90%", "0.9"])
def test_level_is_a_percentage_or_a_proportion(level):
    assert "For 90% confidence" in send_request(entries={"level": level})["work"]["steps"][-1]


@pytest.mark.parametrize("level", ["0", "100", "-5"])
def test_level_outside_its_range_is_refused(level):
    assert list(send_request(entries={"level": level})["errors"]) == ["level"]


def test_only_used_columns_drop_a_row_or_block_the_fit():
    text = "y x z\n1 1 NA\n3 2 oops\n2 3 5\n6 4 6\nNA 9 7"
    assert send_request(text)["errors"]["source"][1].startswith("Line 3: 'oops'")
    work = send_request(text, excluded=["z"])["work"]
    assert work["plot"]["theta"] == [-0.5, 1.4] and "1 observation was left" in work["steps"][0]


def test_choices_for_another_table_are_ignored():
    entries = {"value:b7": "1", "value:xtx:0:0": "4", "at:gone": "abc"}
    response = send_request(entries=entries, response="gone", products=[["gone", "x"]])
    assert response["work"]["plot"]["theta"] == [-0.5, 1.4]
    assert not response["errors"] and "verdict" not in response


def test_collinear_predictor_is_reported_at_the_model():
    response = send_request("y a b\n1 1 2\n3 2 4\n2 3 6\n6 4 8")
    assert response["errors"]["model"][0] == "collinear" and "model" in response


def test_sums_without_an_intercept_use_n():
    entries = {
        "sum:xtx:1:1": "30",
        "sum:xty:1": "37",
        "sum:yty": "50",
        "sum:n": "4",
        "value:df": "3",
    }
    response = send_request(entries=entries, source="sums", intercept=False)
    assert response["verdict"]["values"]["df"]["status"] == "correct"
    assert "work" not in send_request(entries=entries, source="sums")  # incomplete
