"""`mlr site` in a small, edited copy of the course."""

import shutil
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup

from mlr_helpers.teach import course
from mlr_helpers.teach.site.pages import build_site
from mlr_helpers.teach.writers import site as exercises
from tests.support.decks import make_code_cell, make_markdown_cell, make_png, write_notebook
from tests.support.notebooks import run_cli

LESSON = course.LESSONS[0]
FIGURE = {"image/png": make_png()}
START_TEXT = f"""# A course on `<b>`

[exercises](exercises/{LESSON}.ipynb), [solutions](solutions/{LESSON}.ipynb)

[A section]({LESSON}.ipynb#Guess-first) and [my notes](notes.ipynb)

## Glossary

| Term | Synonyms | Meaning |
|---|---|---|
| Residual | error | The response minus its fitted value |

## After the glossary
"""


@pytest.fixture
def directory(tmp_path, monkeypatch):
    """A course of one lesson, which is the working directory."""
    directory = tmp_path / "course"
    write_notebook(directory / course.START_PAGE, make_markdown_cell(START_TEXT))
    write_lesson(directory, make_markdown_cell("## Guess first"))
    write_exercises(directory, make_code_cell('b1 = b2 = ...\nsheet.check("slopes", [b1, b2])'))
    (directory / "solutions").mkdir()
    shutil.copy(course.NOTEBOOK_DIRECTORY / f"solutions/{LESSON}.ipynb", directory / "solutions")
    monkeypatch.chdir(directory)
    monkeypatch.setattr(exercises, "VARIANTS", exercises.VARIANTS[:2])
    return directory


def write_lesson(directory, *cells):
    write_notebook(directory / f"{LESSON}.ipynb", make_markdown_cell("# Edited", "slide"), *cells)


def write_exercises(directory, *cells):
    first_cells = [
        make_markdown_cell("# Exercises\n\nRun `sheet.check`."),
        make_code_cell('sheet = Sheet("01")'),
    ]
    return write_notebook(directory / f"exercises/{LESSON}.ipynb", *first_cells, *cells)


def run_site(directory, *options):
    assert run_cli("site", "--out", directory / "site", "--no-book", *options) == 0
    return directory / "site"


def read_article(path):
    return BeautifulSoup(path.read_bytes(), "html.parser").article


def find_files(site, text):
    """Return the files of `site` that contain `text`."""
    paths = filter(lambda path: path.is_file(), site.rglob("*"))
    return {p.relative_to(site).as_posix() for p in paths if text.encode() in p.read_bytes()}


def test_site_has_the_edits_and_no_other_file(directory, capsys):
    for name in ("notes.ipynb", f"{LESSON}-Copy1.ipynb"):
        write_notebook(directory / name, make_markdown_cell("confidential"))
    (directory / "data").mkdir()
    (directory / "data/grades.csv").write_text("confidential")
    write_lesson(
        directory,
        make_markdown_cell("## Guess first\n\n<script>alert(1)</script>"),
        make_code_cell("open('executed', 'w')"),
        make_code_cell("plt.title('t')", None, FIGURE, {"text/plain": "Text(0.5, 1.0, 't')"}),
        make_code_cell("figure", None, {"application/vnd.plotly.v1+json": {}}),
        make_code_cell("press_shift_enter()", tags=["notebook-only"]),
    )
    site = run_site(directory)
    lesson = read_article(site / f"{LESSON}.html")
    assert lesson.h1.text.startswith("Edited") and lesson.find(id="guess-first")
    assert not lesson.find("script") and "press_shift_enter" not in lesson.text
    assert not find_files(site, "confidential") and not (directory / "executed").exists()
    assert "Text(0.5" not in lesson.text and "shows only in the notebook" in lesson.text
    assert "The code was not run" in capsys.readouterr().err
    assert not find_files(site, str(directory))
    assert not find_files(site / "exercises", "on <b>")
    start_page = read_article(site / "index.html")
    assert start_page.find("a", string="A section")["href"] == f"{LESSON}.html#guess-first"
    assert start_page.find("span", string="my notes")
    glossary = read_article(site / "glossary.html")
    assert [p.text for p in glossary.select("#residual p")] == [
        "The response minus its fitted value",
        "Synonyms: error",
    ]
    assert "After the glossary" not in glossary.text


def test_rebuild_without_solutions_removes_their_text_and_links(directory):
    site, phrase = run_site(directory), "A slip this small"
    download, script = f"downloads/{LESSON}_solutions.ipynb", f"_static/variants/{LESSON}/1.js"
    assert find_files(site, phrase) >= {f"solutions/{LESSON}.html", download, script}
    run_site(directory, "--no-solutions")
    assert not find_files(site, phrase) and not find_files(site, "right-answer\\")
    assert not find_files(site, f"solutions/{LESSON}.html")
    assert read_article(site / "index.html").p.text == "exercises"


def test_work_in_the_exercises_is_published_only_on_request(directory, capsys):
    answer = make_code_cell('sheet.check("slopes", [1.2345678, 2])', None, {"text/plain": "Right"})
    write_exercises(directory, make_markdown_cell("My working: 1.2345678"), answer)
    site = run_site(directory)
    assert not find_files(site, "1.2345678")
    with ZipFile(site / "downloads/mlr-course.zip") as archive:
        assert b"1.2345678" not in archive.read(f"mlr-course/notebooks/exercises/{LESSON}.ipynb")
    assert "b1 = ..." in (site / f"downloads/{LESSON}_exercises.ipynb").read_text("utf-8")
    assert "left out" in capsys.readouterr().err
    run_site(directory, "--include-private")
    assert f"downloads/{LESSON}_exercises.ipynb" in find_files(site, "1.2345678")


def test_edited_solution_notebook_is_refused_with_advice(directory, capsys):
    path = directory / f"solutions/{LESSON}.ipynb"
    path.write_bytes(path.read_bytes().replace(b"kiosk by the sea", b"stall by the lake"))
    assert run_cli("site", "--out", "site", "--no-book") == 1
    assert "question files" in capsys.readouterr().err and not (directory / "site").exists()


def test_assigned_notebook_is_never_published(directory, capsys):
    def add_metadata(path):
        notebook = nbformat.read(path, 4)
        notebook.metadata["mlr"] = {"variant": "secret-variant"}
        nbformat.write(notebook, path)

    add_metadata(directory / f"exercises/{LESSON}.ipynb")
    assert not find_files(run_site(directory, "--include-private"), "secret-variant")
    add_metadata(directory / f"{LESSON}.ipynb")
    assert run_cli("site", "--out", "site", "--no-book") == 1
    assert "an assigned notebook" in capsys.readouterr().err


def test_answer_and_its_notes_are_folded_until_the_next_slide(directory):
    write_lesson(
        directory,
        make_markdown_cell("## One\n\n> Up or down?", "slide"),
        make_markdown_cell("A clue.", "notes"),
        make_markdown_cell("Down.", "fragment"),
        make_markdown_cell("The reason.\n\n## Two\n\n> A quotation.", "notes"),
        make_markdown_cell("> How large?", "slide"),
        make_code_cell("draw()", "slide", FIGURE, alt="A plane"),
        make_markdown_cell("Large.", "notes"),
        make_code_cell("next_topic()", "slide", {"text/plain": "1"}),
        make_markdown_cell("> Answered later?", "slide"),
        make_markdown_cell("## Three", "slide"),
        make_markdown_cell("A definition.", "fragment"),
    )
    page = read_article(run_site(directory) / f"{LESSON}.html")
    first, second = page.select("details:not([open]) > .answer")
    assert [block.text for block in first.find_all("p")] == ["Down.", "The reason."]
    assert second.img["alt"] == "A plane" and "draw()" in second.select_one("details").text
    assert "Large." in second.text and "next_topic" not in second.text
    assert len(page.select("input[data-guess]")) == 3


def test_downloaded_notebook_writes_the_data_file_that_it_reads(directory, tmp_path, monkeypatch):
    name = "data/penguin_sheet.csv"
    write_lesson(directory, make_code_cell(f"content = Path('{name}').read_bytes()"))
    notebook = nbformat.read(run_site(directory) / f"downloads/{LESSON}.ipynb", 4)
    monkeypatch.chdir(tmp_path)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    exec(code, namespace := {})
    assert namespace["content"] == (course.NOTEBOOK_DIRECTORY / name).read_bytes()


def test_invalid_formula_names_the_cell_and_writes_nothing(directory, capsys):
    write_lesson(directory, make_markdown_cell(r"$\nosuchcommand$"))
    assert run_cli("site", "--out", "site", "--no-book") == 1
    assert f"{LESSON}.ipynb, cell 2" in capsys.readouterr().err
    assert not (directory / "site").exists()


def test_book_is_linked_from_the_start_page_and_from_each_menu(directory):
    files = build_site(directory, book=b"%PDF").files
    assert files["course.pdf"] == b"%PDF"
    start_page = BeautifulSoup(files["index.html"], "html.parser")
    assert start_page.select_one(".toolbar a[href='course.pdf']")
    exercises = BeautifulSoup(files[f"exercises/{LESSON}.html"], "html.parser")
    assert exercises.select_one(".sidebar-tree a[href='../course.pdf']").text == "The book (PDF)"


def test_site_offers_the_book_with_the_same_options(directory):
    site = directory / "site"
    assert run_cli("site", "--out", site, "--no-solutions") == 0
    assert read_article(site / "index.html").find("a", href="course.pdf")
    content = (site / "course.pdf").read_bytes()
    assert b"/Title(Exercises)" in content and b"/Title(Answers)" not in content
