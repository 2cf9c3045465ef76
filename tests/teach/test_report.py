"""The report, read back from its HTML and from the text in its figures."""

import base64
import io
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from bs4 import BeautifulSoup
from matplotlib.figure import Figure

import mlr_helpers as mlr
from mlr_helpers.cli.main import main
from mlr_helpers.plots.view import read_script
from mlr_helpers.teach.report import write_report

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
POINTS = mlr.load("eight_points")


def parse_report(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def get_text(element):
    return " ".join(element.get_text().split())


def get_svg_labels(page):
    sources = (base64.b64decode(image["src"].split(",")[1]) for image in page("img"))
    return [list(ElementTree.fromstring(source).itertext()) for source in sources]


@pytest.fixture
def build_report(tmp_path):
    def build_report(data, *model, **options):
        path = tmp_path / "new directory" / "report.html"
        write_report(mlr.fit(data, *model, **options), path, data)
        return parse_report(path)

    return build_report


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """The eight points, from an untidy file."""
    directory = tmp_path_factory.mktemp("report")
    table = POINTS.assign(who=list("ABCDEFGH")).to_csv(index=False)
    (directory / "mine.csv").write_text(f"Trial\n{table}150,?,20,I\n", encoding="utf-8")
    file, report_path = str(directory / "mine.csv"), directory / "out.html"
    assert main(["fit", file, "--target", "y", "--report", str(report_path)]) == 0
    return parse_report(report_path)


def test_report_has_equation_table_and_sentences(page):
    assert (
        get_text(page.find(id="equation")) == "predicted y = −6.86749 + 3.14789 × X1 − 1.65614 × X2"
    )
    row = [get_text(cell) for cell in page.select("#coefficients tbody tr")[1]]
    assert row[:5] == ["X1", "3.14789", "0.838693", "3.75", "0.0132"]
    first, second, _ = map(get_text, page.select("#slopes dd"))
    assert "same X2, the predicted y is 3.148 higher" in first and "includes 0" not in first
    assert "same X1, the predicted y is 1.656 lower" in second and "includes 0" in second


def test_report_lists_omissions(page):
    title, column, row = map(get_text, page.select("#left-out li"))
    assert title.startswith("mine.csv, line 1: left out as a title")
    assert column.startswith("who holds names")
    assert row == "line 11: no X1"


def test_report_has_figures_and_derivation(page):
    expected = ["plane", "3.148", "-1.656", "fitted values", "Q-Q", "Scale-location", "Leverage"]
    for labels, text in zip(get_svg_labels(page), expected, strict=True):
        assert text in "".join(labels)
    assert all(image["alt"] for image in page("img"))
    assert {"283877", "90180"} <= {
        get_text(number) for number in page.select("#derivation mfrac mn")
    }


def test_report_has_no_external_resources(page):
    assert not page.select("link, iframe, object, [href]")
    assert [script.string for script in page("script")] == [read_script()]
    assert all(element["src"].startswith("data:") for element in page.select("[src]"))
    assert str(page).count("url(") == str(page).count("url(data:") == 1


def test_names_and_labels_are_escaped(build_report):
    y, x, group = "$y_1$ <script>", r"<b>5% | \alpha</b>", "*面积* & {{x}}"
    data = pd.DataFrame({y: POINTS["y"], x: POINTS["X1"], group: ["<i>$5", "a_b|\\$"] * 4})
    page = build_report(data, y, [x, group])
    assert not page.select("script, i, em") and "5% | \\alpha" not in map(get_text, page("b"))
    for part in ("equation", "slopes", "derivation"):
        assert all(name in get_text(page.find(id=part)) for name in (y, x, group, "a_b|\\$"))
    assert {y, x, group, "<i>$5", "a_b|\\$"} <= set(get_svg_labels(page)[0])


@pytest.mark.parametrize(
    ("data", "model", "expected"),
    [
        (mlr.load("houses")[:4], ("price", ["area", "rooms", "age"]), "no standard errors"),
        (mlr.load("exact_plane"), ("y", ["x1", "x2"]), "= 12 + 1.2 × x1 + 4.5 × x2"),
        (POINTS, ("y", ["X1"], False), "Uncentred R²"),
        (POINTS, ("y", []), "predicted y = 181.5"),
        (POINTS.assign(y=3), ("y", ["X1"]), "y is constant"),
    ],
    ids=["no residual df", "exact", "no intercept", "no slopes", "constant"],
)
def test_degenerate_models_are_reported(build_report, data, model, expected):
    page = build_report(data, *model)
    assert expected in get_text(page.main) and "nan" not in get_text(page.main).split()


def get_numbers(page, table_id):
    """Return the cells of a table as floats, with NaN for a blank."""
    replacements = str.maketrans({",": "", "−": "-", "<": ""})
    rows = page.select(f"#{table_id} tbody tr")
    return np.array(
        [[float(get_text(td).translate(replacements) or "nan") for td in row("td")] for row in rows]
    )


def test_exact_fit_has_no_inference(build_report):
    page = build_report(POINTS.assign(y=0.1 * POINTS["X1"] + 0.7 * POINTS["X2"]), "y", ["X1", "X2"])
    assert "The fit is exact" in get_text(page.find(id="notes"))
    assert get_numbers(page, "coefficients")[1:].tolist() == [[0.1], [0.7]]
    assert not page.select("#anova, #robust, #influential")
    assert "interval" not in get_text(page.find(id="slopes"))


def test_level_with_one_observation_is_explained(build_report):
    page = build_report(POINTS.assign(group=list("aaabaaaa")), "y", ["X1", "group"])
    assert get_text(page.select("#influential tbody tr")[0].th) == "row 3"
    assert "only observation where group is b" in get_text(page.find(id="unit-leverage"))
    assert "undefined (n/a) here because" in get_text(page.main)


def test_full_set_of_dummies_names_both_r_squared(build_report):
    data = POINTS.assign(group=list("aaabbabb"))
    notes = get_text(build_report(data, "y", ["group"], intercept=False).find(id="notes"))
    assert "R² is uncentred" in notes
    assert f"centred R² {smf.ols('y ~ 0 + group', data).fit().rsquared:.4f}" in notes


def test_weighted_report_matches_reference(build_report):
    data = POINTS.assign(w=[1, 2, 0, 4, np.nan, 3, 1, 2])
    page, used = build_report(data, "y", ["X1", "X2"], weights="w"), data[data["w"] > 0]
    reference = smf.wls("y ~ X1 + X2", used, weights=used["w"]).fit()
    assert get_text(page.h1) == "Weighted regression of y"
    assert list(map(get_text, page.select("#left-out li"))) == [
        "row 2: weight 0",
        "row 4: no weight",
    ]
    expected = np.column_stack([reference.params, reference.bse, reference.conf_int()])
    np.testing.assert_allclose(get_numbers(page, "coefficients")[:, [0, 1, 4, 5]], expected, 1e-5)
    expected = [reference.ess, reference.ssr, reference.centered_tss]
    np.testing.assert_allclose(get_numbers(page, "anova")[:, 1], expected, 1e-5)
    expected = sm.stats.anova_lm(reference, typ=2)["F"]
    np.testing.assert_allclose(get_numbers(page, "partial-anova")[:, 3], expected, 1e-3)
    X, y = reference.model.wexog, reference.model.wendog
    *_, xtx, xty, b = (
        [float(n.string) for n in m("mn")] for m in page.select("#derivation mtable")
    )
    expected = [*(X.T @ X).flat, *(X.T @ y), *abs(reference.params)]
    np.testing.assert_allclose([*xtx, *xty, *b], expected, 1e-8)


def test_wide_numbers_are_written_in_full(build_report):
    data = POINTS.assign(y=POINTS["y"] + 12_345_678 * POINTS["X1"])
    page = build_report(data, "y", ["X1", "X2"])
    cells = list(map(get_text, page.select("#coefficients tbody tr")[1]("td")))
    assert [cells[0], *cells[-2:]] == ["12,345,681.1", "12,345,679", "12,345,683.3"]


def test_large_table_gives_small_report(build_report):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(200_000, 3)), columns=list("aby"))
    data.loc[::10, "a"] = np.nan
    with mpl.rc_context({"text.usetex": True, "font.size": 30}):  # neither used nor changed
        page = build_report(data, "y", ["a", "b"])
        assert mpl.rcParams["font.size"] == 30
    assert len(str(page)) < 1_500_000
    assert "20,000 rows were left out" in get_text(page.find(id="left-out"))
    assert not page.find(id="derivation")


def test_reader_notes_use_the_syntax_of_each_interface(tmp_path):
    path, report_path = tmp_path / "mine.csv", tmp_path / "report.html"
    path.write_text("x,y\n1,3\n4,7\n2,4\nTotal,14\n")
    data = mlr.read_table(path)
    model = mlr.fit(data, "y", ["x"])
    for arguments in ({"data": data}, {"findings": data.findings}):
        write_report(model, report_path, **arguments)
        assert "give keep_rows=[5]." in get_text(parse_report(report_path).find(id="left-out"))
    assert main(["fit", str(path), "--target", "y", "--report", str(report_path)]) == 0
    assert "give --keep-rows 5." in get_text(parse_report(report_path).find(id="left-out"))


def test_report_accepts_data_that_lacks_a_derived_column(tmp_path):
    model = mlr.fit(POINTS.assign(previous=POINTS["y"].shift()), "y", ["previous"])
    write_report(model, path := tmp_path / "report.html", POINTS)
    assert "1 row was left out for a missing value." in path.read_text(encoding="utf-8")


def test_report_refuses_another_result_type(tmp_path):
    with pytest.raises(mlr.DataError, match="not a Derivation"):
        write_report(mlr.by_hand(POINTS, "y", ["X1"]), tmp_path / "report.html")


def test_predictor_is_tested_with_its_powers(build_report):
    data = mlr.load("stackloss")
    page = build_report(data, "stack_loss", ["air_flow", ("air_flow", "air_flow"), "water_temp"])
    full = smf.ols("stack_loss ~ air_flow + I(air_flow**2) + water_temp", data).fit()
    f_statistic, _, _ = full.compare_f_test(smf.ols("stack_loss ~ water_temp", data).fit())
    name, df, _, _, printed_f, _ = map(
        get_text, page.select("#partial-anova tbody tr")[0](["th", "td"])
    )
    assert (name, df) == ("air_flow + air_flow^2", "2")
    assert float(printed_f) == pytest.approx(f_statistic, rel=1e-3)


def test_long_level_names_do_not_shrink_the_plane():
    def measure_width(levels):
        data = mlr.load("stackloss").assign(education=np.resize(levels, 21))
        model = mlr.fit(data, "stack_loss", ["air_flow", "water_temp", "education"])
        figure = Figure((4.7, 5), layout="constrained")
        ax = mlr.plot_plane(model, figure.add_subplot())
        figure.draw_without_rendering()
        return ax.bbox.width / figure.get_tightbbox().width

    levels = ["High school graduate", "Less than high school", "Some college or more", "Doctorate"]
    assert measure_width(levels) > 0.9 * measure_width(list("abcd"))


def test_rows_are_numbered_by_the_lines_of_the_file(build_report):
    text = "Trial\n\n" + POINTS.assign(X2=POINTS["X2"].mask(POINTS.index == 6)).to_csv(index=False)
    data = mlr.read_table(io.StringIO(text))
    for rows in (data, data.sort_values("X2")):
        page = build_report(rows, "y", ["X1", "X2"])
        assert get_text(page.select_one("ul.rows")) == "line 10: no X2"
        assert get_text(page.select_one("#influential tbody th")) == "line 4"
