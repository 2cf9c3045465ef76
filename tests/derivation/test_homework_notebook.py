"""The homework notebook runs when only its table is replaced."""

import ast
import re
from fractions import Fraction

import matplotlib.pyplot as plt
import nbformat
import pytest
import statsmodels.formula.api as smf

import mlr_helpers as mlr
from mlr_helpers.teach.course import NOTEBOOK_DIRECTORY

DATA = mlr.load("stackloss").assign(shift=["day", "night", "late"] * 7)


def run_notebook(**settings):
    notebook = nbformat.read(NOTEBOOK_DIRECTORY / "check_your_homework.ipynb", as_version=4)
    plt.switch_backend("agg")
    namespace = {}
    with plt.rc_context():
        for cell in notebook.cells:
            if cell.cell_type == "code":
                exec(cell.source, namespace)
                if cell.source.startswith("# Edit: your table"):
                    namespace.update(settings)
    plt.close("all")
    return namespace


@pytest.mark.parametrize(
    ("predictors", "separator", "row_count"),
    [
        (["air_flow"], ",", 21),
        (["air_flow", "water_temp"], "\t", 8),
        (["air_flow", "water_temp", "acid_conc"], " ", 21),
        (["air_flow", "shift"], "\t", 21),
        (["water_temp", "acid_conc"], " ", 3),
    ],
)
def test_notebook_runs_on_another_table(predictors, separator, row_count):
    data = DATA[[*predictors, "stack_loss"]][:row_count]
    table, at = f"\n{data.to_csv(sep=separator, index=False)}", data.iloc[0].to_dict()
    work = run_notebook(table=table, response="stack_loss", at=at)["work"]
    expected = smf.ols(f"stack_loss ~ {' + '.join(predictors)}", data).fit()
    result = work.check_values(
        fitted=expected.fittedvalues, prediction=expected.fittedvalues[0] + 1e-12
    )
    assert result.correct == ["prediction", "fitted"]
    assert "The ANOVA table" in repr(work)


@pytest.mark.parametrize(
    ("settings", "formula"),
    [
        ({"use_matrices": True}, "y ~ X1 + X2"),
        ({"intercept": False}, "y ~ 0 + X1 + X2"),
        ({"use_matrices": True, "columns": ["X2", ("X2", "X2")]}, "y ~ X2 + I(X2**2)"),
    ],
)
def test_settings_select_the_model_and_the_matrix_method(settings, formula):
    expected = smf.ols(formula, mlr.load("eight_points")).fit()
    work = run_notebook(**settings)["work"]
    assert work.check_values(theta=expected.params.round(4)).correct == ["theta"]


@pytest.mark.parametrize(
    ("table", "setting", "slope"),
    [
        ("y x\n1,200 1\n2,400 2\n3,600 3\n4,800 4\n", "decimal", None),
        ("y x\n2 1\n4 2\n6 3\n8 4\n10 5\n12 6\n14 7\n3 -999\n", "missing", 2),
    ],
)
def test_advice_names_a_setting_of_the_edit_cell(table, setting, slope):
    with pytest.raises(mlr.DataError) as error:
        run_notebook(table=table)
    value = ast.literal_eval(re.search(rf"give {setting}=(\[.*?\]|'.')", str(error.value))[1])
    work = run_notebook(table=table, **{setting: value})["work"]
    assert work.coefficients["x"] == (slope or {".": 1200, ",": Fraction("1.2")}[value])
