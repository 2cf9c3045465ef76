"""The notebook loader and the cell policy that the slides, the site and the book share."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from mlr_helpers.errors import Diagnostic, FileFormatError, Location


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except ValueError, AttributeError, TypeError, nbformat.ValidationError:
        cause = "This is not a Jupyter notebook. Give a saved .ipynb file."
        raise FileFormatError(cause, Location(str(path))) from None


def get_tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def get_slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type", "-")


def is_notebook_only(cell: NotebookNode) -> bool:
    return "notebook-only" in get_tags(cell)


def is_source_hidden(cell: NotebookNode) -> bool:
    is_collapsed = cell.metadata.get("jupyter", {}).get("source_hidden", False)
    return is_collapsed or "hide-input" in get_tags(cell)


def is_unexecuted(cell: NotebookNode) -> bool:
    has_code = cell.cell_type == "code" and bool(cell.source.strip())
    return has_code and cell.execution_count is None and not cell.outputs


def make_unexecuted_warning(path: Path, cell_numbers: list[int]) -> Diagnostic:
    cause = "The code was not run, so its output is missing. Run and save the notebook."
    return Diagnostic("unexecuted", cause, Location(str(path), cell_numbers, unit="cell"))
