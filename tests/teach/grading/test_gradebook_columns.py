"""Values that an instructor types in the gradebook's columns."""

import pytest

from mlr_helpers.teach.grading.gradebook import read_gradebook


@pytest.mark.parametrize(
    ("value", "expected"),
    [("yes", True), ("TRUE", True), ("", False), ("no", False), ("No", False), ("FALSE", False)],
)
def test_late_column_is_read_by_value(value, expected, tmp_path):
    path = tmp_path / "grades.csv"
    path.write_text(f"student_id,score,max_score,status,q1_sums,late\n007,2,15,ok,2,{value}\n")
    [row] = read_gradebook(path)
    assert row.is_late is expected
