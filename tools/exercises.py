"""Write a lesson's blank and worked notebooks from its question files, and save their outputs."""

import argparse
import sys
from pathlib import Path

import nbformat

from mlr_helpers.teach.assignments.notebooks import build_notebook
from mlr_helpers.teach.course import NOTEBOOK_DIRECTORY
from mlr_helpers.teach.exercises.assignment import Assignment, list_lesson_ids, load_lesson

from . import refresh


def get_notebook_path(lesson: Assignment, with_solutions: bool) -> Path:
    directory = NOTEBOOK_DIRECTORY / ("solutions" if with_solutions else "exercises")
    return directory / f"{lesson.name}.ipynb"


def write_notebook(lesson: Assignment, with_solutions: bool) -> Path:
    notebook, path = (
        build_notebook(lesson, with_solutions),
        get_notebook_path(lesson, with_solutions),
    )
    # Copy the saved outputs, so that the refresh keeps unchanged images.
    saved_cells = nbformat.read(path, 4).cells if path.exists() else []
    saved = {cell.source: cell for cell in saved_cells if cell.cell_type == "code"}
    for cell in notebook.cells:
        if cell.cell_type == "code" and (saved_cell := saved.get(cell.source)):
            cell.update(outputs=saved_cell.outputs, execution_count=saved_cell.execution_count)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    return path


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.exercises", description=__doc__)
    parser.add_argument("lessons", nargs="*", help="such as 01; default: all")
    lessons = map(load_lesson, parser.parse_args().lessons or list_lesson_ids())
    paths = [write_notebook(lesson, is_worked) for lesson in lessons for is_worked in (True, False)]
    return refresh.main(list(map(str, paths)))


if __name__ == "__main__":
    sys.exit(main())
