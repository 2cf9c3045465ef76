"""The table that `read_table` returns acts as a DataFrame, and carries the reader's findings."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from mlr_helpers import DataError, fit, read_table
from mlr_helpers.errors import InvalidValueError, Location, Suggestion
from mlr_helpers.teach.predictors import choose_predictors

EXPECTED = pd.DataFrame({"x": [2, 1, 5, 3, 7], "y": [5, 3, 11, 7, 15]})  # y = 1 + 2 x


@pytest.fixture
def read_content(tmp_path):
    def read_content(content):
        (tmp_path / "mine.csv").write_text(content)
        return read_table(tmp_path / "mine.csv")

    return read_content


@pytest.fixture
def table(read_content):
    return read_content(EXPECTED.to_csv(index=False) + "Total,41\n")


def test_note_has_code_location_and_suggestion(table):
    (note,) = table.findings.notes
    assert (note.code, note.location) == ("totals", Location("mine.csv", (7,)))
    assert list(note.suggestions) == [Suggestion("If that is data", "keep_rows", [7])]
    assert not table.attrs


def test_table_displays_and_compares_as_a_dataframe(table):
    assert (repr(table), table._repr_html_()) == (repr(EXPECTED), EXPECTED._repr_html_())
    assert table.equals(EXPECTED) and EXPECTED.equals(table)
    pd.testing.assert_frame_equal(table, EXPECTED)
    pd.testing.assert_series_equal(table["x"], EXPECTED["x"])


def test_table_fits_as_a_dataframe(table):
    assert list(fit(table, "y", ["x"]).coefficients) == pytest.approx([1, 2])
    assert list(smf.ols("y ~ x", table).fit().params) == pytest.approx([1, 2])


def test_findings_survive_copies_selections_and_pickling(table):
    derived = [table.copy(), table.dropna(), table.assign(z=1), table[table["x"] > 1], table[["x"]]]
    for other in [*derived, pickle.loads(pickle.dumps(table))]:
        assert other.findings == table.findings


def test_column_named_findings_is_accessible(read_content):
    table = read_content("Trial\nfindings,y\n1,2\n3,5\n")
    assert table["findings"].tolist() == [1, 3] and table.findings.notes[0].code == "title"


def test_choose_predictors_uses_findings_by_default(read_content):
    table = read_content("x,y,,rate\n2,5,,5\n1,3,,2\n5,11,,8\n3,7,,4\n7,15,,\n4,9,,\n")
    assert choose_predictors(table, "y")[0] == ["x"]
    assert choose_predictors(pd.DataFrame(table), "y")[0] == ["x", "rate"]
    assert choose_predictors(pd.DataFrame(table), "y", table.findings)[0] == ["x"]


def test_column_error_survives_pickling(read_content):
    table = read_content("x,z,y\n2,4,5\n1,lost,3\n5,1,11\n3,8,7\n")
    with pytest.raises(InvalidValueError, match=r"line 3, column 'z'.*predictors=\['x'\]\.$"):
        choose_predictors(pickle.loads(pickle.dumps(table)), "y")


def test_table_can_be_edited(read_content):
    table = read_content("x,g,y\n2,a,5.5\n1,b,3.5\n")
    table.loc[0, ["x", "g", "y"]] = [7, "c", 1.5]
    assert table.iloc[0].tolist() == [7, "c", 1.5]


OZONE_ROWS = [(41, 67), (36, 72), (-999, 74), (18, 62), (28, 66), (23, 65), (19, 59), (30, 68)]
OZONE_CSV = "ozone,temp\n" + "".join(f"{ozone},{temp}\n" for ozone, temp in OZONE_ROWS)
WIND = pd.DataFrame({"wind": [7, 8, 12, 11, 14, 8, 13, 10]})


@pytest.mark.parametrize(
    ("transform", "name"),
    [
        (lambda data: data.rename(columns={"ozone": "o3"}), "o3"),
        (lambda data: data.assign(doubled=2 * data["ozone"]), "doubled"),
        (lambda data: data.merge(WIND, left_index=True, right_index=True), "ozone"),
        (lambda data: pd.concat([data, data], ignore_index=True), "ozone"),
        (pd.DataFrame, "ozone"),
    ],
    ids=["rename", "arithmetic", "merge", "concat", "plain"],
)
def test_sentinel_blocks_fit_after_transformation(transform, name):
    data = transform(read_table(io.StringIO(OZONE_CSV)))
    with pytest.raises(DataError, match=f"Column '{name}'|-999 is far from"):
        fit(data, "temp", [name])


def test_renamed_date_column_is_refused_until_it_is_categorical():
    rows = "".join(f"0{i % 3 + 1}/02/2021,{i * i % 17}\n" for i in range(12))
    data = read_table(io.StringIO("date,y\n" + rows)).rename(columns={"date": "day"})
    with pytest.raises(DataError, match=r"line 2.*is a date"):
        fit(data, "y", ["day"])
    assert len(fit(data.astype({"day": "category"}), "y", ["day"]).coefficients) == 3


@pytest.mark.parametrize("function", [np.log, np.sqrt, np.abs, lambda x: x / 2, lambda x: x + 1])
def test_sentinel_cannot_reach_a_derived_column(function):
    with pytest.raises(TypeError):
        function(read_table(io.StringIO(OZONE_CSV.replace("-999", "9999")))["ozone"])


def test_index_by_line_follows_rows_but_not_a_new_index(read_content):
    table = read_content("Trial\n" + EXPECTED.to_csv(index=False))
    by_line = table.sort_values("x").head(3).assign(y=0.5, z=1).index_by_line()
    assert by_line.index.name == "line" and by_line["x"].to_dict() == {4: 1, 3: 2, 6: 3}
    assert by_line.index_by_line() is by_line
    for other in (table.sort_values("x", ignore_index=True), table.set_index("x")):
        assert other.index_by_line() is other


def test_other_column_with_the_same_value_is_fitted_after_drop():
    data = read_table(io.StringIO(OZONE_CSV)).drop(columns="ozone")
    data["balance"] = [-1200, 300, -999, 850, -400, 75, 1100, -20]
    assert fit(data, "temp", ["balance"]).n_used == len(OZONE_ROWS)
