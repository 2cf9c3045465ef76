"""Removing the solution from an answer cell."""

import pytest

from mlr_helpers.errors import FileFormatError
from mlr_helpers.teach.assignments.solutions import strip_solution

BEGIN, END = "### BEGIN SOLUTION\n", "### END SOLUTION\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"{BEGIN}t = 1\nb = t\n{END}f(b)", "# YOUR CODE HERE\nb = ...\nf(b)"),
        (
            f"def f():\n    {BEGIN}    return 1\n    {END}",
            "def f():\n    return ...  # YOUR CODE HERE",
        ),
        (f"{BEGIN}%time b = 1\nb = 2\n{END}%time\nf(b)", "# YOUR CODE HERE\nb = ...\n%time\nf(b)"),
    ],
)
def test_solution_is_replaced_by_placeholder(source, expected):
    assert strip_solution(source) == expected


@pytest.mark.parametrize(
    "source", ["b = 1", BEGIN + "b = 1", "b = 1\n" + END, f"{BEGIN}{BEGIN}b = 1\n{END}"]
)
def test_unpaired_solution_markers_are_rejected(source):
    with pytest.raises(FileFormatError, match="between ### BEGIN"):
        strip_solution(source)
