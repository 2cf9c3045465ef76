"""`mlr book` on a small, edited copy of the course, read back from the PDF."""

import re
import shutil
import subprocess
from contextlib import chdir

import pytest

from mlr_helpers.teach import course
from mlr_helpers.teach.exercises.assignment import load_assignment
from tests.support.decks import make_code_cell, make_markdown_cell, make_png, write_notebook
from tests.support.notebooks import run_cli

pytestmark = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
LESSON = course.LESSONS[0]
START_TEXT = f"""# A small course

Read [the last section]({LESSON}.ipynb#Leftovers) and [my notes](notes.ipynb).

Practice: [exercises](exercises/{LESSON}.ipynb), [solutions](solutions/{LESSON}.ipynb)

## Glossary

| Term | Also called | Meaning |
|---|---|---|
| Residual | leftover part | The response minus its fitted value |
"""
TYPST_CODE = "#read(“book.typ”) @label <x> $5 // text"
WIDE_FORMULA = " + ".join(str(1000 + index) for index in range(24))


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    write_notebook(directory / course.START_PAGE, make_markdown_cell(START_TEXT))
    escaped_code = re.sub("[“”]", '"', TYPST_CODE.replace("<", "&lt;"))
    write_notebook(
        directory / f"{LESSON}.ipynb",
        make_markdown_cell(f"# First lesson\n\n{escaped_code}", "slide"),
        make_markdown_cell("## A guess\n\n> Up or down?", "slide"),
        make_markdown_cell("It goes sideways.", "fragment"),
        make_code_cell("plt.plot(secret_x)", "slide", {"image/png": make_png()}, alt='A "plane"'),
        make_code_cell("press_shift_enter()", tags=["notebook-only"]),
        make_markdown_cell("## Wait\n\n> Left or right?\n\n[Later](#Later) says.", "slide"),
        make_markdown_cell("## Later\n\nIt goes left.\n\n1. First list", "slide"),
        make_markdown_cell("1. Second list", "notes"),
        make_markdown_cell(f"## Leftovers\n\nA **residual**.\n\n$${WIDE_FORMULA}$$", "slide"),
    )
    return directory


def build_pages(directory, *options):
    with chdir(directory):
        assert run_cli("book", "--out", "course.pdf", *options) == 0
    text = subprocess.check_output(["pdftotext", "-raw", directory / "course.pdf", "-"]).decode()
    return [" ".join(page.split()) for page in text.replace("\N{WORD JOINER}", "").split("\f")]


@pytest.fixture(scope="module")
def pages(directory):
    return build_pages(directory)


def find_page(pages, text):
    """Return the number of the only page that contains `text`."""
    [number] = [number for number, page in enumerate(pages, start=1) if text in page]
    return number


def test_contents_references_and_index_give_the_right_page(pages):
    number, glossary = find_page(pages, "A residual."), find_page(pages, "minus its fitted")
    assert re.search(rf"Leftovers[ .]+{number}\b", pages[1])
    assert find_page(pages, f"the last section (p. {number}) and my notes.")
    assert find_page(pages, f"see Residual, {number}, {glossary} Residual, {number}, {glossary}")
    assert pages[number - 1].startswith("First lesson") and pages[number - 1].endswith(str(number))


def test_answer_to_a_guess_is_on_the_next_page(pages):
    assert find_page(pages, "It goes sideways.") == find_page(pages, "Up or down?") + 1
    assert find_page(pages, "It goes left.") == find_page(pages, "Left or right?") + 1


def test_adjacent_lists_are_numbered_separately(pages):
    assert find_page(pages, "1. First list 1. Second list")


def test_text_stays_text_and_no_digit_leaves_the_page(pages):
    assert find_page(pages, TYPST_CODE)
    assert WIDE_FORMULA.replace(" ", "") in "".join(pages).replace(" ", "")
    assert not re.search("secret_x|press_shift_enter", "".join(pages))


def test_answers_are_at_the_back_unless_omitted(pages, directory):
    slope = f"{load_assignment(LESSON).questions[1].key['b1']:.3f}".lstrip("-")
    first_answer = min(number for number, page in enumerate(pages, start=1) if slope in page)
    assert first_answer > find_page(pages, "Give the two slopes and the ratio")
    text = "".join(build_pages(directory, "--no-solutions", "--paper", "Letter"))
    assert "Question 2" in text and slope not in text and "Answers" not in text
    assert "solutions (p." in "".join(pages) and "solutions" not in text
    assert b"(letter)" in subprocess.check_output(["pdfinfo", directory / "course.pdf"])


def test_another_file_is_not_overwritten(tmp_path, capsys):
    (path := tmp_path / "thesis.pdf").write_bytes(b"%PDF-1.7 mine")
    assert run_cli("book", "--out", path) == 1
    assert "is not a generated book" in capsys.readouterr().err
    assert path.read_bytes() == b"%PDF-1.7 mine"
