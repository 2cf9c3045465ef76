"""A notebook's cells as the HTML blocks of a page, with its links and images resolved."""

import posixpath
import re
from base64 import b64decode
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from io import BytesIO
from mimetypes import guess_extension
from pathlib import Path
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, NavigableString, Tag
from nbformat import NotebookNode
from PIL import Image

from mlr_helpers.errors import DataError, Location
from mlr_helpers.rendering import cells
from mlr_helpers.rendering.assets import AssetInliner
from mlr_helpers.rendering.markdown import create_math_converter
from mlr_helpers.rendering.outputs import find_unsupported_mime_type, has_image, is_plot_repr
from mlr_helpers.rendering.sanitizer import REMOTE_PREFIXES
from mlr_helpers.rendering.templates import ENVIRONMENT
from mlr_helpers.rendering.views import activate_views
from mlr_helpers.teach.notebooks import is_notebook_only, is_source_hidden

from .sources import Source

PLOTTING_CALL = re.compile(r"\b(plt|ax|axes|fig)\.\w+\(")
FIT_TARGET = re.compile(r'\b(?:fit|by_hand|normal_equation)\(\s*[^,()]+,\s*"([^"]+)"')
LINK_SEPARATOR = re.compile(r"\s*[,·|]\s*")
BASE64_IMAGE = re.compile(r"data:(image/[\w+.-]+);base64,(.*)", re.DOTALL)
MAX_UNWRAPPED_CELL_LENGTH = 9  # characters, as in "lesson 10"
MAX_UNSTACKED_ROW_LENGTH = 60  # mean characters; a phone shows longer rows of prose as lists


def render_component(
    name: str, /, *arguments: object, template: str = "components.html", **options: object
) -> Tag:
    """Return the element that the macro `name` of `template` renders."""
    macro = getattr(ENVIRONMENT.get_template(f"teach/site/{template}").module, name)
    return BeautifulSoup(macro(*arguments, **options), "html.parser").find_all(recursive=False)[0]


def create_slug(text: str) -> str:
    """Return the element id for a heading's text, or for JupyterLab's anchor of that heading."""
    return re.sub(r"[\W_]+", "-", text.casefold()).strip("-") or "section"


def get_relative_url(target: str, page_name: str) -> str:
    """Return the URL of `target`, a path from the site's root, on the page `page_name`."""
    return quote(posixpath.relpath(f"/{target}", f"/{posixpath.dirname(page_name)}"))


@dataclass
class PageLinker(AssetInliner):
    """Resolves the links of the page `page_name`. `page_paths` are from the site's root."""

    page_name: str

    def resolve_link(self, link: Tag) -> None:
        if (url := str(link.get("href", ""))).startswith(REMOTE_PREFIXES):
            return
        path, _, anchor = map(unquote, url.partition("#"))
        fragment = f"#{create_slug(anchor)}" if anchor else ""
        if page_path := self.page_paths.get((self.directory / path).resolve()):
            link["href"] = get_relative_url(page_path, self.page_name) + fragment
        elif fragment and not path:
            link["href"] = fragment
        else:
            remove_link(link)


def remove_link(link: Tag) -> None:
    """Make a link to an unpublished file plain text, or remove it if it is in a list of links."""
    separator = link.previous_sibling
    if isinstance(separator, NavigableString) and LINK_SEPARATOR.fullmatch(separator):
        separator.extract()
        link.clear()
    link.name, link.attrs = "span", {}


class CellRenderer:
    """Renders the cells of `source`, and adds their images to `files`."""

    def __init__(self, source: Source, page_paths: Mapping[Path, str], files: dict[str, bytes]):
        self.source, self.files = source, files
        self.linker = PageLinker(source.path.parent, page_paths, source.page_name)
        texts = (cell.source for cell in source.notebook.cells if cell.cell_type == "markdown")
        self.targets = FIT_TARGET.findall("\n".join(cell.source for cell in source.notebook.cells))
        self.converter = create_math_converter("\n\n".join(texts))

    def render_cells(self, render: Callable[[int, NotebookNode], list[Tag]]) -> list[list[Tag]]:
        """Return `render(index, cell)` for each cell. An error names the notebook and the cell."""
        rendered = []
        for index, cell in enumerate(self.source.notebook.cells):
            try:
                rendered.append([] if is_notebook_only(cell) else render(index, cell))
            except DataError as error:
                location = Location(str(self.source.path), [index + 1], unit="cell")
                error.diagnostic = replace(error.diagnostic, location=location)
                raise
        return rendered

    def render_cell(self, cell: NotebookNode) -> list[Tag]:
        """Return the source and the saved outputs of `cell`."""
        if cell.cell_type != "code":
            return self.parse_blocks(cells.render_source(cell, self.converter), cell)
        outputs = self.render_outputs(cell)
        if any(map(has_image, cell.outputs)) or PLOTTING_CALL.search(cell.source):
            return self.render_code(cell, "Plotting code") + outputs
        if is_source_hidden(cell):
            return outputs + self.render_code(cell, "Code")  # the output may start with a heading
        return self.render_code(cell, "") + outputs

    def render_code(self, cell: NotebookNode, summary: str) -> list[Tag]:
        """Return the code of `cell`, folded under `summary` unless that is empty."""
        html = cells.render_source(cell, self.converter)
        return [render_component("code", html, summary)] if html else []

    def render_outputs(self, cell: NotebookNode) -> list[Tag]:
        blocks = []
        for output in cell.outputs:
            if has_image(output):
                html = cells.render_figure(NotebookNode(cell | {"outputs": [output]}))
            elif find_unsupported_mime_type(output):
                html = '<p class="note">This output shows only in the notebook.</p>'
            elif is_plot_repr(output, cell):
                continue
            else:
                html = cells.render_output(output, self.converter)
            blocks += self.parse_blocks(html, cell)
        return blocks

    def parse_blocks(self, html: str, cell: NotebookNode) -> list[Tag]:
        container = Tag(name="div")
        container.extend(blocks := cells.parse_html_blocks(html))
        for block in blocks:
            self.linker.inline_assets(block, cell)
        activate_views(blocks, cell)
        for image in container.find_all("img"):
            self.extract_image(image)
        for table in container.find_all("table"):
            prepare_table(table)
            names = [header.get_text() for header in table.select("thead th")]
            if target := next((name for name in self.targets if name in names), None):
                table["data-response"] = target  # for the link to the calculator
        for formula in container.find_all("math", display="block"):
            formula.wrap(Tag(name="span", attrs={"class": "formula scrollable"}))
        return list(container.find_all(recursive=False))

    def extract_image(self, image: Tag) -> None:
        """Move an inlined image to a file that loads on demand, and link the image to that file."""
        if not (match := BASE64_IMAGE.fullmatch(str(image.get("src", "")))):
            return
        if match[1] == "image/svg+xml":  # as a file, an SVG could run scripts on the site's origin
            return
        content = b64decode(match[2])
        path = f"images/{sha256(content).hexdigest()[:16]}{guess_extension(match[1]) or ''}"
        self.files[path] = content
        image["src"], image["loading"] = get_relative_url(path, self.source.page_name), "lazy"
        if not (image.get("width") or image.get("height")):  # reserves its space while it loads
            with suppress(OSError), Image.open(BytesIO(content)) as opened:
                image["width"], image["height"] = map(str, opened.size)
        if not (image.find_parent("a") or image.find_parent(class_="mlr-view")):
            image.wrap(Tag(name="a", attrs={"href": image["src"], "class": "enlarge"}))


def prepare_table(table: Tag) -> None:
    """Let `table` scroll. Label the cells of a wide table of prose, so that a phone stacks them."""
    table.attrs.pop("border", None)
    table.wrap(Tag(name="div", attrs={"class": "table-frame scrollable"}))
    labels = [header.get_text() for header in table.select("thead th")]
    rows = [row.find_all("td") for row in table.select("tbody > tr")]
    for cell in table.select("td"):
        if len(cell.get_text()) <= MAX_UNWRAPPED_CELL_LENGTH and " " in cell.get_text():
            cell["class"] = "unwrapped"
    lengths = [sum(len(cell.get_text()) for cell in row) for row in rows]
    is_prose = any(len(cell.get_text().split()) > 4 for row in rows for cell in row)
    is_wide = len(labels) > 2 and sum(lengths) > MAX_UNSTACKED_ROW_LENGTH * len(rows)
    if is_prose and is_wide and not table.get("class"):
        table["class"] = "stackable"
        for row in rows:
            for label, cell in zip(labels, row, strict=False):
                cell["data-label"] = label
