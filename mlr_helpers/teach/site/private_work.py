"""Keep a user's own work out of what is published, in the files that invite such work."""

import re
from pathlib import Path

from nbformat import NotebookNode

# In a clone the user edits the course's only copy, so the package has a second one.
ORIGINALS_DIRECTORY = Path(__file__).parent / "originals"
HOMEWORK_NOTEBOOK = "check_your_homework.ipynb"
OWN_DATA_LESSON = "09_your_own_data.ipynb"
TEMPLATE_FILES = [HOMEWORK_NOTEBOOK, OWN_DATA_LESSON, "data/penguin_sheet.csv"]
# Code that names or reads a file, or that builds a table from typed values.
DATA_INPUT = re.compile(r"\b(path|data)\s*=[^=]|\b(read_\w+|open|loadtxt|genfromtxt)\(")


def get_original_path(file_name: str) -> Path:
    """Return the copy of one of TEMPLATE_FILES. Its suffix hides it from Jupyter and nbval."""
    return ORIGINALS_DIRECTORY / f"{Path(file_name).name}.original"


def get_output_text(cell: NotebookNode) -> str:
    """Return the text form of the outputs, which is the same on every machine."""
    outputs = cell.get("outputs", [])
    return "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


def uses_own_data(cell: NotebookNode, original: NotebookNode | None) -> bool:
    """Return whether a code cell reads other data, or shows results that its original does not."""
    if original is None or cell.source != original.source:
        return bool(DATA_INPUT.search(cell.source))
    return get_output_text(cell) not in ("", get_output_text(original))


def remove_private_work(notebook: NotebookNode, original: NotebookNode, is_lesson: bool) -> bool:
    """Restore the cells of `notebook` that may hold private work, and return whether any did.

    A lesson that ran on other data keeps only the edits to its text above the first use of that
    data, because any later text may describe it.
    """
    if not is_lesson:
        edited, expected = ([cell.source for cell in item.cells] for item in (notebook, original))
        notebook.update(original)
        return edited != expected
    originals = {cell.id: cell for cell in original.cells}
    pairs = [(cell, originals.get(cell.get("id"))) for cell in notebook.cells]
    is_private = [cell.cell_type == "code" and uses_own_data(cell, other) for cell, other in pairs]
    if not any(is_private):
        return False
    start = is_private.index(True)
    cells = (
        cell if index < start and cell.cell_type == "markdown" else restored
        for index, (cell, restored) in enumerate(pairs)
    )
    notebook.update(cells=list(filter(None, cells)), metadata=original.metadata)
    return True
