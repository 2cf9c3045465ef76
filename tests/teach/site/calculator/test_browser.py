"""The calculator on a phone's screen, with Pyodide. One page serves most tests: it loads slowly."""

import re
import unicodedata
from collections import Counter
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import mlr_helpers as mlr
from mlr_helpers.rendering.markdown import render_markdown
from mlr_helpers.teach.site.calculator.assets import MATH_CHARACTERS
from mlr_helpers.teach.site.output import write_site
from mlr_helpers.teach.site.pages import build_site
from tests.support.site import (
    PHONE,
    CalculatorReader,
    QuietHandler,
    serve_directory,
    write_calculator_course,
)
from tests.support.views import ViewReader

PAGE_NAME = "check_your_homework.html"
POINTS = mlr.load("eight_points")
POINTS_TEXT = POINTS.to_csv(sep="\t", index=False)
FIND_HIDDEN_SCRIPT = """() => [...document.querySelectorAll("html, #calculator .scrollable")]
  .filter((item) => item.scrollWidth > item.clientWidth + 1).map((item) => item.textContent)"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    built = build_site(write_calculator_course(tmp_path_factory.mktemp("course")))
    assert [warning.cause for warning in built.warnings if warning.code == "download"] == []
    write_site(built.files, directory := tmp_path_factory.mktemp("host") / "my course")
    return directory


@pytest.fixture(scope="module")
def url(site):
    with serve_directory(site.parent) as root:
        yield f"{root}my%20course/{PAGE_NAME}"


@pytest.fixture(scope="module")
def loaded_page(browser, url):
    """The page, and a list of its script errors and of the requests that it makes once loaded."""
    permissions = ["clipboard-read", "clipboard-write"]
    context, events = browser.new_context(viewport=PHONE, permissions=permissions), []
    page = context.new_page()
    page.on("pageerror", lambda error: events.append(str(error)))
    page.goto(url)
    page.wait_for_selector("#loading", state="hidden", timeout=120_000)
    context.on("request", lambda request: events.append(request.url))
    yield page, events
    context.close()


@pytest.fixture
def reader(loaded_page):
    page, events = loaded_page
    (reader := CalculatorReader(page)).click("#clear")
    yield reader
    # The browser itself requests the icon when the address changes.
    remaining, events[:] = [x for x in events if not re.match(r"data:|.*/icon\.svg$", x)], []
    assert remaining == []


def list_tokens(text):
    """Return the numbers and the signs in `text`, which two typesetters must agree on."""
    return re.findall(r"\d+(?:\.\d+)?|[−+×=≈]", unicodedata.normalize("NFKC", text))


def assert_steps_match(reader, work):
    expected = BeautifulSoup(render_markdown(work._repr_markdown_()), "html.parser")
    tokens = list_tokens(expected.get_text(" "))
    # On the phone, wide matrices and tables are in blocks of columns, which changes the order.
    fitted = BeautifulSoup(reader.page.inner_html("#step-list"), "html.parser")
    for table in fitted.select(".split"):
        table.decompose()
    assert Counter(list_tokens(fitted.get_text(" "))) >= Counter(tokens)
    assert reader.page.evaluate(FIND_HIDDEN_SCRIPT) == []
    reader.page.evaluate("resetLayout()")
    actual = BeautifulSoup(reader.page.inner_html("#step-list"), "html.parser")
    assert list_tokens(actual.get_text(" ")) == tokens
    assert not re.search(r"[$\\]", actual.text)
    characters = set("".join(math.text for math in actual("math")))
    assert characters - set(MATH_CHARACTERS) <= {"\N{FUNCTION APPLICATION}"}


def test_eight_pasted_rows_lead_to_the_steps_and_to_a_planted_error(reader):
    reader.paste(POINTS_TEXT)
    assert reader.page.locator("#table-preview tbody tr").count() == 8
    assert "−6.867+3.148X1−1.656X2" in reader.read_text("#equation")
    assert "The ANOVA table" in reader.read_text("#step-list")
    assert reader.page.evaluate(FIND_HIDDEN_SCRIPT) == []
    # Σx1y is 1162.5. The slope is worked correctly from the wrong sum.
    reader.fill({"value:s11": "263.875", "value:s1y": "1152.5", "value:b1": "2.975"})
    assert re.search(r"first error is in Σx₁y.*1152\.5.*1162\.5", reader.read_text("#verdict"))
    box = reader.page.locator("#verdict").bounding_box()
    assert 0 < box["y"] < box["y"] + box["height"] < PHONE["height"]
    fields = [reader.page.locator(f"[data-key='value:{name}']") for name in ("s11", "s1y", "b1")]
    assert [x.get_attribute("data-status") for x in fields] == ["correct", "wrong", "follows"]
    assert "corrected sums" in reader.read_text("#marked-step h3")
    reader.fill({"value:s1y": "1,162.5", "value:b1": "3,1479"})
    assert reader.page.get_attribute("#verdict", "data-status") == "correct"


@pytest.mark.parametrize("seed", range(6))
def test_page_and_package_agree_on_seeded_tables(reader, seed):
    generator, names = np.random.default_rng(seed), ["y", "a", "b", "c"][: 2 + seed % 3]
    values = generator.normal(20, 15, (7 + seed, len(names))).round(seed % 3)
    data, at = pd.DataFrame(values, columns=names), dict.fromkeys(names[1:], 2.5)
    predictors, intercept = names[1:], seed != 4
    reader.paste(data.to_csv(index=False))
    if seed == 3:
        reader.page.get_by_text("Add a square or a product").click()
        reader.click("#add-product")
        predictors.append(("a", "a"))
    if not intercept:
        reader.click("[name=intercept]")
    reader.fill({**{f"at:{name}": value for name, value in at.items()}, "level": 90})
    if intercept and len(predictors) <= 2:
        work = mlr.by_hand(data, "y", predictors, at, inference=True, level=0.9)
    else:
        work = mlr.normal_equation(data, "y", predictors, at, intercept, inference=True, level=0.9)
    assert_steps_match(reader, work)
    b1 = f"{1.1 * float(work.coefficients['a']):.4f}"
    reader.fill({"value:b1": b1})
    assert work.check_values(b1=b1).hint in reader.read_text("#verdict")


@pytest.mark.parametrize("method", ["hand", "matrices"])
def test_every_value_has_a_field_and_a_step(reader, method):
    reader.paste(POINTS_TEXT)
    reader.click(f"[name=method][value={method}]")
    reader.fill({"at:X1": 70, "at:X2": 20})
    derive = mlr.by_hand if method == "hand" else mlr.normal_equation
    work = derive(POINTS, "y", ["X1", "X2"], {"X1": 70, "X2": 20}, inference=True)
    names = [quantity.name for quantity in work.list_quantities()]
    fields = reader.page.locator("#value-fields .field")
    assert set(fields.evaluate_all("all => all.map(x => x.dataset.key.slice(6))")) == set(names)
    script = "([names, steps]) => names.filter((name) => findStepIndex(name, steps) < 0)"
    assert reader.page.evaluate(script, [names, [step.markdown for step in work.steps]]) == []


def test_matrix_is_a_grid_that_marks_the_wrong_entry(reader):
    reader.paste(POINTS_TEXT)
    reader.click("[name=method][value=matrices]")
    assert reader.page.evaluate(FIND_HIDDEN_SCRIPT) == []
    reader.paste("8 555 145\n555 38767 9859\n145 9859 2832", "[name='value:xtx:0:0']")
    wrong_field = reader.page.locator("#values [aria-invalid=true]")
    assert wrong_field.get_attribute("aria-label") == "XᵀX, row 3, column 3"
    assert "2823" in reader.read_text("#verdict")


def test_given_sums_need_one_triangle_and_impossible_ones_are_refused(reader):
    reader.click("[name=source][value=sums]")
    sums = {"xtx:0:0": 6, "xtx:0:1": 21, "xtx:1:1": 91, "xty:0": 48, "xty:1": 203, "yty": 462}
    reader.fill({f"sum:{name}": value for name, value in sums.items()})
    assert_steps_match(reader, mlr.solve_from_sums([[6, 21], [21, 91]], [48, 203], 462))
    reader.fill({"sum:xtx:1:1": 19})
    assert "No data could give" in reader.read_text("#source-message")
    assert not reader.page.is_visible("#results")


def test_controls_settle_names_people_and_thousands(reader):
    rows = ["Ann Lee 245,000 14", "Bo 312,000 16", "Cy de Vries 279,000 17", "Di 308,000 19"]
    reader.paste("\n".join(["Owner House price Floor area", *rows]))
    assert reader.read_text("#source-message").startswith("Line 1 ")
    reader.fill({"names": "Owner, House price, Floor area"})
    assert reader.read_text("#source-message").startswith("Line 2: 245,000")
    reader.click("#source-message button:has-text('point')")
    data = {"House price": [245_000, 312_000, 279_000, 308_000], "Floor area": [14, 16, 17, 19]}
    assert_steps_match(reader, mlr.by_hand(data, "House price", ["Floor area"], inference=True))
    reader.page.select_option("[name=response]", "Floor area")
    reader.wait_for_result()
    assert_steps_match(reader, mlr.by_hand(data, "Floor area", ["House price"], inference=True))


def test_pasted_text_stays_text(reader):
    names = ["<img src=x onerror=alert(1)>", r"$\frac{a}$ *b* [c](d) www.e.org", "__proto__"]
    reader.paste(POINTS.set_axis(names, axis=1).to_csv(sep="\t", index=False))
    for selector in ("#table-preview", "#equation", "#step-list"):
        assert all(name in reader.read_text(selector) for name in names)
    assert reader.page.locator("#workspace :is(img, em, a[href*='e.org'])").count() == 0


def test_table_past_the_limit_is_refused_and_hides_the_last_result(reader):
    reader.paste(POINTS_TEXT)
    reader.paste("y x\n" + "1 2\n" * 1100)
    assert "The limit is 1,000 rows" in reader.read_text("#source-message")
    assert not reader.page.is_visible("#results")


def test_plane_rotates_and_residuals_are_drawn_to_scale(reader):
    reader.paste(POINTS_TEXT)
    plane, residual_plot = ViewReader(reader.page, 0), ViewReader(reader.page, 1)
    residuals = mlr.fit(POINTS, "y", ["X1", "X2"]).residuals
    for view, axis in ((plane, "z"), (residual_plot, "y")):
        lengths = np.diff(view.read_segments()[..., 1]).ravel() / view.read_axis(axis)[2][1]
        assert sorted(lengths) == pytest.approx(sorted(residuals), abs=0.02)
    plane.scene.focus()
    segments = plane.read_segments()
    reader.page.keyboard.press("ArrowRight")
    assert abs(plane.read_segments() - segments).max() > 1


def test_print_has_the_steps_and_no_controls(reader):
    reader.paste(POINTS_TEXT)
    reader.page.emulate_media(media="print")
    visible = reader.page.locator("#calculator :is(input, textarea, button, select):visible")
    control_count, text = visible.count(), reader.page.inner_text("article")
    reader.page.emulate_media(media="screen")
    assert control_count == 0 and "Step 1." in text and "The ANOVA table" in text


def test_link_opens_its_table_and_earlier_work_can_be_restored(reader):
    reader.paste(POINTS_TEXT)
    for response in ("rooms", "price"):
        table = mlr.load("houses").to_csv(sep="\t", index=False)
        fragment = urlencode({"table": table, "response": response})
        reader.page.evaluate("fragment => (location.hash = fragment)", fragment)
        reader.page.wait_for_function("() => !location.hash")
        reader.wait_for_result()
    assert "255.5" in reader.read_text("#equation")
    reader.click("#restore")
    assert reader.page.input_value("textarea") == POINTS_TEXT


def test_page_and_worker_cannot_reach_another_origin(loaded_page, tmp_path):
    paths, (page, events) = [], loaded_page

    class RecordingHandler(QuietHandler):
        def log_message(self, *_):
            paths.append(self.path)

    script = "url => fetch(url, { mode: 'no-cors' }).then(() => 'sent', () => 'blocked')"
    with serve_directory(tmp_path, RecordingHandler) as other_origin:
        results = [scope.evaluate(script, other_origin) for scope in (page, *page.workers)]
    events.clear()
    assert results == ["blocked", "blocked"] and paths == []


def test_work_survives_a_reload_and_shows_progress_meanwhile(loaded_page, url):
    page, events = loaded_page
    (reader := CalculatorReader(page)).click("#clear")
    reader.paste(POINTS_TEXT)
    reader.fill({"value:s": "5.043"})
    verdict = reader.read_text("#verdict")
    page.reload()
    assert page.is_visible("#loading progress") and page.input_value("textarea") == POINTS_TEXT
    reader.wait_for_result()
    assert reader.read_text("#verdict") == verdict and page.is_visible("[name='value:s']")
    root = url.removesuffix(PAGE_NAME)
    assert all(event.startswith((root, "blob:", "data:")) for event in events)
    events.clear()


def test_page_opened_from_disk_gives_the_command_that_serves_it(browser, site):
    with browser.new_page() as page:
        page.goto((site / PAGE_NAME).as_uri())
        assert "python -m http.server" in page.inner_text("article")
        assert not page.is_visible("textarea")


def test_missing_runtime_is_reported(browser, site):
    class IncompleteHandler(QuietHandler):
        def translate_path(self, path):
            return super().translate_path(path.replace(".wasm", ".missing"))

    with serve_directory(site, IncompleteHandler) as root, browser.new_page() as page:
        page.goto(root + PAGE_NAME)
        page.get_by_text("The calculator could not load").wait_for()
