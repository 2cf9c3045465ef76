"""Values typed into the homework checker, and a user's own file in lesson 9, are not published."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from mlr_helpers.teach import course
from mlr_helpers.teach.site.private_work import (
    HOMEWORK_NOTEBOOK,
    OWN_DATA_LESSON,
    TEMPLATE_FILES,
    get_original_path,
)
from mlr_helpers.teach.site.sources import CourseReader

SECRET = "salaries_987654"


def make_executed_cell(source, text):
    return new_code_cell(source, outputs=[new_output("stream", text=text)], execution_count=1)


def find_code_cell(notebook, text):
    return next(c for c in notebook.cells if c.cell_type == "code" and text in c.source)


def set_own_path(notebook):
    cell = find_code_cell(notebook, "data/penguin_sheet.csv")
    cell.source = cell.source.replace("data/penguin_sheet.csv", f"{SECRET}.csv")


def leave_stale_output(notebook):
    find_code_cell(notebook, "write_report(").outputs = [new_output("stream", text=SECRET)]


def add_cell_that_reads_a_file(notebook):
    notebook.cells.append(make_executed_cell("pd.read_excel(mine)", SECRET))


def add_note(notebook):
    notebook.cells.append(new_markdown_cell(f"My slope is {SECRET}"))


def read_published(directory, file_name, *edits, include_private=False):
    """Return the published text of the edited notebook, and the codes of the warnings."""
    notebook = nbformat.read(get_original_path(file_name), 4)
    for edit in edits:
        edit(notebook)
    nbformat.write(notebook, directory / file_name)
    reader = CourseReader(directory, include_private)
    source = reader.read_sources(include_solutions=False)[file_name.removesuffix(".ipynb")]
    return nbformat.writes(source.notebook), [warning.code for warning in reader.warnings]


@pytest.fixture(params=["copy", "clone"])
def directory(request, tmp_path, monkeypatch):
    if request.param == "clone":
        monkeypatch.setattr(course, "NOTEBOOK_DIRECTORY", tmp_path)
    return tmp_path


@pytest.mark.parametrize("file_name", TEMPLATE_FILES)
def test_original_is_current(file_name):
    expected = (course.NOTEBOOK_DIRECTORY / file_name).read_bytes()
    assert get_original_path(file_name).read_bytes() == expected, "Run tools.refresh."


@pytest.mark.parametrize("edit", [set_own_path, leave_stale_output, add_cell_that_reads_a_file])
def test_own_file_is_omitted_and_edited_text_is_published(directory, edit):
    def edit_text(notebook):
        notebook.cells[0].source += "\n\nOffice hours are on Monday."

    text, codes = read_published(directory, OWN_DATA_LESSON, edit, edit_text)
    assert SECRET not in text and codes == ["private_work"]
    assert "Office hours" in text and "Wrote penguin_sheet_report.html" in text
    assert SECRET in read_published(directory, OWN_DATA_LESSON, edit, include_private=True)[0]


def test_conclusion_about_an_own_file_is_omitted(directory):
    def edit_conclusion(notebook):
        cell = next(c for c in notebook.cells if "We studied 333" in c.source)
        cell.source = f"We studied {SECRET}."

    edits = [edit_conclusion, add_note]
    text, _ = read_published(directory, OWN_DATA_LESSON, set_own_path, *edits)
    assert SECRET not in text and "We studied 333" in text
    assert read_published(directory, OWN_DATA_LESSON, *edits)[0].count(SECRET) == 2


def test_code_added_to_the_example_is_published(directory):
    def add_cell(notebook):
        notebook.cells.append(make_executed_cell("print(model.aic)", "1486.5"))

    text, codes = read_published(directory, OWN_DATA_LESSON, add_cell)
    assert "print(model.aic)" in text and not codes


@pytest.mark.parametrize("edit", [add_note, add_cell_that_reads_a_file])
def test_homework_is_published_as_the_original(directory, edit):
    text, codes = read_published(directory, HOMEWORK_NOTEBOOK, edit)
    assert (text, []) == read_published(directory, HOMEWORK_NOTEBOOK)
    assert codes == ["private_work"]


def test_overwritten_example_file_is_not_published(directory):
    (directory / "data").mkdir()
    (directory / "data/penguin_sheet.csv").write_text(SECRET)
    [(_, content)] = CourseReader(directory).read_data_files()
    assert b"Palmer penguins" in content and SECRET.encode() not in content
