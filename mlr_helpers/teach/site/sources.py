"""Select the notebooks that a site publishes, and prepare their downloadable copies."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import nbformat
from nbformat import NotebookNode

from mlr_helpers.errors import Diagnostic, FileFormatError, Location, Suggestion
from mlr_helpers.teach import course
from mlr_helpers.teach.assignments.local_edits import read_digest
from mlr_helpers.teach.assignments.notebooks import build_notebook, hash_sources
from mlr_helpers.teach.exercises.assignment import load_lesson
from mlr_helpers.teach.exercises.question_files import BANK_DIRECTORY
from mlr_helpers.teach.notebooks import is_unexecuted, make_unexecuted_warning, read_notebook

from .private_work import OWN_DATA_LESSON, TEMPLATE_FILES, get_original_path, remove_private_work

DATA_FILES = [name for name in course.COURSE_FILES if not name.endswith(".ipynb")]
DATA_CELL_SOURCE = """\
# Write the data file that this notebook reads, unless it exists.
from pathlib import Path

data_path = Path({name!r})
if not data_path.exists():
    data_path.parent.mkdir(parents=True, exist_ok=True)
    data_path.write_bytes({content!r})"""


@dataclass
class Source:
    """A notebook. `name` is its path in the course without the suffix: "exercises/01_by_hand"."""

    name: str
    path: Path
    notebook: NotebookNode

    @property
    def page_name(self) -> str:
        return "index" if f"{self.name}.ipynb" == course.START_PAGE else self.name

    @property
    def download_path(self) -> str:
        """A unique file name, because a lesson and its exercises download to one directory."""
        return f"downloads/{'_'.join(reversed(PurePosixPath(self.name).parts))}.ipynb"


@dataclass
class CourseReader:
    """Reads the files of `course.COURSE_FILES`, and no others, from `directory`."""

    directory: Path
    include_private: bool = False
    warnings: list[Diagnostic] = field(default_factory=list)

    def read_sources(self, include_solutions: bool) -> dict[str, Source]:
        """Return the notebooks that exist in `directory`, by name."""
        sources = {}
        for file_name in course.COURSE_FILES:
            name = file_name.removesuffix(".ipynb")
            is_included = include_solutions or not name.startswith("solutions/")
            if name != file_name and is_included and (self.directory / file_name).is_file():
                sources[name] = self.read_source(name)
        return sources

    def read_source(self, name: str) -> Source:
        path = self.directory / f"{name}.ipynb"
        source = Source(name, path, read_notebook(path))
        if "/" in name:
            self.restore_exercises(source)
            return source
        if is_assigned(source.notebook):
            cause = (
                "This is an assigned notebook, which a site never publishes. Restore the lesson."
            )
            raise FileFormatError(cause, Location(str(path)), code="variant")
        if path.name in TEMPLATE_FILES and not self.include_private:
            self.restore_template(source)
        if name not in course.DECK_NOTEBOOKS:  # a deck gives the same warning
            self.warn_if_unexecuted(source)
        return source

    def restore_exercises(self, source: Source) -> None:
        """Rebuild the notebook from the question files: any cell or output could hold answers."""
        section, lesson_name = source.name.split("/")
        if section == "solutions":
            check_unedited(source.path, lesson_name)
        if self.include_private and not is_assigned(source.notebook):
            return
        original = build_notebook(load_lesson(lesson_name), with_solutions=section == "solutions")
        if hash_sources(source.notebook) != hash_sources(original):
            cause = "The site has the installed questions. This notebook's changes were left out."
            self.warnings.append(Diagnostic("answered", cause, Location(str(source.path))))
        source.notebook = original

    def restore_template(self, source: Source) -> None:
        file_name = f"{source.name}.ipynb"
        original = read_notebook(get_original_path(file_name))
        if remove_private_work(source.notebook, original, is_lesson=file_name == OWN_DATA_LESSON):
            cause = (
                "This notebook holds your own values or data. They and your notes were left out."
            )
            suggestion = Suggestion("To publish them", "include_private", True)
            location = Location(str(source.path))
            self.warnings.append(Diagnostic("private_work", cause, location, [suggestion]))

    def warn_if_unexecuted(self, source: Source) -> None:
        cells = enumerate(source.notebook.cells, start=1)
        if numbers := [number for number, cell in cells if is_unexecuted(cell)]:
            self.warnings.append(make_unexecuted_warning(source.path, numbers))

    def resolve_names(self, urls: dict[str, str]) -> dict[Path, str]:
        """Return `urls` by absolute path. A restored original links to the installed course."""
        roots = self.directory, course.NOTEBOOK_DIRECTORY
        return {(root / name).resolve(): url for root in roots for name, url in urls.items()}

    def read_data_files(self) -> Iterator[tuple[str, bytes]]:
        """Yield the name and the content of each of the course's data files."""
        for name in DATA_FILES:
            paths = [root / name for root in (self.directory, course.NOTEBOOK_DIRECTORY)]
            if name in TEMPLATE_FILES and not self.include_private:
                paths = [get_original_path(name)]
            if path := next(filter(Path.is_file, paths), None):
                yield name, path.read_bytes()


def check_unedited(path: Path, lesson_name: str) -> None:
    try:
        read_digest(path, lesson_name)
    except FileFormatError:
        raise FileFormatError(
            f"{path} was edited, but the site's exercises and solutions are built from question "
            f"files. In a clone, make the edit in {BANK_DIRECTORY / lesson_name} instead. Then "
            "restore or rename this notebook, or add --no-solutions.",
            code="edited_notebook",
        ) from None


def is_assigned(notebook: NotebookNode) -> bool:
    """Return whether `notebook` or one of its outputs has the metadata of a handout."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return any("mlr" in node.get("metadata", {}) for node in [notebook, *outputs])


def build_download(source: Source, data_files: dict[str, bytes]) -> bytes:
    """Return the notebook, with a first cell for each data file that it reads, so it runs alone."""
    notebook = deepcopy(source.notebook)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    for index, (name, content) in enumerate(data_files.items()):
        if name in code:
            metadata = {"jupyter": {"source_hidden": True}, "slideshow": {"slide_type": "skip"}}
            cell_source = DATA_CELL_SOURCE.format(name=name, content=content)
            cell = nbformat.v4.new_code_cell(cell_source, id=f"data-{index}", metadata=metadata)
            notebook.cells.insert(0, cell)
    return (nbformat.writes(notebook) + "\n").encode(errors="replace")
