"""The whole course's site, built once, in a real browser: served under a sub-path and as files."""

import gzip
import io
import json
import math
import random
import re
import subprocess
from contextlib import contextmanager
from functools import cache
from itertools import product
from pathlib import Path
from unicodedata import normalize
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit
from zipfile import ZipFile

import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import mlr_helpers as mlr
from mlr_helpers.teach import course
from mlr_helpers.teach.exercises import Choice, Function, Matching, Numbers, Order
from mlr_helpers.teach.exercises.answers import to_numbers
from mlr_helpers.teach.exercises.assignment import load_lesson
from mlr_helpers.teach.site.calculator.page import CALCULATOR_PAGE
from mlr_helpers.teach.site.output import write_site
from mlr_helpers.teach.site.pages import build_site
from mlr_helpers.teach.writers import site as site_writer
from mlr_helpers.teach.writers.answer_keys import export_key
from tests.support.site import LAPTOP, PHONE, serve_directory
from tests.support.views import ViewReader

VARIANTS = site_writer.VARIANTS[:3]  # each set's figures take two seconds
SUB_PATH = "my course"
LESSON = course.LESSONS[0]
NOTEBOOKS = [name.removesuffix(".ipynb") for name in course.COURSE_FILES if ".ipynb" in name]
PAGES = [*NOTEBOOKS, "glossary", "slides", "notebooks"]
# Returns what is outside the page's width, is cut off by an element that scrolls, or is tiny.
FIND_OVERFLOW_SCRIPT = """async () => {
  document.querySelectorAll("details").forEach((details) => (details.open = true));
  document.body.offsetWidth;
  await document.fonts.ready;
  fitToWidth();
  const { clientWidth, scrollWidth } = document.documentElement;
  const isCutOff = (item) => item.getBoundingClientRect().right > clientWidth + 1
    || (item.matches(".scrollable, pre") && item.scrollWidth > item.clientWidth + 1)
    || +(item.style.getPropertyValue("--scale") || 1) < (item.matches("pre") ? 0.4 : 0.65);
  const elements = [...document.querySelectorAll("article *:not(.scrollable *, pre *, math *)")];
  const describe = (item) => `${item.localName} ${item.style.cssText}: ${item.textContent}`;
  const problems = elements.filter(isCutOff).map((item) => describe(item).slice(0, 120));
  return scrollWidth > clientWidth ? ["the page scrolls sideways", ...problems] : problems;
}"""
LIST_RESOURCES_SCRIPT = "performance.getEntriesByType('resource').map((entry) => entry.name)"
# An instruction that only a running notebook can follow.
NOTEBOOK_INSTRUCTION = re.compile(
    r"\b(edit|run|re-?run|execute|change)\b[^.:]{0,40}\b(cells? (above|below|again)|in a cell)"
    r"|\b(edit|run|re-?run|execute)\b (\w+ ){0,3}cells?\b"
    r"|Shift\s*\+\s*Enter|Run All|Restart Kernel",
    re.IGNORECASE,
)
GRADE_SCRIPT = """([index, name, texts]) => JSON.stringify(JSON.parse(texts).map((row) => {
  // test_follow_through.py compares the marks for follow-through.
  const key = { ...VARIANTS[index].keys[name], programs: {} };
  const { marks, hint, detail } = gradeNumbers(key, row.map(parseNumber));
  return [marks, hint, detail];
}))"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    directory = tmp_path_factory.mktemp("host") / SUB_PATH
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site_writer, "VARIANTS", VARIANTS)
        write_site(build_site(course.NOTEBOOK_DIRECTORY).files, directory)
    return directory


@pytest.fixture(scope="module")
def urls(site):
    """The site's root, by URL scheme."""
    with serve_directory(site.parent) as root:
        yield {"http": f"{root}{SUB_PATH.replace(' ', '%20')}/", "file": f"{site.as_uri()}/"}


@contextmanager
def open_page(browser, urls):
    """Yield a new page, and a list of its outside requests, missing files and script errors."""
    context, errors = browser.new_context(viewport=LAPTOP), []
    allowed = (*urls.values(), "data:", "blob:")
    page = context.new_page()
    page.on("request", lambda item: item.url.startswith(allowed) or errors.append(item.url))
    page.on("response", lambda item: item.status < 400 or errors.append(item.url))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda message: message.type != "error" or errors.append(message.text))
    with context:
        yield page, errors


@pytest.fixture
def page(browser, urls):
    with open_page(browser, urls) as (page, errors):
        yield page
    assert errors == []


@pytest.fixture(scope="module")
def module_page(browser, urls):
    with open_page(browser, urls) as page_and_errors:
        yield page_and_errors


@pytest.fixture
def reused_page(module_page):
    """Like `page`, but faster, because it keeps its process and its storage between tests."""
    page, errors = module_page
    errors.clear()
    page.set_viewport_size(LAPTOP)
    yield page
    page.goto("about:blank")
    assert errors == []


@cache
def parse_page(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


@cache
def get_gzipped_size(path):
    return len(gzip.compress(path.read_bytes(), 6))


def generate_variant(lesson, index):
    return load_lesson(lesson).generate_variant(VARIANTS[index])


def select_variant(page, index):
    page.select_option("#variant", str(index))
    page.locator(f"#exercise-header[data-variant='{index}']").wait_for()


def submit_answer(form, values):
    """Type or select `values`, press Enter, and return the feedback."""
    if isinstance(values, str):
        form.locator(f"input[value={values}]").check()
    else:
        for field, value in zip(form.locator("input").all(), values, strict=True):
            field.fill(str(value))
    form.locator("button").press("Enter")
    return form.locator(".feedback").inner_text()


def test_links_resolve_and_figures_have_alt_text(site):
    paths = [path for path in site.rglob("*.html") if path.parent.name != "slides"]
    documents = {path: parse_page(path) for path in paths}
    ids = {path: [tag["id"] for tag in soup(id=True)] for path, soup in documents.items()}
    problems = []
    for path, soup in documents.items():
        for tag in [*soup(href=True), *soup(src=True)]:
            url = urlsplit(urljoin(path.as_uri(), tag.get("href") or tag["src"]))
            if url.scheme != "file":
                problems += [] if tag.name == "a" else [f"{path.name} requests {url.geturl()}"]
                continue
            target = Path.from_uri(url._replace(query="", fragment="").geturl())
            is_found = target.is_relative_to(site) and target.is_file()
            if not is_found or (url.fragment and unquote(url.fragment) not in ids[target]):
                problems.append(f"{path.name} links to {url.geturl()}")
        problems += [f"{path.name}: no alt text" for image in soup("img") if not image.get("alt")]
        if len(set(ids[path])) != len(ids[path]):
            problems.append(f"{path.name} repeats an id")
    assert problems == []
    for name in NOTEBOOKS:
        soup, original = (
            documents[site / f"{name}.html"],
            course.NOTEBOOK_DIRECTORY / f"{name}.ipynb",
        )
        download = (site / name).parent / soup.select_one(".toolbar [download]")["href"]
        cells = nbformat.read(original, 4).cells
        downloaded = nbformat.read(download, 4).cells[-len(cells) :]
        if "/" in name:  # written from the question files, without outputs
            assert [cell.source for cell in downloaded] == [cell.source for cell in cells]
            continue
        assert downloaded == cells
        outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
        if name != CALCULATOR_PAGE:  # the calculator replaces the notebook's example
            assert len(soup.article("img")) >= sum("image/png" in data for data in outputs)
    assert {path.stem for path in site.glob("slides/*.html")} == set(course.DECK_NOTEBOOKS)


@pytest.mark.parametrize("name", PAGES)
def test_page_fits_a_phone_and_a_laptop(reused_page, urls, site, name):
    page = reused_page
    page.goto(f"{urls['http']}{name}.html")
    for size in (LAPTOP, PHONE):
        page.set_viewport_size(size)
        assert page.evaluate(FIND_OVERFLOW_SCRIPT) == []
    requested_urls = {page.url, *page.evaluate(LIST_RESOURCES_SCRIPT)}
    served_urls = (url for url in requested_urls if url.startswith("http"))
    paths = [site.parent / unquote(urlsplit(url).path[1:]) for url in served_urls]
    paths = [path for path in paths if "calculator" not in path.parts or name != CALCULATOR_PAGE]
    assert 0 < sum(map(get_gzipped_size, paths)) < 1_000_000


def test_wrapped_formulas_keep_their_symbols(page, urls):
    page.goto(f"{urls['http']}{LESSON}.html")
    expected = page.locator(".formula").all_text_contents()
    page.set_viewport_size(PHONE)
    page.locator(".formula-line").first.wait_for(state="attached")
    assert page.locator(".formula").all_text_contents() == expected


def test_wide_table_is_split_with_every_cell_and_its_row_label(page, urls):
    page.set_viewport_size(PHONE)
    page.goto(f"{urls['http']}exercises/08_prediction.html")
    page.evaluate(FIND_OVERFLOW_SCRIPT)
    frame = page.locator(".table-frame:has(.split)").first
    script = "all => all.map(x => [...x.rows].map(row => [...row.cells].map(c => c.textContent)))"
    whole, *blocks = (
        pd.DataFrame(x).set_index(0) for x in frame.locator("table").evaluate_all(script)
    )
    assert len(blocks) > 1 and all(block.index.equals(whole.index) for block in blocks)
    assert np.array_equal(np.hstack(blocks), whole)


@pytest.mark.parametrize("name", [LESSON, "exercises/07_diagnostics"])
def test_small_figure_says_that_it_enlarges_and_does(page, urls, name):
    page.set_viewport_size(PHONE)
    page.goto(f"{urls['http']}{name}.html")
    figure = page.locator("figure:not(:has(.mlr-view)):visible").first
    assert "Enlarge" in figure.evaluate("figure => getComputedStyle(figure, '::after').content")
    figure.click()
    page.wait_for_function("() => document.querySelector('dialog img').width > 1.5 * innerWidth")
    page.get_by_role("button", name="Close").click()
    expect(page.locator("dialog")).to_have_count(0)


def test_lesson_prints_whole(page, urls, tmp_path):
    page.goto(f"{urls['http']}06_uncertainty.html")
    page.pdf(path=tmp_path / "lesson.pdf", format="A4", margin={"left": "2cm", "right": "2cm"})
    command = ["pdftotext", "-raw", tmp_path / "lesson.pdf", "-"]
    text = re.sub(r"\W", "", subprocess.check_output(command, encoding="utf-8"))
    passages = page.locator(".answer p:not(:has(math)), .highlight pre").all_text_contents()
    lines = [line for passage in passages for line in passage.splitlines()]
    assert lines and [line for line in lines if re.sub(r"\W", "", line) not in text] == []
    assert "Skiptocontent" not in text and page.locator(".reveal[open]").count() == 0


def test_site_never_says_to_edit_or_run_a_cell(site):
    problems = []
    for name in [*PAGES, *(f"slides/{name}" for name in course.DECK_NOTEBOOKS)]:
        soup = parse_page(site / f"{name}.html")
        text = " ".join((soup.article or soup.body).get_text(" ").split())
        matches = NOTEBOOK_INSTRUCTION.finditer(text)
        problems += [f"{name}: {text[match.start() : match.end() + 40]}" for match in matches]
    assert problems == []


def test_zip_file_has_every_notebook(site):
    link = parse_page(site / "notebooks.html").article
    with ZipFile(site / link.select_one("a[download]")["href"]) as archive:
        assert {f"mlr-course/notebooks/{x}" for x in course.COURSE_FILES} < set(archive.namelist())


@pytest.mark.parametrize(
    ("name", "response"), [("02_normal_equation", "price"), (f"exercises/{LESSON}", "y")]
)
def test_table_links_to_the_calculator(page, urls, name, response):
    page.goto(f"{urls['http']}{name}.html")
    if "/" in name:
        select_variant(page, 1)
    url = urlsplit(
        page.get_by_role("link", name="Open in the calculator").first.get_attribute("href")
    )
    parameters = dict(parse_qsl(url.fragment))
    assert url._replace(fragment="").geturl() == f"{urls['http']}{CALCULATOR_PAGE}.html"
    expected = generate_variant(LESSON, 1).tables["kiosk"] if "/" in name else mlr.load("houses")
    actual = pd.read_csv(io.StringIO(parameters["table"]), sep="\t")
    pd.testing.assert_frame_equal(actual, pd.DataFrame(expected))
    assert parameters["response"] == response


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_search_lands_on_the_passage(page, urls, scheme):
    page.goto(f"{urls[scheme]}exercises/{LESSON}.html")
    page.locator("input[name=q]").fill("p value")
    page.keyboard.press("Enter")
    page.locator("#search-results a").first.wait_for()
    page.set_viewport_size(PHONE)
    page.locator("#search-results a").nth(1).click()  # the first is the glossary's entry
    page.wait_for_url("**/*.html#*")
    passage = page.locator(f"#{urlsplit(page.url).fragment}")
    expect(passage).to_be_in_viewport(timeout=30_000)
    assert "p-value" in passage.locator("strong").all_text_contents()


@pytest.mark.parametrize(
    ("query", "term", "lesson"),
    [
        ("partial F", "partial f", "10"),
        ("t test", "t.test", "06|st"),
        ("p value", "p-value", "06|st"),
        ("R squared", "r.?2|determination", "01"),
        ("R²", "r.?2|determination", "01"),
        ("heteroskedasticity", "heteroscedastic", "07"),
        ("cooks distance", "cook", "07"),
        ("what is a standardized residual?", "standardised residual", "07"),
    ],
)
def test_search_accepts_other_spellings(reused_page, urls, query, term, lesson):
    page = reused_page
    page.goto(f"{urls['file']}search.html?{urlencode({'q': query})}")
    results = BeautifulSoup(page.inner_html("#search-results"), "html.parser")("li")[:3]
    assert re.search(term, normalize("NFKC", results[0].text), re.IGNORECASE)
    assert any(re.match(lesson, result.a["href"]) for result in results)


def test_each_glossary_term_finds_its_definition_in_the_first_three_results(page, urls, site):
    glossary = parse_page(site / "glossary.html").article
    links = {x.text.removesuffix("#"): x.find_next("p")["id"] for x in glossary("h2")}
    page.goto(f"{urls['file']}search.html")
    script = """(links) => Object.entries(links).filter(([term, id]) => {
      const best = findPassages(term).results.slice(0, 3);
      return !best.some((result) => result.page === "glossary" && result.id === id);
    })"""
    assert len(links) > 200 and page.evaluate(script, links) == []


def test_guess_comes_before_the_answer_and_is_kept(page, urls):
    page.goto(f"{urls['file']}{LESSON}.html")
    guess = page.locator(".guess:has(.answer)").first
    assert not guess.locator(".answer").is_visible()
    guess.locator("[data-guess]").fill("less")
    page.keyboard.press("Enter")
    assert guess.locator(".answer").is_visible()
    page.reload()
    assert guess.locator("[data-guess]").input_value() == "less"


def test_exercises_go_from_a_wrong_answer_to_full_marks(page, urls):
    page.goto(f"{urls['file']}exercises/{LESSON}.html")
    page.get_by_role("button", name="New numbers").first.click()
    page.locator("#exercise-header[data-variant='1']").wait_for()
    questions = generate_variant(LESSON, 1).questions
    max_score = 0
    for question in questions:
        form = page.locator(f"#question-{question.name}")
        if isinstance(question, Function):
            assert "needs Python" in form.inner_text() and form.locator("a[download]").count() == 1
            continue
        if isinstance(question, Choice):
            assert form.locator("label span").all_text_contents() == list(question.order)
            answer = next(key for key, text in question.options.items() if text != question.right)
        else:
            answer = to_numbers(question.mistakes[0][1])
        feedback = submit_answer(form, answer)
        assert feedback.startswith("✗ Not yet.") and question.grade_answer(answer).hint in feedback
        assert submit_answer(form, question.get_expected_answer()).startswith("✓ Right.")
        max_score += question.marks
    score = page.locator(".score-text").first
    page.reload()
    expect(score).to_have_text(f"Marks so far: {max_score} of {max_score}")
    select_variant(page, 0)
    assert score.inner_text() == f"Marks so far: 0 of {max_score}"
    submit_answer(page.locator("#question-plot"), "A")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear my answers").click()
    assert not page.locator("#question-plot :checked").count()
    select_variant(page, 1)
    assert score.inner_text() == f"Marks so far: {max_score} of {max_score}"


def test_figure_and_worked_solution_follow_the_readers_set(page, urls):
    requested_urls = []
    page.on("request", lambda request: requested_urls.append(request.url))
    page.goto(f"{urls['http']}exercises/{LESSON}.html")
    first_figure = page.locator("article img").get_attribute("src")
    select_variant(page, 2)
    assert page.locator("article img").get_attribute("src") != first_figure
    assert not any(f"{LESSON}/1.js" in url for url in requested_urls)
    kiosk = pd.DataFrame(generate_variant(LESSON, 2).tables["kiosk"])
    slope = np.linalg.lstsq(kiosk[["X1", "X2"]].assign(one=1), kiosk["y"])[0][0]
    for _ in ("exercises", "solutions"):
        solution = page.locator("[data-slot='slopes/solution']")
        expect(solution.locator("math", has_text=f"{slope:.3f}").first).to_be_attached()
        assert not solution.locator("pre").count()
        assert not re.search("SOLUTION|✓|sheet\\.", page.locator("article").text_content())
        page.goto(f"{urls['http']}solutions/{LESSON}.html")


def test_page_marks_letters_as_python_does(page, urls):
    steps, rows = {"u": [], "v": [], "w": [0, 1]}, {"2": ["even", "prime"], "9": ["odd"]}
    choices = ["odd", "prime", "even"]
    page.goto(f"{urls['file']}exercises/{LESSON}.html")
    grade = "([key, texts]) => texts.map((text) => gradeTexts(key, [text]))"
    for question in [
        Order("steps", "", 2, steps, {"x": "It is false."}, order=list("wxvu")),
        Matching("kinds", "", 1, rows, choices, {"9": "Divide by 2."}, order=choices),
    ]:
        letters = (product(question.options, repeat=count) for count in range(1, 5))
        texts = [*map("".join, sequences) for sequences in letters]
        typed = [", ".join(text).lower() for text in texts]
        *actual, invalid = page.evaluate(grade, [export_key(question), [*typed, "A, Z"]])
        for text, verdict in zip(texts, actual, strict=True):
            result = question.grade_answer(text)
            assert verdict == {name: getattr(result, name) for name in ("marks", "hint", "detail")}
        assert "wrong format" in invalid["problem"]


def generate_answers(question, key, generator):
    """Yield answers at, beside and between the bounds of the ranges in `key`."""
    expected = question.get_expected_answer()
    mistakes = [to_numbers(values) for _, values in question.mistakes]
    bases = [expected, *(values for values in mistakes if len(values) == len(expected))]
    bases += [expected[::-1], [-value for value in expected], [None] * len(expected)]
    candidates = []
    for index, decimals in enumerate(key["decimals"]):
        ranges = [pair for rule in key["rules"] for pair in rule["ranges"][index]]
        bounds = {float(bound) for pair in ranges for bound in pair}
        values = [math.nextafter(bound, side) for bound in bounds for side in (-math.inf, math.inf)]
        # These do not come from the key, so they also find a range that it lacks.
        centres = [base[index] for base in bases if base[index] is not None]
        values += [round(centre, decimals - fewer) for centre in centres for fewer in (0, 1, 2)]
        values += [centre * generator.uniform(0.98, 1.02) for centre in centres]
        candidates.append([*bounds, *values, None, 0.0])
    yield from bases
    for index, values in enumerate(candidates):
        for value in values:
            for base in (expected, generator.choice(bases)):
                yield [*base[:index], value, *base[index + 1 :]]
    for _ in range(20):
        yield [generator.choice(values) for values in candidates]


@pytest.mark.parametrize("lesson", course.LESSONS)
def test_page_and_python_give_the_same_verdicts(reused_page, urls, lesson):
    page = reused_page
    page.goto(f"{urls['file']}exercises/{lesson}.html")
    generator, answer_count = random.Random(lesson), 0
    for index in (0, generator.randrange(1, len(VARIANTS))):
        select_variant(page, index)
        exported = json.loads(page.evaluate("index => JSON.stringify(VARIANTS[index])", index))
        part = generate_variant(lesson, index)
        for question in part.questions:
            if not (isinstance(question, Numbers) and (key := exported["keys"].get(question.name))):
                continue
            answers = list(generate_answers(question, key, generator))
            texts = [["" if value is None else repr(value) for value in row] for row in answers]
            actual = page.evaluate(GRADE_SCRIPT, [index, question.name, json.dumps(texts)])
            for answer, verdict in zip(answers, json.loads(actual), strict=True):
                result = question.grade_answer(answer)
                assert verdict == [result.marks, result.hint, result.detail], (
                    question.name,
                    answer,
                )
            answer_count += len(answers)
        for name, columns in part.tables.items():
            if (table := page.locator(f".data[data-name='{name}'] table").first).count():
                text = table.evaluate("table => formatTable(table, ',')")
                expected = pd.DataFrame(columns).reset_index(drop=True)
                actual = pd.read_csv(
                    io.StringIO(text),
                    dtype=dict(expected.dtypes),
                    keep_default_na=False,  # an empty cell of a text column is ""
                    na_values={column: ["", "NaN"] for column in expected.select_dtypes("number")},
                )
                pd.testing.assert_frame_equal(actual, expected, rtol=1e-12)
    assert answer_count > 100


def test_typed_numbers_are_parsed_or_rejected(page, urls):
    page.goto(f"{urls['file']}exercises/{LESSON}.html")
    valid = {"−2.5": -2.5, " -11 / 4 ": -2.75, ".5": 0.5, "5.": 5, "+1E3": 1000, "１２": 12}
    assert page.evaluate("texts => texts.map(parseNumber)", list(valid)) == list(valid.values())
    invalid = ["1,5", "1 000", "1/0", "1/2/3", "0x10", "2²", "1½", "Infinity", "-", "1/", "abc"]
    assert all(page.evaluate("texts => texts.map(parseNumber).map(Number.isNaN)", invalid))
    form = page.locator("form:has(.fields)").first
    form.locator("input").first.fill("1,5")
    page.keyboard.press("Enter")
    assert re.match(".*wrong format.*use a point", form.locator(".feedback").inner_text())


@pytest.mark.parametrize("scheme", ["http", "file"])
def test_table_and_notebook_download(page, urls, scheme):
    page.goto(f"{urls[scheme]}exercises/{LESSON}.html")
    data = page.locator(".data:has(.data-buttons)").first
    expected = generate_variant(LESSON, 0).tables[data.get_attribute("data-name")]
    with page.expect_download() as download:
        data.get_by_role("button", name="Download CSV").click()
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), pd.DataFrame(expected))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download notebook").click()
    assert download.value.suggested_filename == f"{LESSON}_exercises.ipynb"
    original = course.NOTEBOOK_DIRECTORY / f"exercises/{LESSON}.ipynb"
    actual, expected = (nbformat.read(path, 4).cells for path in (download.value.path(), original))
    assert [cell.source for cell in actual] == [cell.source for cell in expected]


def test_table_is_copied_with_tabs(page, urls):
    page.goto(f"{urls['file']}exercises/{LESSON}.html")
    data = page.locator(".data:has(.data-buttons)").first
    expected = generate_variant(LESSON, 0).tables[data.get_attribute("data-name")]
    data.get_by_role("button", name="Copy").click()
    data.get_by_role("button", name="Copied").wait_for()
    page.evaluate("document.querySelector('article').append(document.createElement('textarea'))")
    page.locator("textarea").press("ControlOrMeta+v")
    pasted = io.StringIO(page.locator("textarea").input_value())
    pd.testing.assert_frame_equal(pd.read_csv(pasted, sep="\t"), pd.DataFrame(expected))


def test_phone_menu_works_by_keyboard(page, urls):
    page.set_viewport_size(PHONE)
    page.goto(f"{urls['http']}index.html")
    search_field = page.locator("input[name=q]")
    assert not search_field.is_visible()
    for key in ("Tab", "Tab", "Enter", "Tab"):  # past the skip link, open the menu, past the title
        page.keyboard.press(key)
    assert search_field.evaluate("field => field === document.activeElement")
    page.keyboard.press("Escape")
    assert not search_field.is_visible()
    assert page.evaluate("document.activeElement.ariaLabel") == "Menu and search"


def test_plane_rotates_on_a_lesson_page(page, urls, site):
    name = next(n for n in course.LESSONS if "mlr-view" in (site / f"{n}.html").read_text("utf-8"))
    page.goto(f"{urls['file']}{name}.html")
    page.evaluate("document.querySelectorAll('.reveal').forEach((item) => (item.open = true))")
    view = ViewReader(page)
    view.scene.focus()
    segments = view.read_segments()
    page.keyboard.press("ArrowRight")
    assert abs(view.read_segments() - segments).max() > 1
