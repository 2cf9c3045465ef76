"""Assemble the site: a page and a download for each notebook, the glossary, decks and zip."""

import json
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from mlr_helpers.errors import Diagnostic, FileFormatError, Location
from mlr_helpers.plots.view import read_script
from mlr_helpers.rendering.math_font import build_math_stylesheet
from mlr_helpers.teach import course
from mlr_helpers.teach.exercises.assignment import load_lesson
from mlr_helpers.teach.notebooks import is_notebook_only
from mlr_helpers.teach.slides.page import build_deck
from mlr_helpers.teach.writers.site import ExercisePages

from .archive import ARCHIVE_PATH, build_course_zip
from .blocks import CellRenderer, get_relative_url, render_component
from .builder import SITE_URL, Page, run_sphinx
from .calculator.page import CALCULATOR_PAGE, add_calculator
from .glossary import Entry, read_glossary
from .guesses import insert_guesses
from .search import build_search_index
from .sources import CourseReader, Source, build_download

SECTION_TITLES = {"exercises": "Exercises", "solutions": "Solutions"}
BOOK_PATH, BOOK_TITLE = "course.pdf", "The book (PDF)"


@dataclass
class Site:
    files: dict[str, bytes]  # by POSIX path from the site's root
    warnings: list[Diagnostic]


def build_site(
    directory: Path,
    include_solutions: bool = True,
    include_private: bool = False,
    book: bytes | None = None,
) -> Site:
    """Return the site for the course in `directory`, with the PDF `book`. Nothing is written."""
    return SiteAssembler(directory, include_solutions, include_private).assemble_site(book)


class SiteAssembler:
    def __init__(self, directory: Path, include_solutions: bool, include_private: bool) -> None:
        if not (directory / course.START_PAGE).is_file():
            raise FileFormatError(f"There is no {course.START_PAGE}.", Location(str(directory)))
        reader = CourseReader(directory, include_private)
        self.sources = reader.read_sources(include_solutions)
        self.warnings, self.data_files = reader.warnings, dict(reader.read_data_files())
        self.lessons = [name for name in course.LESSONS if name in self.sources]
        self.deck_names = [name for name in course.DECK_NOTEBOOKS if name in self.sources]
        self.files = {f"downloads/{name}": content for name, content in self.data_files.items()}
        self.static_files: dict[str, bytes] = {}
        self.exercises: dict[str, ExercisePages] = {}  # by lesson name
        paths = {f"{s.name}.ipynb": f"{s.page_name}.html" for s in self.sources.values()}
        paths |= {name: f"downloads/{name}" for name in self.data_files}
        self.page_paths = reader.resolve_names(paths)

    def assemble_site(self, book: bytes | None) -> Site:
        pages = {source.page_name: self.build_page(source) for source in self.sources.values()}
        if CALCULATOR_PAGE in pages:
            self.warnings += add_calculator(pages[CALCULATOR_PAGE], self.static_files)
        references = [name for name in pages if "/" not in name]
        references = [
            name for name in references if name not in ("index", CALCULATOR_PAGE, *self.lessons)
        ]
        deck_titles = {name: pages[name].title for name in self.deck_names}
        _, entries = read_glossary(pages["index"].blocks)
        extra_pages = {
            "glossary": build_glossary(entries),
            "slides": Page("Slides", [render_component("deck_list", deck_titles)]),
            "notebooks": Page(
                "Running the notebooks", [render_component("notebook_help", ARCHIVE_PATH)]
            ),
        }
        extra_pages = {name: page for name, page in extra_pages.items() if page.blocks}
        pages["index"].navigation = {
            "": [CALCULATOR_PAGE] * (CALCULATOR_PAGE in pages),
            "Lessons": self.lessons,
            "Reference": [*references, *extra_pages],
        }
        for lesson in self.lessons:
            names = {title: f"{section}/{lesson}" for section, title in SECTION_TITLES.items()}
            links = [f"{title} <{name}>" for title, name in names.items() if name in pages]
            pages[lesson].navigation = {"": links}
        pages |= extra_pages
        synonyms = [[entry.term.text, *entry.list_names()] for entry in entries]
        self.static_files["passages.js"] = build_search_index(pages, synonyms)
        search_form = render_component("search_form")
        pages["search"] = Page("Search", [search_form], scripts=["passages.js", "search.js"])
        if book is not None:
            self.files[BOOK_PATH] = book
            pages["index"].blocks[0].append(render_component("link", BOOK_TITLE, BOOK_PATH))
            pages["index"].navigation["Reference"] += [f"{BOOK_TITLE} <{SITE_URL}{BOOK_PATH}>"]
        self.add_decks()
        notebooks = {f"{s.name}.ipynb": build_download(s, {}) for s in self.sources.values()}
        has_solutions = any(name.startswith("solutions/") for name in self.sources)
        self.files[ARCHIVE_PATH] = build_course_zip(notebooks | self.data_files, has_solutions)
        self.add_shared_assets(pages)
        files = run_sphinx(pages, self.static_files) | self.files
        files[course.START_PAGE.replace(".ipynb", ".html")] = files["index.html"]
        files[".nojekyll"] = b""  # without it, GitHub Pages omits _static
        return Site(files, self.warnings)

    def build_page(self, source: Source) -> Page:
        self.add_download(source)
        if "/" in source.name:
            return self.build_exercise_page(source)
        renderer = CellRenderer(source, self.page_paths, self.files)
        rendered_cells = renderer.render_cells(lambda _, cell: renderer.render_cell(cell))
        blocks = insert_guesses(source.notebook.cells, rendered_cells)
        heading = next((block for block in blocks if block.name == "h1"), None)
        blocks = [self.render_toolbar(source), *(b for b in blocks if b is not heading)]
        return Page(heading.get_text() if heading else source.name, blocks)

    def build_exercise_page(self, source: Source) -> Page:
        """Return a lesson's page of exercises or of solutions, from its question files."""
        section, lesson = source.name.split("/")
        if lesson not in self.exercises:
            with_solutions = f"solutions/{lesson}" in self.sources
            self.exercises[lesson] = ExercisePages(load_lesson(lesson), with_solutions)
        pages = self.exercises[lesson]
        self.files |= pages.files
        notebook_url = get_relative_url(source.download_path, source.page_name)
        html = pages.render_page(section == "solutions", notebook_url)
        blocks = BeautifulSoup(html, "html.parser").find_all(recursive=False)
        title = pages.assignment.heading.replace("Exercises", SECTION_TITLES[section], 1)
        scripts = [f"{pages.script_directory}/0.js", "grading.js", "exercises.js"]
        return Page(title, [self.render_toolbar(source), *blocks], scripts=scripts)

    def add_download(self, source: Source) -> None:
        """Add the notebook, and a script that saves it: a browser only displays a local file."""
        self.files[source.download_path] = content = build_download(source, self.data_files)
        arguments = json.dumps([content.decode(), Path(source.download_path).name])
        self.files[f"{source.download_path}.js"] = f"downloadText(...{arguments});\n".encode()

    def render_toolbar(self, source: Source) -> Tag:
        """Return the links to the notebook and to the other pages of the same lesson."""
        lesson = source.name.rpartition("/")[2]
        names = {"Lesson": lesson} | {t: f"{s}/{lesson}" for s, t in SECTION_TITLES.items()}
        paths = {
            title: f"{name}.html"
            for title, name in names.items()
            if name in self.sources and name != source.name
        }
        if lesson in self.deck_names:
            paths["Slides"] = f"slides/{lesson}.html"
        paths["Run it yourself"] = "notebooks.html"
        urls = {title: get_relative_url(path, source.page_name) for title, path in paths.items()}
        notebook_url = get_relative_url(source.download_path, source.page_name)
        return render_component("toolbar", urls, notebook_url)

    def add_decks(self) -> None:
        deck_links = {path: f"../{page_path}" for path, page_path in self.page_paths.items()}
        deck_links |= {
            self.sources[name].path.resolve(): f"{name}.html" for name in self.deck_names
        }
        for name in self.deck_names:
            source = self.sources[name]
            notebook = deepcopy(source.notebook)
            for cell in filter(is_notebook_only, notebook.cells):
                cell.update(source="", outputs=[])  # not removed, so that cells keep their numbers
            deck = build_deck(source.path, deck_links, notebook, f"../{name}.html")
            self.files[f"slides/{name}.html"] = deck.html.encode(errors="replace")
            self.warnings += deck.warnings

    def add_shared_assets(self, pages: dict[str, Page]) -> None:
        """Add one math font for all `pages`, and the script for those that have a view."""
        html_by_name = {name: "".join(map(str, page.blocks)) for name, page in pages.items()}
        stylesheet = build_math_stylesheet("".join(html_by_name.values()))
        rules = stylesheet.removeprefix("<style>").removesuffix("</style>")
        self.static_files |= {"math.css": rules.encode(), "view.js": read_script().encode()}
        for name, html in html_by_name.items():
            if 'class="mlr-view"' in html:
                pages[name].scripts.append("view.js")


def build_glossary(entries: list[Entry]) -> Page:
    """Return a page with a heading for each of `entries`."""
    components = (render_component("glossary_entry", *entry) for entry in entries)
    return Page("Glossary", [*component.find_all(recursive=False) for component in components])
