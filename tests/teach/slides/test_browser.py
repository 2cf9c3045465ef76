"""Decks in a real browser at 1280 × 720, with the network blocked."""

import re

import pytest

import mlr_helpers as mlr
from mlr_helpers.teach.course import list_deck_notebooks
from mlr_helpers.teach.slides.page import build_deck
from tests.support.browser import DeckPage
from tests.support.decks import make_code_cell, make_markdown_cell, make_png, write_notebook

TALK_CELLS = [
    make_markdown_cell("# Title", "slide"),
    make_markdown_cell("## Question", "slide"),
    make_markdown_cell("Wait for them.", "notes"),
    make_markdown_cell("Answer: $b_1$", "fragment"),
    make_markdown_cell("## Figure", "slide"),
    make_code_cell("plot()", "-", {"image/png": make_png()}, alt="A plane"),
]
LINES = "\n\n".join(f"Line {number}." for number in range(30))


@pytest.fixture
def open_deck(browser, tmp_path):
    """Open the deck of `notebook` or `cells`, with `injected_html` added to its first slide."""

    def build_and_open(*cells, notebook=None, injected_html=""):
        html = build_deck(notebook or write_notebook(tmp_path / "talk.ipynb", *cells)).html
        path = tmp_path / "my deck.html"
        path.write_text(html.replace("</h1>", f"</h1>{injected_html}", 1), encoding="utf-8")
        return DeckPage(browser, path)

    yield build_and_open
    for context in browser.contexts:
        context.close()


def count_pdf_pages(deck):
    pdf = deck.page.pdf(prefer_css_page_size=True)
    return len(re.findall(rb"/Type\s*/Page\b", pdf))


@pytest.mark.parametrize("lesson", list_deck_notebooks(), ids=lambda path: path.stem)
def test_lesson_deck_has_no_layout_problems(open_deck, lesson):
    deck = open_deck(notebook=lesson)
    assert deck.find_problems() == []
    assert 15 <= deck.slide_count <= 35
    assert deck.page.locator("aside.notes").count() > 0
    assert deck.page.locator(".fragment").count() > 0
    assert count_pdf_pages(deck) == deck.slide_count


@pytest.mark.parametrize(
    ("injected_html", "expected_problem"),
    [
        ('<img alt="a" src="https://example.invalid/a.png">', "outside request"),
        ('<img alt="a" src="beside.png">', "slide 1: broken image"),
        ("<script>undefined.call()</script>", "script error"),
        (r"<p>\frac{1}{2}</p>", "slide 1: raw TeX"),
        ("<p>$b_1$</p>", "slide 1: raw TeX"),
        ("<p>&lt;!-- check: 1</p>", "slide 1: a check comment"),
        ('<div style="height: 800px">tall</div>', "slide 1: overflows"),
        ('<div style="width: 1400px">wide</div>', "slide 1: overflows"),
    ],
)
def test_inspection_detects_injected_defect(open_deck, injected_html, expected_problem):
    assert any(
        problem.startswith(expected_problem)
        for problem in open_deck(*TALK_CELLS, injected_html=injected_html).find_problems()
    )


def test_inspection_detects_illegibly_small_content(open_deck):
    deck = open_deck(
        make_markdown_cell(LINES, "slide"),
        make_markdown_cell(f"$${' + '.join(['x_1'] * 40)}$$", "slide"),
        make_code_cell("x" * 150, "slide"),
        make_markdown_cell(LINES[:90], "slide"),
        make_code_cell("plot()", "-", {"image/png": make_png()}),
    )
    problems = "\n".join(deck.find_problems())
    for number in (1, 2, 3):
        assert f"slide {number}: too small" in problems
    assert "slide 4: too small: a figure" in problems
    assert "slide 4: no alt text" in problems
    assert "overflows" not in problems


def test_fragment_shrinks_only_as_needed(open_deck):
    deck = open_deck(
        make_markdown_cell("## Long line", "slide"), make_code_cell("x" * 85, "fragment")
    )
    assert deck.find_problems() == []


def test_derivation_is_revealed_line_by_line(open_deck):
    step = mlr.by_hand(mlr.load("eight_points"), "y", ["X1", "X2"]).step(6)
    deck = open_deck(make_code_cell("", "slide", {"text/markdown": step._repr_markdown_()}))
    lines = deck.page.locator("math > mtable > mtr")
    assert lines.count() > 1
    for visible_count in range(lines.count() + 1):
        assert sum(line.is_visible() for line in lines.all()) == visible_count
        deck.page.keyboard.press("Space")
    assert deck.find_problems() == []


def test_long_section_without_slide_types_is_split(open_deck):
    deck = open_deck(make_markdown_cell(f"## Long\n\n{LINES}"))
    assert deck.slide_count > 2
    assert deck.find_problems() == []
    assert deck.page.locator(".content p").all_text_contents() == LINES.split("\n\n")


def test_split_list_keeps_numbering(open_deck):
    deck = open_deck(
        make_markdown_cell(
            "## Long\n\n" + "".join(f"1. item {number}\n" for number in range(1, 25))
        )
    )
    assert deck.find_problems() == []
    script = (
        "items => items.map(li => li.parentNode.start + [...li.parentNode.children].indexOf(li))"
    )
    assert deck.page.locator(".content li").evaluate_all(script) == list(range(1, 25))


def test_large_attachment_and_long_url_fit(open_deck):
    cell = make_markdown_cell(
        f"## Mine\n\n![a](attachment:a.png)\nFrom https://example.org/{'a' * 90}", "slide"
    )
    cell.attachments = {"a.png": {"image/png": make_png(1600, 1200)}}
    assert open_deck(cell).find_problems() == []


def test_keyboard_reveals_answer_after_question(open_deck):
    deck = open_deck(*TALK_CELLS)
    page, answer = deck.page, deck.page.locator(".fragment")
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".present h2") == "Question"
    assert not answer.is_visible()
    page.keyboard.press("Space")
    answer.wait_for(state="visible")
    page.keyboard.press("PageDown")
    assert page.inner_text(".present h2") == "Figure"
    assert page.locator(".present img").bounding_box()["height"] > 500
    page.keyboard.press("Home")
    assert page.inner_text(".present h1") == "Title"
    assert deck.find_problems() == []


def test_slide_number_can_be_typed_slowly(open_deck):
    page = open_deck(*(make_markdown_cell(f"## Topic {n}", "slide") for n in range(1, 23))).page
    page.keyboard.type("g2")
    page.locator(".present").get_by_text("Topic 2").wait_for()
    page.wait_for_timeout(50)  # reveal.js closes the field 1 ms after it loses the focus
    page.keyboard.type("0\n")
    assert page.inner_text(".present h2") == "Topic 20"


def test_speaker_view_shows_notes_from_file_url(open_deck):
    deck = open_deck(*TALK_CELLS)
    deck.page.keyboard.press("ArrowRight")
    assert not deck.page.get_by_text("Wait for them.").first.is_visible()
    with deck.page.expect_popup() as popup:
        deck.page.keyboard.press("s")
    popup.value.locator(".speaker-controls-notes").get_by_text("Wait for them.").wait_for()
    for view, expected_text in [("current", "Question"), ("upcoming", "Answer")]:
        frame = popup.value.frame_locator(f"#{view}-slide iframe")
        frame.locator(".present .content").get_by_text(expected_text).wait_for()
    assert deck.errors == []


def test_printing_shows_all_fragments_and_no_notes(open_deck):
    deck = open_deck(*TALK_CELLS)
    assert count_pdf_pages(deck) == 3
    deck.page.emulate_media(media="print")
    assert deck.page.locator(".fragment").is_visible()
    assert not deck.page.locator("aside.notes").is_visible()


def test_period_after_formula_never_starts_line(open_deck):
    deck = open_deck(make_markdown_cell("Words and $x_1 = X_1$. More words", "slide"))
    failing_widths = deck.page.evaluate("""() => {
      const paragraph = document.querySelector(".content p");
      const formula = paragraph.querySelector("math"), period = new Range();
      period.setStart(formula.nextSibling, 0);
      period.setEnd(formula.nextSibling, 1);
      return [...Array(500).keys()].map((k) => 200 + k).filter((width) => {
        paragraph.style.width = `${width}px`;
        return period.getBoundingClientRect().left < formula.getBoundingClientRect().right - 1;
      });
    }""")
    assert failing_widths == []


def test_font_size_commands_do_not_compound(open_deck):
    deck = open_deck(make_markdown_cell(r"$$a_b \Large c \small d \normalsize e_{\Huge f}$$"))
    script = "symbols => symbols.map(symbol => parseFloat(getComputedStyle(symbol).fontSize))"
    normal, subscript, *sizes = deck.page.locator("mi").evaluate_all(script)
    expected = [1.2 * normal, 0.9 * normal, normal, 2.07 * subscript]
    assert sizes == pytest.approx(expected, rel=0.01)
