"""The book's chapters as HTML, from the same blocks as the site's pages."""

from copy import copy
from itertools import batched
from math import ceil
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from mlr_helpers.rendering.templates import render_template
from mlr_helpers.teach import course
from mlr_helpers.teach.exercises.assignment import load_assignment
from mlr_helpers.teach.exercises.variants import PRACTICE
from mlr_helpers.teach.site.blocks import CellRenderer, create_slug
from mlr_helpers.teach.site.glossary import Entry, read_glossary
from mlr_helpers.teach.site.guesses import insert_guesses
from mlr_helpers.teach.site.private_work import HOMEWORK_NOTEBOOK
from mlr_helpers.teach.site.sources import CourseReader, Source
from mlr_helpers.teach.writers.content import Renderer, extract_files

SCREEN_ONLY_SELECTOR = "details.folded, .guess label, .guess summary, style"
MAX_PANEL_ROW_COUNT = 10
VIEW_CAPTION = '<div class="aside">You can move this figure on the site and in the notebook.</div>'


class Manuscript:
    """The `chapters` of the course in `directory`, by the name of their page on the site.

    `files` are the images that they refer to, by path.
    """

    def __init__(self, directory: Path, include_solutions: bool, include_private: bool) -> None:
        reader = CourseReader(directory, include_private)
        sources = reader.read_sources(include_solutions=False)
        self.warnings, self.include_solutions = reader.warnings, include_solutions
        self.files: dict[str, bytes] = {}
        names = (n for n in course.COURSE_FILES if include_solutions or "solutions/" not in n)
        self.page_paths = reader.resolve_names({n: n.replace(".ipynb", ".html") for n in names})
        start_name = Path(course.START_PAGE).stem
        preface = self.render_notebook(sources[start_name])
        self.glossary: list[Entry] = extract_glossary(preface)
        self.title = preface.h1.get_text() if preface.h1 else "Multiple linear regression"
        for heading in preface.select("h1")[:1]:
            heading.string = "Preface"
        self.chapters, answers = {start_name: preface}, {}
        for name in (name for name in course.LESSONS if name in sources):
            self.chapters[name] = self.render_notebook(sources[name])
            self.chapters[f"exercises/{name}"], answers[f"solutions/{name}"] = self.render_set(name)
        for name in course.REFERENCE_NOTEBOOKS:
            if name in sources and name != Path(HOMEWORK_NOTEBOOK).stem:  # that one is a tool
                self.chapters[name] = self.render_notebook(sources[name])
        if include_solutions and answers:
            self.chapters |= {"solutions": parse_html("<h1>Answers</h1>"), **answers}
        if self.glossary:
            html = render_template("teach/book/glossary.html", entries=self.glossary)
            self.chapters["glossary"] = parse_html(html)

    def render_notebook(self, source: Source) -> Tag:
        renderer = CellRenderer(source, self.page_paths, self.files)
        rendered_cells = renderer.render_cells(lambda _, cell: renderer.render_cell(cell))
        chapter = parse_html("")
        chapter.extend(insert_guesses(source.notebook.cells, rendered_cells))
        return prepare_for_print(chapter)

    def render_set(self, lesson_name: str) -> list[Tag]:
        """Return the exercises of a lesson, and their answers."""
        assignment = load_assignment(lesson_name)
        context = {
            "items": Renderer(assignment, "book").render_variant(PRACTICE),
            "title": assignment.title,
            "name": lesson_name,
            "include_solutions": self.include_solutions,
        }
        pages = (
            render_template(f"teach/book/{n}.html", **context) for n in ("exercises", "answers")
        )
        return [prepare_for_print(parse_html(extract_files(p, "", self.files))) for p in pages]


def parse_html(html: str) -> Tag:
    return BeautifulSoup(html, "html.parser")


def create_div(class_name: str) -> Tag:
    return Tag(name="div", attrs={"class": class_name})


def arrange_panels(data: Tag) -> None:
    """Split an exercise's table into short panels, and put them beside the preceding table's."""
    row = data.find_previous_sibling()
    if not row or row.get("class") != "data-row":
        data.insert_before(row := create_div("data-row"))
    data.extract()["class"] = "data-panel"
    data.select("table")[0]["class"] = "numbers in-panel"
    for label in data.select(".row-count"):
        label.string = f"({label.text})"
    table_rows = [table_row.extract() for table_row in data.select("tbody > tr")]
    panel_count = ceil(len(table_rows) / MAX_PANEL_ROW_COUNT) or 1
    for batch in batched(table_rows, ceil(len(table_rows) / panel_count) or 1, strict=False):
        row.append(panel := copy(data))
        panel.select("tbody")[0].extend(batch)
        for caption in data.select(".data-name"):
            caption.string = "continued"


def extract_glossary(start_page: Tag) -> list[Entry]:
    """Return the glossary's entries, and remove its section from `start_page`."""
    blocks, entries = read_glossary(list(start_page.find_all(recursive=False)))
    for block in blocks:
        block.extract()
    return entries


def prepare_for_print(chapter: Tag) -> Tag:
    """Remove the controls and the folded code, and mark what book.typ lays out."""
    # First, because every later selector would visit the highlighter's many spans.
    for text in chapter.find_all("pre"):
        is_code = "code" in text.get_attribute_list("class")
        text.string, text.attrs = text.get_text(), {"class": "python"} if is_code else {}
    for element in chapter.select(SCREEN_ONLY_SELECTOR):
        element.extract()
    for paragraph in chapter.find_all("p", recursive=False)[-1:]:
        if paragraph.a and not "".join(paragraph.find_all(string=True, recursive=False)).strip(
            " ·"
        ):
            paragraph.extract()  # the links to the previous and the next lesson
    for view in chapter.select(".mlr-view"):
        view.wrap(create_div("keep-with-next")).insert_after(parse_html(VIEW_CAPTION))
    for link in chapter.select(".guess:not(:has(.answer)) + p a"):
        heading = link.find_next("h2")  # the answer, if the text after the guess refers to it
        if heading and link.get("href") == f"#{create_slug(heading.text)}":
            heading.insert_before(create_div("guess-space"))
    for answer in chapter.select(".guess .answer"):
        answer.insert_before(create_div("guess-space"))
    for element in chapter.select("details, .guess, .answer, .highlight, figure, a:has(> img)"):
        element.unwrap()
    for caption in chapter.select("p.data-name"):
        caption.wrap(create_div("data-caption"))
    for table in chapter.select(".output table, table.dataframe"):
        table["class"] = "numbers"
    for data in chapter.select(".data:has(> table)"):
        arrange_panels(data)
    for value in chapter.select(".value strong"):
        value.string = value.text.replace("-", "\N{MINUS SIGN}")
    return chapter
