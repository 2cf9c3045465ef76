"""The files that the site's calculator runs need only the standard library of Python 3.14."""

import ast
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest
from scipy import stats

import mlr_helpers as mlr
from mlr_helpers.derivation import list_portable_files
from mlr_helpers.derivation.distributions import compute_critical_t, compute_p_value
from mlr_helpers.derivation.hand import derive_by_hand
from mlr_helpers.derivation.problem import build_problem

from .test_derivation import POINTS, X1_X2
from .test_sums import XTX, XTY, YTY

COLUMNS = {name: list(map(Fraction, POINTS[name].tolist())) for name in POINTS}
SCRIPT = f"""
import sys
from fractions import Fraction
sys.path.insert(0, sys.argv[1])
from mlr_helpers.derivation.hand import derive_by_hand
from mlr_helpers.derivation.normal import derive_normal_equation
from mlr_helpers.derivation.problem import build_problem
from mlr_helpers.derivation.sums import derive_from_sums

at = {{"X1": Fraction(70), "X2": Fraction(20)}}
problem = build_problem({COLUMNS}, "y", {{"X1": ["X1"], "X2": ["X2"]}}, at)
for work in [
    derive_by_hand(problem, True),
    derive_normal_equation(problem, True),
    derive_from_sums({XTX}, {XTY}, {YTY}, [70, 20]),
]:
    print(work._repr_markdown_(), work.check_values(b0="-6.8775", s="5.043", upper_b1="9"))
"""


@pytest.mark.parametrize("path", list_portable_files(), ids=lambda path: path.name)
def test_file_parses_as_python_3_14(path):
    tree = ast.parse(path.read_text(encoding="utf-8"), feature_version=(3, 14))
    comprehensions = ast.ListComp | ast.SetComp | ast.GeneratorExp
    for node in ast.walk(tree):  # feature_version does not reject every new construct
        assert not getattr(node, "is_lazy", False)
        assert not (isinstance(node, comprehensions) and isinstance(node.elt, ast.Starred))


def test_files_run_without_site_packages_and_agree_with_the_public_functions(tmp_path):
    files = list_portable_files()
    for path in files:
        copy = tmp_path / path.relative_to(files[0].parents[1])
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    command = [sys.executable, "-I", "-S", "-X", "utf8", "-c", SCRIPT, tmp_path]
    output = subprocess.run(command, capture_output=True, encoding="utf-8")
    at = {"X1": 70, "X2": 20}
    expected = [
        f"{work._repr_markdown_()} {work.check_values(b0='-6.8775', s='5.043', upper_b1='9')}\n"
        for work in [
            mlr.by_hand(POINTS, "y", X1_X2, at, inference=True),
            mlr.normal_equation(POINTS, "y", X1_X2, at, inference=True),
            mlr.solve_from_sums(XTX, XTY, YTY, at),
        ]
    ]
    assert (output.stderr, output.stdout) == ("", "".join(expected))


@pytest.mark.parametrize("df", [1, 2, 5, 30, 999, 5000, 10**6])
def test_distributions_match_scipy(df):
    for level in (0.01, 0.5, 0.9, 0.95, 0.999999):
        expected = stats.t.isf((1 - level) / 2, df)
        assert float(compute_critical_t(level, df)) == pytest.approx(expected, rel=1e-8)
    for k in (1, 2, 7, 15):
        for F in (0, 1e-9, 0.3, 1, 2.5, 40, 1e9):
            expected = stats.f.sf(F, k, df)
            assert float(compute_p_value(F, k, df)) == pytest.approx(expected, 1e-8, 1e-300)


def test_products_fitted_values_and_residuals():
    columns = {"x": list(map(Fraction, [0, 1, 2, 3])), "y": list(map(Fraction, [0, 2, 3, 9]))}
    problem = build_problem(columns, "y", {"x²": ["x", "x"]}, {"x": Fraction(5)}, intercept=False)
    assert (problem.theta, problem.new_row) == ([Fraction(95, 98)], [25])
    assert problem.fitted == [Fraction(95 * x * x, 98) for x in range(4)]
    assert problem.residuals[1] == 2 - Fraction(95, 98)
    with pytest.raises(mlr.DataError, match="need an intercept"):
        derive_by_hand(problem)


@pytest.mark.parametrize(
    ("row_count", "terms", "message"),
    [
        (8, {"X1": ["X1"], "copy": ["X1"]}, "'copy' is a linear combination of 'Intercept' and"),
        (2, {"X1": ["X1"], "X2": ["X2"]}, "3 coefficients need at least 3 rows"),
        (8, {"power": ["X1"] * 400}, "too long"),
    ],
)
def test_invalid_problem_raises(row_count, terms, message):
    columns = {name: values[:row_count] for name, values in COLUMNS.items()}
    with pytest.raises(mlr.DataError, match=message):
        build_problem(columns, "y", terms)


@pytest.mark.parametrize("method", [mlr.by_hand, mlr.normal_equation])
def test_every_quantity_has_its_own_label_and_accepts_its_shape(method):
    work = method(POINTS, "y", X1_X2, {"X1": 70, "X2": 20})
    quantities = work.list_quantities()
    assert len({quantity.label for quantity in quantities}) == len(quantities)
    values = {}
    for name, _, _, shape in quantities:
        values[name] = "1"
        for size in shape:
            values[name] = [values[name]] * size
    assert list(work.check_values(**values).verdicts) == list(values)
