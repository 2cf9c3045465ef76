"""On the site, each guess has its answer folded under it, or a link to the section that has it."""

from itertools import takewhile

import nbformat
import pytest

from mlr_helpers.teach.course import list_deck_notebooks
from mlr_helpers.teach.site.blocks import CellRenderer, create_slug
from mlr_helpers.teach.site.guesses import insert_guesses
from mlr_helpers.teach.site.sources import Source
from tests.support.decks import make_markdown_cell


def find_unanswered_guesses(path, notebook):
    """Return the questions with neither a folded answer nor a link to a later heading."""
    renderer = CellRenderer(Source(path.stem, path, notebook), {}, {})
    rendered_cells = renderer.render_cells(lambda _, cell: renderer.render_cell(cell))
    blocks = insert_guesses(notebook.cells, rendered_cells)
    questions = []
    for index, block in enumerate(blocks):
        if block.select("[data-guess]") and not block.select(".answer"):
            later_blocks = blocks[index + 1 :]
            anchors = {
                f"#{create_slug(later.text)}" for later in later_blocks if later.name == "h2"
            }
            section = takewhile(lambda later: later.name != "h2", later_blocks)
            if not anchors & {link["href"] for later in section for link in later.select("a")}:
                questions.append(blocks[index - 1].text.strip())
    return questions


def test_find_unanswered_guesses_accepts_only_an_answer_or_a_forward_link(tmp_path):
    cells = [
        make_markdown_cell("## One\n\n> Folded?", "slide"),
        make_markdown_cell("Yes.", "fragment"),
        make_markdown_cell("## Two\n\n> Linked?\n\nSee [below](#Last-part).", "slide"),
        make_markdown_cell("## Three\n\n> Linked backward?\n\nSee [above](#One).", "slide"),
        make_markdown_cell("## Four\n\n> Neither?", "slide"),
        make_markdown_cell("## Last part", "slide"),
    ]
    notebook = nbformat.v4.new_notebook(cells=cells)
    assert find_unanswered_guesses(tmp_path / "a.ipynb", notebook) == [
        "Linked backward?",
        "Neither?",
    ]


@pytest.mark.parametrize("path", list_deck_notebooks(), ids=lambda path: path.stem)
def test_every_guess_has_an_answer_or_a_link_to_it(path):
    assert find_unanswered_guesses(path, nbformat.read(path, as_version=4)) == []
